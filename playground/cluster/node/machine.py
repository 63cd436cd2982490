"""The machine behind a node. It outlives its Node object, and a Node made by hand has none."""

from ipaddress import IPv4Address
from typing import TypedDict

from playground.machinery.objects import Json

FIRST_ADDRESS = IPv4Address("10.0.0.10")
CAPACITY = {"cpu": "2", "memory": "4Gi", "ephemeral-storage": "20Gi", "pods": "110"}


class Machine(TypedDict):
    address: str
    stopped: bool
    faults: list[str]
    static_pods: dict[str, Json]
    """Manifests, by the key of their mirror pods."""


def new_machine(number: int) -> Machine:
    return Machine(address=str(FIRST_ADDRESS + number), stopped=False, faults=[], static_pods={})
