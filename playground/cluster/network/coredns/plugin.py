"""What CoreDNS's plugins have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from playground.cluster.apiserver.reader import Reader
from playground.cluster.network.coredns.corefile import Directive
from playground.host.dns import REVERSE_ZONE, DnsReply, is_in_zone
from playground.machinery.addresses import parse_cidr


class Surroundings(Protocol):
    """What a running CoreDNS reaches."""

    @property
    def api(self) -> Reader | None:
        """None unless it may list Services and their endpoints."""

    @property
    def address(self) -> str: ...

    def read(self, path: str) -> bytes | None: ...

    def ask(self, address: str, port: int, name: str, record_type: str) -> DnsReply:
        """Raises `Unreachable`."""

    def log(self, line: str) -> None: ...


class Query(NamedTuple):
    name: str
    """In lower case."""
    type: str
    around: Surroundings
    ask_again: Callable[[str, str], DnsReply]
    """Sends another name through the whole server."""


Handler = Callable[[Query], DnsReply]


class PluginFailure(Exception):
    """The answer is SERVFAIL, and the `errors` plugin logs this text."""


class Plugin(ABC):
    @abstractmethod
    def __init__(self, directive: Directive, zones: Sequence[str]) -> None:
        """The zones are those of its server block. Raises `CorefileError`."""

    @abstractmethod
    def answer(self, query: Query, rest: Handler) -> DnsReply:
        """`rest` is the plugins that follow."""


def zone_name(text: str) -> str:
    """Without its scheme, port and last dot. A range of addresses stands for its reverse zone."""
    text = text.removeprefix("dns://").partition(":")[0].lower()
    if (network := parse_cidr(text)) and network.version == 4:
        octets = str(network.network_address).split(".")[: network.prefixlen // 8]
        return ".".join([*reversed(octets), REVERSE_ZONE])
    return text.removesuffix(".")


def zone_of(name: str, zones: Sequence[str]) -> str | None:
    """The longest one that holds the name."""
    return max((zone for zone in zones if is_in_zone(name, zone)), key=len, default=None)
