"""Validation of the addresses, ports and names that several kinds share."""

from collections.abc import Iterator

from playground.machinery.addresses import is_within, parse_cidr, parse_ip
from playground.machinery.field import Errors, each_invalid, invalid, one_of
from playground.machinery.go.golang import quote
from playground.machinery.names import dns_subdomain_errors, qualified_name_errors
from playground.machinery.objects import Json

_SPECIAL_RANGES = {
    "loopback": ("127.0.0.0/8", "::1/128"),
    "link-local": ("169.254.0.0/16", "fe80::/10"),
    "link-local multicast": ("224.0.0.0/24", "ff02::/10"),
}


def family_of(address: str) -> str:
    """Empty for what is no address."""
    ip = parse_ip(address)
    return "" if ip is None else f"IPv{ip.version}"


def validate_ip(address: str, path: str) -> Errors:
    if not family_of(address):
        yield invalid(path, address, "must be a valid IP address, (e.g. 10.9.8.7 or 2001:db8::ffff)")


def validate_endpoint_ip(address: str, path: str) -> Errors:
    yield from validate_ip(address, path)
    if (ip := parse_ip(address)) is not None and ip.is_unspecified:
        yield invalid(path, address, f"may not be unspecified ({address})")
    for name, ranges in _SPECIAL_RANGES.items():
        if any(is_within(address, cidr) for cidr in ranges):
            yield invalid(path, address, f"may not be in the {name} range ({', '.join(ranges)})")


def validate_cidr(cidr: str, path: str) -> Errors:
    if parse_cidr(cidr) is None:
        yield invalid(path, cidr, "must be a valid CIDR value, (e.g. 10.9.8.0/24 or 2001:db8::/64)")


def cidr_warnings(cidr: str, path: str) -> Iterator[str]:
    network, ip = parse_cidr(cidr), parse_ip(cidr.partition("/")[0])
    if network is not None and ip is not None and ip != network.network_address:
        choices = f'"{network}" or "{ip}/{ip.max_prefixlen}"'
        yield f"{path}: CIDR value {quote(cidr)} is ambiguous in this context (should be {choices}?)"


def validate_protocol(port: Json, path: str) -> Errors:
    return one_of(f"{path}.protocol", port["protocol"], ("SCTP", "TCP", "UDP"))


def validate_app_protocol(port: Json, path: str) -> Errors:
    if (name := port.get("appProtocol")) is not None:
        yield from each_invalid(f"{path}.appProtocol", name, qualified_name_errors(name))


def validate_controller_name(name: str, path: str) -> Errors:
    domain, _, rest = name.partition("/")
    if domain and rest:
        yield from each_invalid(path, domain, dns_subdomain_errors(domain))
    else:
        yield invalid(path, name, 'must be a domain-prefixed path (such as "acme.io/foo")')
