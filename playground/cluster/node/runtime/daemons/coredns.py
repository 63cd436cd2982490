"""CoreDNS in a container: it reads its Corefile at its start, and again when that changes."""

import hashlib
from collections.abc import Sequence
from http import HTTPStatus

from playground.cluster.apiserver.reader import Reader
from playground.cluster.network.coredns.corefile import CorefileError
from playground.cluster.network.coredns.server import CoreDns, configured
from playground.cluster.node.runtime.daemons.daemon import Daemon, ServerError, flag
from playground.cluster.node.runtime.state import Probe
from playground.host.dns import DnsReply
from playground.host.network import ConnectionTimedOut, HttpRequest, HttpResponse, Socket, plain_response

_WATCHED = ("services", "endpointslices.discovery.k8s.io", "namespaces")
_MOST_HOPS = 4
_PATHS = {"health": "/health", "ready": "/ready", "prometheus": "/metrics"}


class CoreDnsDaemon(Daemon):
    """It is also the `Surroundings` of its plugins."""

    hops = 0
    """How many other servers have forwarded the question."""

    @property
    def protocol(self) -> str:  # type: ignore[override]  # The base class's is a constant.
        return "http" if self.port in self._coredns.http_ports else "dns"

    @property
    def api(self) -> Reader | None:
        """Once it has listed what it needs, it goes on answering."""
        if self.server.is_waiting and not self.refusal_to_list(*_WATCHED):
            self.server.is_waiting = False
        return None if self.server.is_waiting else self.container.around.api

    @property
    def address(self) -> str:
        return self.container.network.address

    def start(self, argv: Sequence[str]) -> None:
        try:
            self._load(argv)
        except CorefileError as error:
            raise ServerError(str(error)) from None
        if self.is_booting:
            self.container.run.probes = {kind: Probe(ok=True, passed=True) for kind in ("liveness", "readiness")}
        elif self._coredns.has("kubernetes") and (refusal := self.refusal_to_list(*_WATCHED)):
            self.server.is_waiting = True
            self.log(f"[ERROR] plugin/kubernetes: Failed to watch: failed to list: {refusal}")

    def start_up_log(self) -> str:
        checksum = [self._checksum_line] * self._coredns.has("reload")
        return "\n".join(
            [*self._coredns.places, *checksum, f"CoreDNS-{self.container.image['version']}", "linux/amd64"]
        )

    def notice_volumes(self) -> None:
        argv = self.server.argv
        if not self._coredns.has("reload") or self.read(_path(argv)) in (None, self.server.config.encode()):
            return
        self.log("[INFO] Reloading")
        try:
            self._load(argv)
        except CorefileError as error:
            self.log(f"[ERROR] Restart failed: {error}")
            self.log(f"[ERROR] plugin/reload: Corefile changed but reload failed: {error}")
        else:
            self.log(f"{self._checksum_line}\n[INFO] Reloading complete")

    def sockets(self) -> list[Socket]:
        return [*super().sockets(), *(Socket(port, "", "UDP", "coredns") for port in self._coredns.dns_ports)]

    def dns(self, name: str, record_type: str) -> DnsReply | None:
        return self._coredns.answer(self, self.client, self.port, name, record_type) if self.protocol == "dns" else None

    def http(self, request: HttpRequest) -> HttpResponse | None:
        if not (plugin := self._coredns.http_ports.get(self.port)):
            return None
        if request.path.partition("?")[0] != _PATHS[plugin]:
            return plain_response(HTTPStatus.NOT_FOUND, "404 page not found\n")
        if plugin == "prometheus":
            return plain_response(HTTPStatus.OK, "# CoreDNS's metrics are not simulated here\n")
        if plugin == "ready" and self.api is None:
            self.log('[INFO] plugin/ready: Still waiting on: "kubernetes"')
            return plain_response(HTTPStatus.SERVICE_UNAVAILABLE, "kubernetes")
        return plain_response(HTTPStatus.OK, "OK")

    def read(self, path: str) -> bytes | None:
        return self.container.read(path)

    def ask(self, address: str, port: int, name: str, record_type: str) -> DnsReply:
        connection = self.container.network.connect(address, port, lambda: 0, "UDP")
        if isinstance(connection, CoreDnsDaemon):
            connection.hops = self.hops + 1
        if self.hops == _MOST_HOPS or not (reply := connection.dns(name, record_type)):
            raise ConnectionTimedOut
        return reply

    @property
    def _coredns(self) -> CoreDns:
        return configured(self.server.config, _path(self.server.argv))

    @property
    def _checksum_line(self) -> str:
        digest = hashlib.sha512(self.server.config.encode()).hexdigest()
        return f"[INFO] plugin/reload: Running configuration SHA512 = {digest}"

    def _load(self, argv: Sequence[str]) -> None:
        """A Corefile that is refused changes nothing."""
        path = _path(argv)
        if (content := self.read(path)) is None:
            raise CorefileError(f"loading Caddyfile via flag: open {path}: no such file or directory")
        coredns = configured(text := content.decode(errors="replace"), path)
        if not self.is_booting:
            coredns.check(self, [self.address])
        self.server.config, self.server.ports = text, [*coredns.dns_ports, *coredns.http_ports]


def _path(argv: Sequence[str]) -> str:
    return flag(argv, "conf") or "Corefile"
