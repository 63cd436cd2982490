"""What a pod asks for and a node offers: CPU in millicores, all else in whole units."""

import math
from collections.abc import Mapping
from functools import lru_cache

from playground.machinery.core.pod_spec import container_status, is_sidecar
from playground.machinery.objects import Json, condition_of, dig
from playground.machinery.quantity import parse_quantity

LIMIT_RANGE_BOUNDS = ("max", "min", "default", "defaultRequest", "maxLimitRequestRatio")


def pod_requests(pod: Json, *, missing: Mapping[str, int] | None = None) -> dict[str, int]:
    """The most that the pod needs at one time. `missing` stands in where a container names no request.

    Until a resize is granted, that is no less than what the pod has. An infeasible one does not count at all.
    """
    wanted = spec_requests(pod["spec"], missing)
    if not (reason := pending_resize(pod)):
        return wanted
    lists = {
        key: [it | {"resources": container_status(pod, it["name"]).get("resources", it["resources"])} for it in each]
        for key in ("initContainers", "containers")
        if (each := pod["spec"].get(key))
    }
    held = spec_requests(pod["spec"] | lists, missing)
    return held if reason == "Infeasible" else {name: max(n, held.get(name, 0)) for name, n in wanted.items()}


def pending_resize(pod: Json) -> str:
    """Why the node has not granted the pod's resize: Deferred or Infeasible. Only a changed spec can have one."""
    is_changed = "metadata" in pod and (pod["metadata"].get("generation") or 1) > 1
    return str(dig(condition_of(pod, "PodResizePending"), "reason", default="")) if is_changed else ""


def spec_requests(spec: Json, missing: Mapping[str, int] | None = None) -> dict[str, int]:
    requests = _peak(spec, "requests", missing or {}) | _pod_level(spec, "requests")
    return _sum(requests, amounts(spec["overhead"])) if "overhead" in spec else requests


def pod_limits(pod: Json) -> dict[str, int]:
    """Overhead is added only to the resources that have a limit."""
    spec = pod["spec"]
    limits = _peak(spec, "limits", {}) | _pod_level(spec, "limits")
    overhead = amounts(spec.get("overhead", {}))
    return {name: limit and limit + overhead.get(name, 0) for name, limit in limits.items()}


def allocatable(node: Json) -> dict[str, int]:
    return amounts(dig(node, "status", "allocatable", default={}))


def amounts(quantities: Mapping[str, str]) -> dict[str, int]:
    return {name: _amount(quantity, 1000 if name == "cpu" else 1) for name, quantity in quantities.items()}


@lru_cache(maxsize=1024)
def _amount(quantity: str, scale: int) -> int:
    return math.ceil(parse_quantity(quantity) * scale)


def _peak(spec: Json, side: str, missing: Mapping[str, int]) -> dict[str, int]:
    """Containers and sidecars run together; an init container runs beside the sidecars listed before it."""

    def need(container: Json) -> dict[str, int]:
        stated = dig(container, "resources", side)
        return {**missing, **amounts(stated)} if stated else dict(missing)

    running: dict[str, int] = {}
    starting: dict[str, int] = {}
    for container in spec.get("initContainers", ()):
        if is_sidecar(container):
            running = _sum(running, need(container))
        else:
            for name, amount in need(container).items():
                starting[name] = max(starting.get(name, 0), running.get(name, 0) + amount)
    for container in spec.get("containers", ()):
        running = _sum(running, need(container))
    for name, amount in starting.items():
        running[name] = max(running.get(name, 0), amount)
    return running


def _sum(first: dict[str, int], second: dict[str, int]) -> dict[str, int]:
    return first | {name: first.get(name, 0) + amount for name, amount in second.items()} if first else second


def _pod_level(spec: Json, side: str) -> dict[str, int]:
    if "resources" not in spec:
        return {}
    stated = amounts(dig(spec, "resources", side, default={}))
    return {name: n for name, n in stated.items() if name in ("cpu", "memory") or name.startswith("hugepages-")}
