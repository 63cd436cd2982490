"""A pod as the scheduler reads it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Literal

from playground.machinery.core.host_ports import HostPort, host_ports
from playground.machinery.core.node_affinity import PREFERRED, REQUIRED
from playground.machinery.core.pod_resources import pending_resize, pod_requests
from playground.machinery.objects import Json, dig, is_terminating, key_of, labels_of, namespace_of
from playground.machinery.selectors import matches

ASSUMED_REQUESTS = {"cpu": 100, "memory": 200 * 1024 * 1024}
"""What a container without requests counts as in scoring, so that such pods spread too."""
_WHAT_IS_READ = attrgetter("terminating", "nominated_node_name", "labels", "spec", "resizing")

Affinity = Literal["podAffinity", "podAntiAffinity"]


@dataclass(frozen=True)
class AffinityTerm:
    """Terms of different pods are equal when they select the same pods to the same effect."""

    affinity: Affinity
    weight: int | None
    """None for a required term."""
    own_namespace: str
    text: str
    spec: Json = field(compare=False)

    @property
    def topology_key(self) -> str:
        key: str = self.spec["topologyKey"]
        return key

    def selects(self, pod: "PodInfo", namespace_labels: Mapping[str, str]) -> bool:
        if not matches(self.spec.get("labelSelector"), pod.labels):
            return False
        listed, selector = self.spec.get("namespaces") or (), self.spec.get("namespaceSelector")
        if not listed and selector is None:
            return pod.namespace == self.own_namespace
        return pod.namespace in listed or matches(selector, namespace_labels)


class PodInfo:
    def __init__(self, pod: Json) -> None:
        self.pod = pod
        self.spec: Json = pod["spec"]
        self.key = key_of(pod)
        self.namespace = namespace_of(pod)
        self.labels = labels_of(pod)
        self.terminating = is_terminating(pod)
        self.node_name: str = self.spec.get("nodeName", "")
        self.nominated_node_name: str = "" if self.node_name else dig(pod, "status", "nominatedNodeName", default="")
        self.resizing = pending_resize(pod)
        self.priority: int = self.spec.get("priority", 0)
        self.tolerations: list[Json] = self.spec.get("tolerations", [])

    def schedules_like(self, other: "PodInfo") -> bool:
        """Whether two versions of a pod differ in nothing that a plugin or the queue reads."""
        return _WHAT_IS_READ(self) == _WHAT_IS_READ(other)

    @cached_property
    def requests(self) -> dict[str, int]:
        return pod_requests(self.pod)

    @cached_property
    def assumed_requests(self) -> dict[str, int]:
        return pod_requests(self.pod, missing=ASSUMED_REQUESTS)

    @cached_property
    def host_ports(self) -> list[HostPort]:
        return host_ports(self.spec)

    @cached_property
    def terms(self) -> list[AffinityTerm]:
        stated: list[tuple[Affinity, int | None, Json]] = []
        for affinity in ("podAffinity", "podAntiAffinity"):
            rules = dig(self.spec, "affinity", affinity, default={})
            stated += [(affinity, None, term) for term in rules.get(REQUIRED, ())]
            stated += [(affinity, each["weight"], each["podAffinityTerm"]) for each in rules.get(PREFERRED, ())]
        return [
            AffinityTerm(affinity, weight, self.namespace, json.dumps(term, sort_keys=True), term)
            for affinity, weight, term in stated
        ]

    def required_terms(self, affinity: Affinity) -> list[AffinityTerm]:
        return [term for term in self.terms if term.affinity == affinity and term.weight is None]
