"""The selector lens: what a selector, or one of an object's own rules, matches."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from playground.cluster.cluster import Cluster
from playground.cluster.scheduler.pod_info import PodInfo
from playground.insight.placement.sentences import format_requirements, format_term_selector
from playground.machinery.core.node_affinity import PREFERRED, matches_term, required_terms
from playground.machinery.core.pod_spec import pod_template_of
from playground.machinery.core.services import service_selects
from playground.machinery.objects import Json, controller_of, dig, labels_of, name_of, namespace_of, uid_of
from playground.machinery.selectors import format_selector, matches, parse_selector


@dataclass(frozen=True)
class LensRule:
    field: str
    """Where the rule stands, in Kubernetes' own names."""
    text: str
    uids: frozenset[str]


def matching(cluster: Cluster, selector_text: str) -> frozenset[str]:
    """The pods and nodes that `-l` would pick; none for a blank text. Raises SelectorError for a malformed one."""
    selector = parse_selector(selector_text)
    if not selector:
        return frozenset()
    return frozenset().union(
        *(_uids(cluster, kind, lambda obj: matches(selector, labels_of(obj))) for kind in ("Pod", "Node"))
    )


def rules_of(cluster: Cluster, obj: Json) -> tuple[LensRule, ...]:
    """An object's selector and its template's rules; for a pod, its own rules and the selectors that claim it."""
    if obj["kind"] == "Pod":
        selecting = [rule for other in _claimants(cluster, obj) for rule in _selector(cluster, other)]
        return (*selecting, *_placement_rules(cluster, obj))
    template = pod_template_of(obj)
    if not template:
        return tuple(_selector(cluster, obj))
    metadata = {"name": "", "namespace": namespace_of(obj), "labels": labels_of(template)}
    return (*_selector(cluster, obj), *_placement_rules(cluster, {"metadata": metadata, "spec": template["spec"]}))


def _claimants(cluster: Cluster, pod: Json) -> Iterator[Json]:
    reference = controller_of(pod)
    if reference and (
        owner := cluster.store.of_kind(reference["kind"]).get(f"{namespace_of(pod)}/{reference['name']}")
    ):
        yield owner
    for service in cluster.api.list("Service", namespace_of(pod)):
        if service_selects(service, pod):
            yield service


def _selector_of(obj: Json) -> Json | None:
    selector: Json | None = dig(obj, "spec", "selector")
    if obj["kind"] == "Service":
        return {"matchLabels": selector} if selector else None
    return selector


def _selector(cluster: Cluster, obj: Json) -> Iterator[LensRule]:
    if (selector := _selector_of(obj)) is not None:
        uids = _pods(cluster, namespace_of(obj), selector)
        yield LensRule(f"{obj['kind']}/{name_of(obj)}", format_selector(selector) or "{}", uids)


def _placement_rules(cluster: Cluster, pod: Json) -> Iterator[LensRule]:
    spec = pod["spec"]
    if labels := spec.get("nodeSelector"):
        uids = _uids(cluster, "Node", lambda node: labels.items() <= labels_of(node).items())
        yield LensRule("nodeSelector", format_selector({"matchLabels": labels}), uids)
    if terms := required_terms(spec):
        yield _node_rule(cluster, "nodeAffinity (required)", terms)
    for each in dig(spec, "affinity", "nodeAffinity", PREFERRED, default=()):
        yield _node_rule(cluster, "nodeAffinity (preferred)", [each.get("preference", {})])
    for term in PodInfo(pod).terms:
        uids = frozenset(
            uid_of(other)
            for namespace in cluster.api.list("Namespace")
            for other in cluster.api.list("Pod", name_of(namespace))
            if term.selects(PodInfo(other), labels_of(namespace))
        )
        strength = "required" if term.weight is None else "preferred"
        yield LensRule(f"{term.affinity} ({strength})", format_term_selector(term.spec), uids)
    for constraint in spec.get("topologySpreadConstraints", ()):
        selector = constraint.get("labelSelector")
        own = {key: value for key, value in labels_of(pod).items() if key in constraint.get("matchLabelKeys", ())}
        if selector is not None and own:
            constraint = constraint | {
                "labelSelector": selector | {"matchLabels": selector.get("matchLabels", {}) | own}
            }
        uids = _pods(cluster, namespace_of(pod), constraint.get("labelSelector"))
        yield LensRule("topologySpreadConstraints", format_term_selector(constraint), uids)


def _node_rule(cluster: Cluster, field: str, terms: list[Json]) -> LensRule:
    texts = [format_requirements([*term.get("matchExpressions", ()), *term.get("matchFields", ())]) for term in terms]
    uids = _uids(cluster, "Node", lambda node: any(matches_term(term, node) for term in terms))
    return LensRule(field, " | ".join(text or "{}" for text in texts), uids)


def _pods(cluster: Cluster, namespace: str, selector: Json | None) -> frozenset[str]:
    return _uids(cluster, "Pod", lambda pod: namespace_of(pod) == namespace and matches(selector, labels_of(pod)))


def _uids(cluster: Cluster, kind: str, accepts: Callable[[Json], bool]) -> frozenset[str]:
    return frozenset(uid_of(obj) for obj in cluster.store.of_kind(kind).values() if accepts(obj))
