"""The ports of a node's kubelet."""

from dataclasses import dataclass
from http import HTTPStatus

from playground.cluster.network.policies import Peer
from playground.cluster.network.routing import Reached
from playground.cluster.node.machines.machine import Machines
from playground.host.network import (
    LOOPBACK,
    PLAIN_HTTP_TO_TLS,
    Connection,
    HttpRequest,
    HttpResponse,
    Socket,
    Transport,
    plain_response,
)
from playground.host.tls import Certificate

KUBELET_PORT = 10250
_HEALTH = Socket(10248, LOOPBACK, program="kubelet")


@dataclass
class KubeletServer:
    machines: Machines

    def sockets(self, peer: Peer) -> tuple[Socket, ...]:
        machine = None if peer.pod else self.machines.get(peer.node)
        if not (machine and machine.is_active("kubelet")):
            return ()
        return _HEALTH, Socket(machine.kubelet_settings.port, program="kubelet")

    def accept(self, reached: Reached, transport: Transport) -> Connection | None:
        if not any(it.takes(reached.peer.address, reached.port, transport) for it in self.sockets(reached.peer)):
            return None
        return _KubeletConnection(reached.peer.node, "http" if reached.port == _HEALTH.port else "https")


@dataclass
class _KubeletConnection(Connection):
    node: str
    protocol: str

    def certificate(self, server_name: str) -> Certificate | None:
        return Certificate(f"CN={self.node}", f"CN={self.node}-ca", [self.node]) if self.protocol == "https" else None

    def http(self, request: HttpRequest) -> HttpResponse:
        if self.protocol == "https":
            if not request.tls:
                return PLAIN_HTTP_TO_TLS
            if not (request.tls.is_api_server or request.tls.certificate or request.header("Authorization")):
                return plain_response(HTTPStatus.UNAUTHORIZED, "Unauthorized")
        if request.path.partition("?")[0] == "/healthz":
            return plain_response(HTTPStatus.OK, "ok")
        if self.protocol == "https":
            return plain_response(HTTPStatus.NOT_IMPLEMENTED, f"the kubelet's {request.path} is not simulated here\n")
        return plain_response(HTTPStatus.NOT_FOUND, "404 page not found\n")
