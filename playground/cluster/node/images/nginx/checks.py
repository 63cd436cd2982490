"""What nginx checks in a configuration that it has read, and the ports that follow from it."""

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from playground.cluster.node.images.nginx.parser import BadConfig, Directive, Disk

VARIABLE = re.compile(r"\$(?:\{(\w+)\}|(\d|\w+))")
_KNOWN = re.compile(
    r"\d|(?:http|arg|cookie|sent_http|upstream|ssl|proxy|fastcgi|realip|server|request|remote|time|document|"
    r"connections?|content|tcpinfo)_\w+|args|is_args|query_string|uri|host|hostname|scheme|status|request|https|msec|"
    r"pid|pipe|nginx_version|body_bytes_sent|bytes_sent|binary_remote_addr|connection|gzip_ratio|realpath_root|limit_rate"
)
_WITH_VARIABLES = ("return", "add_header", "proxy_set_header", "proxy_pass", "log_format", "set", "try_files", "root")
_LISTEN_OPTION = re.compile(r"default(_server)?|ssl|http2|quic|reuseport|deferred|bind|proxy_protocol|\w+=.*")
_COSTLY_PATTERN = re.compile(r"[*+}]\)+[*+{]|\|[^()]*\)[*+{]|(?:[*+].*){4}")
_NO_FILE = (
    "BIO_new_file() failed (SSL: error:80000002:system library::No such file or directory:calling fopen({}, r) "
    "error:10000080:BIO routines::no such file)"
)
_NO_PEM = {
    "certificate": "PEM_read_bio_X509_AUX() failed (SSL: error:0480006C:PEM routines::no start line:Expecting: "
    "TRUSTED CERTIFICATE)",
    "certificate key": "PEM_read_bio_PrivateKey() failed (SSL: error:1E08010C:DECODER routines::unsupported)",
}


class Listen(NamedTuple):
    address: str
    """Empty for all."""
    port: int
    is_ssl: bool
    is_default: bool


def listens_of(server: Directive, *, is_root: bool) -> list[Listen]:
    """Without those of IPv6, which the cluster does not have."""
    found = []
    for directive in server.all("listen"):
        text, *options = directive.args
        host, colon, port = text.rpartition(":")
        host, port = (host, port) if colon or port.isdecimal() else (port, "80")
        if not text.startswith(("[", "unix:")) and not (re.fullmatch("[0-9]{1,5}", port) and 0 < int(port) < 65536):
            raise directive.refusal(f'invalid port in "{text}" of the "listen" directive')
        if invalid := next((it for it in options if not _LISTEN_OPTION.fullmatch(it)), None):
            raise directive.refusal(f'invalid parameter "{invalid}"')
        if not text.startswith(("[", "unix:")):
            address = {"*": "", "0.0.0.0": "", "localhost": "127.0.0.1"}.get(host, host)
            if re.search("[^0-9.]", address):
                raise directive.refusal(f'host not found in "{text}" of the "listen" directive')
            found.append(Listen(address, int(port), "ssl" in options, any(it.startswith("default") for it in options)))
    return found if server.all("listen") else [Listen("", 80 if is_root else 8000, False, False)]


def servers_of(main: Directive) -> list[Directive]:
    return [server for http in main.all("http") for server in http.all("server")]


def walk(directive: Directive) -> Iterator[Directive]:
    for inner in directive.inside:
        yield inner
        if inner.name not in ("types", "map", "geo", "split_clients", "stream"):
            yield from walk(inner)


def pattern_of(directive: Directive, text: str, flags: int = 0) -> re.Pattern[str]:
    if _COSTLY_PATTERN.search(text):
        raise directive.refusal(f'a pattern such as "{text}" is not simulated here')
    try:
        return re.compile(re.sub(r"\(\?<(?=\w)", "(?P<", text), flags)
    except (re.error, OverflowError, RecursionError):
        raise directive.refusal(f'pcre2_compile() failed in "{text}"') from None


def upstream_of(url: str) -> str:
    return url.partition("://")[2].partition("/")[0]


