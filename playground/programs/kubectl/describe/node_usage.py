"""What the pods on a node have asked of it."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from playground.machinery.core.conditions import has_ended
from playground.machinery.core.pod_resources import allocatable, pod_limits, pod_requests
from playground.machinery.go.durations import age
from playground.machinery.objects import Json, dig, name_of, namespace_of
from playground.machinery.quantity import format_quantity
from playground.programs.kubectl.describe.text import Lines, row, table

_SIDES = {"requests": pod_requests, "limits": pod_limits}
_ALWAYS_SHOWN = ("cpu", "memory", "ephemeral-storage")


class _Amount(NamedTuple):
    units: int
    binary: bool
    """A sum is written in the units, Mi or M, of its first part."""


_Usage = dict[tuple[str, str], _Amount]
"""By resource and side."""

_NOTHING = _Amount(0, binary=False)


def describe_usage(node: Json, pods: list[Json], now_ms: int) -> Lines:
    room = allocatable(node)
    active = [pod for pod in pods if not has_ended(pod)]
    usages = [_usage(pod) for pod in active]
    yield f"Non-terminated Pods:\t({len(active)} in total)"
    # The doubled tabs make empty columns, which widen the gaps.
    yield "  Namespace\tName\t\tCPU Requests\tCPU Limits\tMemory Requests\tMemory Limits\tAge"
    yield "  ---------\t----\t\t------------\t----------\t---------------\t-------------\t---"
    for pod, usage in zip(active, usages, strict=True):
        shares = (*_shares(usage, "cpu", room), *_shares(usage, "memory", room))
        yield "  " + row(
            namespace_of(pod), name_of(pod), "", *shares, age(pod["metadata"]["creationTimestamp"], now_ms)
        )
    yield "Allocated resources:"
    yield "  (Total limits may be over 100 percent, i.e., overcommitted.)"
    total = _total(usages)
    huge_pages = sorted(name for name in room if name.startswith("hugepages-"))
    rows = [(name, *_shares(total, name, room)) for name in (*_ALWAYS_SHOWN, *huge_pages)]
    for name in sorted(room.keys() - {*_ALWAYS_SHOWN, *huge_pages, "pods"}):
        rows.append((name, *(_format(name, total.get((name, side), _NOTHING)) for side in _SIDES)))
    yield from table("Resource", "Requests", "Limits", rows=rows)


def _usage(pod: Json) -> _Usage:
    spec = pod["spec"]
    owners = [spec, *spec["containers"], *spec.get("initContainers", ())]

    def binary(name: str, side: str) -> bool:
        stated = (dig(owner, "resources", side, name, default="0") for owner in owners)
        overhead = dig(spec, "overhead", name, default="0")
        return next((quantity for quantity in (*stated, overhead) if quantity != "0"), "").endswith("i")

    return {
        (name, side): _Amount(units, binary(name, side))
        for side, measure in _SIDES.items()
        for name, units in measure(pod).items()
        if units
    }


def _total(usages: Iterable[_Usage]) -> _Usage:
    total: _Usage = {}
    for usage in usages:
        for key, amount in usage.items():
            total[key] = _Amount(total[key].units + amount.units, total[key].binary) if key in total else amount
    return total


def _shares(usage: _Usage, name: str, room: dict[str, int]) -> Lines:
    for side in _SIDES:
        amount = usage.get((name, side), _NOTHING)
        percent = int(amount.units / room[name] * 100) if room.get(name) else 0
        yield f"{_format(name, amount)} ({percent}%)"


def _format(name: str, amount: _Amount) -> str:
    return format_quantity(Fraction(amount.units, 1000 if name == "cpu" else 1), amount.binary)
