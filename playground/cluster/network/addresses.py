"""The cluster's addresses and ports, and who has them."""

from collections.abc import Iterator
from ipaddress import IPv4Network

from playground.machinery.core.conditions import has_ended
from playground.machinery.core.pod_spec import sidecars_of
from playground.machinery.objects import Json, dig

SERVICE_RANGE = IPv4Network("10.96.0.0/12")
API_ADDRESS = "10.96.0.1"
DNS_ADDRESS = "10.96.0.10"
TERMINAL_ADDRESS = "10.0.0.1"


def pod_address(pod: Json) -> str:
    """Empty unless the pod has a network now: one that has ended keeps its address only in its status."""
    address: str = dig(pod, "status", "podIP", default="")
    return "" if has_ended(pod) else address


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
