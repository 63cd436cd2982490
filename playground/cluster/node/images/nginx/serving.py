"""How nginx answers one request."""

import posixpath
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Protocol
from urllib.parse import unquote

from playground.cluster.network.nginx_pages import PLAIN_TO_TLS_PORT, REASONS, page_text
from playground.cluster.node.images.nginx.checks import VARIABLE, listens_of, pattern_of, servers_of, upstream_of
from playground.cluster.node.images.nginx.directives import UNSIMULATED
from playground.cluster.node.images.nginx.parser import Directive, Disk, system_error
from playground.host.network import HttpRequest, HttpResponse
from playground.host.raw import as_bytes, as_text
from playground.machinery.addresses import is_within, parse_ip

_REDIRECTS = (301, 302, 303, 307, 308)
_COMBINED = (
    '$remote_addr - $remote_user [$time_local] "$request" $status $body_bytes_sent "$http_referer" "$http_user_agent"'
)
_MOST_TURNS = 10
_LONGEST = 64 * 1024


class Surroundings(Protocol):
    """What a worker reaches."""

    @property
    def workers_disk(self) -> Disk: ...

    def fetch(self, target: str, request: HttpRequest, *, is_tls: bool) -> HttpResponse | str:
        """From `host:port`. A text says why there is no answer."""

    def log_error(self, message: str, directive: Directive | None) -> None: ...

    def log_access(self, path: str, line: str) -> None: ...


