"""Goals about a workload's results: pods that run, where they run, and rollouts that finish."""

import shlex

from playground.cluster.cluster import Cluster
from playground.course.goals.allowed_nodes import PASSING_TAINTS
from playground.course.goals.base import WORKLOADS, pods_of
from playground.course.goals.metadata import field_text
from playground.course.goals.runs import pod_spec_of
from playground.course.grading.authored import content_of, own_labels
from playground.course.suggestions.offers import EVERYTHING, Offers, meets, picking
from playground.machinery.core.node_affinity import matches_node
from playground.machinery.core.taints import HARD_EFFECTS, untolerated
from playground.machinery.objects import Json, dig, kind_id, labels_of, name_of, namespace_of, uid_of
from playground.machinery.selectors import format_selector
from playground.messages import N_

READY = N_("%(kind)s `%(name)s` has the right number of pods, all up to date and ready")
HEALTHY = N_("%(kind)s `%(name)s` has the right number of pods, which are ready and stay so")
AVAILABLE = N_("%(kind)s `%(name)s` is never without a ready pod")
SCALED = N_("%(kind)s `%(name)s` runs the right number of pods")
PODS_RUN_ON = N_("The pods of %(kind)s `%(name)s` run on the right nodes")
CONFINED = N_("The pods of %(kind)s `%(name)s` may run on the right nodes, and nowhere else")
APART = N_("The pods of %(kind)s `%(name)s` are kept apart")
SPREAD = N_("The pods of %(kind)s `%(name)s` are spread evenly")
ROLLED_OUT = N_("%(kind)s `%(name)s` has finished rolling out a new version")
POD_RUNS = N_("The pod `%(name)s` is running")
POD_RUNS_ON = N_("The pod `%(name)s` runs on the right node")
POD_HEALTHY = N_("The pod `%(name)s` is ready, and stays so")
POD_RELEASED = N_("A pod is running that belongs to no controller any more")
COMPLETED = N_("%(kind)s `%(name)s` has completed")
BOUND = N_("%(kind)s `%(name)s` is bound")

_PLACING = ("nodeName", "nodeSelector", "affinity.nodeAffinity")
# Fields that only decide whether a rollout finishes.
_ROLLING = ("strategy", "updateStrategy", "paused")
_RULES = ("nodeName", "nodeSelector", "affinity", "tolerations")
_REVISION = r".metadata.annotations.deployment\.kubernetes\.io/revision"
_COUNTS = {
    "Deployment": ("readyReplicas", "updatedReplicas", "replicas"),
    "StatefulSet": ("readyReplicas", "updatedReplicas", "replicas"),
    "ReplicaSet": ("readyReplicas", "replicas"),
    "DaemonSet": ("numberReady", "updatedNumberScheduled"),
}


def offer_state(offers: Offers, obj: Json) -> None:
    old, kind, goal = offers.old(obj), kind_id(obj), None
    if kind in WORKLOADS:
        _offer_readiness(offers, old, obj)
        if old:
            _offer_availability(offers, old, obj)
    elif kind == "Pod":
        if old:
            goal = offers.add(obj, "ready", POD_HEALTHY, ready=True, lasting=True, probes=_probes(old, obj))
        if not goal:
            offers.add(obj, "running", POD_RUNS, even_if_met=_has_changed(old, obj), status="Running")
        goal = goal or offers.add(obj, "completed", COMPLETED, status="Completed")
    elif kind == "Job":
        goal = offers.add(
            obj, "completed", COMPLETED, fields={'.status.conditions[?(@.type=="Complete")].status': "True"}
        )
    elif kind == "PersistentVolumeClaim":
        goal = offers.add(obj, "bound", BOUND, fields={".status.phase": "Bound"})
        if goal and old:  # Its spec cannot change, so no one field can be taken back to see whether it matters.
            offers.cover(obj, EVERYTHING)
    if goal and old:
        offers.repairs.append(goal)


