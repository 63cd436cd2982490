"""The servers that the catalogue describes: starting one, its log, and its answers."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from http import HTTPStatus
from typing import NamedTuple

from playground.cluster.node.runtime import nginx
from playground.cluster.node.runtime.container import Box, Output
from playground.cluster.node.runtime.environment import hostname_of
from playground.cluster.node.runtime.volumes import clean, content_of
from playground.machinery.clock import SECOND_MS
from playground.machinery.objects import Json, dig

_PLACE = re.compile(r"\{(\w+)(?::([^{}]*))?\}")
_PORT_TAKEN = "listen tcp :{port}: bind: address already in use"
_BARE: Json = {"routes": [{}]}
_REASONS = {status.value: status.phrase for status in HTTPStatus}


class Request(NamedTuple):
    path: str = "/"
    method: str = "GET"
    host: str = ""
    client: str = "10.0.0.1"
    agent: str = "curl/8.14.1"
    body: str = ""


class Response(NamedTuple):
    status: int
    reason: str
    headers: dict[str, str]
    body: str


class ServerError(Exception):
    """What a server prints when it cannot start."""


def fill(text: str, box: Box, time_ms: int, argv: Sequence[str] = (), values: Mapping[str, object] = {}) -> str:
    known = {"hostname": hostname_of(box.pod), "ip": dig(box.pod, "status", "podIP"), "image": box.run["image"]}
    known |= {"tag": box.image["tag"], "version": box.image["version"], **values}

    def value(place: re.Match[str]) -> str:
        match place.groups():
            case "time", str(shape):
                return datetime.fromtimestamp(time_ms / SECOND_MS, UTC).strftime(shape)
            case "env", str(name):
                return box.env.get(name, "")
            case "flag", str(name):
                return flag(argv, name)
        return str(known.get(place[1], place[0]))

    return _PLACE.sub(value, text)


def flag(argv: Sequence[str], name: str) -> str:
    for word, following in zip(argv, [*argv[1:], ""], strict=False):
        given, equals, value = word.lstrip("-").partition("=")
        if word.startswith("-") and given == name:
            return value if equals else following
    return ""


def matching(entries: Sequence[Json], argv: Sequence[str]) -> int | None:
    """The first entry whose `run` names this program, and only words that are among its arguments."""
    for index, entry in enumerate(entries):
        words = entry["run"].split()
        if not words or (words[0] == posixpath.basename(argv[0]) and set(words[1:]) <= set(argv[1:])):
            return index
    return None


def start(box: Box, index: int, argv: Sequence[str], now_ms: int) -> bool:
    """Start the image's server, and say whether it stays in the foreground. Raises `ServerError`."""
    entry = box.image["servers"][index]
    if (needs := entry.get("requires")) and not any(map(box.env.get, needs["one_of"])):
        raise ServerError(fill(needs["log"], box, now_ms))
    if (writes := entry.get("writes")) and (error := _write_error(box, writes["path"])):
        raise ServerError(fill(writes["log"], box, now_ms, values={"error": error}))
    server: Json = {"index": index, "since_ms": now_ms} | _settings(box, entry, argv)
    if list(argv) != box.image["command"]:
        server["argv"] = list(argv)
    for port in server.get("ports", ()) if "ports" in entry else ():
        if any(port in other.get("ports", ()) for other in _servers_of(box.state)):
            raise ServerError(fill(entry.get("port_taken", _PORT_TAKEN), box, now_ms, values={"port": port}))
    box.run.setdefault("servers", []).append(server)
    return entry.get("foreground_with", "") in " ".join(argv)


def listen(box: Box, ports: Sequence[int], root: str, now_ms: int) -> None:
    """Open ports for a program that is not in the catalogue."""
    servers = box.run.setdefault("servers", [])
    if not any(server.get("ports") == list(ports) for server in servers):
        servers.append({"since_ms": now_ms, "ports": list(ports), "root": root})


def reload(box: Box) -> None:
    for server in box.run.get("servers", ()):
        if "index" in server:
            server |= _settings(box, _entry(box, server), server.get("argv", ()))


def on_port(run: Json, port: int) -> Json | None:
    """A plain server whose container declares no port listens on all."""
    return next((server for server in run.get("servers", ()) if port in server.get("ports", [port])), None)


def protocol_of(box: Box, server: Json) -> str:
    return str(_entry(box, server).get("protocol", "http"))


