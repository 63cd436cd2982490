import math
from collections import Counter
from collections.abc import Iterable, Sequence

from playground.cluster.scheduler.plugin import MAX_SCORE, Filter, Plugin, Rejection
from playground.cluster.scheduler.pod_info import PodInfo
from playground.cluster.scheduler.snapshot import NodeInfo, Snapshot
from playground.machinery.core.node_affinity import matches_node
from playground.machinery.core.services import service_selects
from playground.machinery.core.taints import HARD_EFFECTS, untolerated
from playground.machinery.core.well_known import HOSTNAME, ZONE
from playground.machinery.objects import Json, controller_of, dig
from playground.machinery.selectors import matches

DEFAULT_MAX_SKEWS = {HOSTNAME: 3, ZONE: 5}
MISMATCH = "node(s) didn't match pod topology spread constraints"


class PodTopologySpread(Plugin):
    """Spreads matching pods over the values of a node label, called domains.

    Facts: `constraint`; unless the node lacks the label, also its `domain`, the `counts` of matching pods by domain,
    the `minimum` that they are held against, and the `skew` that the pod would cause.
    """

    weight = 2
    minds_other_pods = True
    minds_taints = True

    def filter(self, pod: PodInfo, snapshot: Snapshot) -> Filter | None:
        constraints = _stated(pod, "DoNotSchedule")
        if not constraints:
            return None
        nodes = [node for node in snapshot.nodes.values() if _has_keys(node, constraints)]
        tallies = []
        for constraint in constraints:
            counts = _count_by_domain(pod, constraint, _count_by_node(pod, constraint, snapshot), nodes)
            minimum = min(counts.values()) if len(counts) >= constraint.get("minDomains", 1) else 0
            tallies.append((constraint, counts, minimum, _selects(constraint, pod)))

        def check(node: NodeInfo) -> list[Rejection]:
            for constraint, counts, minimum, counts_itself in tallies:
                domain = node.labels.get(constraint["topologyKey"])
                if domain is None:
                    return [self.reject(f"{MISMATCH} (missing required label)", constraint=constraint)]
                skew = counts.get(domain, 0) + counts_itself - minimum
                if skew > constraint["maxSkew"]:
                    facts = {"domain": domain, "counts": counts, "minimum": minimum, "skew": skew}
                    return [self.reject(MISMATCH, resolvable=True, constraint=constraint, **facts)]
            return []

        return check

    def score(self, pod: PodInfo, snapshot: Snapshot, nodes: Sequence[NodeInfo]) -> list[int] | None:
        is_default = not pod.spec.get("topologySpreadConstraints")
        constraints = _system_defaults(pod, snapshot) if is_default else _stated(pod, "ScheduleAnyway")
        if not constraints:
            return None
        # The defaults must work in a cluster without zones, so they leave out no node for lack of a label.
        scored = [node for node in nodes if is_default or _has_keys(node, constraints)]
        counted = [node for node in snapshot.nodes.values() if is_default or _has_keys(node, constraints)]
        crowding = {node.name: 0.0 for node in scored}
        for constraint in constraints:
            key = constraint["topologyKey"]
            if not any(key in node.labels for node in scored):
                continue
            by_node = _count_by_node(pod, constraint, snapshot)
            if key == HOSTNAME:
                domains, counts = [node.name for node in scored], dict(by_node)
            else:
                domains = [node.labels.get(key, "") for node in scored]
                counts = _count_by_domain(pod, constraint, by_node, counted)
            weight = math.log(len(set(domains)) + 2)
            for node, domain in zip(scored, domains, strict=True):
                if key in node.labels:
                    crowding[node.name] += counts.get(domain, 0) * weight + (constraint["maxSkew"] - 1)
        scores = _invert({name: math.floor(value + 0.5) for name, value in crowding.items()})
        return [scores.get(node.name, 0) for node in nodes]

    def retries_after_node(self, pod: PodInfo, old: NodeInfo | None, new: NodeInfo | None) -> bool:
        constraints = _stated(pod, "DoNotSchedule")

        def view(node: NodeInfo | None) -> tuple[list[str], list[Json]] | None:
            if node is None or not _has_keys(node, constraints):
                return None
            return [node.labels[constraint["topologyKey"]] for constraint in constraints], node.taints

        return view(old) != view(new)

    def retries_after_pod(self, pod: PodInfo, old: PodInfo | None, new: PodInfo | None) -> bool:
        def is_counted(other: PodInfo | None, constraint: Json) -> bool:
            return other is not None and other.namespace == pod.namespace and _selects(constraint, other)

        return any(is_counted(old, each) != is_counted(new, each) for each in _stated(pod, "DoNotSchedule"))

    def retries_after_edit(self, old: PodInfo, new: PodInfo) -> bool:
        honors_taints = any(each.get("nodeTaintsPolicy") == "Honor" for each in _stated(new, "DoNotSchedule"))
        return (honors_taints and old.tolerations != new.tolerations) or self.retries_after_pod(new, old, new)


