"""The servers of containers, as the network reaches them."""

from collections.abc import Iterator
from dataclasses import dataclass

from playground.cluster.network.addresses import pod_address
from playground.cluster.network.policies import Peer
from playground.cluster.network.routing import Reached
from playground.cluster.node.runtime import servers
from playground.cluster.node.runtime.container import Container
from playground.cluster.node.runtime.daemons import DAEMONS
from playground.cluster.node.runtime.running_pods import RunningPods
from playground.cluster.node.runtime.state import RunningServer
from playground.host.network import PLAIN_HTTP_TO_TLS, Connection, HttpRequest, HttpResponse, Socket, Transport
from playground.host.tls import Certificate


@dataclass
class ContainerServers:
    pods: RunningPods

    def sockets(self, peer: Peer) -> Iterator[Socket]:
        for container, server in self._servers(peer):
            yield from _sockets(container, server)

    def accept(self, reached: Reached, transport: Transport) -> Connection | None:
        port = reached.port
        for container, server in self._servers(reached.peer):
            # A stand-in that declares no port listens on all, but not on those of its node.
            is_anywhere = server.ports is None and transport == "TCP" and reached.pod is not None
            if is_anywhere or any(
                it.takes(reached.peer.address, port, transport) for it in _sockets(container, server)
            ):
                if server.daemon:
                    return DAEMONS[server.daemon](container, server, port)
                return _CatalogueConnection(self.pods, container, server, port, servers.protocol_of(container, server))
        return None

    def _servers(self, peer: Peer) -> Iterator[tuple[Container, RunningServer]]:
        on_node = () if peer.pod else self.pods.api.store.pods_on(peer.node)
        for pod in (
            [peer.pod] if peer.pod else (it for it in on_node if it["spec"].get("hostNetwork") and pod_address(it))
        ):
            yield from ((it, server) for it in self.pods.containers(pod) for server in it.run.servers)


@dataclass
class _CatalogueConnection(Connection):
    pods: RunningPods
    container: Container
    server: RunningServer
    port: int
    protocol: str

    def certificate(self, server_name: str) -> Certificate | None:
        """It signed its own."""
        return Certificate("CN=localhost", "CN=localhost", ["localhost"]) if self.protocol == "https" else None

    def http(self, request: HttpRequest) -> HttpResponse | None:
        if self.protocol == "https":
            if not request.tls:
                return PLAIN_HTTP_TO_TLS
            return servers.answer(self.container, self.server, request, self.pods.now_ms)
        return self.pods.http(self.container.pod, self.port, request)


def _sockets(container: Container, server: RunningServer) -> list[Socket]:
    if server.daemon:
        return DAEMONS[server.daemon](container, server).sockets()
    program = (server.argv or container.image["command"] or [""])[0].rpartition("/")[2]
    return [Socket(port, server.address, program=program, pid=1) for port in server.ports or ()]
