"""Taints, and the tolerations that let a pod past them."""

from collections.abc import Container, Iterable, Sequence

from playground.machinery.objects import Json

TAINT_EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")
HARD_EFFECTS = ("NoSchedule", "NoExecute")

NOT_READY = "node.kubernetes.io/not-ready"
UNREACHABLE = "node.kubernetes.io/unreachable"
UNSCHEDULABLE = "node.kubernetes.io/unschedulable"
MEMORY_PRESSURE = "node.kubernetes.io/memory-pressure"
DISK_PRESSURE = "node.kubernetes.io/disk-pressure"
PID_PRESSURE = "node.kubernetes.io/pid-pressure"
NETWORK_UNAVAILABLE = "node.kubernetes.io/network-unavailable"


def tolerates(toleration: Json, taint: Json) -> bool:
    """An empty effect or key in a toleration stands for any."""
    if any(toleration.get(field) and toleration[field] != taint.get(field) for field in ("effect", "key")):
        return False
    operator = toleration.get("operator") or "Equal"
    return operator == "Exists" or (operator == "Equal" and toleration.get("value", "") == taint.get("value", ""))


def untolerated(taints: Iterable[Json], tolerations: Sequence[Json], effects: Container[str]) -> list[Json]:
    """The taints with one of the effects that no toleration matches, in their order."""
    return [
        taint
        for taint in taints
        if taint["effect"] in effects and not any(tolerates(toleration, taint) for toleration in tolerations)
    ]


def format_taint(taint: Json) -> str:
    """`key=value:Effect`, less the parts that are empty."""
    value, effect = taint.get("value"), taint.get("effect")
    pair: str = f"{taint['key']}={value}" if value else taint["key"]
    return f"{pair}:{effect or ''}" if value or effect else pair
