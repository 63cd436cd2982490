"""Asking a name server directly, as nslookup, dig and host do."""

from collections.abc import Sequence

from playground.host.dns import DNS_PORT, DnsReply
from playground.host.network import ConnectionTimedOut, Unreachable
from playground.host.program import ProgramError
from playground.programs.network.caller import Caller

TRIES = 3


def server_address(caller: Caller, name: str) -> str:
    try:
        return caller.address_of(name)
    except Unreachable:
        unknown = f"bad address '{name}'" if caller.is_busybox else f"couldn't get address for '{name}': not found"
        raise ProgramError(unknown) from None


def ask_as_bind(
    caller: Caller,
    server: str,
    names: Sequence[str],
    record_type: str,
    limit_ms: int,
    tries: int = TRIES,
    port: int = DNS_PORT,
) -> tuple[str, DnsReply] | None:
    """The first name that exists, or else the last. None if the server does not answer, which it prints."""
    try:
        for name in names:
            if (reply := caller.resolver.ask(server, name, record_type, port)).code != "NXDOMAIN":
                break
    except Unreachable as error:
        is_silent = isinstance(error, ConnectionTimedOut)
        caller.pause(limit_ms * tries * is_silent)
        problem = "timed out" if is_silent else "connection refused"
        caller.out(
            f";; communications error to {server}#{port}: {problem}\n" * tries + ";; no servers could be reached\n"
        )
        return None
    return name, reply
