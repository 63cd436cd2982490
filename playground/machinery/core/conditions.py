"""The conditions in an object's status, and the phase in a pod's."""

from collections.abc import Iterable

from playground.machinery.objects import Json, condition_of, dig, is_terminating


def has_ended(pod: Json) -> bool:
    status = pod.get("status")
    return isinstance(status, dict) and status.get("phase") in ("Succeeded", "Failed")


def is_active(pod: Json) -> bool:
    return not is_terminating(pod) and not has_ended(pod)


def conditions_of(obj: Json) -> list[Json]:
    conditions: list[Json] = dig(obj, "status", "conditions", default=[])
    return conditions


def stamped(obj: Json, condition: Json, timestamp: str) -> Json:
    """The condition with its time of transition, which moves only when the object had another status."""
    old = condition_of(obj, condition["type"]) or {}
    since = old.get("lastTransitionTime") if old.get("status") == condition["status"] else None
    return condition | {"lastTransitionTime": since or timestamp}


def status_with(obj: Json, conditions: Iterable[Json], timestamp: str) -> Json:
    """The object's status, with each condition in the place of the one of its type, or else last."""
    by_type = {condition.get("type"): condition for condition in conditions_of(obj)}
    by_type |= {condition["type"]: stamped(obj, condition, timestamp) for condition in conditions}
    status: Json = obj.get("status", {})
    return status | {"conditions": list(by_type.values())}


def disrupted_status(pod: Json, reason: str, message: str, now: str) -> Json:
    condition = {"type": "DisruptionTarget", "status": "True", "reason": reason, "message": message}
    generation = pod["metadata"].get("generation", 1)
    return status_with(pod, [condition | {"lastProbeTime": None, "observedGeneration": generation}], now)