def start_up_log(box: Box) -> Iterator[tuple[int, str]]:
    for server in box.run.get("servers", ()):
        values = {"port": next(iter(server.get("ports", ())), "")}
        text = fill(_entry(box, server).get("log", ""), box, server["since_ms"], server.get("argv", ()), values)
        yield from ((server["since_ms"], line) for line in text.splitlines())


def answer(box: Box, server: Json, request: Request, now_ms: int) -> Response:
    entry, path = _entry(box, server), request.path.partition("?")[0] or "/"
    age_ms, argv = now_ms - server["since_ms"], server.get("argv", ())
    server["requests"] = server.get("requests", 0) + 1
    values = request._asdict() | {"uptime": age_ms / SECOND_MS, "requests": server["requests"]}
    for route in server.get("routes") or entry.get("routes", ()):
        if path.startswith(route.get("path", "/")) and age_ms >= route.get("after_seconds", 0) * SECOND_MS:
            if "root" in route:
                status, body = _document(box, route["root"], path)
            else:
                status, body = route.get("status", 200), fill(route.get("body", ""), box, now_ms, argv, values)
            break
    else:
        status, body = _document(box, server["root"], path) if server.get("root") else (404, "")
    values |= {"status": status, "reason": _REASONS.get(status, "")}
    if status >= HTTPStatus.BAD_REQUEST and not body:
        body = fill(entry.get("error_page", "{status} {reason}\n"), box, now_ms, values=values)
    values["size"] = size = len(body.encode())
    if "access_log" in entry:
        box.log(Output(now_ms, "stdout", fill(entry["access_log"], box, now_ms, argv, values) + "\n"))
        box.rotate_log()
    own = {name: fill(text, box, now_ms) for name, text in entry.get("headers", {}).items()}
    headers = own | {"Date": fill("{time:%a, %d %b %Y %H:%M:%S} GMT", box, now_ms)}
    headers |= {"Content-Type": own.get("Content-Type", "text/plain"), "Content-Length": str(size)}
    return Response(status, values["reason"], headers, body)


def next_turn_ms(box: Box, now_ms: int) -> int | None:
    """When a server next changes an answer by itself."""
    turns = [
        server["since_ms"] + route.get("after_seconds", 0) * SECOND_MS
        for server in box.run.get("servers", ())
        for route in _entry(box, server).get("routes", ())
    ]
    return min((turn for turn in turns if turn > now_ms), default=None)


def _entry(box: Box, server: Json) -> Json:
    if "index" in server:
        entry: Json = box.image["servers"][server["index"]]
        return entry
    return {} if server["root"] else _BARE


def _servers_of(state: Json) -> Iterator[Json]:
    for container in state["containers"].values():
        if "run" in container and "ended" not in container["run"]:
            yield from container["run"].get("servers", ())


def _settings(box: Box, entry: Json, argv: Sequence[str]) -> Json:
    settings: Json = {key: entry[key] for key in ("ports", "root") if key in entry}
    if "ports" not in entry and "ports" in box.spec:
        settings["ports"] = [port["containerPort"] for port in box.spec["ports"]]
    chosen = flag(argv, entry.get("port_flag", "-")) or ("port_env" in entry and box.env.get(entry["port_env"])) or ""
    if port := re.search(r"\b[0-9]{1,5}$", chosen):
        settings["ports"] = [int(port[0])]
    if root := flag(argv, entry.get("root_flag", "-")):
        settings["root"] = root
    if (config := entry.get("nginx_config")) and _may_differ(box, posixpath.dirname(config)):
        try:
            settings |= nginx.settings(box.files(), config)
        except nginx.BadConfig as error:
            raise ServerError(f"nginx: [emerg] {error}") from None
    return settings


def _may_differ(box: Box, folder: str) -> bool:
    """Whether the folder may hold anything other than the image's files."""
    mounts = (mount.path for mount in box.mounts)
    return "files" in box.run or any(path.startswith(folder) or folder.startswith(path) for path in mounts)


def _write_error(box: Box, path: str) -> str:
    if dig(box.spec, "securityContext", "readOnlyRootFilesystem"):
        error = "30: Read-only file system"
    elif box.user_id:
        error = "13: Permission denied"
    else:
        return ""
    return "" if any(path.startswith(mount.path) and not mount.read_only for mount in box.mounts) else error


def _document(box: Box, root: str, path: str) -> tuple[int, str]:
    files, target = box.files(), clean(posixpath.join(box.working_dir, root)) + clean(path)
    for candidate in (target, f"{target}/index.html"):
        if (content := content_of(files.get(candidate))) is not None:
            return 200, content.decode(errors="replace")
    return 403 if target in files else 404, ""