def offer_placement(offers: Offers, obj: Json) -> None:
    """Offers goals about where the pods run, which accept any rule that puts them there."""
    old, cluster = offers.old(obj), offers.solved.cluster
    spec, old_spec = pod_spec_of(obj), pod_spec_of(old) if old else {}
    if kind_id(obj) == "Pod":
        is_bound_by_hand = cluster.scheduler.refusals_of(obj) is None
        spec = {key: value for key, value in spec.items() if key != "nodeName" or is_bound_by_hand}
        is_placed = _offer_nodes(offers, obj, POD_RUNS_ON, spec, {"status": "Running"}, is_ticked=True)
    elif kind_id(obj) in WORKLOADS:
        _offer_spreading(offers, obj)
        has_new_rules = any(spec.get(rule) != old_spec.get(rule) for rule in _RULES)
        is_confined = has_new_rules and _offer_confinement(offers, obj, old_spec)
        pods = {"kind": "Pod", "name": None, "selector": format_selector(obj["spec"]["selector"]), "status": "Running"}
        # The labels of a new workload's pods are the learner's to choose.
        is_ticked = bool(old) or (has_new_rules and not is_confined)
        is_placed = _offer_nodes(offers, obj, PODS_RUN_ON, spec, pods, is_ticked=is_ticked) or is_confined
    else:
        return
    if is_placed:
        offers.cover(obj, *_PLACING)


def offer_released_pod(offers: Offers, pod: Json) -> None:
    """Its name is generated, so it is known by its container and labels. A finding would quote a `selector`."""
    if selector := format_selector({"matchLabels": own_labels(pod)}):
        unnamed = {"kind": "Pod", "metadata": {"name": selector, "namespace": namespace_of(pod)}}
        fields = {".spec.containers[0].name": pod["spec"]["containers"][0]["name"]}
        conditions: Json = {"labels": selector, "fields": fields, "owner": "none", "status": "Running"}
        offers.add(unnamed, "released", POD_RELEASED, name=None, at_least=1, **conditions)


def offer_rollout(offers: Offers, new: Json) -> None:
    """Offers a rollout only if nothing else is ticked. Otherwise deleting the pods is as good a way."""
    old = offers.old(new)
    if (
        old
        and kind_id(new) in WORKLOADS
        and old["spec"]["template"] != new["spec"]["template"]
        and not offers.has_ticked()
    ):
        path = _REVISION if kind_id(new) == "Deployment" else ".metadata.generation"
        read = ["kubectl", "-n", namespace_of(new), "get", kind_id(new).lower(), name_of(new), f"-ojsonpath={{{path}}}"]
        script = f'[ "$({shlex.join(read)})" -gt {field_text(path, old) or 0} ]'
        offers.add(new, "rolled out", ROLLED_OUT, fields=_all_ready(new), script=script)


def _offer_readiness(offers: Offers, old: Json | None, new: Json) -> None:
    count, fields = new["spec"].get("replicas"), _all_ready(new)
    if not old or count != old["spec"].get("replicas"):
        label = SCALED if old or count not in (1, None) else READY
        # Even if the pods are not meant to start, their number can be a goal.
        if not offers.add(new, "ready", label, fields=fields) and label == SCALED:
            offers.add(new, "replicas", SCALED, fields={".spec.replicas": str(count)})
    if not old or (count == 0 or old["spec"].get("replicas") == 0):
        return
    # A failing probe or a crash lets pods look ready for a while.
    if not meets(offers.start, **picking(old), fields=_all_ready(old), lasting=True):
        goal = offers.add(new, "healthy", HEALTHY, fields=fields, lasting=True, probes=_probes(old, new))
        if goal := goal or offers.add(new, "up to date", READY, fields=fields):
            offers.repairs.append(goal)
            offers.cover(new, *_ROLLING)
    elif old["spec"]["template"] != new["spec"]["template"] and count == old["spec"].get("replicas"):
        probes = _probes(new, new)
        is_probed = bool(probes) and offers.add(
            new, "healthy", HEALTHY, even_if_met=True, fields=fields, lasting=True, probes=probes
        )
        if not is_probed:
            offers.add(new, "ready", READY, even_if_met=True, fields=fields)


