"""When helm takes an object for ready. It follows the rules of the kstatus library."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from playground.machinery.objects import Json, condition_of, dig, has_condition, is_terminating, name_of


class Status(NamedTuple):
    name: str
    message: str = ""


CURRENT = Status("Current")
NOT_FOUND = Status("NotFound", "Resource not found")


def status_of(obj: Json, *, waits_for_jobs: bool) -> Status:
    if is_terminating(obj):
        return Status("Terminating", "Resource scheduled for deletion")
    if obj["kind"] == "Job" and waits_for_jobs:
        return hook_status(obj)
    wanted, seen = obj["metadata"].get("generation"), dig(obj, "status", "observedGeneration")
    if None not in (wanted, seen) and wanted != seen:
        return Status("InProgress", f"{obj['kind']} generation is {wanted}, but latest observed generation is {seen}")
    return _RULES.get(obj["kind"], _by_ready_condition)(obj)


def hook_status(obj: Json) -> Status:
    """A hook's Job or Pod has to run to its end."""
    if obj["kind"] == "Job":
        return _ended_job(obj) or Status("InProgress", "Job in progress")
    phase = dig(obj, "status", "phase") if obj["kind"] == "Pod" else "Succeeded"
    if phase == "Failed":
        return Status("Failed", f"pod {name_of(obj)} failed")
    return CURRENT if phase == "Succeeded" else Status("InProgress", "Pod in progress")


def _count(obj: Json, field: str) -> int:
    return int(dig(obj, "status", field, default=0))


def _first_shortfall(checks: Iterable[tuple[str, int, int]]) -> Status:
    for label, actual, wanted in checks:
        if actual < wanted:
            progress = str(wanted - actual) if label == "Pending termination" else f"{actual}/{wanted}"
            return Status("InProgress", f"{label}: {progress}")
    return CURRENT


def _deployment(obj: Json) -> Status:
    if dig(condition_of(obj, "Progressing"), "reason") == "ProgressDeadlineExceeded":
        return Status("Failed", "Progress deadline exceeded")
    wanted, total, updated = obj["spec"]["replicas"], _count(obj, "replicas"), _count(obj, "updatedReplicas")
    checks = [
        *(("Replicas", total, wanted), ("Updated", updated, wanted), ("Pending termination", wanted, total)),
        *(("Available", _count(obj, "availableReplicas"), updated), ("Ready", _count(obj, "readyReplicas"), wanted)),
    ]
    return CURRENT if obj["spec"].get("paused") else _first_shortfall(checks)


def _stateful_set(obj: Json) -> Status:
    wanted, total, strategy = obj["spec"]["replicas"], _count(obj, "replicas"), obj["spec"]["updateStrategy"]
    checks = [
        *(("Replicas", total, wanted), ("Ready", _count(obj, "readyReplicas"), wanted)),
        ("Pending termination", wanted, total),
        ("updated", _count(obj, "updatedReplicas"), wanted - dig(strategy, "rollingUpdate", "partition", default=0)),
    ]
    return CURRENT if strategy["type"] == "OnDelete" else _first_shortfall(checks)


def _daemon_set(obj: Json) -> Status:
    fields = ("currentNumberScheduled", "updatedNumberScheduled", "numberAvailable", "numberReady")
    counts = zip(("Current", "Updated", "Available", "Ready"), fields, strict=True)
    return _first_shortfall((label, _count(obj, it), _count(obj, "desiredNumberScheduled")) for label, it in counts)


def _replica_set(obj: Json) -> Status:
    counts = (("Labelled", "fullyLabeledReplicas"), ("Available", "availableReplicas"), ("Ready", "readyReplicas"))
    return _first_shortfall((label, _count(obj, field), obj["spec"]["replicas"]) for label, field in counts)


def _pod(obj: Json) -> Status:
    phase = dig(obj, "status", "phase")
    if phase in ("Succeeded", "Failed") or has_condition(obj, "Ready"):
        return CURRENT
    if phase != "Running":
        is_stuck = dig(condition_of(obj, "PodScheduled"), "reason") == "Unschedulable"
        return Status("InProgress", "Pod has not been scheduled" if is_stuck else "Pod is in the Pending phase")
    containers = dig(obj, "status", "containerStatuses", default=())
    if looping := [
        each["name"] for each in containers if dig(each, "state", "waiting", "reason") == "CrashLoopBackOff"
    ]:
        return Status("Failed", f"Containers in CrashLoop state: {','.join(looping)}")
    return Status("InProgress", "Pod is running but is not Ready")


def _ended_job(obj: Json) -> Status | None:
    if has_condition(obj, "Failed"):
        completions = obj["spec"].get("completions", obj["spec"].get("parallelism", 1))
        return Status("Failed", f"Job Failed. failed: {_count(obj, 'failed')}/{completions}")
    return CURRENT if has_condition(obj, "Complete") else None


def _claim(obj: Json) -> Status:
    phase = dig(obj, "status", "phase")
    return CURRENT if phase == "Bound" else Status("InProgress", f"PVC is not Bound. phase: {phase}")


def _by_ready_condition(obj: Json) -> Status:
    conditions = dig(obj, "status", "conditions")
    for each in conditions if isinstance(conditions, list) else ():
        if dig(each, "type") == "Ready" and each.get("status") != "True":
            return Status("InProgress", str(each.get("message", "")))
    return CURRENT


_RULES: dict[str, Callable[[Json], Status]] = {
    "Deployment": _deployment,
    "StatefulSet": _stateful_set,
    "DaemonSet": _daemon_set,
    "ReplicaSet": _replica_set,
    "Pod": _pod,
    "Job": lambda obj: _ended_job(obj) or CURRENT,
    "PersistentVolumeClaim": _claim,
}
