"""dig and host, as BIND 9.18 has them, and getent."""

from collections.abc import Sequence
from datetime import UTC, datetime

from playground.host.dns import DNS_PORT, RECORD_TYPES, DnsRecord, DnsReply, reverse_name
from playground.host.network import Unreachable
from playground.host.program import ProgramError
from playground.machinery.addresses import parse_ip
from playground.machinery.clock import SECOND_MS
from playground.programs.network.caller import Caller, limit_ms_of, network_tool, number_of, port_of
from playground.programs.network.questions import TRIES, ask_as_bind, server_address

_PATIENCE_MS = 5 * SECOND_MS
_PARTS = ("cmd", "comments", "question", "answer", "authority", "additional", "stats")
_WITHOUT_EFFECT = ("tcp", "vc", "recurse", "cookie", "edns", "ttlid", "dnssec", "multiline")
_HOST_PHRASES = {
    "A": "has address",
    "AAAA": "has IPv6 address",
    "CNAME": "is an alias for",
    "NS": "name server",
    "PTR": "domain name pointer",
    "TXT": "descriptive text",
    "MX": "mail is handled by",
}
_CODES = {"SERVFAIL": 2, "NXDOMAIN": 3, "REFUSED": 5}
_MOST_TRIES = 100


@network_tool
def dig(caller: Caller) -> int:
    pairs, words = caller.options("4x:t:q:p:")
    options, settings, parts = dict(pairs), {}, set(_PARTS)
    names = [options["q"]] if "q" in options else []
    record_type, shown = options.get("t", "A").upper(), caller.resolver.settings.servers[0]
    if "x" in options:
        names, record_type = [f"{reverse_name(options['x'])}."], "PTR"
    for word in words:
        option, _, value = word.removeprefix("+").removeprefix("no").partition("=")
        if word.startswith("@"):
            shown = word[1:]
        elif not word.startswith("+"):
            record_type = word.upper() if word.upper() in RECORD_TYPES else record_type
            names += [word] * (word.upper() not in (*RECORD_TYPES, "IN"))
        elif option in (*_PARTS, "all"):
            chosen = set(_PARTS if option == "all" else [option])
            parts = parts - chosen if word.startswith("+no") else parts | chosen
        elif option in ("short", "search", "time", "timeout", "tries", "retry", *_WITHOUT_EFFECT):
            settings[option] = "" if word.startswith("+no") else value or "on"
        else:
            raise ProgramError(f"the option {word} is not simulated here")
    server, port = server_address(caller, shown), port_of(options.get("p", str(DNS_PORT)))
    limit_ms = limit_ms_of(settings.get("time") or settings.get("timeout")) or _PATIENCE_MS
    tries = number_of(settings.get("tries", str(TRIES)), most=_MOST_TRIES) or 1
    for name in names or ["."]:
        candidates = caller.resolver.settings.candidates(name) if settings.get("search") else [name.removesuffix(".")]
        if not (found := ask_as_bind(caller, server, candidates, record_type, limit_ms, tries, port)):
            return 9
        if settings.get("short"):
            caller.out("".join(f"{record.value}\n" for record in found[1].answers))
        else:
            caller.out(_report(caller, parts, *found, record_type, f"{server}#{port}({shown})"))
    return 0


@network_tool
def host(caller: Caller) -> int:
    pairs, operands = caller.options("4t:W:")
    if len(operands) not in (1, 2):
        caller.err("Usage: host [-t type] [-W time] hostname [server]\n")
        return 1
    options, name = dict(pairs), operands[0]
    record_type = options.get("t", "A").upper()
    if record_type not in RECORD_TYPES:
        raise ProgramError(f"invalid type: {options['t']}")
    if parse_ip(name):
        name, record_type = f"{reverse_name(name)}.", "PTR"
    server = server_address(caller, [*operands, caller.resolver.settings.servers[0]][1])
    limit_ms = limit_ms_of(options.get("W")) or _PATIENCE_MS
    if not (found := ask_as_bind(caller, server, caller.resolver.settings.candidates(name), record_type, limit_ms, 2)):
        return 1
    asked, reply = found
    if len(operands) > 1:
        caller.out(f"Using domain server:\nName: {operands[1]}\nAddress: {server}#{DNS_PORT}\nAliases: \n\n")
    if reply.code != "NOERROR":
        caller.out(f"Host {name} not found: {_CODES[reply.code]}({reply.code})\n")
        return 1
    for record in reply.answers:
        caller.out(f"{record.name} {_HOST_PHRASES.get(record.type, f'has {record.type} record')} {record.value}\n")
    if not reply.answers and "t" in options:
        caller.out(f"{asked} has no {record_type} record\n")
    return 0