@dataclass
class Exchange:
    main: Directive
    around: Surroundings
    request: HttpRequest
    port: int
    now: datetime
    variables: dict[str, str]
    """Beyond those of the request."""
    blocks: list[Directive] = field(default_factory=list)
    """From `http` to the location."""
    turns: int = 0

    def answer(self, server: Directive, *, wants_tls: bool) -> HttpResponse:
        request, (path, _, query) = self.request, self.request.path.partition("?")
        self.blocks = [self.main.all("http")[0], server]
        self.variables |= {"args": query, "request_uri": request.path, "server_port": str(self.port)}
        self.variables |= {"scheme": "https" if request.tls else "http", "remote_addr": request.client}
        self.variables |= {"host": request.host.partition(":")[0].lower(), "request_method": request.method}
        self.variables |= {"request": f"{request.method} {request.path} HTTP/1.1", "server_protocol": "HTTP/1.1"}
        self.variables |= {"time_local": f"{self.now:%d/%b/%Y:%H:%M:%S} +0000", "time_iso8601": self.now.isoformat()}
        self.variables |= {"server_name": "".join(self._setting("server_name")[:1]), "request_time": "0.000"}
        self.variables |= {"http_host": request.host, "http_user_agent": request.agent}
        self.variables["proxy_add_x_forwarded_for"] = ", ".join(
            [*request.header_values("X-Forwarded-For"), request.client]
        )
        if wants_tls and not request.tls:
            response = self._page(400, PLAIN_TO_TLS_PORT)
        else:
            response = self._go_to(_normal(unquote(path[:1000]) or "/"))
        return self._finished(response)

    def _finished(self, response: HttpResponse) -> HttpResponse:
        size = len(as_bytes(response.body))
        headers = {"Server": self._signature, "Date": f"{self.now:%a, %d %b %Y %H:%M:%S} GMT"}
        headers |= {name: it for name, it in response.headers.items() if name not in (*headers, "Connection")}
        headers |= {"Content-Length": headers.get("Content-Length", str(size))} if response.status != 204 else {}
        late = {name: headers.pop(name) for name in ("ETag", "Accept-Ranges") if name in headers}
        headers |= {"Connection": "keep-alive"} | late
        for name, value, *always in (it.args for it in self._inherited("add_header")):
            if always or response.status in (200, 201, 204, 206, 304, *_REDIRECTS):
                headers[name] = "\n".join([*filter(None, [headers.get(name)]), self._filled(value)])
        is_head = self.request.method == "HEAD"
        self.variables |= {"status": str(response.status), "body_bytes_sent": str(0 if is_head else size)}
        formats = {it.args[0]: it.args[1:] for it in self.blocks[0].all("log_format")}
        for path, *rest in [it.args for it in self._inherited("access_log")] or [["/var/log/nginx/access.log"]]:
            shape = "".join(it for it in formats.get("".join(rest[:1]), [_COMBINED]) if not it.startswith("escape="))
            if path != "off":
                self.around.log_access(path, self._filled(shape, "-"))
        return response._replace(headers=headers)

    def _go_to(self, uri: str) -> HttpResponse:
        self.variables["uri"] = self.variables["document_uri"] = uri
        self.blocks, self.turns = self.blocks[:2], self.turns + 1
        if self.turns > _MOST_TURNS:
            self._complain(f'rewrite or internal redirection cycle while internally redirecting to "{uri}"')
            return self._page(500)
        if not uri.startswith("@") and (response := self._rewrite(self.blocks[1])):
            return response
        while len(self.blocks) < 10 and (location := self._location(self.blocks[-1], self.variables["uri"])):
            self.blocks.append(location)
        return (self._rewrite(self.blocks[-1]) if self.blocks[2:] else None) or self._content()

    def _location(self, block: Directive, uri: str) -> Directive | None:
        locations = block.all("location")
        if exact := next((it for it in locations if it.args in (["=", uri], [f"={uri}"])), None):
            return exact
        prefixes = [it for it in locations if it.args[:-1] in ([], ["^~"]) and uri.startswith(it.args[-1])]
        longest = max(prefixes, key=lambda it: len(it.args[-1]), default=None)
        for location in locations if not (longest and longest.args[0] == "^~") else ():
            if location.args[0] in ("~", "~*") and self._matches(location, location.args[-1], uri):
                return location
        return longest

    def _matches(self, directive: Directive, pattern: str, uri: str) -> bool:
        if found := pattern_of(directive, pattern, re.IGNORECASE * (directive.args[0] == "~*")).search(uri[:200]):
            self.variables |= {str(at): it or "" for at, it in enumerate(found.groups(), 1)} | found.groupdict("")
        return bool(found)

    def _rewrite(self, block: Directive) -> HttpResponse | None:
        for directive in block.inside:
            match directive.name, directive.args:
                case "if", _:
                    return _unsimulated("if")
                case "set", [name, value]:
                    self.variables[name[1:]] = self._filled(value)
                case "return", [code, *text]:
                    return self._returned(code, self._filled("".join(text)), has_text=bool(text))
                case "rewrite", [pattern, target, *flag] if self._matches(directive, pattern, self.variables["uri"]):
                    uri, _, query = self._filled(target).partition("?")
                    if flag in (["permanent"], ["redirect"]) or uri.startswith(("http://", "https://")):
                        return self._redirect(301 if flag == ["permanent"] else 302, uri + f"?{query}" * bool(query))
                    self.variables |= {"uri": uri} | ({"args": query} if query else {})
                    if block.name == "location" and flag != ["break"]:
                        return self._go_to(uri)
                    if flag:
                        return None
        return None

    def _returned(self, code: str, text: str, *, has_text: bool) -> HttpResponse:
        if not code.isdecimal():
            return self._redirect(302, self._filled(code))
        if (status := int(code)) in _REDIRECTS:
            return self._redirect(status, text)
        if status >= 400 and not has_text:
            return self._error(status)
        return _response(status, {} if status == 204 else {"Content-Type": self._type_of(self.variables["uri"])}, text)

    def _content(self) -> HttpResponse:
        block, uri = self.blocks[-1], self.variables["uri"]
        for name in UNSIMULATED - {"if"}:
            if self._setting(name) not in ([], ["off"]):
                return _unsimulated(name)
        if self._is_denied():
            self._complain("access forbidden by rule")
            return self._error(403)
        if block.all("internal") and self.turns == 1:
            return self._error(404)
        for *candidates, last in (it.args for it in block.all("try_files")):
            found = (it for it in map(self._filled, candidates) if self._kind(self._file(it)) == "df"[it[-1:] != "/"])
            if (chosen := next(found, None)) is None:
                last = self._filled(last)
                is_code = re.fullmatch("=[0-9]{3}", last)
                return self._error(int(last[1:])) if is_code else self._go_to(last.partition("?")[0])
            uri = chosen if uri.endswith("/") or chosen[-1:] != "/" else chosen[:-1]
        if block.all("stub_status"):
            counts = "Active connections: 1 \nserver accepts handled requests\n {0} {0} {0} \n"
            counts += "Reading: 0 Writing: 1 Waiting: 0 \n"
            return _response(200, {"Content-Type": "text/plain"}, counts.format(self.variables["connection"]))
        return self._proxy(passes[0].args[0]) if (passes := block.all("proxy_pass")) else self._static(uri)

    def _is_denied(self) -> bool:
        rules = next((it for block in self.blocks[::-1] if (it := block.all("allow") + block.all("deny"))), [])
        for rule in sorted(rules, key=lambda it: (len(it.place), it.place)):
            network, client = rule.args[0], self.request.client
            is_network = (
                "/" in network and parse_ip(network.partition("/")[0]) and re.search(r"/([12]?\d|3[012])$", network)
            )
            if network in ("all", client) or (is_network and is_within(client, network)):
                return rule.name == "deny"
        return False

    def _static(self, uri: str) -> HttpResponse:
        path, disk = self._file(uri), self.around.workers_disk
        if self.request.method not in ("GET", "HEAD", "POST"):
            return self._error(405)
        if uri.endswith("/"):
            for name in [name for it in self._inherited("index") for name in it.args] or ["index.html"]:
                if name.startswith("/") or self._kind(posixpath.join(path, name)):
                    return self._go_to(posixpath.join(uri, name))
            if self._kind(path) != "d":
                self._complain(f'"{posixpath.join(path, "index.html")}" is not found (2: No such file or directory)')
                return self._error(404)
            if self._setting("autoindex") == ["on"]:
                return _unsimulated("autoindex")
            self._complain(f'directory index of "{path}" is forbidden')
            return self._error(403)
        try:
            content = disk.read(path)
        except IsADirectoryError:
            return self._redirect(301, f"{uri}/")
        except OSError as error:
            self._complain(system_error("open", path, error))
            return self._error(403 if isinstance(error, PermissionError) else 404)
        if self.request.method == "POST":
            return self._error(405)
        since = int(self.variables["started"])
        headers = {"Content-Type": self._type_of(path), "Content-Length": str(len(content))}
        headers["Last-Modified"] = f"{datetime.fromtimestamp(since, UTC):%a, %d %b %Y %H:%M:%S} GMT"
        return _response(
            200, headers | {"ETag": f'"{since:x}-{len(content):x}"', "Accept-Ranges": "bytes"}, as_text(content)
        )

    def _proxy(self, written: str) -> HttpResponse:
        url, location, request = self._filled(written), self.blocks[-1].args[-1], self.request
        target, uri, query = upstream_of(url), self.variables["uri"], self.variables["args"]
        if "$" in written and not parse_ip(target.partition(":")[0]) and not self._setting("resolver"):
            self._complain(f"no resolver defined to resolve {target.partition(':')[0]}")
            return self._error(502)
        if tail := url.partition(target)[2]:
            uri = tail if "$" in written else tail + uri.removeprefix(location)
        headers = {"Host": target, "Connection": "close"}
        self.variables["proxy_host"] = target
        headers |= {it.args[0]: self._filled(it.args[1]) for it in self._inherited("proxy_set_header")}
        kept = [it for it in request.headers if it[0].lower() not in map(str.lower, headers)]
        sent = HttpRequest.of(request.method, uri + f"?{query}" * bool(query), [*headers.items(), *kept], request.body)
        members = [
            it.args[0]
            for group in self.blocks[0].all("upstream")
            if group.args == [target]
            for it in group.all("server")
        ]
        turn = (int(self.variables["connection"]) - 1) % max(len(members), 1)
        for member in members[turn:] + members[:turn] or [target]:
            if isinstance(result := self.around.fetch(member, sent, is_tls=url.startswith("https")), HttpResponse):
                return result
            self._complain(
                f"{result} while connecting to upstream", f', upstream: "{url.partition(target)[0]}{member}{sent.path}"'
            )
        return self._error(504 if "timed out" in str(result) else 502)

    def _error(self, status: int) -> HttpResponse:
        pages = (it.args for it in self._inherited("error_page") if str(status) in it.args[:-1])
        if self.variables.get("is_error") or not (args := next(pages, None)):
            return self._page(status)
        self.variables["is_error"], self.request = "1", self.request._replace(method="GET")
        if args[-1].startswith("http"):
            return self._redirect(302, args[-1])
        response = self._go_to(self._filled(args[-1]))
        chosen = args[-2][1:] if args[-2].startswith("=") else str(status)
        is_changed = response.status == 200 and re.fullmatch("[0-9]{3}", chosen)
        return _response(int(chosen), response.headers, response.body) if is_changed else response

    def _redirect(self, status: int, target: str) -> HttpResponse:
        if target.startswith("/") and self._setting("absolute_redirect") != ["off"]:
            port = f":{self.port}" * (self.port not in (80, 443) and self._setting("port_in_redirect") != ["off"])
            target = f"{self.variables['scheme']}://{self.variables['host']}{port}{target}"
        response = self._page(status)
        return response._replace(headers=response.headers | {"Location": target})

    def _page(self, status: int, reason: str = "") -> HttpResponse:
        return _response(status, {"Content-Type": "text/html"}, page_text(status, reason, self._signature))

    @property
    def _signature(self) -> str:
        return "nginx" if self._setting("server_tokens") == ["off"] else f"nginx/{self.variables['nginx_version']}"

    def _file(self, uri: str) -> str:
        if alias := self.blocks[-1].all("alias"):
            is_pattern = self.blocks[-1].args[0].startswith("~")
            return self._filled(alias[0].args[0]) + ("" if is_pattern else uri.removeprefix(self.blocks[-1].args[-1]))
        return (
            posixpath.join("/etc/nginx", self._filled("".join(self._setting("root")) or "html").rstrip("/") or "/")
            + uri
        )

    def _kind(self, path: str) -> str:
        """`f` for a file, `d` for a folder, or nothing."""
        try:
            self.around.workers_disk.read(path)
        except OSError as error:
            return "d" if isinstance(error, IsADirectoryError) else "f" * isinstance(error, PermissionError)
        return "f"

    def _type_of(self, path: str) -> str:
        types = {suffix: it.name for block in self._inherited("types") for it in block.inside for suffix in it.args}
        known = types if self._inherited("types") else {"html": "text/html", "gif": "image/gif", "jpg": "image/jpeg"}
        return known.get(posixpath.splitext(path)[1][1:]) or "".join(self._setting("default_type")) or "text/plain"

    def _inherited(self, name: str) -> list[Directive]:
        return next((found for block in reversed(self.blocks) if (found := block.all(name))), [])

    def _setting(self, name: str) -> list[str]:
        return next((it.args for it in self._inherited(name)), [])

    def _filled(self, text: str, for_empty: str = "") -> str:
        return VARIABLE.sub(lambda it: self._variable((it[1] or it[2]).lower())[:2000] or for_empty, text)[:_LONGEST]

    def _variable(self, name: str) -> str:
        if name in self.variables:
            return self.variables[name]
        query = self.variables["args"]
        if name.startswith("arg_"):
            return next((it.partition("=")[2] for it in query.split("&") if it.partition("=")[0] == name[4:]), "")
        for table in self.blocks[0].all("map"):
            if table.args[-1] == f"${name}":
                self.variables[name] = ""
                choices = {it.name: "".join(it.args) for it in table.inside}
                self.variables[name] = self._filled(
                    choices.get(self._filled(table.args[0]), choices.get("default", ""))
                )
                return self.variables[name]
        others = {"is_args": "?" * bool(query), "query_string": query}
        return self.request.header(name[5:].replace("_", "-")) if name.startswith("http_") else others.get(name, "")

    def _complain(self, message: str, more: str = "") -> None:
        it = self.variables
        where = f'client: {it["remote_addr"]}, server: {it["server_name"]}, request: "{it["request"]}"{more}'
        log = next(iter(self._inherited("error_log") or self.main.all("error_log")), None)
        self.around.log_error(f'*{it["connection"]} {message}, {where}, host: "{self.request.host}"', log)


def server_for(main: Directive, port: int, host: str, *, is_root: bool) -> Directive:
    """The one with that name, or else the port's default."""
    name = host.partition(":")[0].lower()
    listens = [
        (it, listen) for it in servers_of(main) for listen in listens_of(it, is_root=is_root) if listen.port == port
    ]
    for matches in (name.__eq__, lambda it: it[:1] in "*." and bool(it) and f".{name}".endswith(it.lstrip("*"))):
        for server, _ in listens:
            if any(matches(each) for it in server.all("server_name") for each in it.args):
                return server
    return next((server for server, listen in listens if listen.is_default), listens[0][0])


def _normal(path: str) -> str:
    whole = posixpath.normpath("/" + path.lstrip("/"))
    return whole + "/" * (path.endswith("/") and whole != "/")


def _response(status: int, headers: dict[str, str], body: str) -> HttpResponse:
    return HttpResponse(status, REASONS.get(status, ""), headers, body)


def _unsimulated(name: str) -> HttpResponse:
    return _response(501, {"Content-Type": "text/plain"}, f"nginx's {name} is not simulated here\n")
