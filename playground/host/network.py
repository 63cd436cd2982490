"""The network as a host's programs see it. It is simulated: no socket is ever opened."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

LOOPBACK = "127.0.0.1"


class HttpRequest(NamedTuple):
    path: str = "/"
    method: str = "GET"
    host: str = ""
    client: str = "10.0.0.1"
    agent: str = "curl/8.14.1"
    body: str = ""


class HttpResponse(NamedTuple):
    status: int
    reason: str
    headers: dict[str, str]
    body: str


Connection = Callable[[HttpRequest], HttpResponse | None]
"""Answers None if what listens at the other end speaks no HTTP."""


class DnsAnswer(NamedTuple):
    name: str
    """The full name that was found."""
    addresses: list[str]
    """Empty for an alias of a name outside the cluster."""
    cname: str = ""


class Unreachable(Exception):
    """Each program has its own words for these."""

    def __init__(self, tip: str = "") -> None:
        self.tip = tip


class ConnectionRefused(Unreachable):
    pass


class ConnectionTimedOut(Unreachable):
    pass


class ForwardBroke(Unreachable):
    """A port-forward accepted the connection, and then lost its pod."""

    def __init__(self, tip: str, last_words: str) -> None:
        super().__init__(tip)
        self.last_words = last_words
        """What it printed, if it ran in the background of this very shell."""


class Network(Protocol):
    @property
    def address(self) -> str:
        """The host's own."""

    @property
    def name_server(self) -> str:
        """The address that the host's resolver asks."""

    @property
    def cluster_name_server(self) -> str: ...

    def known_address(self, name: str) -> str:
        """What needs no DNS: an address itself, or a name in /etc/hosts. Empty for any other name."""

    def can_reach_dns(self) -> bool: ...

    def names_to_try(self, name: str) -> list[str]:
        """The full names that the resolver asks for, in order."""

    def resolve(self, name: str) -> DnsAnswer | None:
        """None is NXDOMAIN."""

    def tip_for_unknown(self, name: str) -> str:
        """Why the name does not resolve here, or nothing."""

    def connect(self, address: str, port: int, roll: Callable[[], int]) -> Connection:
        """`roll` picks among a Service's endpoints. Raises `Unreachable`."""