def check(main: Directive, disk: Disk, resolve: Callable[[str], list[str]]) -> dict[str, list[str]]:
    """Returns the addresses of the upstreams' names, which nginx looks up only now. Raises `BadConfig`."""
    everything = list(walk(main))
    groups = {it.args[0] for it in everything if it.name == "upstream"}
    addresses: dict[str, list[str]] = {}
    for directive in everything:
        _check_arguments(directive)
        is_proxy = directive.name == "proxy_pass" and "$" not in directive.args[0]
        if is_proxy or (directive.name == "server" and directive.args):
            target = upstream_of(directive.args[0]) if is_proxy else directive.args[0]
            name = target.partition(":")[0]
            if target not in groups and name != "unix" and not addresses.setdefault(name, resolve(name)):
                raise directive.refusal(f'host not found in upstream "{name if is_proxy else target}"')
    _check_variables(everything)
    _check_servers(main, disk)
    if not main.all("events"):
        raise BadConfig('no "events" section in configuration')
    return addresses


def _check_arguments(directive: Directive) -> None:
    name, args = directive.name, directive.args
    if name == "stream":
        raise directive.refusal('"stream" is not simulated here')
    if name == "proxy_pass" and not args[0].startswith(("http://", "https://", "$")):
        raise directive.refusal("invalid URL prefix")
    if name == "return" and not re.fullmatch(
        r"[0-9]{1,3}" if args[1:] else r"[0-9]{1,3}|(https?://|\$scheme).*", args[0]
    ):
        raise directive.refusal(f'invalid return code "{args[0]}"')
    if name == "upstream" and not directive.all("server"):
        raise directive.refusal("no servers are inside upstream")
    if name == "location" and len(args) == 2 and args[0] not in ("=", "^~", "~", "~*"):
        raise directive.refusal(f'invalid location modifier "{args[0]}"')
    if name == "rewrite" or (name == "location" and args[0] in ("~", "~*")):
        pattern_of(directive, args[0] if name == "rewrite" else args[-1])
    seen = set()
    for location in directive.all("location"):
        if (key := (location.args[0] == "=", location.args[-1])) in seen and not location.args[0].startswith("~"):
            raise location.refusal(f'duplicate location "{location.args[-1]}"')
        seen.add(key)


def _check_variables(everything: list[Directive]) -> None:
    own = {it.args[0 if it.name == "set" else -1][1:] for it in everything if it.name in ("set", "map", "geo")}
    own |= {name for it in everything for name in re.findall(r"\?P?<(\w+)>", " ".join(it.args))}
    for directive in everything:
        for found in VARIABLE.finditer(" ".join(directive.args)) if directive.name in _WITH_VARIABLES else ():
            if (name := (found[1] or found[2]).lower()) not in own and not _KNOWN.fullmatch(name):
                raise BadConfig(f'unknown "{name}" variable')


def _check_servers(main: Directive, disk: Disk) -> None:
    defaults = set()
    for server in servers_of(main):
        certificates, keys = (
            server.all(it) or main.all("http")[0].all(it) for it in ("ssl_certificate", "ssl_certificate_key")
        )
        for listen in listens_of(server, is_root=True):
            if listen.is_default and listen[:2] in defaults:
                raise server.refusal(f"a duplicate default server for {listen.address or '0.0.0.0'}:{listen.port}")
            defaults |= {listen[:2]} if listen.is_default else set()
            if listen.is_ssl and not certificates:
                raise server.refusal('no "ssl_certificate" is defined for the "listen ... ssl" directive')
        if certificates and not keys:
            raise BadConfig(f'no "ssl_certificate_key" is defined for certificate "{certificates[0].args[0]}"')
        for what, label, given in (
            ("certificate", "CERTIFICATE", certificates),
            ("certificate key", "PRIVATE KEY", keys),
        ):
            for path in (posixpath.join("/etc/nginx", it.args[0]) for it in given if certificates):
                try:
                    problem = "" if f"{label}-----".encode() in disk.read(path) else _NO_PEM[what]
                except OSError as error:
                    problem = _NO_FILE.replace("{}", path).replace("No such file or directory", str(error.strerror))
                if problem:
                    raise BadConfig(f'cannot load {what} "{path}": {problem}')
