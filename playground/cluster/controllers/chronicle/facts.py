"""What a write means, read from the object before and after it."""

from playground.cluster.apiserver.store import Change
from playground.cluster.controllers.chronicle.entries import Fact
from playground.machinery.core.conditions import has_ended
from playground.machinery.core.taints import format_taint
from playground.machinery.objects import (
    Json,
    condition_of,
    controller_of,
    dig,
    has_condition,
    is_terminating,
    labels_of,
)

WORKLOADS = ("Deployment", "ReplicaSet", "DaemonSet", "StatefulSet", "Job", "CronJob")
LABELS_KEPT = 3

Finding = tuple[Fact, Json] | None


def fact_of(change: Change, *, by_command: bool) -> Finding:
    old, new, kind = change.old, change.new, change.kind
    if not old:
        return ("created", _size(change.obj)) if kind in ("Pod", "Node", "Service", *WORKLOADS) else None
    if is_terminating(old):
        return None
    if not new or is_terminating(new):
        evicted = dig(condition_of(old, "DisruptionTarget"), "reason") == "EvictionByEvictionAPI"
        return "deleted", {"evicted": True} if evicted else {}
    if kind == "Pod":
        return _of_pod(old, new)
    if kind == "Node":
        return _of_node(old, new, by_command)
    if kind == "Endpoints":
        return ("emptied", {}) if has_ready_address(old) and not has_ready_address(new) else None
    if kind in ("Service", *WORKLOADS) and old["spec"] != new["spec"]:
        return _of_spec(old["spec"], new["spec"], by_command)
    return None


def has_ready_address(endpoints: Json | None) -> bool:
    return any(subset.get("addresses") for subset in dig(endpoints, "subsets", default=()))


def _size(obj: Json) -> Json:
    replicas = dig(obj, "spec", "replicas")
    return {} if replicas is None else {"replicas": str(replicas)}


def _of_pod(old: Json, new: Json) -> Finding:
    before, after = controller_of(old), controller_of(new)
    if before != after:
        return "adopted" if after else "released", {}
    if has_ended(new) and not has_ended(old):
        status = new["status"]
        if status["phase"] == "Succeeded":
            return "succeeded", {}
        return "failed", {"message": status["message"]} if "message" in status else {}
    return _of_labels(old, new)


def _of_labels(old: Json, new: Json) -> Finding:
    before, after = labels_of(old), labels_of(new)
    if before == after:
        return None
    # Labels that changed or went come first: they are what a selector stops matching.
    changed = [[key, before.get(key), after.get(key)] for key in before | after if before.get(key) != after.get(key)]
    return "relabelled", {"labels": changed[:LABELS_KEPT]}


def _of_node(old: Json, new: Json, by_command: bool) -> Finding:
    if has_condition(old, "Ready") and not has_condition(new, "Ready"):
        return "not ready", {"status": dig(condition_of(new, "Ready"), "status", default="Unknown")}
    before, after = ([format_taint(taint) for taint in dig(node, "spec", "taints", default=())] for node in (old, new))
    if added := [taint for taint in after if taint not in before and (by_command or taint.endswith(":NoExecute"))]:
        return "tainted", {"taints": added}
    if removed := [taint for taint in before if taint not in after]:
        return "untainted", {"taints": removed}
    return _of_labels(old, new) if by_command else None


def _of_spec(old: Json, new: Json, by_command: bool) -> Finding:
    if old.get("template") != new.get("template") and by_command:
        before, after = ([each.get("image") for each in spec["template"]["spec"]["containers"]] for spec in (old, new))
        images = [image for image in after if image not in before]
        return "new template", {"image": images[0]} if images else {}
    if old.get("replicas") != new.get("replicas"):
        return "scaled", {"before": str(old["replicas"]), "after": str(new["replicas"])}
    return ("new spec", {}) if by_command else None