@network_tool
def getent(caller: Caller) -> int:
    database, *keys = caller.args or [""]
    if database in ("passwd", "group"):
        lines = (caller.files.content_of(f"/etc/{database}") or b"").decode(errors="replace").splitlines()
        found = [line for key in keys for line in lines if key in line.split(":")[:3:2]] if keys else lines
        caller.out("".join(f"{line}\n" for line in found))
        return 2 * (len(found) < len(keys))
    if database not in ("hosts", "ahosts", "ahostsv4"):
        raise ProgramError(f"the database '{database}' is not simulated here")
    if not keys:
        caller.out("".join(f"{address:15} {' '.join(names)}\n" for address, names in caller.resolver.hosts))
    return max((_host_entry(caller, database, key) for key in keys), default=0)


def _host_entry(caller: Caller, database: str, key: str) -> int:
    try:
        found = caller.look_up(key)
    except Unreachable:
        return 2
    name = caller.resolver.name_of(key) if found.source == "address" and database == "hosts" else found.canonical_name
    if not name:
        return 2
    others = [found.name, *found.aliases[:-1]] if found.source == "dns" and found.aliases else found.aliases
    for index, address in enumerate(found.addresses):
        if database == "hosts":
            caller.out(f"{address:15} {' '.join([name, *others])}\n")
        else:
            caller.out(f"{address:15} STREAM {name * (not index)}\n{address:15} DGRAM  \n{address:15} RAW    \n")
    return 0


def _report(caller: Caller, parts: set[str], name: str, reply: DnsReply, record_type: str, server: str) -> str:
    def comment(text: str) -> str:
        return text * ("comments" in parts)

    def section(title: str, lines: Sequence[str]) -> str:
        body = comment(f";; {title.upper()} SECTION:\n") + "".join(f"{line}\n" for line in lines) + comment("\n")
        return body if lines and title in parts else ""

    number = caller.call.roll() % 2**16
    flags = " ".join(["qr", *["aa"] * reply.is_authoritative, "rd", *["ra"] * reply.recurses])
    counts = f"ANSWER: {len(reply.answers)}, AUTHORITY: {len(reply.authority)}, ADDITIONAL: {len(reply.additional) + 1}"
    records = {"answer": reply.answers, "authority": reply.authority, "additional": reply.additional}
    size = 29 + len(name) + sum(len(it.name) + len(it.value) + 4 for each in records.values() for it in each)
    when = datetime.fromtimestamp(caller.call.now_ms / SECOND_MS, UTC).strftime("%a %b %d %H:%M:%S UTC %Y")
    return "".join(
        [
            f"\n; <<>> DiG 9.18.33 <<>> {' '.join(caller.args)}\n;; global options: +cmd\n" * ("cmd" in parts),
            comment(f";; Got answer:\n;; ->>HEADER<<- opcode: QUERY, status: {reply.code}, id: {number}\n"),
            comment(f";; flags: {flags}; QUERY: 1, {counts}\n"),
            comment(";; WARNING: recursion requested but not available\n" * (not reply.recurses)),
            comment("\n;; OPT PSEUDOSECTION:\n; EDNS: version: 0, flags:; udp: 1232\n"),
            section("question", [_columns((f";{name}.", 32), ("IN", 40)) + record_type]),
            *(section(title, [_zone_line(record) for record in each]) for title, each in records.items()),
            f";; Query time: 0 msec\n;; SERVER: {server} (UDP)\n;; WHEN: {when}\n;; MSG SIZE  rcvd: {size}\n\n"
            * ("stats" in parts),
        ]
    )


def _zone_line(record: DnsRecord) -> str:
    return _columns((f"{record.name}.", 24), (str(record.ttl), 32), ("IN", 40), (record.type, 48)) + record.value


def _columns(*cells: tuple[str, int]) -> str:
    """Each cell is followed by tabs up to its column. Past that, by one tab if it moves one place, or else a space."""
    text = ""
    for cell, column in cells:
        text += cell
        width = len(text.expandtabs())
        text += "\t" * (max(column, width + 1) // 8 - width // 8) or " "
    return text
