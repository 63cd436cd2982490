"""Which nodes a pod's nodeSelector and node affinity accept."""

from collections.abc import Iterator

from playground.machinery.objects import Json, dig, labels_of, name_of
from playground.machinery.selectors import matches_requirement

REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"


def matches_node(pod_spec: Json, node: Json) -> bool:
    """Whether the node has every label of the nodeSelector, and meets one of the required terms."""
    if not pod_spec.get("nodeSelector", {}).items() <= labels_of(node).items():
        return False
    terms = required_terms(pod_spec)
    return terms is None or any(matches_term(term, node) for term in terms)


def required_terms(pod_spec: Json) -> list[Json] | None:
    required = dig(pod_spec, "affinity", "nodeAffinity", REQUIRED)
    return None if required is None else required.get("nodeSelectorTerms") or []


def matches_term(term: Json, node: Json) -> bool:
    """An empty term matches no node."""
    return bool(term.get("matchExpressions") or term.get("matchFields")) and not any(unmet_requirements(term, node))


def unmet_requirements(term: Json, node: Json) -> Iterator[Json]:
    for requirement in term.get("matchExpressions", ()):
        if not matches_requirement(requirement, labels_of(node)):
            yield requirement
    for requirement in term.get("matchFields", ()):
        if not matches_requirement(requirement, {"metadata.name": name_of(node)}):
            yield requirement
