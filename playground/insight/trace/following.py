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
from playground.host.tls import Certificate, TlsClient
from playground.machinery.addresses import parse_ip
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


class RequestOptions(NamedTuple):
    """Those of curl that decide where an Ingress or a Gateway leads a request."""

    headers: Sequence[tuple[str, str]] = ()
    resolved: Sequence[tuple[str, int, str]] = ()
    """For a host and a port, the address."""

    def name_for(self, url: Url) -> str:
        """What to look up."""
        known = (address for host, port, address in self.resolved if host in ("*", url.host) and port == url.port)
        return next(known, url.host)


@dataclass(frozen=True)
class Trace:
    url: Url
    source: Peer
    pod: Json | None
    """The one that calls, even if it is on its node's network."""
    settings: ResolverSettings
    lookup: Lookup
    options: RequestOptions
    steps: Sequence[Step] = ()
    """Those of the connection. If no name server answers, those of the way to it."""
    protocol: str = ""
    """What the server speaks, once one has accepted."""
    response: HttpResponse | None = None
    certificate: Certificate | None = None

    @property
    def stop(self) -> Step | None:
        return self.steps[-1] if self.steps and (not self.protocol or self.steps[-1].stops) else None

    @property
    def gets_through(self) -> bool:
        """A server that speaks no HTTP need only accept."""
        if self.protocol not in ("http", "https"):
            return bool(self.protocol)
        is_served = self.response is not None and self.response.status < HTTPStatus.INTERNAL_SERVER_ERROR
        return is_served and not self.stop and self.protocol == self.url.scheme


def follow(cluster: Cluster, origin: Origin, url: Url, options: RequestOptions) -> Trace | None:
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
    lookup = resolver.look_up(options.name_for(url))
    start = Trace(url, network.source, pod, resolver.settings, lookup, options)
    if not lookup.addresses:
        return replace(start, steps=network.steps if lookup.source == "silence" else ())
    traces = [trace for address in lookup.addresses[:MOST_ENDPOINTS] for trace in _to_each(network, start, address)]
    return next((trace for trace in traces if not trace.gets_through), traces[0])


def _to_each(network: HostNetwork, start: Trace, address: str) -> Iterator[Trace]:
    yield (first := _to_one(network, start, address, 0))
    count = max((len(step.candidates) for step in first.steps), default=1)
    rolls = next((step.rolls for step in first.steps if step.rolls), range(1, count))
    yield from (_to_one(network, start, address, roll) for roll in rolls[: MOST_ENDPOINTS - 1])


def _to_one(network: HostNetwork, start: Trace, address: str, turn: int) -> Trace:
    url = start.url
    try:
        connection = network.connect(address, url.port, lambda: turn)
    except Unreachable:
        return replace(start, steps=network.steps)
    trace = replace(start, steps=network.steps, protocol=connection.protocol)
    if connection.protocol != url.scheme:
        return trace
    tls = TlsClient("" if parse_ip(url.host) else url.host) if url.scheme == "https" else None
    certificate = tls and connection.certificate(tls.server_name)
    if trace.stop:
        return trace
    given = {name.lower() for name, _ in start.options.headers}
    usual = [("Host", url.host_header), ("User-Agent", "why"), ("Accept", "*/*")]
    headers = [*(it for it in usual if it[0].lower() not in given), *start.options.headers]
    response = connection.http(HttpRequest.of("GET", url.path, headers, "", connection.client, tls))
    return replace(trace, response=response, certificate=certificate)
