"""The disruption controller: how many of a PodDisruptionBudget's pods may be evicted now."""

from collections.abc import Iterator
from functools import partial

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.controllers.census import Census
from playground.cluster.controllers.ownership import find_controller, selects
from playground.cluster.controllers.percentages import LARGEST_COUNT, scaled
from playground.machinery.core.conditions import status_with
from playground.machinery.objects import (
    Json,
    controller_of,
    controller_uid,
    dig,
    has_condition,
    is_terminating,
    key_of,
    name_of,
    namespace_of,
    uid_of,
)
from playground.machinery.selectors import selector_as_go

KIND = "PodDisruptionBudget"
COMPONENT = "controllermanager"


class UnknownScale(Exception):
    """How many pods there should be cannot be told."""


class DisruptionController(Controller):
    name = "disruption-controller"
    watches = (KIND, "Pod")

    def __init__(self, api: InternalClient) -> None:
        super().__init__(api)
        self._censuses: dict[str, Census] = {}

    def keys(self, change: Change) -> Iterator[str]:
        if change.kind == KIND:
            if dig(change.old, "spec") != dig(change.new, "spec"):
                self._censuses.pop(key_of(change.obj), None)
            yield key_of(change.obj)
            return
        for key, budget in self.api.store.of_kind(KIND).items():
            if any(pod and _covers(budget, pod) for pod in (change.old, change.new)):
                if key in self._censuses:
                    self._censuses[key].update(change)
                yield key

    def reconcile(self, key: str) -> None:
        budget = self.api.store.of_kind(KIND).get(key)
        if not budget:
            return
        if key not in self._censuses:
            self._censuses[key] = Census(partial(_traits, budget), self.api.store.of_kind("Pod").values())
        census = self._censuses[key]
        if not census.count("covered"):
            self.api.record_event(budget, "Normal", "NoPods", "No matching pods found", COMPONENT)
        try:
            counts = self._counts(budget, census)
            reason, message = "SufficientPods" if counts["disruptionsAllowed"] else "InsufficientPods", ""
        except UnknownScale as error:
            counts, reason, message = {"disruptionsAllowed": 0}, "SyncFailed", str(error)
            complaint = f"Failed to calculate the number of expected pods: {error}"
            self.api.record_event(budget, "Warning", "CalculateExpectedPodCountFailed", complaint, COMPONENT)
        condition = {
            "type": "DisruptionAllowed",
            "status": str(reason == "SufficientPods"),
            "reason": reason,
            "message": message,
            "observedGeneration": (budget["status"] | counts).get("observedGeneration", 0),
        }
        status = status_with(budget, [condition], self.api.clock.timestamp()) | counts
        # An evicted pod is terminating by now, and so no longer counts as healthy.
        status.pop("disruptedPods", None)
        self.api.update_status(budget, status)

    def _counts(self, budget: Json, census: Census) -> Json:
        spec = budget["spec"]
        expected = desired = 0
        if "maxUnavailable" in spec:
            expected = self._scale(budget, census)
            desired = max(expected - scaled(spec["maxUnavailable"], expected, round_up=True), 0)
        elif "minAvailable" in spec:
            expected = census.count("covered") if isinstance(spec["minAvailable"], int) else self._scale(budget, census)
            desired = scaled(spec["minAvailable"], expected, round_up=True)
        return {
            "expectedPods": expected,
            "desiredHealthy": desired,
            "currentHealthy": census.count("healthy"),
            "disruptionsAllowed": max(census.count("healthy") - desired, 0) if expected else 0,
            "observedGeneration": budget["metadata"]["generation"],
        }

    def _scale(self, budget: Json, census: Census) -> int:
        """The replicas that the pods' controllers want, all together."""
        owners = map(self._scalable_owner, census.samples("controlled by"))
        replicas = {uid_of(owner): owner["spec"]["replicas"] for owner in owners}
        if census.count("unmanaged"):
            message = (
                f"Pods selected by this PodDisruptionBudget (selector: {selector_as_go(budget['spec']['selector'])}) "
                "were found to be unmanaged. As a result, the status of the PDB cannot be calculated correctly, "
                "which may result in undefined behavior. To account for these pods please set "
                '".spec.minAvailable" field of the PDB to an integer value.'
            )
            self.api.record_event(budget, "Warning", "UnmanagedPods", message, COMPONENT)
        return min(sum(replicas.values()), LARGEST_COUNT)

    def _scalable_owner(self, pod: Json) -> Json:
        if replica_set := find_controller(self.api, pod, "ReplicaSet"):
            if dig(controller_of(replica_set), "kind") != "Deployment":
                return replica_set
            if deployment := find_controller(self.api, replica_set, "Deployment"):
                return deployment
        for kind in ("StatefulSet", "ReplicationController"):
            if owner := find_controller(self.api, pod, kind):
                return owner
        for kind in ("DaemonSet", "Job", "Node"):
            if dig(controller_of(pod), "kind") == kind:
                plural = self.api.registry.resource_of(kind).qualified_plural
                raise UnknownScale(f"{plural} does not implement the scale subresource")
        raise UnknownScale(f'found no controllers for pod "{name_of(pod)}"')


def _covers(budget: Json, pod: Json) -> bool:
    return namespace_of(budget) == namespace_of(pod) and selects(budget, pod)


def _traits(budget: Json, pod: Json) -> Iterator[str]:
    if _covers(budget, pod):
        yield "covered"
        yield f"controlled by {controller_uid(pod)}" if controller_of(pod) else "unmanaged"
        if has_condition(pod, "Ready") and not is_terminating(pod):
            yield "healthy"
