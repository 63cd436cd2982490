"""The servers that the catalogue describes: starting one, its log, and its answers."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from http import HTTPStatus

from playground.cluster.node.runtime.container import Container
from playground.cluster.node.runtime.daemons import DAEMONS
from playground.cluster.node.runtime.daemons.daemon import ServerError, flag
from playground.cluster.node.runtime.daemons.nginx import Nginx
from playground.cluster.node.runtime.state import RunningServer
from playground.host.network import HttpRequest, HttpResponse
from playground.host.processes.state import Output
from playground.host.raw import as_text
from playground.host.tree import clean
from playground.machinery.clock import SECOND_MS
from playground.machinery.objects import Json, dig
from playground.machinery.responses import LogLine

_PLACE = re.compile(r"\{(\w+)(?::([^{}]*))?\}")
_PORT_TAKEN = "listen tcp :{port}: bind: address already in use"
_NO_RESULT = "The program in {image} is not simulated here, so it cannot be run to its end."
_BARE: Json = {"routes": [{}]}
_REASONS = {status.value: status.phrase for status in HTTPStatus}


def fill(
    text: str, container: Container, time_ms: int, argv: Sequence[str] = (), values: Mapping[str, object] = {}
) -> str:
    known = {"hostname": container.name, "ip": dig(container.pod, "status", "podIP"), "image": container.run.image}
    known |= {"tag": container.image["tag"], "version": container.image["version"], **values}

    def value(place: re.Match[str]) -> str:
        match place.groups():
            case "time", str(shape):
                return datetime.fromtimestamp(time_ms / SECOND_MS, UTC).strftime(shape)
            case "env", str(name):
                return container.env.get(name, "")
            case "flag", str(name):
                return flag(argv, name)
        return str(known.get(place[1], place[0]))

    return _PLACE.sub(value, text)


def matching(entries: Sequence[Json], argv: Sequence[str]) -> int | None:
    """The first entry whose `run` names this program, and only words that are among its arguments."""
    for index, entry in enumerate(entries):
        words = entry["run"].split()
        if not words or (words[0] == posixpath.basename(argv[0]) and set(words[1:]) <= set(argv[1:])):
            return index
    return None


def start(container: Container, index: int, argv: Sequence[str], now_ms: int) -> bool:
    """Start the image's server, and say whether it stays in the foreground. Raises `ServerError`."""
    entry = container.image["servers"][index]
    if container.stand_in and container.is_meant_to_end:
        raise ServerError(fill(_NO_RESULT, container, now_ms))
    if (needs := entry.get("requires")) and not any(map(container.env.get, needs["one_of"])):
        raise ServerError(fill(needs["log"], container, now_ms))
    if (writes := entry.get("writes")) and (error := _write_error(container, writes["path"])):
        raise ServerError(fill(writes["log"], container, now_ms, values={"error": error}))
    server = RunningServer(now_ms, index, [] if list(argv) == container.image["command"] else list(argv))
    _configure(container, server, argv)
    if name := _daemon_of(entry):
        server.daemon = name
        DAEMONS[server.daemon](container, server).start(argv)
    taken = {port for _, run in container.state.live_runs() for other in run.servers for port in other.ports or ()}
    for port in server.ports or () if "ports" in entry else ():
        if not container.may_bind(port):
            raise ServerError(f"listen tcp :{port}: bind: permission denied")
        if port in taken:
            raise ServerError(fill(entry.get("port_taken", _PORT_TAKEN), container, now_ms, values={"port": port}))
    container.run.servers.append(server)
    if server.daemon == "nginx":
        return Nginx(container, server).stays(argv)
    return entry.get("foreground_with", "") in " ".join(argv)


def reload(container: Container) -> None:
    for server in container.run.servers:
        if name := server.daemon or _daemon_of(entry_of(container, server)):
            server.daemon = name
            DAEMONS[name](container, server).reload()


def _daemon_of(entry: Json) -> str:
    return "nginx" if entry.get("nginx_config") else str(entry.get("daemon", ""))


def notice_volumes(container: Container) -> None:
    for server in container.run.servers:
        if server.daemon:
            DAEMONS[server.daemon](container, server).notice_volumes()


def on_port(containers: Sequence[Container], port: int) -> tuple[Container, RunningServer] | None:
    found = ((container, server) for container in containers for server in container.run.servers)
    return next(
        ((container, server) for container, server in found if server.ports is None or port in server.ports), None
    )


def protocol_of(container: Container, server: RunningServer) -> str:
    return str(entry_of(container, server).get("protocol", "http"))


