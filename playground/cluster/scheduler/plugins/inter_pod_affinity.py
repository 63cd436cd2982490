from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from playground.cluster.scheduler.plugin import MAX_SCORE, Filter, Plugin, Rejection
from playground.cluster.scheduler.pod_info import AffinityTerm, PodInfo
from playground.cluster.scheduler.snapshot import NodeInfo, Snapshot

HARD_POD_AFFINITY_WEIGHT = 1
NO_COMPANY = "node(s) didn't match pod affinity rules"
OWN_AVERSION = "node(s) didn't match pod anti-affinity rules"
THEIR_AVERSION = "node(s) didn't satisfy existing pods anti-affinity rules"

Placed = Iterable[tuple[NodeInfo, Collection[str]]]
"""Nodes, each with the keys of some of its pods."""


class InterPodAffinity(Plugin):
    """Pods attract and repel each other within a domain: the nodes that share a value of a term's topologyKey.

    Facts: `term`, the node's `domain` (None if it lacks the label) and, for anti-affinity, the keys of the `rivals`.
    Where the existing pods' rules are named, the term is the rivals' own.
    """

    weight = 2
    minds_other_pods = True

    def filter(self, pod: PodInfo, snapshot: Snapshot) -> Filter | None:
        wanted = pod.required_terms("podAffinity")
        # One pod has to match every term; a pod for each is not enough.
        company = list(_selected(wanted, snapshot)) if wanted else []
        attractions = [(term, _by_domain(term, company)) for term in wanted]
        # Without this, pods that all require each other's company could never start.
        is_first = not any(domains for _, domains in attractions) and _selects(wanted, pod, snapshot)
        aversions = [
            (OWN_AVERSION, term, _by_domain(term, _selected([term], snapshot)))
            for term in pod.required_terms("podAntiAffinity")
        ]
        for term in sorted(_aimed_at(pod, snapshot), key=lambda term: (term.text, term.own_namespace)):
            if term.affinity == "podAntiAffinity" and term.weight is None:
                holders = [(snapshot.nodes[name], pods) for name, pods in snapshot.by_term[term].items()]
                aversions.append((THEIR_AVERSION, term, _by_domain(term, holders)))

        def check(node: NodeInfo) -> list[Rejection]:
            for term, domains in attractions:
                domain = node.labels.get(term.topology_key)
                if domain is None or not (is_first or domain in domains):
                    return [self.reject(NO_COMPANY, term=term.spec, domain=domain)]
            for message, term, domains in aversions:
                domain = node.labels.get(term.topology_key)
                if domain is not None and domain in domains:
                    return [
                        self.reject(message, resolvable=True, term=term.spec, domain=domain, rivals=domains[domain])
                    ]
            return []

        return check if attractions or aversions else None

    def score(self, pod: PodInfo, snapshot: Snapshot, nodes: Sequence[NodeInfo]) -> list[int] | None:
        pulls: dict[str, dict[str, int]] = defaultdict(dict)
        for term, counts in _preferences(pod, snapshot):
            key, weight = term.topology_key, term.weight or HARD_POD_AFFINITY_WEIGHT
            weight *= 1 if term.affinity == "podAffinity" else -1
            pull = pulls[key]
            for node, count in counts:
                if key in node.labels:
                    domain = node.labels[key]
                    pull[domain] = pull.get(domain, 0) + count * weight
        if not any(pulls.values()):
            return None
        columns = [
            [pull.get(node.labels[key], 0) if key in node.labels else 0 for node in nodes]
            for key, pull in pulls.items()
        ]
        totals = list(map(sum, zip(*columns, strict=True)))
        lowest, span = min(totals), max(totals) - min(totals)
        return [int(MAX_SCORE * ((total - lowest) / span)) if span else 0 for total in totals]

    def retries_after_node(self, pod: PodInfo, old: NodeInfo | None, new: NodeInfo | None) -> bool:
        if new is None:
            return False
        wanted = [term.topology_key for term in pod.required_terms("podAffinity")]
        shunned = [term.topology_key for term in pod.required_terms("podAntiAffinity")]
        if old is None:
            return bool(shunned) or any(key in new.labels for key in wanted)
        gained = any(key in new.labels and new.labels[key] != old.labels.get(key) for key in wanted)
        return gained or any(key in old.labels and old.labels[key] != new.labels.get(key) for key in shunned)

    def retries_after_pod(self, pod: PodInfo, old: PodInfo | None, new: PodInfo | None) -> bool:
        wanted, shunned = pod.required_terms("podAffinity"), pod.required_terms("podAntiAffinity")
        # Only the pod's own terms are asked: one that another's anti-affinity kept out waits for the flush.
        friend_came = _hinted(wanted, new) and not _hinted(wanted, old)
        return friend_came or (_hinted(shunned, old) and not _hinted(shunned, new))


def _selects(terms: list[AffinityTerm], pod: PodInfo, snapshot: Snapshot) -> bool:
    namespace_labels = snapshot.namespace_labels(pod.namespace)
    return all(term.selects(pod, namespace_labels) for term in terms)


def _hinted(terms: list[AffinityTerm], pod: PodInfo | None) -> bool:
    """The queueing hints want every term to match, and do not look up a namespace's labels."""
    return pod is not None and bool(terms) and all(term.selects(pod, {}) for term in terms)


def _selected(terms: list[AffinityTerm], snapshot: Snapshot) -> Placed:
    selectors = [term.spec.get("labelSelector", {}) for term in terms]
    return snapshot.select(selectors, lambda other: _selects(terms, other, snapshot))


def _aimed_at(pod: PodInfo, snapshot: Snapshot) -> list[AffinityTerm]:
    """The terms of placed pods that select this one."""
    namespace_labels = snapshot.namespace_labels(pod.namespace)
    return [term for term in snapshot.by_term if term.selects(pod, namespace_labels)]


def _by_domain(term: AffinityTerm, placed: Placed) -> dict[str, list[str]]:
    domains: dict[str, list[str]] = defaultdict(list)
    for node, keys in placed:
        if term.topology_key in node.labels:
            domains[node.labels[term.topology_key]] += keys
    return {domain: sorted(keys) for domain, keys in domains.items()}


def _preferences(pod: PodInfo, snapshot: Snapshot) -> Iterator[tuple[AffinityTerm, list[tuple[NodeInfo, int]]]]:
    """How often each scoring term applies on each node: the pod's own, then those of others that select it."""
    for term in pod.terms:
        if term.weight is not None:
            yield term, [(node, len(keys)) for node, keys in _selected([term], snapshot)]
    for term in _aimed_at(pod, snapshot):
        if term.weight is not None or term.affinity == "podAffinity":
            yield term, [(snapshot.nodes[name], sum(pods.values())) for name, pods in snapshot.by_term[term].items()]
