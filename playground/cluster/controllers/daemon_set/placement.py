"""A DaemonSet's pods node by node: which to create and delete next, and their counts."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from playground.cluster.controllers.daemon_set.template import DaemonTemplate, target_node
from playground.cluster.controllers.percentages import scaled
from playground.cluster.controllers.pods import is_available
from playground.machinery.core.conditions import has_ended, is_active
from playground.machinery.objects import Json, dig, has_condition, is_terminating, name_of


@dataclass
class Plan:
    create_on: list[str] = field(default_factory=list)
    delete: list[Json] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.create_on or self.delete)


class Placement:
    def __init__(
        self, daemon_set: Json, template: DaemonTemplate, nodes: Iterable[Json], pods: list[Json], now_ms: int
    ) -> None:
        self._daemon_set = daemon_set
        self._template = template
        self._now_ms = now_ms
        self._fits = {name_of(node): template.fit(node) for node in nodes}
        self._wanted = [name for name, fit in self._fits.items() if fit.should_run]
        self._pods: dict[str, list[Json]] = defaultdict(list)
        for pod in sorted(pods, key=lambda pod: ("nodeName" not in pod["spec"], pod["metadata"]["creationTimestamp"])):
            if (node_name := target_node(pod)) and not (is_terminating(pod) and has_ended(pod)):
                self._pods[node_name].append(pod)

    def next_step(self) -> Plan:
        plan = self._one_on_each_node()
        if plan or self._daemon_set["spec"]["updateStrategy"]["type"] != "RollingUpdate":
            return plan
        return self._surge() if self._bound("maxSurge") else self._replace()

    def counts(self) -> Json:
        firsts = [self._pods[name][0] for name in self._wanted if self._pods[name]]
        available = sum(map(self._is_available, firsts))
        return {
            "desiredNumberScheduled": len(self._wanted),
            "currentNumberScheduled": len(firsts),
            "numberMisscheduled": sum(bool(self._pods[name]) for name, fit in self._fits.items() if not fit.should_run),
            "numberReady": sum(has_condition(pod, "Ready") for pod in firsts),
            "updatedNumberScheduled": sum(map(self._template.made, firsts)),
            "numberAvailable": available,
            "numberUnavailable": len(self._wanted) - available,
        }

    def _one_on_each_node(self) -> Plan:
        plan, surges = Plan(), self._bound("maxSurge") > 0
        for name, fit in self._fits.items():
            staying = [pod for pod in self._pods[name] if not is_terminating(pod)]
            running = list(filter(is_active, staying)) if fit.may_stay else []
            kept = self._kept_in_surge(running) if surges else running[:1]
            plan.delete += [pod for pod in staying if pod not in kept]
            # Without a surge, a replacement waits until the pod before it is gone.
            if fit.should_run and not (running if surges else self._pods[name]):
                plan.create_on.append(name)
        for name in sorted(self._pods.keys() - self._fits.keys()):
            plan.delete += [pod for pod in self._pods[name] if "nodeName" not in pod["spec"] and is_active(pod)]
        return plan

    def _kept_in_surge(self, running: list[Json]) -> list[Json]:
        new, old = self._new_and_old(running)
        if new and old and (self._is_available(new[0]) or not has_condition(old[0], "Ready")):
            return new[:1]
        return new[:1] + old[:1]

    def _replace(self) -> Plan:
        """Delete old pods: all that are unavailable anyway, and others within `maxUnavailable`."""
        broken, healthy, unavailable = [], [], 0
        for name, fit in self._fits.items():
            new, old = self._new_and_old(self._pods[name])
            if not any(map(self._is_available, new + old)):
                unavailable += fit.should_run or bool(self._pods[name])
                broken += old
            else:
                healthy += old
        return Plan(delete=broken + healthy[: max((self._bound("maxUnavailable") or 1) - unavailable, 0)])

    def _surge(self) -> Plan:
        """Start new pods beside old ones: all that are unavailable anyway, and others within `maxSurge`."""
        plan, candidates, surging = Plan(), [], 0
        for name, fit in self._fits.items():
            new, old = self._new_and_old(self._pods[name])
            if old and new:
                surging += 1
            elif old and self._is_available(old[0]):
                candidates += [name] if fit.should_run else []
                plan.delete += [] if fit.should_run else old
            elif old and fit.should_run:
                plan.create_on.append(name)
        plan.create_on += candidates[: max(self._bound("maxSurge") - surging, 0)]
        return plan

    def _new_and_old(self, pods: list[Json]) -> tuple[list[Json], list[Json]]:
        active = list(filter(is_active, pods))
        return list(filter(self._template.made, active)), [pod for pod in active if not self._template.made(pod)]

    def _is_available(self, pod: Json) -> bool:
        return is_available(pod, self._daemon_set, self._now_ms)

    def _bound(self, name: str) -> int:
        strategy = self._daemon_set["spec"]["updateStrategy"]
        value = dig(strategy, "rollingUpdate", name, default=0) if strategy["type"] == "RollingUpdate" else 0
        return scaled(value, len(self._wanted), round_up=True)
