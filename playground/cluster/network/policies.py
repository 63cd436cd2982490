"""NetworkPolicies: a connection needs the consent of the egress side and of the ingress side."""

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


def allows(api: Reader, source: Peer, target: Peer, port: int, protocol: str) -> bool:
    is_own_node = source.node and source.node == target.node and not source.pod
    if is_own_node or source.address == target.address:
        return True
    return all(_consents(api, direction, source, target, port, protocol) for direction in ("Egress", "Ingress"))


def isolating(api: Reader, pod: Json, direction: Direction) -> list[Json]:
    """The policies that select a pod in one direction. If there is any, only what one of them names may pass."""
    return [
        policy
        for policy in api.list("NetworkPolicy", namespace_of(pod))
        if direction in policy["spec"]["policyTypes"] and matches(policy["spec"]["podSelector"], labels_of(pod))
    ]


def _consents(api: Reader, direction: Direction, source: Peer, target: Peer, port: int, protocol: str) -> bool:
    own, other, key = (source, target, "to") if direction == "Egress" else (target, source, "from")
    policies = isolating(api, own.pod, direction) if own.pod else []
    return not policies or any(
        (key not in rule or any(_names_peer(api, policy, entry, other) for entry in rule[key]))
        and ("ports" not in rule or any(_names_port(entry, target, port, protocol) for entry in rule["ports"]))
        for policy in policies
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
