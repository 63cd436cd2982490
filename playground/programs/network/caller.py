"""What the network tools share: URLs, and resolving and connecting with the time that each takes."""

import re
from collections.abc import Callable
from functools import wraps
from typing import NamedTuple
from urllib.parse import urlsplit

from playground.host.call import ProgramCall
from playground.host.durations import parse_duration_ms
from playground.host.network import (
    LOOPBACK,
    Connection,
    ConnectionTimedOut,
    ForwardBroke,
    HttpRequest,
    HttpResponse,
    Unreachable,
)
from playground.host.program import ProgramError
from playground.machinery.clock import SECOND_MS

CONNECT_TIMEOUT_MS = 130 * SECOND_MS
"""How long Linux goes on trying to connect."""
RESOLVE_TIMEOUT_MS = 10 * SECOND_MS


class NoSuchHost(Unreachable):
    pass


class ResolvingTimedOut(Unreachable):
    pass


class Url(NamedTuple):
    scheme: str
    authority: str
    host: str
    port: int
    path: str


def parse_url(text: str) -> Url:
    """Raises ValueError."""
    parts = urlsplit(text if "://" in text else f"http://{text}")
    if not parts.hostname:
        raise ValueError(text)
    port = parts.port or (443 if parts.scheme == "https" else 80)
    path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    return Url(parts.scheme, parts.netloc, parts.hostname, port, path)


def seconds_ms(text: str | None) -> int | None:
    """A timeout option. None is without limit; raises ValueError."""
    duration_ms = parse_duration_ms(text or "0")
    if duration_ms is None:
        raise ValueError(text)
    return duration_ms or None


def status_line(response: HttpResponse) -> str:
    return f"HTTP/1.1 {response.status} {response.reason}"


def head_lines(response: HttpResponse) -> list[str]:
    """With the empty line that ends them."""
    return [status_line(response), *(f"{name}: {value}" for name, value in response.headers.items()), ""]


class Caller:
    """One run of a network tool."""

    def __init__(self, call: ProgramCall) -> None:
        self.call, self.network = call, call.host.network
        self.args, self.files, self.out, self.err = call.args, call.files, call.out, call.err
        self.tips: list[str] = []

    def pause(self, duration_ms: int | None) -> None:
        self.call.pause(duration_ms, "the connection to close")

    def address_of(self, host: str, limit_ms: int | None = None) -> str:
        if address := self.network.known_address(host):
            return address
        if not self.network.can_reach_dns():
            self.pause(min(limit_ms or RESOLVE_TIMEOUT_MS, RESOLVE_TIMEOUT_MS))
            raise ResolvingTimedOut if limit_ms and limit_ms <= RESOLVE_TIMEOUT_MS else NoSuchHost
        answer = self.network.resolve(host)
        if answer and answer.addresses:
            return answer.addresses[self.call.roll() % len(answer.addresses)]
        self.tips.append(self.network.tip_for_unknown(host))
        raise NoSuchHost

    def connect(self, address: str, port: int, limit_ms: int | None) -> Connection | None:
        """None stands for a connection that is accepted and then dropped."""
        try:
            return self.network.connect(address, port, self.call.roll)
        except Unreachable as error:
            self.tips.append(error.tip)
            if isinstance(error, ForwardBroke):
                self.err(error.last_words)
                return None
            if isinstance(error, ConnectionTimedOut):
                self.pause(min(limit_ms or CONNECT_TIMEOUT_MS, CONNECT_TIMEOUT_MS))
            raise

    def ask(self, connection: Connection | None, url: Url, request: HttpRequest) -> HttpResponse | None:
        """None if what listens there speaks no HTTP."""
        if url.scheme != "http":
            raise ProgramError(f"{url.scheme} is not simulated here")
        if connection is None:
            return None
        client = LOOPBACK if self.network.known_address(url.host) == LOOPBACK else self.network.address
        return connection(request._replace(path=url.path, host=self.header("Host") or url.authority, client=client))

    def header(self, name: str) -> str:
        """The value that a -H or --header argument gives it."""
        found = (re.fullmatch(rf"(?:-H|--header=)?{name}: *(.*)", arg, re.IGNORECASE) for arg in self.args)
        return next((match[1] for match in found if match), "")


def network_tool(tool: Callable[[Caller], int]) -> Callable[[ProgramCall], int]:
    """The tool as a program, with its tips under all that it prints."""

    @wraps(tool)
    def run(call: ProgramCall) -> int:
        caller = Caller(call)
        try:
            return tool(caller)
        except ProgramError as error:
            call.err(f"{call.name}: {error}\n")
            return error.status
        finally:
            for tip in filter(None, caller.tips):
                call.tip(tip)

    return run
