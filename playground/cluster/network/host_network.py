"""The cluster's network, and how one host sees it: a pod, or a node's machine."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Protocol

from playground.cluster.apiserver.reader import Reader
from playground.cluster.network import name_servers
from playground.cluster.network.addresses import GATEWAY
from playground.cluster.network.backends import ServiceRules
from playground.cluster.network.ingress.accepting import accept_at_proxy
from playground.cluster.network.ingress.proxy import Arrival
from playground.cluster.network.policies import Peer, peer_of
from playground.cluster.network.proxies import is_proxy_address
from playground.cluster.network.routing import Outcome, Reached, Route, TimedOut, is_loopback
from playground.cluster.network.steps import Step
from playground.host.network import Connection, ConnectionRefused, ConnectionTimedOut, Socket, Transport
from playground.machinery.addresses import node_address
from playground.machinery.objects import Json


class Servers(Protocol):
    """Some of what listens in pods or on machines. A peer without a pod is a machine."""

    def sockets(self, peer: Peer) -> Iterable[Socket]: ...

    def accept(self, reached: Reached, transport: Transport) -> Connection | None:
        """None if none of them listens there."""


@dataclass
class ClusterNetwork:
    api: Reader
    stale_rules: Callable[[str], ServiceRules | None]
    """By node, what its kube-proxy left behind. None while it runs."""
    servers: list[Servers] = field(default_factory=list)
    runs_containers: bool = False

    def of_pod(self, pod: Json) -> "HostNetwork":
        return HostNetwork(self, peer_of(pod))

    def of_node(self, name: str, address: str = "") -> "HostNetwork":
        """The address is needed for a machine that has no Node."""
        return HostNetwork(self, Peer(address or node_address(self.api.find("Node", "", name) or {}), node=name))

    def accept(self, reached: Reached, transport: Transport = "TCP") -> Connection | None:
        """None if nothing listens there."""
        accepted = (servers.accept(reached, transport) for servers in self.servers)
        connection = next(filter(None, accepted), None) or name_servers.accept(self.api, reached, self.runs_containers)
        if connection:
            connection.client = reached.client
        return connection

    def sockets(self, peer: Peer) -> list[Socket]:
        return list(dict.fromkeys(socket for servers in self.servers for socket in servers.sockets(peer)))


@dataclass
class HostNetwork:
    cluster: ClusterNetwork
    source: Peer
    steps: list[Step] = field(default_factory=list)
    """The way of its latest connection."""

    @property
    def address(self) -> str:
        return self.source.address

    @property
    def is_in_pod(self) -> bool:
        return self.source.pod is not None

    @property
    def gateway(self) -> str:
        return f"{self.address.rpartition('.')[0]}.1" if self.source.pod else GATEWAY

    def listening(self) -> list[Socket]:
        return self.cluster.sockets(self.source)

    def tip_for_unknown(self, name: str) -> str:
        return ""

    def route(self, address: str, port: int, roll: int = 0, transport: str = "TCP") -> Outcome:
        api = self.cluster.api
        route = Route(api, self.cluster.stale_rules, self.source, transport, roll)
        self.steps = route.steps
        if unseen := name_servers.unseen_server(api, address):
            return route.deliver(Reached(unseen, port, self.address))
        return route.to(address, port)

    def connect(self, address: str, port: int, roll: Callable[[], int], transport: Transport = "TCP") -> Connection:
        outcome = self.route(address, port, rolled := roll(), transport)
        if isinstance(outcome, TimedOut):
            raise ConnectionTimedOut
        if not isinstance(outcome, Reached):
            raise ConnectionRefused
        cluster, connection = self.cluster, self.cluster.accept(outcome, transport)
        if not connection and transport == "TCP" and is_proxy_address(cluster.api, outcome.peer.address):
            connection = accept_at_proxy(Arrival(cluster.api, outcome, rolled, self.steps, cluster.accept))
        self.steps.append(Step("open" if connection else "closed", outcome.port, peer=outcome.peer, pod=outcome.pod))
        if connection is None:
            raise ConnectionRefused
        return connection

    def ping(self, address: str) -> int | None:
        if is_loopback(address) or address in (self.address, self.gateway):
            return 0
        outcome = self.route(address, 0, transport="ICMP")
        if not isinstance(outcome, Reached):
            return None
        ends = (self.source, outcome.peer)
        routers = len([end for end in ends if end.pod])
        return max(routers - 1, 0) if self.source.node == outcome.peer.node else routers
