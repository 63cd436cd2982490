"""The cluster's addresses and ports, and who has them."""

from collections.abc import Iterator
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from playground.machinery.core.conditions import has_ended
from playground.machinery.core.pod_spec import sidecars_of
from playground.machinery.objects import Json, dig

SERVICE_RANGE = IPv4Network("10.96.0.0/12")
API_ADDRESS = "10.96.0.1"
DNS_ADDRESS = "10.96.0.10"
TERMINAL_ADDRESS = "10.0.0.1"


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


def pod_address(pod: Json) -> str:
    """Empty unless the pod has a network now: one that has ended keeps its address only in its status."""
    address: str = dig(pod, "status", "podIP", default="")
    return "" if has_ended(pod) else address


def node_address(node: Json) -> str:
    addresses = dig(node, "status", "addresses", default=())
    return next((each["address"] for each in addresses if each["type"] == "InternalIP"), "")


def container_ports(pod: Json) -> Iterator[Json]:
    """The ports that a pod's containers and sidecars declare."""
    for container in (*pod["spec"]["containers"], *sidecars_of(pod["spec"])):
        yield from container.get("ports", ())


def port_number(pod: Json, port: int | str, protocol: str) -> int | None:
    """A number stands for itself, and a name for the pod's port of that name."""
    if isinstance(port, int):
        return port
    named = (each for each in container_ports(pod) if (each.get("name"), each["protocol"]) == (port, protocol))
    return next((each["containerPort"] for each in named), None)
