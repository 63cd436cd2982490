"""Making a request as a program would, and keeping what the resolver and the routing noted."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from http import HTTPStatus
from typing import NamedTuple

from playground.cluster.cluster import Cluster
from playground.cluster.network.host_network import HostNetwork
from playground.cluster.network.policies import Peer
from playground.cluster.network.steps import Step
from playground.host.network import HttpRequest, HttpResponse, Unreachable
from playground.host.resolver import Lookup, Resolver, ResolverSettings
from playground.host.tls import TlsClient
from playground.machinery.objects import Json
from playground.programs.network.urls import Url

MOST_ENDPOINTS = 20


class FromMachine(NamedTuple):
    node: str
    read: Callable[[str], bytes | None]


class FromPod(NamedTuple):
    namespace: str
    name: str


Origin = FromMachine | FromPod


@dataclass(frozen=True)
class Trace:
    url: Url
    source: Peer
    pod: Json | None
    """The one that calls, even if it is on its node's network."""
    settings: ResolverSettings
    lookup: Lookup
    steps: Sequence[Step] = ()
    """Those of the connection. If no name server answers, those of the way to it."""
    protocol: str = ""
    """What the server speaks, once one has accepted."""
    response: HttpResponse | None = None

    @property
    def stop(self) -> Step | None:
        return self.steps[-1] if self.steps and not self.protocol else None

    @property
    def gets_through(self) -> bool:
        """A server that speaks no HTTP need only accept."""
        if self.protocol not in ("http", "https"):
            return bool(self.protocol)
        is_served = self.response is not None and self.response.status < HTTPStatus.INTERNAL_SERVER_ERROR
        return is_served and self.protocol == self.url.scheme


def follow(cluster: Cluster, origin: Origin, url: Url) -> Trace | None:
    """Each endpoint is tried, and the first that fails is the one told of. None if the pod does not run.

    The cluster stays as it is.
    """
    cluster, pod = cluster.copy(keeps_events=False), None
    if isinstance(origin, FromMachine):
        network, read = cluster.network.of_node(origin.node), origin.read
    elif (pod := cluster.api.find("Pod", *origin)) and (running := cluster.containers.running(pod)):
        network, read = cluster.network.of_pod(pod), running[0][1].read
    else:
        return None
    resolver = Resolver(network, read, lambda: 0)
    lookup = resolver.look_up(url.host)
    start = Trace(url, network.source, pod, resolver.settings, lookup)
    if not lookup.addresses:
        return replace(start, steps=network.steps if lookup.source == "silence" else ())
    traces = [trace for address in lookup.addresses[:MOST_ENDPOINTS] for trace in _to_each(network, start, address)]
    return next((trace for trace in traces if not trace.gets_through), traces[0])


def _to_each(network: HostNetwork, start: Trace, address: str) -> Iterator[Trace]:
    yield (first := _to_one(network, start, address, 0))
    count = max((len(step.candidates) for step in first.steps), default=1)
    yield from (_to_one(network, start, address, turn) for turn in range(1, min(count, MOST_ENDPOINTS)))


def _to_one(network: HostNetwork, start: Trace, address: str, turn: int) -> Trace:
    url = start.url
    try:
        connection = network.connect(address, url.port, lambda: turn)
    except Unreachable:
        return replace(start, steps=network.steps)
    trace = replace(start, steps=network.steps, protocol=connection.protocol)
    if connection.protocol != url.scheme:
        return trace
    headers = [("Host", url.host_header), ("User-Agent", "why"), ("Accept", "*/*")]
    tls = TlsClient(url.host) if url.scheme == "https" else None
    return replace(
        trace, response=connection.http(HttpRequest.of("GET", url.path, headers, "", connection.client, tls))
    )
