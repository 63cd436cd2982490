"""The network as a host's programs see it. It is simulated: no socket is ever opened."""

from collections.abc import Callable, Sequence
from http import HTTPStatus
from typing import Literal, NamedTuple, Protocol, Self

from playground.host.dns import DnsReply
from playground.host.tls import Certificate, TlsClient

LOOPBACK = "127.0.0.1"
Transport = Literal["TCP", "UDP"]


class HttpRequest(NamedTuple):
    path: str = "/"
    """With its query."""
    method: str = "GET"
    host: str = ""
    client: str = "10.0.0.1"
    """The address that the server sees."""
    agent: str = "curl/8.14.1"
    body: str = ""
    headers: Sequence[tuple[str, str]] = ()
    """All of them as they were sent, Host and User-Agent included."""
    tls: TlsClient | None = None

    @classmethod
    def of(
        cls,
        method: str,
        path: str,
        headers: Sequence[tuple[str, str]],
        body: str = "",
        client: str = LOOPBACK,
        tls: TlsClient | None = None,
    ) -> Self:
        """Its `host` and `agent` are those of the headers."""
        request = cls(path, method, client=client, body=body, headers=headers, tls=tls)
        return request._replace(host=request.header("Host"), agent=request.header("User-Agent"))

    def header(self, name: str) -> str:
        return next(iter(self.header_values(name)), "")

    def header_values(self, name: str) -> list[str]:
        return [value for each, value in self.headers if each.lower() == name.lower()]

    def head_lines(self) -> list[str]:
        """With the empty line that ends them."""
        return [f"{self.method} {self.path} HTTP/1.1", *(f"{name}: {value}" for name, value in self.headers), ""]


class HttpResponse(NamedTuple):
    status: int
    reason: str
    headers: dict[str, str]
    """Several values of one header stand on a line each."""
    body: str
    version: str = "1.1"
    more: Callable[[], str] | None = None
    """For a response that stays open, such as a watch: what has been sent since the body."""

    def header(self, name: str) -> str:
        return next((value for each, value in self.headers.items() if each.lower() == name.lower()), "")

    def head_lines(self) -> list[str]:
        """With the empty line that ends them."""
        fields = ((name, value) for name, values in self.headers.items() for value in values.split("\n"))
        if self.version == "2":
            return [f"HTTP/2 {self.status} ", *(f"{name.lower()}: {value}" for name, value in fields), ""]
        return [f"HTTP/{self.version} {self.status} {self.reason}", *(f"{name}: {value}" for name, value in fields), ""]


PLAIN_HTTP_TO_TLS = HttpResponse(400, "Bad Request", {}, "Client sent an HTTP request to an HTTPS server.\n", "1.0")
"""What a server written in Go answers."""


def plain_response(status: int, body: str) -> HttpResponse:
    headers = {"Content-Type": "text/plain; charset=utf-8", "Content-Length": str(len(body.encode()))}
    return HttpResponse(int(status), HTTPStatus(status).phrase, headers, body)


class Connection:
    """One that was accepted. This base class is a server that understands nothing."""

    protocol = "tcp"
    """What the server speaks: also `http`, `https`, `grpc`, `dns`, or `raw` for one that takes any text."""
    client = LOOPBACK
    """The address that the server sees."""

    def certificate(self, server_name: str) -> Certificate | None:
        """None if the server speaks no TLS, or refuses that name."""
        return None

    def http(self, request: HttpRequest) -> HttpResponse | None:
        """None if the server closes the connection without an answer."""
        return None

    def dns(self, name: str, record_type: str) -> DnsReply | None:
        """None if no answer comes."""
        return None

    def exchange(self, text: str) -> str:
        """What a `raw` server answers to this text."""
        return ""


class Socket(NamedTuple):
    port: int
    address: str = ""
    """Empty for all of the host's."""
    transport: Transport = "TCP"
    program: str = ""
    pid: int = 0

    def takes(self, address: str, port: int, transport: str) -> bool:
        """Whether a connection to that address of its host arrives here."""
        address = LOOPBACK if address == "0.0.0.0" else address
        return (self.port, self.transport) == (port, transport) and self.address in ("", address)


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


class Network(Protocol):
    @property
    def address(self) -> str:
        """The host's own."""

    @property
    def is_in_pod(self) -> bool:
        """Whether it is a pod's own, and not that of a machine."""

    @property
    def gateway(self) -> str:
        """The address that its default route leads to."""

    def listening(self) -> list[Socket]:
        """The host's open ports."""

    def tip_for_unknown(self, name: str) -> str:
        """Why the name does not resolve here, or nothing."""

    def connect(self, address: str, port: int, roll: Callable[[], int], transport: Transport = "TCP") -> Connection:
        """`roll` picks among a Service's endpoints. Raises `Unreachable`."""

    def ping(self, address: str) -> int | None:
        """How many routers lie on the way. None if no answer comes."""
