"""The cluster's network as one host sees it: a pod, or the terminal's machine."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from playground.cluster.apiserver.reader import Reader
from playground.cluster.network import dns, routing
from playground.cluster.network.addresses import API_ADDRESS, DNS_ADDRESS, TERMINAL_ADDRESS, pod_address
from playground.host.network import (
    LOOPBACK,
    Connection,
    ConnectionRefused,
    ConnectionTimedOut,
    DnsAnswer,
    HttpRequest,
    HttpResponse,
)
from playground.host.program import ProgramError
from playground.machinery.addresses import parse_ip
from playground.machinery.core.pod_spec import hostname_of
from playground.machinery.objects import Json

LOCAL_RESOLVER = "127.0.0.53"


class PodServers(Protocol):
    def listener(self, pod: Json, port: int) -> str | None:
        """The protocol of what listens there."""

    def http(self, pod: Json, port: int, request: HttpRequest) -> HttpResponse | None: ...


@dataclass
class HostNetwork:
    api: Reader
    servers: PodServers
    pod: Json | None
    """None outside the cluster."""

    cluster_name_server = DNS_ADDRESS

    @property
    def address(self) -> str:
        return pod_address(self.pod) if self.pod else TERMINAL_ADDRESS

    @property
    def name_server(self) -> str:
        return DNS_ADDRESS if self.pod and dns.uses_cluster_dns(self.pod) else LOCAL_RESOLVER

    def known_address(self, name: str) -> str:
        if name in ("localhost", "0.0.0.0", "::1"):
            return LOOPBACK
        if parse_ip(name):
            return name
        if self.pod is None:
            return ""
        if name == hostname_of(self.pod):
            return self.address
        aliases = self.pod["spec"].get("hostAliases", ())
        return next((each["ip"] for each in aliases if name in each.get("hostnames", ())), "")

    def can_reach_dns(self) -> bool:
        return dns.can_reach_dns(self.api, self.pod)

    def names_to_try(self, name: str) -> list[str]:
        return dns.candidates(name, self.pod) if self.pod else [name]

    def resolve(self, name: str) -> DnsAnswer | None:
        return dns.resolve(self.api, name, self.pod)

    def tip_for_unknown(self, name: str) -> str:
        return ""

    def connect(self, address: str, port: int, roll: Callable[[], int]) -> Connection:
        if self.pod and (address, port) == (API_ADDRESS, 443):
            raise ProgramError("calling the API server from a pod is not simulated here")
        outcome = routing.connect(self.api, self.pod, address, port, roll())
        if isinstance(outcome, routing.TimedOut):
            raise ConnectionTimedOut
        if isinstance(outcome, routing.Reached) and (connection := self.connection_to(outcome.pod, outcome.port)):
            return connection
        raise ConnectionRefused

    def connection_to(self, pod: Json, port: int) -> Connection | None:
        """None if nothing listens there."""
        return partial(self.servers.http, pod, port) if self.servers.listener(pod, port) else None
