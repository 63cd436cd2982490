"""Goals about what comes of an object: pods that run, where they run, and rollouts that finish."""

from playground.cluster.api.selectors import format_selector, matches
from playground.cluster.cluster import Cluster
from playground.cluster.node_affinity import matches_node
from playground.cluster.objects import (
    Json,
    dig,
    has_condition,
    is_terminating,
    labels_of,
    name_of,
    namespace_of,
)
from playground.cluster.taints import HARD_EFFECTS, untolerated
from playground.course.authored import own_labels
from playground.course.goals import PASSING_TAINTS, field_text
from playground.course.suggestions.objects import read_command
from playground.course.suggestions.offers import Offers
from playground.messages import N_

READY = N_("%(kind)s `%(name)s` has %(count)s/%(count)s replicas ready")
SCALED = N_("%(kind)s `%(name)s` is scaled to %(count)s")
PODS_RUN = N_("%(kind)s `%(name)s` has %(count)s/%(count)s pods running")
PODS_RUN_ON = N_("The pods of %(kind)s `%(name)s` run only on `%(nodes)s`")
CONFINED = N_("The pods of %(kind)s `%(name)s` may run on `%(nodes)s`, and nowhere else")
ROLLED_OUT = N_("%(kind)s `%(name)s` has finished rolling out a new version")
POD_RUNS = N_("The pod `%(name)s` is running")
POD_RUNS_ON = N_("The pod `%(name)s` runs on `%(nodes)s`")
POD_READY = N_("The pod `%(name)s` is ready")
POD_RELEASED = N_("A pod with `%(value)s` is running, and belongs to no controller")
COMPLETED = N_("%(kind)s `%(name)s` has completed")
BOUND = N_("%(kind)s `%(name)s` is bound")

WORKLOADS = ("Deployment", "StatefulSet", "ReplicaSet", "DaemonSet")
_RULES = ("nodeName", "nodeSelector", "affinity", "tolerations")
_REVISION = r".metadata.annotations.deployment\.kubernetes\.io/revision"
_UPDATED = {
    "Deployment": ("replicas", "updatedReplicas", "readyReplicas"),
    "StatefulSet": ("replicas", "updatedReplicas", "readyReplicas"),
    "DaemonSet": ("updatedNumberScheduled", "numberReady"),
}


def offer_workload(offers: Offers, old: Json | None, new: Json) -> bool:
    """Says whether one of the goals is about where its pods belong."""
    pods = _pods_of(new, offers.solved.cluster)
    count = new["spec"].get("replicas", len(pods))
    values: dict[str, object] = {"count": count}
    is_counted = False
    if "replicas" in new["spec"]:
        fields = {".spec.replicas": str(count)}
        ready = fields | {".status.readyReplicas": str(count)}
        is_counted = bool(count) and offers.add(new, "ready", READY, values, fields=ready)
        if not is_counted and (old or count != 1):
            offers.add(new, "replicas", SCALED, values, fields=fields)
    picking = {"kind": "Pod", "name": None, "selector": format_selector(new["spec"]["selector"]), "status": "Running"}
    is_counted |= bool(count) and offers.add(
        new, "running", PODS_RUN, values, is_ticked=not is_counted, count=count, **picking
    )
    spec = new["spec"]["template"]["spec"]
    old_spec = old["spec"]["template"]["spec"] if old else {}
    has_new_rules = any(spec.get(rule) != old_spec.get(rule) for rule in _RULES)
    is_confined = has_new_rules and _offer_confinement(offers, new, old_spec)
    # The labels of a new workload's pods are the learner's to choose.
    is_ticked = bool(old) or (has_new_rules and not is_confined)
    is_placed = _offer_nodes(offers, new, PODS_RUN_ON, spec, pods, picking, is_ticked=is_ticked) or is_confined
    if old and count:
        _offer_rollout(offers, old, new, count, is_ticked=not (is_counted or is_placed))
    return is_placed


def offer_pod(offers: Offers, old: Json | None, new: Json) -> bool:
    """Says whether one of the goals is about where it belongs."""
    is_bound_by_hand = offers.solved.cluster.scheduler.refusals_of(new) is None
    spec = {key: value for key, value in new["spec"].items() if key != "nodeName" or is_bound_by_hand}
    is_placed = _offer_nodes(offers, new, POD_RUNS_ON, spec, [new], {"status": "Running"}, is_ticked=True)
    if not offers.add(new, "running", POD_RUNS, {}, is_ticked=not is_placed, status="Running") and old:
        offers.add(new, "ready", POD_READY, {}, fields={_condition("Ready"): "True"})
    offers.add(new, "completed", COMPLETED, {}, status="Completed")
    return is_placed


