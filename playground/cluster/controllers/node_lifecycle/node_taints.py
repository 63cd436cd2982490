"""The taints that stand for a node's conditions."""

from collections.abc import Collection, Sequence

from playground.cluster.apiserver.internal_client import InternalClient
from playground.machinery.core.conditions import conditions_of
from playground.machinery.core.taints import (
    DISK_PRESSURE,
    MEMORY_PRESSURE,
    NETWORK_UNAVAILABLE,
    NOT_READY,
    PID_PRESSURE,
    UNREACHABLE,
    UNSCHEDULABLE,
)
from playground.machinery.objects import Json, condition_of, dig

BY_CONDITION = {
    ("Ready", "False"): NOT_READY,
    ("Ready", "Unknown"): UNREACHABLE,
    ("MemoryPressure", "True"): MEMORY_PRESSURE,
    ("DiskPressure", "True"): DISK_PRESSURE,
    ("PIDPressure", "True"): PID_PRESSURE,
    ("NetworkUnavailable", "True"): NETWORK_UNAVAILABLE,
}
MANAGED = {"NoSchedule": (*BY_CONDITION.values(), UNSCHEDULABLE), "NoExecute": (NOT_READY, UNREACHABLE)}


def no_schedule_keys(node: Json) -> list[str]:
    keys = [key for each in conditions_of(node) if (key := BY_CONDITION.get((each["type"], each.get("status", ""))))]
    return [*keys, UNSCHEDULABLE] if dig(node, "spec", "unschedulable") else keys


def no_execute_key(node: Json) -> str | None:
    return BY_CONDITION.get(("Ready", dig(condition_of(node, "Ready"), "status")))


def managed_keys(node: Json, effect: str) -> list[str]:
    return [taint["key"] for taint in _taints_of(node) if _is_one_of(taint, MANAGED[effect], effect)]


def set_managed(api: InternalClient, node: Json, effect: str, keys: Sequence[str]) -> None:
    """Of the taints with this effect that the controller looks after, leave the node with just these."""
    present = managed_keys(node, effect)
    stale = set(present) - set(keys)
    added = [{"key": key, "effect": effect, "timeAdded": api.clock.timestamp()} for key in keys if key not in present]
    if added or stale:
        kept = [taint for taint in _taints_of(node) if not _is_one_of(taint, stale, effect)]
        api.update(node | {"spec": node["spec"] | {"taints": kept + added}})


def _taints_of(node: Json) -> list[Json]:
    taints: list[Json] = dig(node, "spec", "taints", default=[])
    return taints


def _is_one_of(taint: Json, keys: Collection[str], effect: str) -> bool:
    return taint["effect"] == effect and taint["key"] in keys
