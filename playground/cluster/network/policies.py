"""NetworkPolicies: a connection needs the consent of the egress side and of the ingress side."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from playground.cluster.apiserver.reader import Reader
from playground.cluster.network.addresses import pod_address
from playground.machinery.addresses import is_within
from playground.machinery.core.pod_spec import port_number
from playground.machinery.objects import Json, labels_of, namespace_of
from playground.machinery.selectors import matches

Direction = Literal["Ingress", "Egress"]


class Peer(NamedTuple):
    """One end of a connection. A pod on its node's network counts as that node, and so has no `pod`."""

    address: str
    pod: Json | None = None
    node: str = ""


def peer_of(pod: Json) -> Peer:
    return Peer(pod_address(pod), None if pod["spec"].get("hostNetwork") else pod, pod["spec"].get("nodeName", ""))


class Ruling(NamedTuple):
    """What the policies that select one end say of a connection."""

    direction: Direction
    pod: Json
    isolating: list[Json]
    allowing: list[Json]


def rulings(api: Reader, source: Peer, target: Peer, port: int, protocol: str) -> Iterator[Ruling]:
    """One for each end that is isolated. A pod cannot be closed to itself or to its node."""
    is_own_node = source.node and source.node == target.node and not source.pod
    if is_own_node or source.address == target.address:
        return
    ends: tuple[tuple[Direction, Peer, Peer], ...] = (("Egress", source, target), ("Ingress", target, source))
    for direction, own, other in ends:
        if own.pod and (policies := isolating(api, own.pod, direction)):
            allowing = [it for it in policies if _allows(api, it, direction, other, target, port, protocol)]
            yield Ruling(direction, own.pod, policies, allowing)


def isolating(api: Reader, pod: Json, direction: Direction) -> list[Json]:
    """The policies that select a pod in one direction. If there is any, only what one of them names may pass."""
    return [
        policy
        for policy in api.list("NetworkPolicy", namespace_of(pod))
        if direction in policy["spec"]["policyTypes"] and matches(policy["spec"]["podSelector"], labels_of(pod))
    ]


def _allows(
    api: Reader, policy: Json, direction: Direction, other: Peer, target: Peer, port: int, protocol: str
) -> bool:
    key = "to" if direction == "Egress" else "from"
    return any(
        (key not in rule or any(_names_peer(api, policy, entry, other) for entry in rule[key]))
        and ("ports" not in rule or any(_names_port(entry, target, port, protocol) for entry in rule["ports"]))
        for rule in policy["spec"].get(direction.lower(), ())
    )


def _names_peer(api: Reader, policy: Json, entry: Json, peer: Peer) -> bool:
    if block := entry.get("ipBlock"):
        is_excepted = any(is_within(peer.address, cidr) for cidr in block.get("except", ()))
        return is_within(peer.address, block["cidr"]) and not is_excepted
    if not peer.pod or not matches(entry.get("podSelector", {}), labels_of(peer.pod)):
        return False
    if "namespaceSelector" not in entry:
        return namespace_of(peer.pod) == namespace_of(policy)
    return matches(entry["namespaceSelector"], labels_of(api.find("Namespace", "", namespace_of(peer.pod)) or {}))


def _names_port(entry: Json, target: Peer, port: int, protocol: str) -> bool:
    if entry["protocol"] != protocol:
        return False
    if "port" not in entry:
        return True
    if isinstance(entry["port"], str):
        return target.pod is not None and port_number(target.pod, entry["port"], protocol) == port
    return bool(entry["port"] <= port <= (entry.get("endPort") or entry["port"]))
