"""What the inspector says of a pod or a node."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain

from playground.cluster.api.quantity import format_quantity
from playground.cluster.cluster import Cluster
from playground.cluster.kinds.pod import pod_status
from playground.cluster.objects import (
    Json,
    annotations_of,
    condition_of,
    controller_of,
    dig,
    labels_of,
    name_of,
    namespace_of,
    uid_of,
)
from playground.cluster.pod_resources import allocatable, pod_requests
from playground.cluster.taints import format_taint
from playground.insight.diagram import requested
from playground.kubectl.printers.yaml import to_yaml
from playground.messages import N_

LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
EVENTS_SHOWN = 4
LONGEST_VALUE = 2000


@dataclass(frozen=True)
class Fact:
    title: str
    values: tuple[str, ...]
    is_wide: bool = False


@dataclass(frozen=True)
class Details:
    kind: str
    namespace: str
    name: str
    facts: tuple[Fact, ...]
    faults: tuple[str, ...] = ()


def details_of(cluster: Cluster, uid: str) -> Details | None:
    if not uid:
        return None
    candidates = chain(cluster.store.of_kind("Node").values(), cluster.store.of_kind("Pod").values())
    obj = next((candidate for candidate in candidates if uid_of(candidate) == uid), None)
    if obj is None:
        return None
    is_node = obj["kind"] == "Node"
    annotations = {key: value for key, value in annotations_of(obj).items() if key != LAST_APPLIED}
    facts = [
        *(_node_facts(cluster, obj) if is_node else _pod_facts(obj)),
        _fact(N_("Labels"), _pairs(labels_of(obj))),
        _fact(N_("Annotations"), _pairs(annotations)),
        _fact(N_("Events"), _events(cluster, uid), is_wide=True),
    ]
    faults = tuple(cluster.kubelet.faults_of(name_of(obj))) if is_node else ()
    return Details(obj["kind"], namespace_of(obj), name_of(obj), tuple(f for f in facts if f.values), faults)


def _pod_facts(pod: Json) -> list[Fact]:
    spec, owner = pod["spec"], controller_of(pod)
    return [
        _fact(N_("Scheduler"), [dig(condition_of(pod, "PodScheduled"), "message", default="")], is_wide=True),
        _fact(N_("Status"), [pod_status(pod)]),
        _fact(N_("Node"), [spec.get("nodeName", "")]),
        _fact(N_("Owner"), [f"{owner['kind']}/{owner['name']}" if owner else "<none>"]),
        _fact(N_("Images"), [container["image"] for container in spec["containers"]]),
        _fact("IP", [dig(pod, "status", "podIP", default="")]),
        _fact(N_("Requests"), [f"{name}: {_amount(name, amount)}" for name, amount in pod_requests(pod).items()]),
        _fact("nodeSelector", _pairs(spec.get("nodeSelector", {}))),
        _fact(N_("Tolerations"), map(_toleration, spec.get("tolerations", ()))),
        _fact("affinity", [to_yaml(spec["affinity"]).rstrip() if spec.get("affinity") else ""], is_wide=True),
    ]


def _node_facts(cluster: Cluster, node: Json) -> list[Fact]:
    used, room = requested(cluster.store.pods_on(name_of(node))), allocatable(node)
    load = [f"{name}: {_amount(name, used[name])} / {_amount(name, room.get(name, 0))}" for name in ("cpu", "memory")]
    return [
        _fact(N_("Conditions"), [f"{c['type']}={c['status']}" for c in dig(node, "status", "conditions", default=())]),
        _fact(N_("Taints"), [format_taint(taint) for taint in dig(node, "spec", "taints", default=())] or ["<none>"]),
        _fact(N_("Requests"), load),
    ]


def _fact(title: str, values: Iterable[str], *, is_wide: bool = False) -> Fact:
    cut = (value if len(value) <= LONGEST_VALUE else value[:LONGEST_VALUE] + "…" for value in values if value)
    return Fact(title, tuple(cut), is_wide)


def _pairs(mapping: dict[str, str]) -> list[str]:
    return [f"{key}={value}" for key, value in sorted(mapping.items())]


def _amount(resource: str, amount: int) -> str:
    return format_quantity(Fraction(amount, 1000 if resource == "cpu" else 1), binary=resource == "memory")


def _toleration(toleration: Json) -> str:
    taint = format_taint({"key": "*", "effect": "*"} | toleration)
    return f"{taint} ({toleration['tolerationSeconds']}s)" if "tolerationSeconds" in toleration else taint


def _events(cluster: Cluster, uid: str) -> list[str]:
    events = [event for event in cluster.store.of_kind("Event").values() if dig(event, "involvedObject", "uid") == uid]
    # The scheduler's latest refusal has a line of its own.
    events = [event for event in events if event.get("reason") != "FailedScheduling"]
    return [f"{event.get('reason', '')}: {event.get('message', '')}" for event in events[-EVENTS_SHOWN:]]
