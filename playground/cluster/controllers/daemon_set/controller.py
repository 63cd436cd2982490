"""Which changes concern a DaemonSet, and carrying out its next step."""

from collections.abc import Iterator

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.controllers import pods
from playground.cluster.controllers.backoff import Backoff, earliest
from playground.cluster.controllers.daemon_set import failed_pods, history
from playground.cluster.controllers.daemon_set.placement import Placement, Plan
from playground.cluster.controllers.daemon_set.template import DaemonTemplate, target_node
from playground.cluster.controllers.ownership import Claims
from playground.machinery.core.conditions import has_ended
from playground.machinery.errors import StatusError
from playground.machinery.objects import (
    Json,
    controller_uid,
    dig,
    is_terminating,
    key_of,
    labels_of,
    name_of,
    namespace_of,
    uid_of,
)

ENDINGS = {"Failed": ("Warning", "kill"), "Succeeded": ("Normal", "delete")}


class DaemonSetController(Controller):
    name = "daemonset-controller"
    watches = ("DaemonSet", "Node", "Pod", "ControllerRevision")

    def __init__(self, api: InternalClient) -> None:
        super().__init__(api)
        self._claims = {kind: Claims(api, "DaemonSet", kind) for kind in ("Pod", "ControllerRevision")}
        self._backoff = Backoff(self)

    def keys(self, change: Change) -> Iterator[str]:
        if change.kind == "DaemonSet":
            yield key_of(change.obj)
        elif change.kind == "Node":
            if change.new and (not change.old or _fit_inputs(change.old) != _fit_inputs(change.new)):
                yield from self._with_work_on(change.new)
        else:
            yield from self._claims[change.kind].owners_to_wake(change)
        yield from self._backoff.keys_to_wake(change)

    def reconcile(self, key: str) -> int | None:
        daemon_set = self.api.store.of_kind("DaemonSet").get(key)
        if not daemon_set or is_terminating(daemon_set):
            return self._backoff.retry_at_ms(key, None)
        revisions = self._claims["ControllerRevision"].claim(daemon_set)
        try:
            current = history.current_revision(self.api, daemon_set, revisions)
        except StatusError as refusal:
            self.api.record_event(daemon_set, "Warning", "FailedCreate", f"Error creating: {refusal}", self.name)
            return self._backoff.retry_at_ms(key, refusal)
        status = daemon_set.get("status", {})
        if not current:
            self.api.update_status(daemon_set, status | {"collisionCount": status.get("collisionCount", 0) + 1})
            return None
        owned, now_ms = self._claims["Pod"].claim(daemon_set), self.api.clock.now_ms
        template = DaemonTemplate(daemon_set, history.hash_of(current))
        placement = Placement(daemon_set, template, self.api.list("Node"), owned, now_ms)
        plan = placement.next_step()
        held_until_ms = failed_pods.hold_back(self.memory, daemon_set, plan, now_ms)
        error = self._carry_out(daemon_set, template, plan)
        history.prune(self.api, daemon_set, [each for each in revisions if name_of(each) != name_of(current)], owned)
        observed = {"observedGeneration": daemon_set["metadata"]["generation"]}
        self.api.update_status(daemon_set, status | placement.counts() | observed)
        available_ms = pods.next_available_ms(owned, daemon_set, now_ms)
        return earliest(available_ms, held_until_ms, self._backoff.retry_at_ms(key, error))

    def _with_work_on(self, node: Json) -> Iterator[str]:
        """A change to a node wakes only the DaemonSets that have something to mend: the others' counts go stale."""
        present = set(map(controller_uid, self.api.store.pods_on(name_of(node))))
        for key, daemon_set in self.api.store.of_kind("DaemonSet").items():
            fit = DaemonTemplate(daemon_set, "").fit(node)
            has_pod, misscheduled = uid_of(daemon_set) in present, dig(daemon_set, "status", "numberMisscheduled")
            if (has_pod and not fit.may_stay) or (fit.should_run and (not has_pod or misscheduled)):
                yield key

    def _carry_out(self, daemon_set: Json, template: DaemonTemplate, plan: Plan) -> StatusError | None:
        for pod in filter(has_ended, plan.delete):
            phase = dig(pod, "status", "phase")
            event_type, verb = ENDINGS[phase]
            found = f"Found {phase.lower()} daemon pod {namespace_of(pod)}/{name_of(pod)} on node {target_node(pod)}"
            message = f"{found}, will try to {verb} it"
            self.api.record_event(daemon_set, event_type, f"{phase}DaemonPod", message, self.name)
        error = pods.create_pods(self.api, daemon_set, map(template.pinned_to, plan.create_on), self.name)
        pods.delete_pods(self.api, daemon_set, plan.delete, self.name)
        return error


def _fit_inputs(node: Json) -> tuple[dict[str, str], list[Json]]:
    return labels_of(node), dig(node, "spec", "taints", default=[])
