"""The API server on the simulated network, for curl and for kubectl in a pod."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from http import HTTPStatus

from cryptography.x509 import DNSName, IPAddress

from playground.cluster.apiserver.reader import Reader
from playground.cluster.client import Client
from playground.cluster.client.auditing import Caller
from playground.cluster.client.routes.table import serve
from playground.cluster.network.addresses import API_ADDRESS, DOMAIN
from playground.cluster.network.host_network import HostNetwork
from playground.cluster.network.policies import Peer
from playground.cluster.network.routing import Reached, is_loopback
from playground.cluster.node.machines.machine import Machines
from playground.host.network import (
    PLAIN_HTTP_TO_TLS,
    Connection,
    HttpRequest,
    HttpResponse,
    Network,
    Socket,
    Transport,
    plain_response,
)
from playground.host.tls import Certificate
from playground.machinery.objects import dig
from playground.machinery.pki import certificates

API_URL = f"https://{API_ADDRESS}"
_NAMES = ("kubernetes", "kubernetes.default", "kubernetes.default.svc", f"kubernetes.default.svc.{DOMAIN}", API_ADDRESS)


class ClientConnection(Connection):
    """One whose requests become a client's calls."""

    new_client: Callable[[], Client]
    """A terminal puts its own here, so that writes are put down to its command."""


class ApiConnection(ClientConnection):
    protocol = "https"

    def __init__(self, new_client: Callable[[], Client], certificate: Certificate, *, has_storage: bool) -> None:
        self.new_client, self._certificate, self._has_storage = new_client, certificate, has_storage

    def certificate(self, server_name: str) -> Certificate:
        return self._certificate

    def http(self, request: HttpRequest) -> HttpResponse:
        if not request.tls:
            return PLAIN_HTTP_TO_TLS
        if not self._has_storage:
            return plain_response(HTTPStatus.INTERNAL_SERVER_ERROR, "[-]etcd failed: reason withheld\n")
        client = self.new_client()
        client.caller = Caller(request.client, request.agent)
        return serve(client, request)._replace(version="2")


@dataclass
class ApiEndpoint:
    api: Reader
    machines: Machines
    new_client: Callable[[], Client]

    def sockets(self, peer: Peer) -> Iterator[Socket]:
        """A container's own list has them."""
        return iter(())

    def accept(self, reached: Reached, transport: Transport) -> Connection | None:
        peer = reached.peer
        if peer.pod or transport != "TCP" or not (machine := self.machines.get(peer.node)):
            return None
        endpoint = self.machines.health.endpoint(machine.address, reached.port, by_loopback=is_loopback(peer.address))
        if endpoint is None:
            return None
        authority = dig(self.api.find("ConfigMap", "default", "kube-root-ca.crt"), "data", "ca.crt", default="")
        names: tuple[str, ...] = (machine.name, *_NAMES, machine.address)
        if own := certificates.load((endpoint.serving or "").encode("latin-1")):
            names = tuple(name for kind in (DNSName, IPAddress) for name in certificates.alternative_names(own, kind))
        certificate = Certificate("CN=kube-apiserver", "CN=kubernetes", names, authority)
        return ApiConnection(self.new_client, certificate, has_storage=endpoint.has_storage)


def client_on(network: Network) -> Client:
    """For a program in a pod, which has to find out for itself whether the network lets it through."""
    assert isinstance(network, HostNetwork)
    return next(each for each in network.cluster.servers if isinstance(each, ApiEndpoint)).new_client()
