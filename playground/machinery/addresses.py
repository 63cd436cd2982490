"""IP addresses and ranges, and the address of a Node."""

from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from playground.machinery.objects import Json, dig


def parse_ip(text: str) -> IPv4Address | IPv6Address | None:
    try:
        return None if "%" in text else ip_address(text)
    except ValueError:
        return None


def parse_cidr(text: str) -> IPv4Network | IPv6Network | None:
    try:
        return ip_network(text, strict=False) if text.partition("/")[2].isdigit() and "%" not in text else None
    except ValueError:
        return None


def is_within(address: str, cidr: str) -> bool:
    ip, network = parse_ip(address), parse_cidr(cidr)
    return ip is not None and network is not None and ip in network


def node_address(node: Json) -> str:
    addresses = dig(node, "status", "addresses", default=())
    return next((each["address"] for each in addresses if each["type"] == "InternalIP"), "")
