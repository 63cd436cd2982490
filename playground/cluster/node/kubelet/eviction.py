"""The eviction manager: it finds that a node is short of memory or disk, and fails pods until it no longer is."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.node.admission import is_critical
from playground.cluster.node.faults import FAULT_UNITS, SYMPTOMS
from playground.cluster.node.kubelet.machine_runtime import MachineRuntime
from playground.cluster.node.machines import eviction_thresholds as thresholds
from playground.cluster.node.machines.machine import Machine
from playground.cluster.node.runtime import usage
from playground.cluster.node.runtime.container import Container
from playground.cluster.node.runtime.interface import EVICTED, NODE_WAS_LOW, Runtime
from playground.cluster.node.runtime.process_table import own_rows
from playground.cluster.node.runtime.running_pods import RunningPods
from playground.host.filler import has_filler
from playground.machinery.clock import SECOND_MS
from playground.machinery.core.pod_resources import amounts, pod_requests
from playground.machinery.go.durations import parse_duration
from playground.machinery.objects import Json, dig, is_terminating, name_of
from playground.machinery.quantity import format_quantity

HOUSEKEEPING_MS = 10 * SECOND_MS
TRANSITION_MS = 300 * SECOND_MS
_SIGNALS = {"memory": ("memory.available",), "disk": ("nodefs.available", "imagefs.available")}

_CONSUMPTION = "{} was using {}, request is {}, has larger consumption of {}. "


class Victim(NamedTuple):
    pod: Json
    message: str
    annotations: dict[str, str] | None = None
    """Of its event."""


class Shortfall(NamedTuple):
    resource: str
    threshold: int = 0
    available: int = 0


@dataclass
class EvictionManager:
    """It measures only while something on the machine calls for that, and has a timer only while it has work."""

    api: InternalClient
    machine: Machine
    runtime: Runtime
    running: RunningPods | None
    crictl: Callable[[], MachineRuntime]

    def sync(self) -> int | None:
        state, now_ms = self.machine.state, self.api.clock.now_ms
        if not self._has_cause():
            return None
        state.has_heavy_pods, shortfalls = False, dict(self._shortfalls())
        over = {it: until_ms or now_ms + self._transition_ms() for it, until_ms in state.pressures.items()}
        state.pressures = {it: until_ms for it, until_ms in over.items() if until_ms > now_ms}
        state.pressures |= dict.fromkeys(shortfalls, 0)
        victims = self._victims(next(iter(shortfalls.values()), None)) if state.is_reporting else []
        is_due = state.eviction_ms is not None and state.eviction_ms <= now_ms
        for pod, message, annotations in victims if is_due else ():
            self.api.record_event(
                pod, "Warning", EVICTED, message, "kubelet", host=self.machine.name, annotations=annotations
            )
            self.runtime.fail(pod, EVICTED, message)
        if not victims:
            state.eviction_ms = None
        elif is_due or state.eviction_ms is None:
            state.eviction_ms = now_ms + HOUSEKEEPING_MS
        return min(filter(None, (state.eviction_ms, *state.pressures.values())), default=None)

    @cached_property
    def _hogged(self) -> set[str]:
        units = FAULT_UNITS.items() if self.machine.state.units else ()
        return {it.fault for unit, it in units if SYMPTOMS[it.fault].reclaims and self.machine.is_active(unit)}

    def _has_cause(self) -> bool:
        state, files = self.machine.state, self.machine.disk.saved.values()
        if state.has_heavy_pods or state.pressures or state.eviction_ms or state.kubelet.get("evictionHard"):
            return True
        return bool(self._hogged) or any(entry and has_filler(entry.content) for entry in files)

    def _transition_ms(self) -> int:
        period = self.machine.kubelet_settings.get("evictionPressureTransitionPeriod") or "0s"
        return int(parse_duration(period)) or TRANSITION_MS

    def _shortfalls(self) -> Iterator[tuple[str, Shortfall]]:
        """By their faults, memory first. A hog takes whatever an eviction frees."""
        capacities, crictl = usage.capacity_of(self.api.find("Node", "", self.machine.name)), self.crictl()
        used = {"memory": usage.IDLE_NODE.memory_bytes + crictl.memory_bytes(), "disk": crictl.disk_bytes()}
        for fault, signals in _SIGNALS.items():
            capacity = capacities[resource := SYMPTOMS[fault].reclaims]
            available = max(0, capacity - used[fault])
            threshold = max(thresholds.threshold_of(self.machine.kubelet_settings, it, capacity) for it in signals)
            if fault in self._hogged:
                threshold = threshold or thresholds.amount_of(thresholds.USUAL[signals[-1]], capacity)
                available = min(capacity // 100, threshold - 1)
            if available < threshold:
                yield fault, Shortfall(resource, threshold, available // 1024 * 1024)
        if "pid" in self._hogged:
            yield "pid", Shortfall(SYMPTOMS["pid"].reclaims)

    def _victims(self, shortfall: Shortfall | None) -> list[Victim]:
        """All that are over their own limits, or else one for the node's sake."""
        if not (running := self.running):
            return []
        pods = (it for it in self.api.store.pods_on(self.machine.name) if not (is_critical(it) or is_terminating(it)))
        candidates = [it for it in map(running.containers, pods) if it and not it[0].state.failure]
        if over := [Victim(it[0].pod, excess) for it in candidates if (excess := usage.storage_excess(it))]:
            return over
        if not shortfall or not candidates:
            return []
        first = min(candidates, key=lambda it: _rank(it, shortfall.resource))
        return [_for_node(first, shortfall)]