def start_up_log(container: Container) -> Iterator[LogLine]:
    for server in container.run.servers:
        values = {"port": next(iter(server.ports or ()), "")}
        text = fill(entry_of(container, server).get("log", ""), container, server.since_ms, server.argv, values)
        text = text or (DAEMONS[server.daemon](container, server).start_up_log() if server.daemon else "")
        yield from (LogLine(server.since_ms, line) for line in text.splitlines())


def answer(container: Container, server: RunningServer, request: HttpRequest, now_ms: int) -> HttpResponse:
    if server.daemon:
        port = request.host.rpartition(":")[2]
        daemon = DAEMONS[server.daemon](container, server, int(port) if port.isdecimal() else 0)
        return daemon.http(request) or HttpResponse(HTTPStatus.BAD_REQUEST, HTTPStatus.BAD_REQUEST.phrase, {}, "")
    entry, path = entry_of(container, server), request.path.partition("?")[0] or "/"
    age_ms, argv = now_ms - server.since_ms, server.argv
    server.requests += 1
    values = request._asdict() | {"uptime": age_ms / SECOND_MS, "requests": server.requests}
    for route in server.routes or entry.get("routes", ()):
        if path.startswith(route.get("path", "/")) and age_ms >= route.get("after_seconds", 0) * SECOND_MS:
            if "root" in route:
                status, body = _document(container, route["root"], path)
            else:
                status, body = route.get("status", 200), fill(route.get("body", ""), container, now_ms, argv, values)
            break
    else:
        status, body = _document(container, server.root, path) if server.root else (404, "")
    values |= {"status": status, "reason": _REASONS.get(status, "")}
    if status >= HTTPStatus.BAD_REQUEST and not body:
        body = fill(entry.get("error_page", "{status} {reason}\n"), container, now_ms, values=values)
    values["size"] = size = len(body.encode())
    if "access_log" in entry:
        container.log(Output(now_ms, "stdout", fill(entry["access_log"], container, now_ms, argv, values) + "\n"))
        container.rotate_log()
    own = {name: fill(text, container, now_ms) for name, text in entry.get("headers", {}).items()}
    headers = own | {"Date": fill("{time:%a, %d %b %Y %H:%M:%S} GMT", container, now_ms)}
    headers |= {"Content-Type": own.get("Content-Type", "text/plain"), "Content-Length": str(size)}
    return HttpResponse(status, _REASONS.get(status, ""), headers, body)


def next_turn_ms(container: Container, now_ms: int) -> int | None:
    """When a server next changes an answer by itself."""
    turns = [
        server.since_ms + route.get("after_seconds", 0) * SECOND_MS
        for server in container.run.servers
        for route in entry_of(container, server).get("routes", ())
    ]
    return min((turn for turn in turns if turn > now_ms), default=None)


def entry_of(container: Container, server: RunningServer) -> Json:
    entry: Json = _BARE if server.index is None else container.image["servers"][server.index]
    return entry


def argv_of(container: Container, server: RunningServer) -> list[str]:
    return server.argv or [*container.image["entrypoint"], *container.image["command"]] or ["server"]


def _configure(container: Container, server: RunningServer, argv: Sequence[str]) -> None:
    entry = entry_of(container, server)
    chosen = (
        flag(argv, entry.get("port_flag", "-")) or ("port_env" in entry and container.env.get(entry["port_env"])) or ""
    )
    chosen = next(filter(str.isdecimal, argv), "") if entry.get("port_argument") else chosen
    if port := re.search(r"\b[0-9]{1,5}$", chosen):
        server.ports = [int(port[0])]
    elif "ports" in entry:
        server.ports = list(entry["ports"])
    elif "ports" in container.spec:
        server.ports = [declared["containerPort"] for declared in container.spec["ports"]]
    server.root = flag(argv, entry.get("root_flag", "-")) or entry.get("root", "")


def _write_error(container: Container, path: str) -> str:
    if container.is_read_only:
        error = "30: Read-only file system"
    elif container.user.uid:
        error = "13: Permission denied"
    else:
        return ""
    return (
        "" if any(path.startswith(mount.path) and not mount.read_only for mount in container.volume_mounts) else error
    )


def _document(container: Container, root: str, path: str) -> tuple[int, str]:
    target = container.absolute(root) + clean(path)
    for candidate in (target, f"{target}/index.html"):
        if (content := container.read(candidate)) is not None:
            return 200, as_text(content)
    return 403 if container.entry(target) else 404, ""
