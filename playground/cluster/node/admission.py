"""What a kubelet checks before it runs a pod, whether or not the scheduler chose the node."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from playground.cluster.node.faults import SYMPTOMS
from playground.machinery.core.host_ports import host_ports
from playground.machinery.core.node_affinity import matches_node
from playground.machinery.core.pod_resources import allocatable, pod_requests
from playground.machinery.core.taints import MEMORY_PRESSURE, untolerated
from playground.machinery.core.well_known import MIRROR_ANNOTATION
from playground.machinery.objects import Json, annotations_of, dig, labels_of

CRITICAL_PRIORITY = 2_000_000_000
_FIRST_RESOURCES = ("pods", "cpu", "memory", "ephemeral-storage")
_QOS_CLASSES = ("BestEffort", "Burstable", "Guaranteed")
_SAFE_SYSCTLS = frozenset(
    {"kernel.shm_rmid_forced"}
    | {
        f"net.ipv4.{name}"
        for name in (
            *("ip_local_port_range", "ip_local_reserved_ports", "ip_unprivileged_port_start", "ping_group_range"),
            *("tcp_fin_timeout", "tcp_keepalive_intvl", "tcp_keepalive_probes", "tcp_keepalive_time"),
            *("tcp_rmem", "tcp_syncookies", "tcp_wmem"),
        )
    }
)


class Rejection(NamedTuple):
    reason: str
    message: str


class Shortage(NamedTuple):
    resource: str
    requested: int
    used: int
    capacity: int

    def __str__(self) -> str:
        amounts = f"requested: {self.requested}, used: {self.used}, capacity: {self.capacity}"
        return f"Node didn't have enough resource: {self.resource}, {amounts}"


def is_critical(pod: Json) -> bool:
    return MIRROR_ANNOTATION in annotations_of(pod) or pod["spec"].get("priority", 0) >= CRITICAL_PRIORITY


def rejection(pod: Json, node: Json, others: Sequence[Json], faults: Collection[str]) -> Rejection | None:
    """The first reason not to run the pod beside the others."""
    return next(_rejections(pod, node, others, faults), None)


def shortages(requests: dict[str, int], node: Json, others: Sequence[Json]) -> Iterator[Shortage]:
    """An extended resource that the node has never heard of is taken to be the cluster's."""
    offered, used = allocatable(node), Counter({"pods": len(others)})
    for other in others if requests else ():
        used.update(pod_requests(other))
    wanted = {"pods": 1} | requests
    for name in dict.fromkeys((*_FIRST_RESOURCES, *sorted(requests))):
        if (
            wanted.get(name)
            and (name in offered or "/" not in name)
            and used[name] + wanted[name] > offered.get(name, 0)
        ):
            yield Shortage(name, wanted[name], used[name], offered.get(name, 0))


def victims_for(pod: Json, node: Json, others: Sequence[Json]) -> list[Json]:
    """The pods to stop so that a critical one fits: the lowest QoS class first, and no more than are needed."""

    def fits_without(victims: list[Json]) -> bool:
        return not any(shortages(pod_requests(pod), node, [other for other in others if other not in victims]))

    if fits_without([]):
        return []
    victims = [other for other in others if not is_critical(other)]
    victims.sort(key=lambda it: (_QOS_CLASSES.index(it["status"]["qosClass"]), pod_requests(it).get("memory", 0)))
    if not fits_without(victims):
        return []
    for spared in victims[::-1]:
        if fits_without(fewer := [victim for victim in victims if victim is not spared]):
            victims = fewer
    return victims


def _rejections(pod: Json, node: Json, others: Sequence[Json], faults: Collection[str]) -> Iterator[Rejection]:
    spec = pod["spec"]
    pressures = [symptom.condition for fault, symptom in SYMPTOMS.items() if fault in faults and symptom.reclaims]
    if pressures and not is_critical(pod) and not (pressures == ["MemoryPressure"] and _bears_memory_pressure(pod)):
        yield Rejection("Evicted", f"The node had condition: [{' '.join(pressures)}]. ")
    for sysctl in dig(spec, "securityContext", "sysctls", default=()):
        if (name := sysctl["name"].replace("/", ".")) not in _SAFE_SYSCTLS:
            yield Rejection("SysctlForbidden", f'forbidden sysctl: "{name}" not allowlisted')
    if labels_of(pod).get("kubernetes.io/os", "linux") != "linux":
        why = "Failed to admit pod as the `kubernetes.io/os` label doesn't match node label"
        yield Rejection("PodOSSelectorNodeLabelDoesNotMatch", why)
    if dig(spec, "os", "name", default="linux") != "linux":
        yield Rejection("PodOSNotSupported", "Failed to admit pod as the OS field doesn't match node OS")
    for shortage in shortages(pod_requests(pod), node, others):
        yield Rejection(f"OutOf{shortage.resource}", str(shortage))
    if not matches_node(spec, node):
        yield _predicate("NodeAffinity", "node(s) didn't match Pod's node affinity/selector")
    if any(port.clashes_with(held) for port in host_ports(spec) for it in others for held in host_ports(it["spec"])):
        yield _predicate("NodePorts", "node(s) didn't have free ports for the requested pod ports")
    if MIRROR_ANNOTATION not in annotations_of(pod) and _minds(pod, node["spec"].get("taints", ()), "NoExecute"):
        yield _predicate("TaintToleration", "node(s) had taints that the pod didn't tolerate")


def _predicate(name: str, why: str) -> Rejection:
    return Rejection(name, f"Predicate {name} failed: {why}")


def _minds(pod: Json, taints: Sequence[Json], effect: str) -> bool:
    return bool(untolerated(taints, pod["spec"].get("tolerations", ()), (effect,)))


def _bears_memory_pressure(pod: Json) -> bool:
    taint = {"key": MEMORY_PRESSURE, "effect": "NoSchedule"}
    return pod["status"]["qosClass"] != "BestEffort" or not _minds(pod, [taint], "NoSchedule")
