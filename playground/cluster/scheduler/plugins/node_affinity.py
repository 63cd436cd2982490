import re
from collections.abc import Sequence

from playground.cluster.scheduler.plugin import Filter, Plugin, Rejection, normalize
from playground.cluster.scheduler.pod_info import PodInfo
from playground.cluster.scheduler.snapshot import NodeInfo, Snapshot
from playground.machinery import field
from playground.machinery.core.node_affinity import (
    PREFERRED,
    matches_node,
    matches_term,
    required_terms,
    unmet_requirements,
)
from playground.machinery.errors import aggregate
from playground.machinery.objects import Json, dig

NOT_A_NUMBER = "for 'Gt', 'Lt' operators, the value must be an integer"


class NodeAffinity(Plugin):
    """The nodeSelector and node affinity.

    Facts: `labels`, the pairs of the nodeSelector that the node lacks; `found`, its own values for those keys; and
    `terms`, the requirements that it fails in each required term (empty if one term is met).
    """

    weight = 2

    def pre_filter(self, pod: PodInfo, snapshot: Snapshot) -> Rejection | None:
        if self.only_nodes(pod) != set():
            return None
        terms = required_terms(pod.spec) or ()
        return self.reject("pod affinity terms conflict", labels={}, terms=[term["matchFields"] for term in terms])

    def only_nodes(self, pod: PodInfo) -> set[str] | None:
        names: set[str] = set()
        terms = required_terms(pod.spec)
        for term in terms or ():
            named = [set(each["values"]) for each in term.get("matchFields", ()) if each["operator"] == "In"]
            if not named:
                return None
            names |= set.intersection(*named)
        return names if terms else None

    def filter(self, pod: PodInfo, snapshot: Snapshot) -> Filter | None:
        if not pod.spec.get("nodeSelector") and required_terms(pod.spec) is None:
            return None
        return lambda node: [] if matches_node(pod.spec, node.node) else [self._mismatch(pod, node)]

    def pre_score(self, pod: PodInfo) -> Rejection | None:
        """The API lets a word through where Gt and Lt need a number."""
        errors = [
            field.invalid(f"[{index}].matchExpressions[{place}].values[0]", each["values"][0], NOT_A_NUMBER)
            for index, term in enumerate(_preferred(pod))
            for place, each in enumerate(dig(term, "preference", "matchExpressions", default=()))
            if each["operator"] in ("Gt", "Lt") and not re.fullmatch("[-+]?[0-9]+", each["values"][0])
        ]
        if not errors:
            return None
        return self.reject(f'running PreScore plugin "{self.name}": {aggregate(map(str, errors))}', labels={}, terms=[])

    def score(self, pod: PodInfo, snapshot: Snapshot, nodes: Sequence[NodeInfo]) -> list[int] | None:
        preferred = _preferred(pod)
        if not preferred:
            return None
        return normalize(
            [
                sum(term["weight"] for term in preferred if matches_term(term.get("preference", {}), node.node))
                for node in nodes
            ]
        )

    def retries_after_node(self, pod: PodInfo, old: NodeInfo | None, new: NodeInfo | None) -> bool:
        was_matched, is_matched = (node is not None and matches_node(pod.spec, node.node) for node in (old, new))
        return is_matched and not was_matched

    def _mismatch(self, pod: PodInfo, node: NodeInfo) -> Rejection:
        labels = {
            key: value for key, value in pod.spec.get("nodeSelector", {}).items() if node.labels.get(key) != value
        }
        terms = required_terms(pod.spec) or []
        met = any(matches_term(term, node.node) for term in terms)
        unmet = [] if met else [list(unmet_requirements(term, node.node)) for term in terms]
        found = {key: node.labels[key] for key in labels if key in node.labels}
        return self.reject("node(s) didn't match Pod's node affinity/selector", labels=labels, found=found, terms=unmet)


def _preferred(pod: PodInfo) -> list[Json]:
    terms: list[Json] = dig(pod.spec, "affinity", "nodeAffinity", PREFERRED, default=[])
    return terms
