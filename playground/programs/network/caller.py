"""What the network tools share: resolving and connecting, with the time that each takes."""

import getopt
from collections.abc import Callable, Sequence
from functools import partial, wraps

from playground.cluster.client.endpoint import ClientConnection
from playground.host.call import ProgramCall
from playground.host.durations import parse_duration_ms
from playground.host.network import Connection, ConnectionTimedOut, ForwardBroke, Transport, Unreachable
from playground.host.processes.call import TaskCall
from playground.host.processes.process_host import ProcessHost
from playground.host.program import ProgramError
from playground.host.resolver import Lookup, Resolver
from playground.host.shell_call import ShellCall
from playground.machinery.clock import SECOND_MS
from playground.programs.terminal.context import command_line

CONNECT_TIMEOUT_MS = 130 * SECOND_MS
"""How long Linux goes on trying to connect."""
LAST_PORT = 65535


class NoSuchHost(Unreachable):
    pass


class ResolvingTimedOut(Unreachable):
    pass


class Caller:
    """One run of a network tool."""

    def __init__(self, call: ProgramCall) -> None:
        self.call, self.network = call, call.host.network
        self.args, self.files, self.out, self.err = call.args, call.files, call.out, call.err
        self.resolver = Resolver(self.network, call.files.content_of, call.roll)
        self.tips: list[str] = []

    @property
    def is_busybox(self) -> bool:
        """An image with dig has the full builds of the other network tools too."""
        host = self.call.host
        return isinstance(host, ProcessHost) and host.dialect == "busybox" and not host.find_program("dig")

    def pause(self, duration_ms: int | None) -> None:
        if duration_ms != 0:
            self.call.pause(duration_ms, "the connection to close")

    def look_up(self, host: str, limit_ms: int | None = None) -> Lookup:
        """Raises `Unreachable` unless it has an address."""
        found = self.resolver.look_up(host)
        self.pause(min(found.waited_ms, limit_ms or found.waited_ms))
        if limit_ms and limit_ms <= found.waited_ms:
            raise ResolvingTimedOut
        if not found.addresses:
            self.tips.append(self.network.tip_for_unknown(host))
            raise NoSuchHost
        return found

    def address_of(self, host: str, limit_ms: int | None = None) -> str:
        addresses = self.look_up(host, limit_ms).addresses
        return addresses[self.call.roll() % len(addresses) if len(addresses) > 1 else 0]

    def connect(self, address: str, port: int, limit_ms: int | None, transport: Transport = "TCP") -> Connection:
        if isinstance(self.call, TaskCall) and transport == "TCP":
            self.call.task.demand.count_request(f"{address}:{port}")
        try:
            connection = self.network.connect(address, port, self.call.roll, transport)
        except ForwardBroke as error:
            self.tips.append(error.tip)
            return Connection()
        except Unreachable as error:
            self.tips.append(error.tip)
            if isinstance(error, ConnectionTimedOut) and transport == "TCP":
                self.pause(min(limit_ms or CONNECT_TIMEOUT_MS, CONNECT_TIMEOUT_MS))
            raise
        if isinstance(connection, ClientConnection) and isinstance(call := self.call, ShellCall):
            connection.new_client = partial(call.context.client, call.name, command_line(call))
        return connection

    def options(self, short: str, long: Sequence[str] = ()) -> tuple[list[tuple[str, str]], list[str]]:
        """Each option without its dashes and with its value, in order; and the operands."""
        try:
            pairs, operands = getopt.gnu_getopt(self.args, short, list(long))
        except getopt.GetoptError as error:
            if "requires argument" in error.msg:
                raise ProgramError(f"option requires an argument -- '{error.opt}'") from None
            raise ProgramError(f"the option '{error.opt}' is not simulated here") from None
        return [(flag.lstrip("-"), value) for flag, value in pairs], operands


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
            for tip in dict.fromkeys(filter(None, caller.tips)):
                call.tip(tip)

    return run


def limit_ms_of(text: str | None) -> int | None:
    """A timeout option in seconds. None is without limit."""
    duration_ms = parse_duration_ms(text or "0")
    if duration_ms is None:
        raise ProgramError(f"invalid number '{text}'")
    return duration_ms or None


def number_of(text: str, what: str = "invalid number", most: int = 2**31) -> int:
    if not (text.isascii() and text.isdecimal() and len(text) < 11 and int(text) <= most):
        raise ProgramError(f"{what} '{text}'")
    return int(text)


def port_of(text: str) -> int:
    return number_of(text, "bad port", LAST_PORT)


def strerror(error: Unreachable) -> str:
    return "Connection timed out" if isinstance(error, ConnectionTimedOut) else "Connection refused"
