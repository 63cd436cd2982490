"""How many replicas one metric calls for."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from playground.machinery.clock import SECOND_MS, parse_timestamp
from playground.machinery.core.autoscalers import SOURCES, source_of
from playground.machinery.core.pod_resources import pod_requests
from playground.machinery.core.pod_spec import sidecars_of
from playground.machinery.objects import Json, condition_of, dig, is_terminating, key_of, name_of
from playground.machinery.quantity import format_quantity, milli
from playground.machinery.responses import ResourceUsage
from playground.machinery.selectors import selector_as_go

PodMeter = Callable[[Json], dict[str, ResourceUsage]]
TOLERANCE = 0.1
METRIC_WINDOW_MS = 15 * SECOND_MS
CPU_INITIALIZATION_MS = 300 * SECOND_MS
INITIAL_READINESS_MS = 30 * SECOND_MS
_NOT_SERVED = "unable to fetch metrics from {} metrics API: the server could not find the requested resource (get {})"
_NO_ADAPTER = (
    "unable to fetch metrics from custom metrics API: no custom metrics API (custom.metrics.k8s.io) registered"
)


class MetricError(Exception):
    pass


class Proposal(NamedTuple):
    replicas: int
    metric_name: str
    status: Json


@dataclass
class ReplicaCalculator:
    """Amounts are in thousandths, of bytes too."""

    namespace: str
    pods: Sequence[Json]
    meter: PodMeter | None
    replicas: int
    now_ms: int
    awaits_pods: bool = False
    """Set if a pod was left out that will count later, though nothing about it changes."""

    def propose(self, metric: Json) -> Proposal:
        """Raises `MetricError`."""
        source = source_of(metric)
        if "metric" in source:
            raise MetricError(self._without_adapter(metric["type"], source))
        resource, target = source["name"], source["target"]
        is_share = "averageValue" not in target
        try:
            replicas, current = self._by_resource(resource, source.get("container", ""), target)
        except MetricError as error:
            raise MetricError(f"failed to get {resource} {'utilization' if is_share else 'usage'}: {error}") from None
        name = f"{resource} {'container ' * (is_share and 'container' in source)}resource"
        status = {key: value for key, value in source.items() if key != "target"} | {"current": current}
        shown = name + " utilization (percentage of request)" * is_share
        return Proposal(replicas, shown, {"type": metric["type"], SOURCES[metric["type"]]: status})

    def _without_adapter(self, metric_type: str, source: Json) -> str:
        name = source["metric"]["name"]
        if metric_type == "Pods":
            return f"unable to get metric {name}: {_NO_ADAPTER}"
        if metric_type == "Object":
            about = source["describedObject"]
            return f"unable to get metric {name}: {about['kind']} on {self.namespace} {about['name']}/{_NO_ADAPTER}"
        selector = selector_as_go(source["metric"]["selector"]) if "selector" in source["metric"] else "nil"
        why = _NOT_SERVED.format("external", f"{name}.external.metrics.k8s.io")
        return f"unable to get external metric {self.namespace}/{name}/{selector}: {why}"

    def _by_resource(self, resource: str, container: str, target: Json) -> tuple[int, Json]:
        measured, used, unready, missing = self._measure(resource, container), {}, [], []
        for pod in self.pods:
            name, phase = name_of(pod), pod["status"]["phase"]
            if is_terminating(pod) or phase == "Failed":
                continue
            if phase == "Pending" or (name in measured and resource == "cpu" and self._is_warming_up(pod)):
                unready.append(name)
            elif name in measured:
                used[name] = measured[name]
            else:
                missing.append(name)
        if not used:
            raise MetricError("did not receive metrics for targeted pods (pods might be unready)")
        average = Fraction(sum(used.values()) // len(used), 1000)
        current: Json = {"averageValue": format_quantity(average, resource == "memory")}
        if "averageValue" in target:
            goal = milli(target["averageValue"])
            return self._replicas(
                lambda it: sum(it.values()) // len(it) / goal, used, unready, dict.fromkeys(missing, goal)
            ), current
        requests, goal = self._requests(resource, container), target["averageUtilization"]
        if not sum(requests[name] for name in used):
            raise MetricError("no metrics returned matched known pods")

        def percent(amounts: dict[str, int]) -> int:
            return sum(amounts.values()) * 100 // sum(requests[name] for name in amounts)

        at_most = {name: requests[name] * max(100, goal) // 100 for name in missing}
        replicas = self._replicas(lambda it: percent(it) / goal, used, unready, at_most)
        return replicas, current | {"averageUtilization": percent(used)}

    def _replicas(
        self,
        ratio_of: Callable[[dict[str, int]], float],
        used: dict[str, int],
        unready: list[str],
        missing: dict[str, int],
    ) -> int:
        """Pods without figures are assumed to use whatever speaks against scaling: nothing, or what `missing` says."""
        ratio = ratio_of(used)
        assumed = dict.fromkeys((*unready, *missing), 0) if ratio > 1 else missing if ratio < 1 else {}
        new_ratio = ratio_of(used | assumed)
        if 1 - TOLERANCE <= new_ratio <= 1 + TOLERANCE or (ratio - 1) * (new_ratio - 1) < 0:
            return self.replicas
        replicas = math.ceil(new_ratio * (len(used) + len(assumed)))
        return self.replicas if assumed and (new_ratio - 1) * (replicas - self.replicas) < 0 else replicas

    def _measure(self, resource: str, container: str) -> dict[str, int]:
        failure = f"unable to get metrics for resource {resource}: "
        if not self.meter:
            raise MetricError(failure + _NOT_SERVED.format("resource", "pods.metrics.k8s.io"))
        if not (measured := [(pod, usages) for pod in self.pods if (usages := self.meter(pod))]):
            raise MetricError(failure + "no metrics returned from resource metrics API")
        amounts = {}
        for pod, usages in measured:
            if container and container not in usages:
                absent = f"container {container} not present in metrics for pod {key_of(pod)}"
                raise MetricError(f"{failure}failed to get container metrics: {absent}")
            parts = [usages[container]] if container else usages.values()
            if resource in ("cpu", "memory"):
                amounts[name_of(pod)] = sum(
                    it.cpu_millis if resource == "cpu" else it.memory_bytes * 1000 for it in parts
                )
        return amounts

    def _requests(self, resource: str, container: str) -> dict[str, int]:
        requests = {}
        for pod in self.pods:
            spec = pod["spec"]
            holders = [it for it in (*spec["containers"], *sidecars_of(spec)) if container in ("", it["name"])]
            if not container and dig(spec, "resources", "requests"):
                if (request := pod_requests(pod).get(resource)) is None:
                    raise MetricError(f"missing pod-level request for {resource} in Pod {name_of(pod)}")
                requests[name_of(pod)] = request if resource == "cpu" else request * 1000
                continue
            for holder in holders:
                if dig(holder, "resources", "requests", resource) is None:
                    raise MetricError(
                        f"missing request for {resource} in container {holder['name']} of Pod {name_of(pod)}"
                    )
            requests[name_of(pod)] = sum(milli(holder["resources"]["requests"][resource]) for holder in holders)
        return requests

    def _is_warming_up(self, pod: Json) -> bool:
        """Starting takes CPU that says nothing of the load."""
        if not (ready := condition_of(pod, "Ready")) or "startTime" not in pod["status"]:
            return True
        started_ms, is_unready = parse_timestamp(pod["status"]["startTime"]), ready["status"] == "False"
        changed_ms = parse_timestamp(ready.get("lastTransitionTime") or pod["status"]["startTime"])
        if self.now_ms >= started_ms + CPU_INITIALIZATION_MS:
            return bool(is_unready and changed_ms < started_ms + INITIAL_READINESS_MS)
        is_warming_up = bool(is_unready or self.now_ms < changed_ms + METRIC_WINDOW_MS)
        self.awaits_pods |= is_warming_up
        return is_warming_up
