"""What the inspector says of an object."""

from collections.abc import Iterable
from dataclasses import dataclass

from playground.cluster.cluster import Cluster
from playground.cluster.kinds.pod import pod_status
from playground.insight.causes import Story, story_of
from playground.insight.diagram import service_ports
from playground.insight.lens import LensRule, rules_of
from playground.insight.object_cards import cells_of
from playground.insight.placement import PlacementReport, explain
from playground.insight.routes import summaries
from playground.insight.routes.faults import faults_of, unsimulated_in
from playground.insight.troubles.machines import troubles_of_machine
from playground.insight.troubles.pods import stand_in_notes, troubles_of_containers
from playground.insight.troubles.trouble import Trouble
from playground.insight.wording import format_amount
from playground.machinery.core import autoscalers
from playground.machinery.core.conditions import has_ended
from playground.machinery.core.pod_resources import allocatable, pod_requests
from playground.machinery.core.services import load_balancer_addresses
from playground.machinery.core.taints import format_taint
from playground.machinery.core.well_known import LAST_APPLIED
from playground.machinery.objects import (
    Json,
    annotations_of,
    controller_of,
    dig,
    key_of,
    kind_id,
    labels_of,
    name_of,
    namespace_of,
    split_key,
    uid_of,
)
from playground.messages import N_, Message

EVENTS_SHOWN = 4
OWNED_SHOWN = 20
LONGEST_VALUE = 2000


@dataclass(frozen=True)
class Fact:
    title: str
    values: tuple[str, ...]
    is_wide: bool = False


@dataclass(frozen=True)
class Details:
    uid: str
    kind: str
    namespace: str
    name: str
    facts: tuple[Fact, ...]
    story: Story | None
    rules: tuple[LensRule, ...] = ()
    placement: PlacementReport | None = None
    troubles: tuple[Trouble, ...] = ()
    notes: tuple[Message, ...] = ()
    is_waiting: bool = False
    is_gone: bool = False
    faults: tuple[str, ...] = ()
    trace: str = ""
    """The command that traces a request through it."""

    @property
    def title(self) -> str:
        """The kind, without a custom one's group."""
        return self.kind.partition(".")[0]


def details_of(cluster: Cluster, uid: str, address: str = "") -> Details | None:
    """`address` is `Kind/namespace/name`.

    It takes precedence over the uid, which changes when an object is replaced.
    """
    objects = cluster.store.everything()
    obj = next((it for it in objects if (_address_of(it) == address if address else uid_of(it) == uid)), None)
    if obj is None:
        return _gone(story_of(cluster, uid), uid, address)
    kind, uid = kind_id(obj), uid_of(obj)
    story, is_custom = story_of(cluster, uid), kind != obj["kind"]
    annotations = {key: value for key, value in annotations_of(obj).items() if key != LAST_APPLIED}
    facts = [
        *(_OWN_FACTS[kind](cluster, obj) if kind in _OWN_FACTS else ()),
        _fact(autoscalers.KIND, _autoscaling(cluster, obj), is_wide=True),
        *_route_facts(cluster, obj),
        *(_custom_facts(cluster, obj) if is_custom else ()),
        _fact(N_("Labels"), _pairs(labels_of(obj))),
        _fact(N_("Annotations"), _pairs(annotations)),
        _fact(N_("Events"), _events(cluster, uid), is_wide=True),
    ]
    return Details(
        uid,
        kind,
        namespace_of(obj),
        name_of(obj),
        tuple(fact for fact in facts if fact.values),
        story,
        rules=() if is_custom else rules_of(cluster, obj),
        placement=explain(cluster, obj) if kind == "Pod" else None,
        troubles=_troubles(cluster, obj),
        notes=stand_in_notes(cluster, obj) if kind == "Pod" else tuple(unsimulated_in(cluster.api, obj)),
        is_waiting=kind == "Pod" and "nodeName" not in obj["spec"],
        faults=_recoverable_faults(cluster, name_of(obj)) if kind == "Node" else (),
        trace=f"why service {name_of(obj)} -n {namespace_of(obj)}"
        if kind == "Service"
        else summaries.trace_command(cluster.api, obj),
    )


def _recoverable_faults(cluster: Cluster, name: str) -> tuple[str, ...]:
    """`node start` cannot mend a kubelet that is started and fails."""
    is_stopped = name in cluster.machines and cluster.machines[name].unit("kubelet").state == "inactive"
    return tuple(fault for fault in cluster.kubelet.faults_of(name) if fault != "stopped" or is_stopped)


def _troubles(cluster: Cluster, obj: Json) -> tuple[Trouble, ...]:
    if kind_id(obj) == "Node":
        return troubles_of_machine(cluster, name_of(obj))
    if kind_id(obj) == "Pod":
        return troubles_of_containers(cluster, obj)
    return tuple(Trouble((fault,)) for fault in faults_of(cluster.api, obj))


def _address_of(obj: Json) -> str:
    return f"{kind_id(obj)}/{key_of(obj)}"


