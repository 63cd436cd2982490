"""The `hosts` plugin: names from a hosts file, and from lines in the Corefile."""

from collections.abc import Sequence

from playground.cluster.network.coredns.corefile import Directive
from playground.cluster.network.coredns.plugin import Handler, Plugin, Query, zone_name, zone_of
from playground.host.dns import DnsRecord, DnsReply, reverse_name
from playground.host.resolver import HOSTS_FILE, parse_hosts
from playground.machinery.addresses import parse_ip


class Hosts(Plugin):
    def __init__(self, directive: Directive, zones: Sequence[str]) -> None:
        self._path, *own_zones = directive.args or [HOSTS_FILE]
        self._zones = [zone_name(each) for each in own_zones] or list(zones)
        self._lines: list[tuple[str, list[str]]] = []
        self._falls_through: list[str] = []
        self._ttl, self._has_pointers = 3600, True
        for option in directive.block:
            match option.name, option.args:
                case "fallthrough", names:
                    self._falls_through = [zone_name(each) for each in names] or [""]
                case "no_reverse", _:
                    self._has_pointers = False
                case "ttl", [seconds] if seconds.isdecimal() and len(seconds) < 6:
                    self._ttl = int(seconds)
                case "ttl", _:
                    raise option.syntax_error("ttl needs a number of second")
                case "reload", _:
                    pass
                case name, _ if self._falls_through:
                    raise option.syntax_error(f"unknown property '{name}'")
                case address, names:
                    self._lines.append((address, list(names)))

    def answer(self, query: Query, rest: Handler) -> DnsReply:
        if query.type != "PTR" and zone_of(query.name, self._zones) is None:
            return rest(query)
        lines = [*parse_hosts((query.around.read(self._path) or b"").decode(errors="replace")), *self._lines]
        pairs = [(address, zone_name(name)) for address, names in lines if parse_ip(address) for name in names]
        if query.type == "PTR":
            names = [name for address, name in pairs if self._has_pointers and reverse_name(address) == query.name]
            records = [DnsRecord(query.name, "PTR", f"{name}.", self._ttl) for name in names]
            return DnsReply("NOERROR", records, is_authoritative=True) if records else rest(query)
        addresses = [address for address, name in pairs if name == query.name]
        if addresses:
            records = [DnsRecord(query.name, "AAAA" if ":" in it else "A", it, self._ttl) for it in addresses]
            return DnsReply("NOERROR", [it for it in records if it.type == query.type], is_authoritative=True)
        return rest(query) if zone_of(query.name, self._falls_through) is not None else DnsReply("SERVFAIL")
