"""Looking up a name as the C library does: in /etc/hosts, and then with the servers of /etc/resolv.conf."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Literal, NamedTuple, Self

from playground.host.dns import DNS_PORT, DnsReply, reverse_name
from playground.host.network import LOOPBACK, Connection, ConnectionTimedOut, Network, Unreachable
from playground.machinery.addresses import parse_ip
from playground.machinery.clock import SECOND_MS

HOSTS_FILE = "/etc/hosts"
SETTINGS_FILE = "/etc/resolv.conf"
_MOST_SERVERS = 3


class ResolverSettings(NamedTuple):
    servers: Sequence[str]
    search: Sequence[str]
    ndots: int
    patience_ms: int
    """For each server, over all attempts."""

    @classmethod
    def parse(cls, text: str) -> Self:
        servers: list[str] = []
        search: list[str] = []
        numbers = {"ndots": 1, "timeout": 5, "attempts": 2}
        for line in text.splitlines():
            match line.split():
                case ["nameserver", address, *_] if parse_ip(address):
                    servers.append(address)
                case ["search" | "domain", *domains]:
                    search = [domain.removesuffix(".") for domain in domains]
                case ["options", *options]:
                    pairs = (option.partition(":") for option in options)
                    numbers |= {name: int(value) for name, _, value in pairs if value.isdecimal() and len(value) < 4}
        patience_ms = max(numbers["timeout"], 1) * max(numbers["attempts"], 1) * SECOND_MS
        return cls(servers[:_MOST_SERVERS] or [LOOPBACK], search, numbers["ndots"], patience_ms)

    def candidates(self, name: str) -> list[str]:
        """The full names to ask for, in order."""
        if name.endswith("."):
            return [name[:-1]]
        searched = [f"{name}.{domain}" for domain in self.search]
        return [name, *searched] if name.count(".") >= self.ndots else [*searched, name]


class Lookup(NamedTuple):
    source: Literal["address", "hosts", "dns", "unknown", "failure", "silence"]
    """Where the addresses come from. Or else: there is no such name, the server has failed, or none answers."""
    name: str
    """The full name that was found."""
    addresses: Sequence[str] = ()
    aliases: Sequence[str] = ()
    """The further names on its line of /etc/hosts, or those that CNAME records led to."""
    waited_ms: int = 0

    @property
    def canonical_name(self) -> str:
        return self.aliases[-1] if self.source == "dns" and self.aliases else self.name


def parse_hosts(text: str) -> list[tuple[str, list[str]]]:
    """Each line's address and names."""
    lines = (line.partition("#")[0].split() for line in text.splitlines())
    return [(words[0], words[1:]) for words in lines if len(words) > 1]


class Resolver:
    def __init__(self, network: Network, read: Callable[[str], bytes | None], roll: Callable[[], int]) -> None:
        self._network, self._read, self._roll = network, read, roll

    @cached_property
    def settings(self) -> ResolverSettings:
        return ResolverSettings.parse(self._text(SETTINGS_FILE))

    @cached_property
    def hosts(self) -> list[tuple[str, list[str]]]:
        return parse_hosts(self._text(HOSTS_FILE))

    def look_up(self, name: str) -> Lookup:
        """Its IPv4 addresses."""
        if parse_ip(name):
            return Lookup("address", name, [name])
        for address, names in self.hosts:
            if name.lower() in map(str.lower, names) and ":" not in address and parse_ip(address):
                return Lookup("hosts", names[0], [address], names[1:])
        server, waited_ms = self._first_server()
        if server is None:
            return Lookup("silence", name, waited_ms=waited_ms)
        found = Lookup("unknown", name, waited_ms=waited_ms)
        for candidate in self.settings.candidates(name):
            reply = server.dns(candidate, "A")
            if reply is None or reply.code in ("SERVFAIL", "REFUSED"):
                found = found._replace(source="failure")
            elif reply.answers:
                # An answer for another name than the one asked ends the search too, and does not count.
                is_meant = reply.answers[0].name.lower() == candidate.lower()
                addresses = reply.values("A") if is_meant else []
                aliases = [value.removesuffix(".") for value in reply.values("CNAME")]
                return Lookup("dns" if addresses else "unknown", candidate, addresses, aliases, waited_ms)
        return found

    def name_of(self, address: str) -> str:
        """Empty if it has none."""
        if names := next((names for known, names in self.hosts if known == address), None):
            return names[0]
        server, _ = self._first_server()
        reply = server.dns(reverse_name(address), "PTR") if server else None
        return next(iter(reply.values("PTR")), "").removesuffix(".") if reply else ""

    def ask(self, server: str, name: str, record_type: str, port: int = DNS_PORT) -> DnsReply:
        """One question to one server. Raises `Unreachable`."""
        reply = self._network.connect(server, port, self._roll, "UDP").dns(name, record_type)
        if reply is None:
            raise ConnectionTimedOut
        return reply

    def _first_server(self) -> tuple[Connection | None, int]:
        """With the time that it took to find."""
        waited_ms = 0
        for address in self.settings.servers:
            try:
                return self._network.connect(address, DNS_PORT, self._roll, "UDP"), waited_ms
            except Unreachable as error:
                waited_ms += self.settings.patience_ms if isinstance(error, ConnectionTimedOut) else 0
        return None, waited_ms

    def _text(self, path: str) -> str:
        return (self._read(path) or b"").decode(errors="replace")