def _offer_availability(offers: Offers, old: Json, new: Json) -> None:
    """Offers a goal against outages if the solution replaces pods, as a learner might do that all at once."""
    before, after = pods_of(old, offers.start.cluster), pods_of(new, offers.solved.cluster)
    if len(before) > 1 and {uid_of(pod) for pod in before} - {uid_of(pod) for pod in after}:
        pods = {"kind": "Pod", "namespace": namespace_of(new), "selector": format_selector(new["spec"]["selector"])}
        offers.add(new, "available", AVAILABLE, even_if_met=True, is_spare=True, throughout=[pods | {"ready": True}])


def _all_ready(workload: Json) -> dict[str, str]:
    count = workload["spec"].get("replicas", dig(workload, "status", "desiredNumberScheduled"))
    wanted = {".spec.replicas": str(count)} if "replicas" in workload["spec"] else {}
    return wanted | {f".status.{name}": str(count) for name in _COUNTS[kind_id(workload)]}


def _probes(old: Json, new: Json) -> list[str]:
    """The probes that both versions have. The goal asks for them, so that removing one does not count as a repair."""
    return [
        kind
        for kind in ("liveness", "readiness", "startup")
        if all(any(f"{kind}Probe" in it for it in pod_spec_of(each)["containers"]) for each in (old, new))
    ]


def _has_changed(old: Json | None, new: Json) -> bool:
    return old is None or content_of(old) != content_of(new)


def _offer_spreading(offers: Offers, workload: Json) -> None:
    spec = pod_spec_of(workload)
    for term in dig(spec, "affinity", "podAntiAffinity", "requiredDuringSchedulingIgnoredDuringExecution", default=()):
        if offers.add(workload, "apart", APART, apart=term["topologyKey"]):
            offers.cover(workload, "affinity.podAntiAffinity", *_ROLLING)
    skews = {rule["topologyKey"]: rule["maxSkew"] for rule in spec.get("topologySpreadConstraints", ())}
    if skews and offers.add(workload, "spread", SPREAD, spread=skews):
        offers.cover(workload, "topologySpreadConstraints", *_ROLLING)


def _offer_nodes(offers: Offers, obj: Json, label: str, spec: Json, pods: Json, *, is_ticked: bool) -> bool:
    """Where the pods are is worth a goal only if a rule put them there, and not a tie."""
    cluster = offers.solved.cluster
    nodes = _open_nodes(spec, cluster)
    used = sorted({pod["spec"].get("nodeName", "") for pod in pods_of(obj, cluster)} - {""})
    usual = [name_of(node) for node in cluster.api.list("Node") if _is_worker(node)]

    def offer(names: list[str], **trial: bool) -> bool:
        conditions: Json = pods | trial | {"nodes": names}
        return bool(offers.add(obj, "placed", label, is_ticked=is_ticked, **conditions))

    if spec.get("affinity") and used and set(used) < set(nodes) and offer(used, after_recreating=True):
        return True
    return bool(nodes and used and set(usual) - set(nodes)) and offer(nodes)


def _offer_confinement(offers: Offers, workload: Json, old_spec: Json) -> bool:
    spec, cluster = workload["spec"]["template"]["spec"], offers.solved.cluster
    nodes = _open_nodes(spec, cluster)
    # A cordon or a fault is temporary, so it does not count as a rule.
    is_news = _open_nodes(old_spec, cluster, with_faults=False) != _open_nodes(spec, cluster, with_faults=False)
    if not (nodes and is_news and kind_id(workload) in ("Deployment", "ReplicaSet")):
        return False
    return bool(offers.add(workload, "confined", CONFINED, allowed_nodes=nodes))


def _open_nodes(spec: Json, cluster: Cluster, *, with_faults: bool = True) -> list[str]:
    names = []
    for node in cluster.api.list("Node"):
        taints = untolerated(dig(node, "spec", "taints", default=()), spec.get("tolerations", ()), HARD_EFFECTS)
        is_closed = any(with_faults or not taint["key"].startswith(PASSING_TAINTS) for taint in taints)
        if spec.get("nodeName") in (None, name_of(node)) and matches_node(spec, node) and not is_closed:
            names.append(name_of(node))
    return names


def _is_worker(node: Json) -> bool:
    return "node-role.kubernetes.io/control-plane" not in labels_of(node)
