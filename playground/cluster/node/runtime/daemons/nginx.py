"""The nginx of a container: its start, its command line, and its connections."""

import errno
import json
import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from typing import Any

from playground.cluster.node.images.contents import files_of
from playground.cluster.node.images.nginx.checks import VARIABLE, Listen, check, listens_of, servers_of, walk
from playground.cluster.node.images.nginx.parser import BadConfig, Directive, Parser, system_error
from playground.cluster.node.images.nginx.serving import Exchange, server_for
from playground.cluster.node.runtime.container import Container
from playground.cluster.node.runtime.daemons.daemon import Daemon, ServerError, flag
from playground.cluster.node.runtime.state import RunningServer
from playground.host.network import ConnectionTimedOut, HttpRequest, HttpResponse, Socket, Unreachable
from playground.host.permissions import allows, failure
from playground.host.resolver import Resolver
from playground.host.tls import Certificate, TlsClient, certificate_in
from playground.host.users import ROOT_UID, UnixUser
from playground.machinery.clock import SECOND_MS

_LINKED_LOGS = ("/var/log/nginx/access.log", "/var/log/nginx/error.log")
"""The image links them to its output, unless a volume hides the links."""
_TEMPORARY = {"client_body": "client", "proxy": "proxy", "fastcgi": "fastcgi", "uwsgi": "uwsgi", "scgi": "scgi"}
_USUAL_PID_FILES = ("/run/nginx.pid", "/var/run/nginx.pid")
_MOST_HOPS = 4
_proxying: list[str] = []
"""The upstreams that one request is passing through, which may form a loop."""


@dataclass
class _Disk:
    container: Container
    user: UnixUser

    def read(self, path: str) -> bytes:
        if not (entry := self.container.entry(self.container.real_path(path, self.user))):
            raise failure(errno.ENOENT, path)
        if entry.file_type == "directory":
            raise failure(errno.EISDIR, path)
        if not allows(entry, self.user, "r"):
            raise failure(errno.EACCES, path)
        return entry.content

    def paths(self) -> list[str]:
        return list(self.container.files())

    def check_writing(self, call: str, path: str) -> None:
        """Raises `BadConfig`."""
        container = self.container
        try:
            entry = container.entry(real := container.real_path(path, self.user))
            if entry and call == "mkdir":
                return
            if container.is_read_only_at(real):
                raise failure(errno.EROFS, path)
            if (entry := entry or container.entry(real.rpartition("/")[0])) and not allows(entry, self.user, "w"):
                raise failure(errno.EACCES, path)
        except OSError as error:
            raise BadConfig(system_error(call, path, error)) from None


