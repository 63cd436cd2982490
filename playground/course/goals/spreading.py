"""A workload's rules keep its own pods apart, or spread them."""

from collections import Counter
from collections.abc import Iterator
from typing import ClassVar

from pydantic import Field

from playground.cluster.cluster import Cluster
from playground.course.goals.base import WORKLOADS, GoalType, Kinds, pods_of
from playground.course.goals.verdict import Verdict, unmet
from playground.course.values import Filled
from playground.machinery.objects import Json, dig, labels_of, name_of, namespace_of
from playground.machinery.selectors import matches
from playground.messages import N_

NOT_APART = N_("%(object)s has no required rule that keeps all its pods apart by `%(key)s`")
NOT_SPREAD = N_("%(object)s has no hard rule that spreads its own pods by `%(key)s`")
LAX_SPREAD = N_("%(object)s allows a skew of %(skew)s")
IN_DOMAIN = N_("pods of %(object)s on nodes with `%(domain)s`: %(count)s instead of %(wanted)s")


class Spreading(GoalType):
    kinds: ClassVar[Kinds] = WORKLOADS

    apart: Filled | None = Field(
        default=None, description="For a workload: a required anti-affinity keeps its pods apart by this node label."
    )
    spread: dict[Filled, int] = Field(
        default={}, description="For a workload: a hard rule spreads its pods by this node label, within this skew."
    )
    per_domain: dict[Filled, int] = Field(
        default={}, description="For a workload: each value of this node label has this many of its pods."
    )

    def check_object(self, obj: Json, cluster: Cluster) -> Iterator[Verdict]:
        template, nodes = obj["spec"]["template"], cluster.api.list("Node")
        spec, labels = template["spec"], labels_of(template)
        terms = dig(spec, "affinity", "podAntiAffinity", "requiredDuringSchedulingIgnoredDuringExecution", default=())
        if self.apart and not any(it["topologyKey"] == self.apart and _repels(it, obj, cluster) for it in terms):
            yield unmet(NOT_APART, obj, key=self.apart)
        for key, most in self.spread.items():
            skews = [
                rule["maxSkew"]
                for rule in spec.get("topologySpreadConstraints", ())
                if rule["whenUnsatisfiable"] == "DoNotSchedule"
                and _selects(rule, labels)
                and _divides_alike(rule["topologyKey"], key, nodes)
            ]
            if not skews or min(skews) > most:
                yield unmet(LAX_SPREAD, obj, skew=min(skews)) if skews else unmet(NOT_SPREAD, obj, key=key)
        for key, wanted in self.per_domain.items():
            domains = {name_of(node): labels_of(node)[key] for node in nodes if key in labels_of(node)}
            counts = Counter(domains.get(pod["spec"].get("nodeName")) for pod in pods_of(obj, cluster))
            for value in sorted(set(domains.values())):
                if counts[value] != wanted:
                    yield unmet(IN_DOMAIN, obj, domain=f"{key}={value}", count=counts[value], wanted=wanted)


def _selects(rule: Json, labels: dict[str, str]) -> bool:
    return bool(rule.get("labelSelector")) and matches(rule["labelSelector"], labels)


def _repels(term: Json, workload: Json, cluster: Cluster) -> bool:
    """Whether the term keeps all the workload's pods apart, including those of other revisions."""
    labels, namespace = labels_of(workload["spec"]["template"]), namespace_of(workload)
    namespaces, wanted = term.get("namespaces", ()), term.get("namespaceSelector")
    is_selected = wanted is not None and matches(wanted, labels_of(cluster.api.find("Namespace", "", namespace) or {}))
    return (
        (term.get("labelSelector") == {} or _selects(term, labels))
        and (is_selected or namespace in namespaces or (not namespaces and wanted is None))
        and set(term.get("matchLabelKeys", ())) <= labels.keys()
        and not term.get("mismatchLabelKeys")
    )


def _divides_alike(used: str, wanted: str, nodes: list[Json]) -> bool:
    """Whether the two labels group the nodes in the same way, among the nodes that have `used`."""
    pairs = {(labels[used], labels.get(wanted)) for labels in map(labels_of, nodes) if used in labels}
    return used == wanted or 1 < len(pairs) == len({pair[0] for pair in pairs}) == len({pair[1] for pair in pairs})