def _gone(story: Story | None, uid: str, address: str) -> Details | None:
    told_of = f"{story.kind}/{story.namespace}/{story.name}" if story else ""
    if not (address := address or told_of):
        return None
    kind, _, key = address.partition("/")
    # After an Undo, the same uid is given out again to whatever is created next.
    return Details(uid, kind, *split_key(key), (), story if told_of == address else None, is_gone=True)


def _pod_facts(cluster: Cluster, pod: Json) -> list[Fact]:
    spec, owner = pod["spec"], controller_of(pod)
    return [
        _fact(N_("Status"), [pod_status(pod)]),
        _fact(N_("Node"), [spec.get("nodeName", "")]),
        _fact(N_("Owner"), [f"{owner['kind']}/{owner['name']}" if owner else "<none>"]),
        _fact(N_("Images"), [container["image"] for container in spec["containers"]]),
        _fact("IP", [dig(pod, "status", "podIP", default="")]),
        _fact(N_("Requests"), [f"{name}: {format_amount(name, amount)}" for name, amount in pod_requests(pod).items()]),
        _fact(N_("Tolerations"), map(_toleration, spec.get("tolerations", ()))),
    ]


def _node_facts(cluster: Cluster, node: Json) -> list[Fact]:
    requests = [pod_requests(pod) for pod in cluster.store.pods_on(name_of(node)) if not has_ended(pod)]
    used, room = {name: sum(each.get(name, 0) for each in requests) for name in ("cpu", "memory")}, allocatable(node)
    load = [f"{name}: {format_amount(name, used[name])} / {format_amount(name, room.get(name, 0))}" for name in used]
    return [
        _fact(N_("Conditions"), [f"{c['type']}={c['status']}" for c in dig(node, "status", "conditions", default=())]),
        _fact(N_("Taints"), [format_taint(taint) for taint in dig(node, "spec", "taints", default=())] or ["<none>"]),
        _fact(N_("Requests"), load),
    ]


def _service_facts(cluster: Cluster, service: Json) -> list[Fact]:
    spec = service["spec"]
    return [
        _fact("type", [spec["type"]]),
        _fact("IP", [spec.get("clusterIP", ""), *load_balancer_addresses(service)]),
        _fact("ports", service_ports(service)),
    ]


def _autoscaling(cluster: Cluster, obj: Json) -> Iterable[str]:
    """Each autoscaler that is the object or scales it, and what keeps that from working."""
    for autoscaler in cluster.api.list(autoscalers.KIND, namespace_of(obj)) if namespace_of(obj) else ():
        if autoscaler is obj or autoscalers.target_of(autoscaler) == f"{obj['kind']}/{name_of(obj)}":
            bounds = "{minReplicas}–{maxReplicas}".format_map(autoscaler["spec"])
            yield f"{name_of(autoscaler)}: {autoscalers.format_targets(autoscaler)}, {bounds}"
            for condition in dig(autoscaler, "status", "conditions", default=()):
                if (condition["status"] == "True") == (condition["type"] == "ScalingLimited"):
                    yield condition.get("message", "")


def _route_facts(cluster: Cluster, obj: Json) -> list[Fact]:
    parts = summaries.parts_of(cluster.api, obj)
    return [_fact(title, values, is_wide=title == "rules") for title, values in parts.items()]


def _custom_facts(cluster: Cluster, obj: Json) -> list[Fact]:
    """Any field may have any shape."""
    status = obj.get("status")
    holders = [status, *_listed(status, "parents")]
    conditions = (it for holder in holders for it in _listed(holder, "conditions") if isinstance(it, dict))
    owned = [f"{it['kind']}/{name_of(it)}" for it in cluster.store.dependents(uid_of(obj))]
    return [
        _fact(N_("Status"), [] if summaries.is_routing(cluster.api, obj) else cells_of(cluster, obj)),
        _fact(N_("Conditions"), [f"{it.get('type')}={it.get('status')}" for it in conditions]),
        _fact(N_("Owns"), owned[:OWNED_SHOWN]),
    ]


def _listed(holder: object, key: str) -> list[object]:
    value = holder.get(key) if isinstance(holder, dict) else None
    return value if isinstance(value, list) else []


_OWN_FACTS = {"Pod": _pod_facts, "Node": _node_facts, "Service": _service_facts}


def _fact(title: str, values: Iterable[str], *, is_wide: bool = False) -> Fact:
    cut = (value if len(value) <= LONGEST_VALUE else value[:LONGEST_VALUE] + "…" for value in values if value)
    return Fact(title, tuple(cut), is_wide)


def _pairs(mapping: dict[str, str]) -> list[str]:
    return [f"{key}={value}" for key, value in sorted(mapping.items())]


def _toleration(toleration: Json) -> str:
    taint = format_taint({"key": "*", "effect": "*"} | toleration)
    return f"{taint} ({toleration['tolerationSeconds']}s)" if "tolerationSeconds" in toleration else taint


def _events(cluster: Cluster, uid: str) -> list[str]:
    events = [event for event in cluster.store.of_kind("Event").values() if dig(event, "involvedObject", "uid") == uid]
    return [f"{event.get('reason', '')}: {event.get('message', '')}" for event in events[-EVENTS_SHOWN:]]