def _rank(of_pod: list[Container], resource: str) -> tuple[bool, int, int]:
    """First those that use more than they request, then by priority, then by how much more. QoS plays no part."""
    pod = of_pod[0].pod
    if resource == "pids":
        return False, pod["spec"].get("priority", 0), -sum(len(list(own_rows(it))) for it in of_pod)
    used = sum(map(usage.memory_bytes, of_pod)) if resource == "memory" else max(1, usage.ephemeral_bytes(of_pod))
    excess = used - pod_requests(pod).get(resource, 0)
    return excess <= 0, pod["spec"].get("priority", 0), -excess


def _for_node(of_pod: list[Container], shortfall: Shortfall) -> Victim:
    (resource, threshold, available), pod = shortfall, of_pod[0].pod
    message, offenders, annotations = f"{NODE_WAS_LOW}: {resource}. ", {}, {}
    if resource != "pids":
        message += f"Threshold quantity: {_in_binary(threshold)}, available: {_in_binary(available)}. "
    if resource == "memory" and (request := dig(pod, "spec", "resources", "requests", resource)):
        shown = _in_pages(sum(map(usage.memory_bytes, of_pod)))
        message += _CONSUMPTION.format(f"Pod {name_of(pod)}", shown, request, resource)
        annotations = {"offending_pod": name_of(pod), "offending_pod_usage": shown}
    for container in of_pod if resource != "pids" else ():
        name, used = container.spec["name"], (usage.memory_bytes if resource == "memory" else usage.layer_bytes)
        request = container.spec["resources"].get("requests", {}).get(resource, "0")
        if used(container) > amounts({resource: request})[resource]:
            offenders[name] = _in_pages(used(container))
            message += _CONSUMPTION.format(f"Container {name}", offenders[name], request, resource)
    annotations |= {
        "offending_containers": ",".join(offenders),
        "offending_containers_usage": ",".join(offenders.values()),
        "starved_resource": resource,
    }
    return Victim(pod, message, annotations)


def _in_pages(size: int) -> str:
    return _in_binary(-(-size // 4096) * 4096)


def _in_binary(size: int) -> str:
    return format_quantity(Fraction(size), True)
