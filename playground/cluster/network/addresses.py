"""The cluster's addresses and ports, and who has them."""

from ipaddress import IPv4Network

from playground.machinery.core.conditions import has_ended
from playground.machinery.listers import Lister
from playground.machinery.objects import Json, dig

SERVICE_RANGE = IPv4Network("10.96.0.0/12")
API_ADDRESS = "10.96.0.1"
DNS_ADDRESS = "10.96.0.10"
DOMAIN = "cluster.local"
GATEWAY = "10.0.0.1"
"""The nodes' router and name server. Nothing lies behind it but the next address."""
WEB_ADDRESS = "198.18.0.10"
"""Of the sandbox's registry, and of every site under which a lesson declares a file."""
LOCAL_RESOLVER = "127.0.0.53"
"""Each node's stub, which asks the gateway."""


def pod_address(pod: Json) -> str:
    """Empty unless the pod has a network now: one that has ended keeps its address only in its status."""
    address: str = dig(pod, "status", "podIP", default="")
    return "" if has_ended(pod) else address


def has_system_pods(store: Lister) -> bool:
    """Only then does the API's Service have endpoints, which come back when they are deleted."""
    return "default/kubernetes" in store.of_kind("Endpoints")
