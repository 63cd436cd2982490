"""The pod that a DaemonSet makes for a node, and the nodes that should have one."""

from typing import NamedTuple

from playground.cluster.controllers.template_hash import with_labels
from playground.machinery.core.node_affinity import REQUIRED, matches_node, required_terms
from playground.machinery.core.taints import (
    DISK_PRESSURE,
    HARD_EFFECTS,
    MEMORY_PRESSURE,
    NETWORK_UNAVAILABLE,
    NOT_READY,
    PID_PRESSURE,
    UNREACHABLE,
    UNSCHEDULABLE,
    untolerated,
)
from playground.machinery.core.well_known import CONTROLLER_REVISION_HASH, TEMPLATE_GENERATION
from playground.machinery.objects import Json, annotations_of, dig, labels_of, name_of

GENERATION_LABEL = "pod-template-generation"
TOLERATED = (
    (NOT_READY, "NoExecute"),
    (UNREACHABLE, "NoExecute"),
    (DISK_PRESSURE, "NoSchedule"),
    (MEMORY_PRESSURE, "NoSchedule"),
    (PID_PRESSURE, "NoSchedule"),
    (UNSCHEDULABLE, "NoSchedule"),
)
TOLERATED_ON_HOST_NETWORK = ((NETWORK_UNAVAILABLE, "NoSchedule"),)


class Fit(NamedTuple):
    should_run: bool
    may_stay: bool


class DaemonTemplate:
    def __init__(self, daemon_set: Json, digest: str) -> None:
        template = daemon_set["spec"]["template"]
        self._revision_labels = {CONTROLLER_REVISION_HASH: digest}
        if generation := annotations_of(daemon_set).get(TEMPLATE_GENERATION):
            self._revision_labels[GENERATION_LABEL] = generation
        self._template = with_labels(template, self._revision_labels)
        self._spec = template["spec"] | {"tolerations": _tolerations(template["spec"])}

    def fit(self, node: Json) -> Fit:
        if self._spec.get("nodeName") not in (None, name_of(node)) or not matches_node(self._spec, node):
            return Fit(should_run=False, may_stay=False)
        taints = untolerated(dig(node, "spec", "taints", default=()), self._spec["tolerations"], HARD_EFFECTS)
        return Fit(should_run=not taints, may_stay=all(taint["effect"] != "NoExecute" for taint in taints))

    def made(self, pod: Json) -> bool:
        """Whether the pod is of the current revision."""
        return not self._revision_labels.items().isdisjoint(labels_of(pod).items())

    def pinned_to(self, node_name: str) -> Json:
        """The scheduler places the pod, so it is told by a node affinity that replaces the template's."""
        term = {"matchFields": [{"key": "metadata.name", "operator": "In", "values": [node_name]}]}
        affinity = self._spec.get("affinity", {})
        node_affinity = affinity.get("nodeAffinity", {}) | {REQUIRED: {"nodeSelectorTerms": [term]}}
        return self._template | {"spec": self._spec | {"affinity": affinity | {"nodeAffinity": node_affinity}}}


def target_node(pod: Json) -> str:
    """The node that a pod is on or is pinned to; empty if there is none."""
    pinned = (
        field["values"][0]
        for term in required_terms(pod["spec"]) or ()
        for field in term.get("matchFields", ())
        if field["operator"] == "In" and field.get("values")
    )
    return str(pod["spec"].get("nodeName") or next(pinned, ""))


def _tolerations(spec: Json) -> list[Json]:
    tolerations = list(spec.get("tolerations", ()))
    for key, effect in TOLERATED + (TOLERATED_ON_HOST_NETWORK if spec.get("hostNetwork") else ()):
        default = {"key": key, "operator": "Exists", "effect": effect}
        tolerations = [default if default.items() <= given.items() else given for given in tolerations]
        if default not in tolerations:
            tolerations.append(default)
    return tolerations