def offer_released_pod(offers: Offers, pod: Json) -> None:
    """Its name is generated, so only its labels can pick it."""
    if selector := format_selector({"matchLabels": own_labels(pod)}):
        unnamed = {"kind": "Pod", "metadata": {"name": selector, "namespace": namespace_of(pod)}}
        conditions = {"name": None, "selector": selector, "owner": "none", "status": "Running"}
        offers.add(unnamed, "released", POD_RELEASED, {"value": selector}, is_ticked=True, **conditions)


def offer_status(offers: Offers, new: Json) -> None:
    if new["kind"] == "Job" and has_condition(new, "Complete"):
        offers.add(new, "completed", COMPLETED, {}, fields={_condition("Complete"): "True"})
    if new["kind"] == "PersistentVolumeClaim":
        offers.add(new, "bound", BOUND, {}, fields={".status.phase": "Bound"})


def _offer_rollout(offers: Offers, old: Json, new: Json, count: int, *, is_ticked: bool) -> None:
    if new["kind"] not in _UPDATED:
        return
    fields = {f".status.{name}": str(count) for name in _UPDATED[new["kind"]]}
    if old["spec"]["template"] != new["spec"]["template"]:
        path = _REVISION if new["kind"] == "Deployment" else ".metadata.generation"
        script = f'[ "$({read_command(new, path)})" -gt {field_text(path, old) or 0} ]'
        offers.add(new, "rolled out", ROLLED_OUT, {}, is_ticked=is_ticked, fields=fields, script=script)
    elif dig(old, "status", "updatedReplicas", default=0) < dig(old, "status", "replicas", default=0):
        offers.add(new, "rolled out", ROLLED_OUT, {}, fields=fields)


def _offer_nodes(
    offers: Offers, obj: Json, label: str, spec: Json, pods: list[Json], picking: Json, *, is_ticked: bool
) -> bool:
    """Where the pods are is worth a goal only if a rule put them there, and not a tie."""
    cluster = offers.solved.cluster
    nodes, used = _open_nodes(spec, cluster), sorted({pod["spec"].get("nodeName", "") for pod in pods} - {""})
    usual = [name_of(node) for node in cluster.api.list("Node") if _is_worker(node)]

    def offer(names: list[str], **trial: bool) -> bool:
        conditions = picking | trial | {"nodes": names}
        return offers.add(obj, "placed", label, {"nodes": ", ".join(names)}, is_ticked=is_ticked, **conditions)

    if spec.get("affinity") and used and set(used) < set(nodes) and offer(used, after_recreating=True):
        return True
    return bool(nodes and used and set(usual) - set(nodes)) and offer(nodes)


def _offer_confinement(offers: Offers, workload: Json, old_spec: Json) -> bool:
    spec, cluster = workload["spec"]["template"]["spec"], offers.solved.cluster
    nodes = _open_nodes(spec, cluster)
    # A cordon or a fault is no rule.
    is_news = _open_nodes(old_spec, cluster, with_faults=False) != _open_nodes(spec, cluster, with_faults=False)
    if not (nodes and is_news and workload["kind"] in ("Deployment", "ReplicaSet")):
        return False
    return offers.add(workload, "confined", CONFINED, {"nodes": ", ".join(nodes)}, allowed_nodes=nodes)


def _open_nodes(spec: Json, cluster: Cluster, *, with_faults: bool = True) -> list[str]:
    names = []
    for node in cluster.api.list("Node"):
        taints = untolerated(dig(node, "spec", "taints", default=()), spec.get("tolerations", ()), HARD_EFFECTS)
        is_closed = any(with_faults or not taint["key"].startswith(PASSING_TAINTS) for taint in taints)
        if spec.get("nodeName") in (None, name_of(node)) and matches_node(spec, node) and not is_closed:
            names.append(name_of(node))
    return names


def _pods_of(workload: Json, cluster: Cluster) -> list[Json]:
    pods = cluster.api.list("Pod", namespace_of(workload))
    return [pod for pod in pods if matches(workload["spec"]["selector"], labels_of(pod)) and not is_terminating(pod)]


def _is_worker(node: Json) -> bool:
    return "node-role.kubernetes.io/control-plane" not in labels_of(node)


def _condition(name: str) -> str:
    return f'.status.conditions[?(@.type=="{name}")].status'