class Nginx(Daemon):
    """Its `config` holds what it has read, unless that is the image's own configuration."""

    def __init__(self, container: Container, server: RunningServer, port: int = 0) -> None:
        super().__init__(container, server, port)
        self._disk, self._is_root = _Disk(container, container.user), container.user.uid == ROOT_UID
        self._entry = container.image["servers"][server.index or 0]
        self.protocol = "https" if port and any(it.is_ssl and it.port == port for it in self._listens) else "http"

    def start(self, argv: Sequence[str]) -> None:
        try:
            self._fill_templates()
            self._load(argv)
            self._check_ports()
        except BadConfig as error:
            raise ServerError(self.emergency(error)) from None
        # The image's own configuration gets no such file, which would cost every plain nginx a disk.
        for directive in self._config[0].all("pid") if self.server.config else ():
            if directive.args[0] not in _USUAL_PID_FILES:
                self.container.write(directive.args[0], f"{self.server.pid or 1}\n".encode())

    def reload(self) -> None:
        """A configuration that is refused changes nothing."""
        try:
            self._load(self.server.argv)
        except BadConfig as error:
            self.log(self._stamped("emerg", str(error)))

    def read_config(self, argv: Sequence[str]) -> tuple[Directive, dict[str, list[str]]]:
        """With the addresses of its upstreams. Raises `BadConfig`."""
        main = Parser(self._disk, self.config_path(argv)).parse(flag(argv, "g"))
        return main, check(main, self._disk, self._resolve)

    def config_path(self, argv: Sequence[str]) -> str:
        return posixpath.join("/etc/nginx", flag(argv, "c") or self._entry["nginx_config"])

    def stays(self, argv: Sequence[str]) -> bool:
        """Whether it runs in the foreground."""
        is_off = any(it.args == ["off"] for it in self._config[0].all("daemon"))
        return is_off or bool(re.search(r"daemon\s+off", " ".join(argv)))

    def emergency(self, error: BadConfig) -> str:
        return self._stamped("emerg", str(error))

    def check_files(self, main: Directive) -> None:
        """What it must write to, in the order in which it tries. Raises `BadConfig`."""
        everything, user = list(walk(main)), self.container.user
        for name, short in _TEMPORARY.items():
            path = next((it.args[0] for it in everything if it.name == f"{name}_temp_path"), "")
            self._disk.check_writing("mkdir", path := path or f"/var/cache/nginx/{short}_temp")
            if self._is_root and not user.can("CHOWN"):
                raise BadConfig(f'chown("{path}", {self._worker(main).uid}) failed (1: Operation not permitted)')
        for log in (it.args[0] for it in everything if it.name in ("access_log", "error_log")):
            if log != "off" and not self._is_output(log):
                self._disk.check_writing("open", posixpath.join("/etc/nginx", log))
        path = next((it.args[0] for it in main.all("pid")), "/run/nginx.pid")
        # In the image, /var/run is a link to /run.
        self._disk.check_writing("open", f"/var{path}" if self.container.mount_at(f"/var{path}") else path)

    def _fill_templates(self) -> None:
        """The image's entry script does that, unless a `command` has taken its place."""
        container, folder = self.container, "/etc/nginx/templates/"
        if container.spec.get("command") or not any(f"{it.path}/".startswith(folder) for it in container.volume_mounts):
            return
        for path in (it for it in self._disk.paths() if it.startswith(folder) and it.endswith(".template")):
            text = (container.read(path) or b"").decode(errors="replace")
            text = VARIABLE.sub(lambda it: container.env.get(it[1] or it[2], it[0]), text)
            container.write(f"/etc/nginx/conf.d/{path.removeprefix(folder).removesuffix('.template')}", text.encode())

    def _load(self, argv: Sequence[str]) -> None:
        container = self.container
        near = ("/etc", "/var/cache", "/var/log", "/run")
        is_usual = not (
            container.disk.files or "securityContext" in container.spec or not self._is_root or self.server.argv
        )
        if (
            is_usual
            and "tree" not in container.image
            # An upstream's name is looked up at the start.
            and not any("proxy_pass" in text for text in container.image["files"].values())
            and not any(it.path.startswith(near) for it in container.volume_mounts)
        ):
            self.server.config = ""
        else:
            config = self.read_config(argv)
            self.check_files(config[0])
            self.server.config = json.dumps(config, separators=(",", ":"))
        for stale in ("_config", "_listens"):
            vars(self).pop(stale, None)
        self.server.ports = list(dict.fromkeys(listen.port for listen in self._listens))
        self.server.address = self._listens[0].address if len({it.address for it in self._listens}) == 1 else ""

    def _check_ports(self) -> None:
        taken = {it.port for it in self.container.network.listening() if it.transport == "TCP"}
        for address, port, _, _ in self._listens:
            problem = "98: Address already in use" if port in taken else ""
            if address not in ("", "127.0.0.1") and address != self.container.network.address:
                problem = "99: Cannot assign requested address"
            if problem := problem or ("" if self.container.may_bind(port) else "13: Permission denied"):
                raise BadConfig(f"bind() to {address or '0.0.0.0'}:{port} failed ({problem})")

    @cached_property
    def _config(self) -> tuple[Directive, dict[str, list[str]]]:
        if self.server.config:
            return _loaded(self.server.config)
        texts = tuple((path, it.content) for path, it in files_of(self.container.image).items() if it.content)
        return _images_own(texts, self._entry["nginx_config"]), {}

    @cached_property
    def _listens(self) -> list[Listen]:
        return [it for server in servers_of(self._config[0]) for it in listens_of(server, is_root=self._is_root)]

    def sockets(self) -> list[Socket]:
        places = dict.fromkeys((it.port, it.address) for it in self._listens)
        return [Socket(port, address, program="nginx", pid=self.server.pid or 1) for port, address in places]

    def certificate(self, server_name: str) -> Certificate | None:
        if self.protocol != "https":
            return None
        main = self._config[0]
        server = server_for(main, self.port, server_name, is_root=self._is_root)
        path = next(
            it.args[0]
            for block in (server, *main.all("http"), *servers_of(main))
            for it in block.all("ssl_certificate")
        )
        return certificate_in(self.container.read(posixpath.join("/etc/nginx", path)) or b"")

    def http(self, request: HttpRequest) -> HttpResponse | None:
        container, main = self.container, self._config[0]
        if not self._listens:
            return None
        port = self.port if self.port in (self.server.ports or ()) else self._listens[0].port
        container.around.catch_up(container.pod)
        self.server.requests += 1
        variables = {"hostname": container.name, "nginx_version": container.version, "pid": "29"}
        variables |= {"connection": str(self.server.requests), "started": str(self.server.since_ms // SECOND_MS)}
        variables["server_addr"] = container.network.address
        exchange = Exchange(main, self, request, port, datetime.fromtimestamp(self.now_ms // SECOND_MS, UTC), variables)
        server = server_for(main, port, request.host, is_root=self._is_root)
        response = exchange.answer(server, wants_tls=self.protocol == "https")
        return None if response.status == 444 else response

    @property
    def workers_disk(self) -> _Disk:
        return _Disk(self.container, self._worker(self._config[0]))

    def _worker(self, main: Directive) -> UnixUser:
        """Root's workers give up its rights."""
        name = next((it.args[0] for it in main.all("user")), "nginx")
        if not self._is_root or name == "root":
            return self.container.user
        uid = self.container.image["accounts"].get(name, 65534)
        return UnixUser(uid, uid, (uid,), frozenset())

    def fetch(self, target: str, request: HttpRequest, *, is_tls: bool) -> HttpResponse | str:
        (name, _, port), container = target.partition(":"), self.container
        if len(_proxying) >= _MOST_HOPS:
            return "connect() failed (24: Too many open files)"
        addresses = self._config[1].get(name) or self._resolve(name)
        if not addresses:
            return f"{name} could not be resolved (3: Host not found)"
        number = int(port[:5]) if port.isdecimal() else 443 if is_tls else 80
        try:
            connection = container.network.connect(
                addresses[self.server.requests % len(addresses)], number, container.roll
            )
        except Unreachable as error:
            is_silent = isinstance(error, ConnectionTimedOut)
            return (
                "upstream timed out (110: Connection timed out)"
                if is_silent
                else "connect() failed (111: Connection refused)"
            )
        sent = request._replace(client=connection.client, tls=TlsClient() if is_tls else None)
        _proxying.append(target)
        try:
            return connection.http(sent) or "upstream prematurely closed connection"
        finally:
            _proxying.pop()

    def log_error(self, message: str, directive: Directive | None) -> None:
        self.log_access(directive.args[0] if directive else "stderr", self._stamped("error", message, 29))

    def log_access(self, path: str, line: str) -> None:
        if self._is_output(path):
            self.log(line)
        elif path != "/dev/null":
            kept = (self.container.read(path) or b"")[-1_000_000:]
            self.container.write(path, kept + f"{line}\n".encode())
            self.container.around.touch(self.container.pod)

    def _is_output(self, path: str) -> bool:
        is_linked = path in _LINKED_LOGS and not self.container.mount_at(path)
        return is_linked or path in ("stderr", "/dev/stdout", "/dev/stderr", "/proc/1/fd/1", "/proc/self/fd/2")

    def _resolve(self, name: str) -> list[str]:
        container = self.container
        return list(Resolver(container.network, container.read, container.roll).look_up(name).addresses)

    def _stamped(self, level: str, message: str, pid: int = 1) -> str:
        now = datetime.fromtimestamp(self.now_ms // SECOND_MS, UTC)
        return f"{now:%Y/%m/%d %H:%M:%S} [{level}] {pid}#{pid}: {message}"


@lru_cache(maxsize=32)
def _loaded(config: str) -> tuple[Directive, dict[str, list[str]]]:
    def directive(data: Any) -> Directive:
        return Directive(data[0], data[1], data[2], list(map(directive, data[3])))

    main, addresses = json.loads(config)
    return directive(main), addresses


class _Texts(dict[str, bytes]):
    def read(self, path: str) -> bytes:
        if path not in self:
            raise failure(errno.ENOENT, path)
        return self[path]

    def paths(self) -> list[str]:
        return list(self)


@lru_cache(maxsize=16)
def _images_own(texts: tuple[tuple[str, bytes], ...], path: str) -> Directive:
    return Parser(_Texts(texts), path).parse("")
