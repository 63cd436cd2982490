"""What a name server answers. Names have no dot at their end."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

DNS_PORT = 53
RECORD_TYPES = ("A", "AAAA", "ANY", "CNAME", "MX", "NS", "PTR", "SOA", "SRV", "TXT")
REVERSE_ZONE = "in-addr.arpa"
Code = Literal["NOERROR", "NXDOMAIN", "SERVFAIL", "REFUSED"]


class DnsRecord(NamedTuple):
    name: str
    type: str
    value: str
    """As a zone file writes it, so a name in it ends with a dot."""
    ttl: int = 30


class DnsReply(NamedTuple):
    code: Code
    answers: Sequence[DnsRecord] = ()
    authority: Sequence[DnsRecord] = ()
    additional: Sequence[DnsRecord] = ()
    is_authoritative: bool = False
    recurses: bool = False

    def values(self, record_type: str) -> list[str]:
        return [record.value for record in self.answers if record.type == record_type]


def reverse_name(address: str) -> str:
    return ".".join([*reversed(address.split(".")), REVERSE_ZONE])


def reversed_address(name: str) -> str:
    return ".".join(reversed(name.removesuffix(f".{REVERSE_ZONE}").split(".")))


def is_in_zone(name: str, zone: str) -> bool:
    """The empty zone is the root."""
    return not zone or f".{name}".endswith(f".{zone}")
