"""The live diagram as data: which pod is on which node, and in what state."""

import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from playground.cluster.cluster import Cluster
from playground.cluster.kinds.pod import pod_status
from playground.cluster.objects import (
    Json,
    controller_of,
    dig,
    has_condition,
    is_terminating,
    labels_of,
    name_of,
    namespace_of,
    uid_of,
)
from playground.cluster.pod_resources import allocatable, pod_requests
from playground.cluster.taints import format_taint

COLOURS = 8
STARTING = ("ContainerCreating", "PodInitializing")
WAITING = ("Pending", "SchedulingGated")
# Every node has these, so they would only bury the labels that a learner sets.
BUILT_IN_LABELS = ("kubernetes.io/", "beta.kubernetes.io/", "node-role.kubernetes.io/")


@dataclass(frozen=True)
class Owner:
    kind: str
    name: str
    colour: int


@dataclass(frozen=True)
class PodCard:
    uid: str
    namespace: str
    name: str
    short_name: str
    node: str
    """Empty for a pod that waits for one."""
    status: str
    health: str
    """One of ready, unready, starting, waiting, leaving, done and failing."""
    owner: Owner | None
    change: str = ""
    """In a preview: created, placed or removed."""


@dataclass(frozen=True)
class NodeCard:
    uid: str
    name: str
    is_ready: bool
    troubles: tuple[str, ...]
    labels: tuple[str, ...]
    taints: tuple[str, ...]
    cpu_percent: int
    memory_percent: int


@dataclass(frozen=True)
class Diagram:
    namespaces: tuple[str, ...]
    nodes: tuple[NodeCard, ...]
    pods: tuple[PodCard, ...]


def draw(cluster: Cluster) -> Diagram:
    nodes = tuple(_node_card(node, cluster.store.pods_on(name_of(node))) for node in cluster.api.list("Node"))
    node_names = {node.name for node in nodes}
    pods = cluster.store.of_kind("Pod").values()
    owners = _owners(pods)
    return Diagram(
        namespaces=tuple(name_of(namespace) for namespace in cluster.api.list("Namespace")),
        nodes=nodes,
        pods=tuple(_pod_card(pod, owners, node_names) for pod in pods),
    )


def requested(pods: Iterable[Json]) -> Counter[str]:
    total: Counter[str] = Counter()
    for pod in pods:
        if dig(pod, "status", "phase") not in ("Succeeded", "Failed"):
            total.update(pod_requests(pod))
    return total


def _node_card(node: Json, pods: list[Json]) -> NodeCard:
    conditions = dig(node, "status", "conditions", default=())
    troubles = [c["type"] for c in conditions if c["type"] != "Ready" and c["status"] == "True"]
    used, room = requested(pods), allocatable(node)
    cpu, memory = (100 * used[name] // room[name] if room.get(name) else 0 for name in ("cpu", "memory"))
    return NodeCard(
        uid=uid_of(node),
        name=name_of(node),
        is_ready=has_condition(node, "Ready"),
        troubles=(*troubles, *(["SchedulingDisabled"] if dig(node, "spec", "unschedulable") else [])),
        labels=tuple(f"{k}={v}" for k, v in sorted(labels_of(node).items()) if not k.startswith(BUILT_IN_LABELS)),
        taints=tuple(format_taint(taint) for taint in dig(node, "spec", "taints", default=())),
        cpu_percent=cpu,
        memory_percent=memory,
    )


def _owners(pods: Iterable[Json]) -> dict[str, Owner]:
    """A colour for each controller: its name's own, unless an older one in the namespace has taken that."""
    owners: dict[str, Owner] = {}
    taken: set[tuple[str, int]] = set()
    for pod in pods:
        if (reference := controller_of(pod)) and reference["uid"] not in owners:
            own = zlib.crc32(reference["name"].encode()) % COLOURS
            choices = [(own + offset) % COLOURS for offset in range(COLOURS)]
            colour = next((choice for choice in choices if (namespace_of(pod), choice) not in taken), own)
            taken.add((namespace_of(pod), colour))
            owners[reference["uid"]] = Owner(reference["kind"], reference["name"], colour)
    return owners


def _pod_card(pod: Json, owners: dict[str, Owner], node_names: set[str]) -> PodCard:
    name, node, status = name_of(pod), pod["spec"].get("nodeName", ""), pod_status(pod)
    template_hash = labels_of(pod).get("pod-template-hash")
    return PodCard(
        uid=uid_of(pod),
        namespace=namespace_of(pod),
        name=name,
        short_name=name.replace(f"-{template_hash}-", "-…-") if template_hash else name,
        node=node if node in node_names else "",
        status=status,
        health=_health(pod, status),
        owner=owners.get(dig(controller_of(pod), "uid")),
    )


def _health(pod: Json, status: str) -> str:
    if is_terminating(pod):
        return "leaving"
    if status == "Running":
        return "ready" if has_condition(pod, "Ready") else "unready"
    if status in STARTING or status.removeprefix("Init:")[:1].isdigit():
        return "starting"
    if status in WAITING:
        return "waiting"
    return "done" if status == "Completed" else "failing"
