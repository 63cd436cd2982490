"""DefaultPreemption: which pods of lower priority to remove, and from which node, so that a pod fits."""

from contextlib import ExitStack
from dataclasses import dataclass
from typing import NamedTuple

from playground.cluster.scheduler.cycle import Diagnosis, Filters, tally, unavailable
from playground.cluster.scheduler.plugin import Rejection
from playground.cluster.scheduler.plugins import PLUGINS
from playground.cluster.scheduler.pod_info import PodInfo
from playground.cluster.scheduler.snapshot import NodeInfo, Snapshot
from playground.machinery.clock import parse_timestamp
from playground.machinery.objects import Json, condition_of, dig, name_of, namespace_of
from playground.machinery.selectors import matches

DISRUPTION_REASON = "PreemptionByScheduler"
_PRIORITY_OFFSET = 2**31
"""Makes every priority count as positive, so that one more victim is never better."""
_PLUGINS = [plugin for plugin in PLUGINS if plugin.minds_other_pods]


class Candidate(NamedTuple):
    node_name: str
    victims: list[PodInfo]
    """The most important first."""
    broken_budgets: int


@dataclass
class Preemption:
    """The equally good ways to make room, or else why there is none."""

    candidates: list[Candidate]
    message: str = ""
    keeps_nomination: bool = False


def plan(pod: PodInfo, snapshot: Snapshot, diagnosis: Diagnosis) -> Preemption:
    if pod.spec.get("preemptionPolicy") == "Never":
        return Preemption([], "not eligible due to preemptionPolicy=Never.", keeps_nomination=True)
    if _awaits_victims(pod, snapshot, diagnosis):
        return Preemption([], "not eligible due to a terminating pod on the nominated node.", keeps_nomination=True)
    candidates: list[Candidate] = []
    reasons: list[str] = []
    lower = [nodes for priority, nodes in snapshot.by_priority.items() if priority < pod.priority]
    lesser_pods = {name: [each for nodes in lower for each in nodes.get(name, {}).values()] for name in snapshot.nodes}
    for name, node in snapshot.nodes.items():
        if not _is_resolvable(diagnosis.rejected[name]):
            reasons.append("Preemption is not helpful for scheduling")
        elif not lesser_pods[name]:
            reasons.append("No preemption victims found for incoming pod")
        elif isinstance(found := _select_victims(pod, snapshot, node, lesser_pods[name]), Candidate):
            candidates.append(found)
        else:
            reasons += [rejection.message for rejection in found]
    if not candidates:
        return Preemption([], unavailable(len(snapshot.nodes), tally(reasons)))
    harms = [_harm(candidate, snapshot) for candidate in candidates]
    least = min(harms)
    return Preemption([candidate for candidate, harm in zip(candidates, harms, strict=True) if harm == least])


def _is_resolvable(rejections: list[Rejection]) -> bool:
    return all(rejection.resolvable for rejection in rejections)


def _awaits_victims(pod: PodInfo, snapshot: Snapshot, diagnosis: Diagnosis) -> bool:
    node = snapshot.nodes.get(pod.nominated_node_name)
    if node is None or not _is_resolvable(diagnosis.rejected[node.name]):
        return False
    return any(
        other.terminating and dig(condition_of(other.pod, "DisruptionTarget"), "reason") == DISRUPTION_REASON
        for other in node.pods.values()
        if other.priority < pod.priority
    )


def _try(pod: PodInfo, snapshot: Snapshot, node: NodeInfo) -> list[Rejection]:
    return Filters(pod, snapshot, _PLUGINS).first_rejections(node)


def _select_victims(
    pod: PodInfo, snapshot: Snapshot, node: NodeInfo, lesser: list[PodInfo]
) -> Candidate | list[Rejection]:
    """The pods to remove, or what would be in the way even without all the lesser ones.

    Pods are spared in turn while room remains: first those that a budget protects, then the more important. Clearing
    the node from the far end of that order gives the same answer, and mostly leaves the spared pods untouched.
    """
    if pod.required_terms("podAffinity"):
        # This is the one rule that a removal can break, and it must hold without any of them.
        with snapshot.supposing(node, gone=lesser):
            if rejections := _try(pod, snapshot, node):
                return rejections
    lesser = sorted(lesser, key=lambda other: (-other.priority, _started(other, snapshot), other.key))
    protected = _protected(lesser, snapshot)
    removed: list[PodInfo] = []
    with ExitStack() as trial:
        for other in sorted(lesser, key=lambda other: other.key not in protected)[::-1]:
            trial.enter_context(snapshot.supposing(node, gone=[other]))
            removed.append(other)
            if not (rejections := _try(pod, snapshot, node)):
                break
        else:
            return rejections
        doomed = {removed.pop().key}
        for other in reversed(removed):
            trial.enter_context(snapshot.supposing(node, placed=[other]))
            if _try(pod, snapshot, node):
                trial.enter_context(snapshot.supposing(node, gone=[other]))
                doomed.add(other.key)
    return Candidate(node.name, [other for other in lesser if other.key in doomed], len(doomed & protected))


def _protected(pods: list[PodInfo], snapshot: Snapshot) -> set[str]:
    """The pods that would overdraw a PodDisruptionBudget if all went, in this order."""
    protected: set[str] = set()
    for budget in snapshot.store.of_kind("PodDisruptionBudget").values():
        covered = [pod.key for pod in pods if _covers(budget, pod)]
        protected.update(covered[dig(budget, "status", "disruptionsAllowed", default=0) :])
    return protected


def _covers(budget: Json, pod: PodInfo) -> bool:
    """Unlike for an eviction, an empty selector covers no pod here."""
    selector = dig(budget, "spec", "selector", default={})
    return (
        namespace_of(budget) == pod.namespace
        and bool(pod.labels and any(selector.values()))
        and matches(selector, pod.labels)
        and name_of(pod.pod) not in dig(budget, "status", "disruptedPods", default={})
    )


def _started(pod: PodInfo, snapshot: Snapshot) -> str:
    """A timestamp, which sorts as text. A pod that has yet to start counts as starting now."""
    started: str = dig(pod.pod, "status", "startTime") or snapshot.store.clock.timestamp()
    return started


def _harm(candidate: Candidate, snapshot: Snapshot) -> tuple[int, ...]:
    """Budgets weigh most, then the top victim's priority, the sum of priorities, the count, and the top one's age."""
    victims = candidate.victims
    return (
        candidate.broken_budgets,
        victims[0].priority,
        sum(victim.priority + _PRIORITY_OFFSET for victim in victims),
        len(victims),
        -parse_timestamp(_started(victims[0], snapshot)),
    )