def _stated(pod: PodInfo, when_unsatisfiable: str) -> list[Json]:
    """The pod's constraints of one sort, with its own values for `matchLabelKeys` folded into each selector."""
    constraints = []
    for constraint in pod.spec.get("topologySpreadConstraints", ()):
        if constraint["whenUnsatisfiable"] == when_unsatisfiable:
            own = {key: pod.labels[key] for key in constraint.get("matchLabelKeys", ()) if key in pod.labels}
            narrowed = {"labelSelector": _narrow(constraint["labelSelector"], own)} if own else {}
            constraints.append(constraint | narrowed)
    return constraints


def _system_defaults(pod: PodInfo, snapshot: Snapshot) -> list[Json]:
    """A pod without constraints is spread among those that share its Services and its ReplicaSet."""
    selector: Json = {}
    owner = controller_of(pod.pod)
    if owner and owner["kind"] in ("ReplicaSet", "StatefulSet"):
        found = snapshot.store.of_kind(owner["kind"]).get(f"{pod.namespace}/{owner['name']}")
        selector = dig(found, "spec", "selector", default={})
    for service in snapshot.store.of_kind("Service").values():
        if service_selects(service, pod.pod):
            selector = _narrow(selector, service["spec"]["selector"])
    if not selector:
        return []
    return [{"topologyKey": key, "maxSkew": skew, "labelSelector": selector} for key, skew in DEFAULT_MAX_SKEWS.items()]


def _narrow(selector: Json, labels: dict[str, str]) -> Json:
    added = [{"key": key, "operator": "In", "values": [value]} for key, value in labels.items()]
    stated = selector.get("matchExpressions", [])
    return selector | {"matchExpressions": stated + [each for each in added if each not in stated]}


def _selects(constraint: Json, pod: PodInfo) -> bool:
    return matches(constraint.get("labelSelector"), pod.labels)


def _has_keys(node: NodeInfo, constraints: list[Json]) -> bool:
    return all(constraint["topologyKey"] in node.labels for constraint in constraints)


def _count_by_node(pod: PodInfo, constraint: Json, snapshot: Snapshot) -> Counter[str]:
    """Unlike elsewhere, an empty selector counts no pod here."""

    def is_counted(other: PodInfo) -> bool:
        return other.namespace == pod.namespace and not other.terminating and _selects(constraint, other)

    counts: Counter[str] = Counter()
    if any(constraint.get("labelSelector", {}).values()):
        for node, pods in snapshot.select([constraint["labelSelector"]], is_counted):
            counts[node.name] = counts.get(node.name, 0) + len(pods)
    return counts


def _count_by_domain(
    pod: PodInfo, constraint: Json, by_node: Counter[str], nodes: Iterable[NodeInfo]
) -> dict[str, int]:
    """The domains are those of the nodes that the constraint's two policies let in."""
    if constraint.get("nodeAffinityPolicy", "Honor") == "Honor":
        nodes = (node for node in nodes if matches_node(pod.spec, node.node))
    if constraint.get("nodeTaintsPolicy", "Ignore") == "Honor":
        nodes = (node for node in nodes if not untolerated(node.taints, pod.tolerations, HARD_EFFECTS))
    counts: dict[str, int] = {}
    for node in nodes:
        domain = node.labels.get(constraint["topologyKey"], "")
        counts[domain] = counts.get(domain, 0) + by_node[node.name]
    return counts


def _invert(crowding: dict[str, int]) -> dict[str, int]:
    least, most = min(crowding.values(), default=0), max(crowding.values(), default=0)
    return {name: MAX_SCORE * (most + least - value) // most if most else MAX_SCORE for name, value in crowding.items()}
