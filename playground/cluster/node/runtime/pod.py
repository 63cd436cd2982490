"""The order in which a pod's containers run, and the phase that follows from them."""

from playground.cluster.node.runtime.interface import Containers
from playground.cluster.node.runtime.lifecycle import STEP_MS, Lifecycle
from playground.cluster.node.runtime.running_pods import RunningPods
from playground.cluster.node.runtime.state import PodRecord
from playground.cluster.node.runtime.statuses import container_status
from playground.machinery.clock import SECOND_MS, parse_timestamp
from playground.machinery.objects import Json

DEADLINE_MESSAGE = "Pod was active on the node longer than the specified deadline"


class PodContainers:
    def __init__(self, pods: RunningPods, pod: Json, state: PodRecord) -> None:
        self._api, self._pod, self._state = pods.api, pod, state
        self._init = [Lifecycle(pods, pod, spec, state, True) for spec in pod["spec"].get("initContainers", ())]
        self._main = [Lifecycle(pods, pod, spec, state, False) for spec in pod["spec"]["containers"]]

    def sync(self, now_ms: int) -> Containers:
        deadline_ms = deadline_of(self._pod)
        if deadline_ms is not None and deadline_ms <= now_ms:
            self._api.record_event(self._pod, "Normal", "DeadlineExceeded", DEADLINE_MESSAGE, "kubelet")
            return self.stop()._replace(phase="Failed", reason="DeadlineExceeded", message=DEADLINE_MESSAGE)
        next_step_ms = self._sync_in_order(now_ms)
        phase = self._phase()
        if phase in ("Succeeded", "Failed"):
            return self.stop()
        times = [deadline_ms, next_step_ms, *(container.due_ms() for container in (*self._init, *self._main))]
        return self._report(phase)._replace(next_change_ms=min(filter(None, times), default=None))

    def stop(self) -> Containers:
        """Sidecars go last, in reverse order."""
        for container in (*self._main, *reversed(self._init)):
            if container.is_running:
                container.stop()
            elif container.own.run:
                container.own.waiting = None
        return self._report("Succeeded" if all(container.exit_code == 0 for container in self._main) else "Failed")

    def _sync_in_order(self, now_ms: int) -> int | None:
        """Returns when the next init or main container may start, if it has to wait."""
        state = self._state
        for index, container in enumerate((*self._init, *self._main)):
            passed = state.passed
            if min(index, len(self._init)) > passed:
                break
            if index >= passed and state.gate_ms > now_ms:
                return state.gate_ms
            container.sync()
            if (
                container.is_init
                and index == passed
                and (container.has_started if container.is_sidecar else container.exit_code == 0)
            ):
                state.passed, state.gate_ms = passed + 1, now_ms + STEP_MS
        return None

    def _phase(self) -> str:
        if any(container.is_finished and container.exit_code for container in self._init):
            return "Failed"
        if not all(container.own.run for container in self._main):
            return "Pending"
        if not all(container.is_finished for container in self._main):
            return "Running"
        return "Failed" if any(container.exit_code for container in self._main) else "Succeeded"

    def _report(self, phase: str) -> Containers:
        init, main = ([*map(container_status, containers)] for containers in (self._init, self._main))
        return Containers(init, main, phase=phase, initialized=self._state.passed)


def deadline_of(pod: Json) -> int | None:
    seconds = pod["spec"].get("activeDeadlineSeconds")
    return parse_timestamp(pod["status"]["startTime"]) + seconds * SECOND_MS if seconds else None
