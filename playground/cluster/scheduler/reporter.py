"""All that the scheduler writes: bindings, conditions, evictions of victims, and Events."""

from playground.cluster.apiserver.events import event_name, reference_to
from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.scheduler.preemption import DISRUPTION_REASON
from playground.machinery.clock import format_micro_time
from playground.machinery.core.conditions import disrupted_status, status_with
from playground.machinery.errors import Forbidden
from playground.machinery.objects import Json, condition_of, dig, key_of, name_of, namespace_of, uid_of

SCHEDULER_NAME = "default-scheduler"
MESSAGE_LIMIT = 1024


class Reporter:
    def __init__(self, api: InternalClient) -> None:
        self._api = api

    def bind(self, pod: Json, node_name: str) -> None:
        self._api.bind(pod, node_name)
        self._emit(pod, "Normal", "Scheduled", "Binding", f"Successfully assigned {key_of(pod)} to {node_name}")

    def skipped(self, pod: Json) -> None:
        self.failed(pod, f"skip schedule deleting pod: {key_of(pod)}", "")

    def failed(self, pod: Json, message: str, last_event: str) -> str:
        """Report a failed attempt, and return the name of the Event that counts it.

        Attempts on one version of a pod are a series, which keeps its first message even if the reasons change.
        """
        last = self._api.find("Event", namespace_of(pod), last_event)
        if last and last["involvedObject"] == reference_to(pod, ""):
            count = dig(last, "series", "count", default=1) + 1
            self._api.update(
                last | {"series": {"count": count, "lastObservedTime": format_micro_time(self._api.clock.now_ms)}}
            )
            return last_event
        if len(message) > MESSAGE_LIMIT:
            message = f"{message[: MESSAGE_LIMIT - len(' ...')]} ..."
        return self._emit(pod, "Warning", "FailedScheduling", "Scheduling", message)

    def set_unscheduled(self, pod: Json, reason: str, message: str, nominated_node_name: str) -> None:
        """A newer generation of the pod is not by itself a reason to write."""
        condition = {"type": "PodScheduled", "status": "False", "reason": reason, "message": message}
        is_known = condition.items() <= (condition_of(pod, "PodScheduled") or {}).items()
        if not is_known or nominated_node_name != pod["status"].get("nominatedNodeName", ""):
            observed = {"lastProbeTime": None, "observedGeneration": pod["metadata"]["generation"]}
            status = status_with(pod, [condition | observed], self._api.clock.timestamp())
            self._api.update_status(pod, _nominating(status, nominated_node_name))

    def nominate(self, pod: Json, node_name: str) -> None:
        """The empty name takes a nomination back."""
        self._api.update_status(pod, _nominating(pod["status"], node_name))

    def preempt(self, victim: Json, preemptor: Json, node_name: str) -> None:
        message = f"{preemptor['spec']['schedulerName']}: preempting to accommodate a higher priority pod"
        self._api.update_status(
            victim, disrupted_status(victim, DISRUPTION_REASON, message, self._api.clock.timestamp())
        )
        with self._api.noting(preemptor=name_of(preemptor), preemptor_uid=uid_of(preemptor)):
            self._api.delete("Pod", namespace_of(victim), name_of(victim))
        message = f"Preempted by pod {uid_of(preemptor)} on node {node_name}"
        self._emit(victim, "Normal", "Preempted", "Preempting", message, related=reference_to(preemptor, ""))

    def _emit(self, pod: Json, event_type: str, reason: str, action: str, message: str, **more: Json) -> str:
        """The scheduler uses the newer events API, so its Events have no source, count or first and last time."""
        name = event_name(self._api.store, pod)
        event = {
            "apiVersion": "v1",
            "kind": "Event",
            "metadata": {"name": name, "namespace": namespace_of(pod)},
            "involvedObject": reference_to(pod, ""),
            "type": event_type,
            "reason": reason,
            "action": action,
            "message": message,
            "eventTime": format_micro_time(self._api.clock.now_ms),
            "firstTimestamp": None,
            "lastTimestamp": None,
            "source": {},
            "reportingComponent": pod["spec"]["schedulerName"],
            "reportingInstance": f"{pod['spec']['schedulerName']}-controlplane",
        }
        try:
            self._api.create(event | more)
        except Forbidden:  # The namespace is being deleted.
            return ""
        return name


def _nominating(status: Json, node_name: str) -> Json:
    others = {name: value for name, value in status.items() if name != "nominatedNodeName"}
    return others | {"nominatedNodeName": node_name} if node_name else others
