"""nslookup: today's busybox's, that of busybox 1.28, or BIND's."""

from collections.abc import Sequence

from playground.host.dns import DNS_PORT, RECORD_TYPES, DnsRecord, DnsReply, reverse_name
from playground.host.network import ConnectionTimedOut, Unreachable
from playground.host.processes.process_host import ProcessHost
from playground.host.program import ProgramError
from playground.machinery.addresses import parse_ip
from playground.machinery.clock import SECOND_MS
from playground.programs.network.caller import Caller, limit_ms_of, network_tool
from playground.programs.network.questions import ask_as_bind, server_address

_OLD_VERSIONS = ("1.23", "1.24", "1.25", "1.26", "1.27", "1.28")
_TYPE_OPTIONS = ("type", "t", "query", "querytype", "q")
_PATIENCE_MS = 5 * SECOND_MS
_LABELS = {"CNAME": "canonical name", "MX": "mail exchanger", "NS": "nameserver", "PTR": "name", "SRV": "service"}
_SOA_FIELDS = ("origin", "mail addr", "serial", "refresh", "retry", "expire", "minimum")


@network_tool
def nslookup(caller: Caller) -> int:
    host = caller.call.host
    if caller.is_busybox and isinstance(host, ProcessHost) and host.version.startswith(_OLD_VERSIONS):
        return _as_old_busybox(caller)
    options = {name: value for name, _, value in (it[1:].partition("=") for it in caller.args if it.startswith("-"))}
    operands = [arg for arg in caller.args if not arg.startswith("-")]
    if len(operands) not in (1, 2):
        caller.err("Usage: nslookup [-type=QUERY_TYPE] [-debug] HOST [DNS_SERVER]\n")
        return 1
    if unknown := options.keys() - {*_TYPE_OPTIONS, "timeout", "retry", "debug"}:
        raise ProgramError(f"the option -{min(unknown)} is not simulated here")
    asked = next((options[name] for name in _TYPE_OPTIONS if name in options), "")
    if asked and asked.upper() not in RECORD_TYPES:
        raise ProgramError(f'invalid query type "{asked}"')
    name, record_type = operands[0], asked.upper()
    # Given a type, busybox asks for the name as it was typed.
    if parse_ip(name) and (not record_type or (record_type == "PTR" and not caller.is_busybox)):
        name, record_type = f"{reverse_name(name)}.", "PTR"
    shown = operands[1] if len(operands) > 1 else caller.resolver.settings.servers[0]
    server = server_address(caller, shown)
    limit_ms = limit_ms_of(options.get("timeout")) or _PATIENCE_MS
    return (_as_busybox if caller.is_busybox else _as_bind)(caller, name, record_type, shown, server, limit_ms)


def _as_busybox(caller: Caller, name: str, record_type: str, shown: str, server: str, limit_ms: int) -> int:
    """It asks for every name of the search list, but only if the name has no dot, and fails if one is missing."""
    search = caller.resolver.settings.search
    names = [f"{name}.{domain}" for domain in search] if search and "." not in name else [name.removesuffix(".")]
    questions = [(each, wanted) for wanted in ([record_type] if record_type else ["A", "AAAA"]) for each in names]
    try:
        replies = [(each, caller.resolver.ask(server, each, wanted)) for each, wanted in questions]
    except Unreachable as error:
        caller.err("" if isinstance(error, ConnectionTimedOut) else "nslookup: read: Connection refused\n" * 2)
        caller.pause(limit_ms)
        caller.out(";; connection timed out; no servers could be reached\n\n")
        return 1
    caller.out(f"Server:\t\t{shown}\nAddress:\t{server}:{DNS_PORT}\n\n")
    for each, reply in replies:
        if reply.code == "NOERROR":
            caller.out(f"{_answers(reply, is_busybox=True)}\n")
        else:
            caller.out(f"** server can't find {each}: {reply.code}\n\n")
    return int(any(reply.code != "NOERROR" for _, reply in replies))


def _as_bind(caller: Caller, name: str, record_type: str, shown: str, server: str, limit_ms: int) -> int:
    names = caller.resolver.settings.candidates(name)
    found = ask_as_bind(caller, server, names, record_type or "A", limit_ms)
    if found is None:
        caller.out("\n")
        return 1
    asked, reply = found
    caller.out(f"Server:\t\t{shown}\nAddress:\t{server}#{DNS_PORT}\n\n")
    if reply.code != "NOERROR":
        caller.out(
            f"** server can't find {asked if reply.code != 'NXDOMAIN' else name.removesuffix('.')}: {reply.code}\n\n"
        )
        caller.tips.append(caller.network.tip_for_unknown(name))
        return 1
    caller.out(f"{_answers(reply, is_busybox=False)}\n" if reply.answers else f"*** Can't find {name}: No answer\n\n")
    return 0


def _as_old_busybox(caller: Caller) -> int:
    """It asks the C library, so the search list and /etc/hosts count, and then looks each address up again."""
    if len(caller.args) not in (1, 2) or caller.args[0].startswith("-"):
        caller.err("Usage: nslookup [HOST] [SERVER]\n")
        return 1
    name, resolver = caller.args[0], caller.resolver
    server = server_address(caller, caller.args[1]) if len(caller.args) > 1 else resolver.settings.servers[0]
    resolver.settings = resolver.settings._replace(servers=[server])

    def described(addresses: Sequence[str]) -> str:
        lines = (f"Address {index}: {it} {resolver.name_of(it)}".rstrip() for index, it in enumerate(addresses, 1))
        return "".join(f"{line}\n" for line in lines)

    caller.out(f"Server:    {server}\n{described([server])}\n")
    try:
        addresses = caller.look_up(name).addresses
    except Unreachable:
        raise ProgramError(f"can't resolve '{name}'") from None
    caller.out(f"Name:      {name}\n{described(addresses)}")
    return 0


def _answers(reply: DnsReply, *, is_busybox: bool) -> str:
    notice = "Non-authoritative answer:\n" * (not reply.is_authoritative)
    return notice + "".join(f"{_line(record, is_busybox)}\n" for record in reply.answers)


def _line(record: DnsRecord, is_busybox: bool) -> str:
    if record.type in ("A", "AAAA"):
        return f"Name:\t{record.name}\nAddress: {record.value}"
    if record.type == "SOA":
        fields = zip(_SOA_FIELDS, record.value.split(), strict=True)
        return record.name + "".join(f"\n\t{label} = {value.removesuffix('.')}" for label, value in fields)
    return f"{record.name}\t{_LABELS.get(record.type, 'text')} = {record.value.removesuffix('.' * is_busybox)}"
