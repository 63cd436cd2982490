"""The order in which a pod's containers start and stop, and the phase that follows from them."""

from playground.cluster.node.runtime import probes
from playground.cluster.node.runtime.interface import EVICTED, Containers
from playground.cluster.node.runtime.lifecycle import STEP_MS, Lifecycle, ListName
from playground.cluster.node.runtime.running_pods import RunningPods
from playground.cluster.node.runtime.state import PodRecord
from playground.cluster.node.runtime.statuses import container_status, final_status
from playground.machinery.objects import Json

_FIELDS: tuple[ListName, ...] = ("initContainers", "containers", "ephemeralContainers")
_EVICTION_GRACE_SECONDS = 1


class PodContainers:
    def __init__(self, pods: RunningPods, pod: Json, state: PodRecord) -> None:
        self._pod, self._state, self._now_ms = pod, state, pods.now_ms
        self._init, self._main, self._ephemeral = (
            [Lifecycle(pods, pod, spec, state, field) for spec in pod["spec"].get(field, ())] for field in _FIELDS
        )
        self._all = [*self._init, *self._main, *self._ephemeral]

    def sync(self) -> Containers:
        if failure := self._state.failure:
            return self.stop(_EVICTION_GRACE_SECONDS if failure.reason == EVICTED else None)
        gate_ms = None if self._has_run_its_course() else self._sync_in_order()
        if self._has_run_its_course():
            # Only sidecars and ephemeral containers can still be running.
            return self._report("Running") if self._stop_all(None) else self._final_report()
        if self._is_held_up():
            return self._last_report()
        phase = "Running" if all(container.own.run for container in self._main) else "Pending"
        return self._report(phase, gate_ms)

    def stop(self, grace_seconds: int | None = None) -> Containers:
        """While the kubelet waits for the containers to end, it reports nothing of them but their readiness."""
        was_running = any(container.is_running for container in self._all)
        backing_off = [it.own for it in self._all if it.own.run and it.own.waiting]
        for own in backing_off:
            # Its status now shows its last run, and the kubelet has long since removed the one before.
            own.waiting = own.previous = None
        report = self._report(self._pod["status"]["phase"]) if backing_off else None
        if not self._stop_all(grace_seconds):
            if was_running or backing_off:
                self._state.gate_ms = self._now_ms + STEP_MS
            if self._state.gate_ms <= self._now_ms:
                return self._final_report()
        next_change_ms = self._next_change_ms(self._state.gate_ms if self._state.gate_ms > self._now_ms else None)
        is_failing = self._state.failure is not None
        return (report or self._last_report())._replace(next_change_ms=next_change_ms, is_failing=is_failing)

    def rush(self) -> None:
        """After `stop`, for a pod that has left the API."""
        for container in (*self._ephemeral, *self._main, *reversed(self._init)):
            if container.is_running:
                container.rush()

    def _sync_in_order(self) -> int | None:
        """Returns when the next init or main container may start, if it has to wait."""
        state = self._state
        for container in self._ephemeral:
            container.sync(may_start=not self._is_held_up())
        for index, container in enumerate((*self._init, *self._main)):
            passed = state.passed
            if min(index, len(self._init)) > passed:
                break
            if index >= passed and state.gate_ms > self._now_ms:
                return state.gate_ms
            container.sync(may_start=not self._is_held_up())
            if (
                container.is_init
                and index == passed
                and (container.has_started if container.is_sidecar else container.exit_code == 0)
            ):
                state.passed, state.gate_ms = passed + 1, self._now_ms + STEP_MS
        return None

    def _stop_all(self, grace_seconds: int | None) -> bool:
        """Whether any still runs. All `preStop` hooks begin at once, and sidecars are signalled last, in reverse."""
        running = [it for it in (*self._ephemeral, *self._main, *reversed(self._init)) if it.is_running]
        for container in running:
            container.stop(grace_seconds=grace_seconds)
        others_run = False
        for container in running:
            container.watch(may_signal=not (container.is_sidecar and others_run))
            others_run |= container.is_running and not container.is_ephemeral
        return any(container.is_running for container in running)

    def _is_held_up(self) -> bool:
        return any(container.holds_up_pod for container in self._all)

    def _has_run_its_course(self) -> bool:
        has_failed = any(container.is_finished and container.exit_code for container in self._init)
        return has_failed or all(container.is_finished for container in self._main)

    def _next_change_ms(self, gate_ms: int | None = None) -> int | None:
        """A container that waits is not started in a pod that is held up or stopping, so its time has passed."""
        times = (it.due_ms() for it in self._all if it.is_running or (it.due_ms() or 0) > self._now_ms)
        return min(filter(None, (gate_ms, *times)), default=None)

    def _report(self, phase: str, gate_ms: int | None = None) -> Containers:
        init, main, ephemeral = ([*map(container_status, it)] for it in (self._init, self._main, self._ephemeral))
        return Containers(init, main, self._next_change_ms(gate_ms), phase, self._state.passed, ephemeral=ephemeral)

    def _last_report(self) -> Containers:
        status, by_name = self._pod["status"], {it.spec["name"]: it for it in self._all}

        def with_readiness(last: Json) -> Json:
            life = by_name[last["name"]]
            is_probed = "running" in last["state"] and life.is_running and "readinessProbe" in life.spec
            return last | {"ready": probes.is_ready(life.container)} if is_probed else last

        init, main, ephemeral = (
            list(map(with_readiness, status.get(f"{field[:-1]}Statuses", ()))) for field in _FIELDS
        )
        return Containers(init, main, self._next_change_ms(), status["phase"], self._state.passed, ephemeral=ephemeral)

    def _final_report(self) -> Containers:
        for container in self._all:
            container.own.due_ms = None
            if container.own.run:
                container.own.waiting = None
        failure = self._state.failure
        has_failed = (failure and failure.reason) or any(container.exit_code != 0 for container in self._main)
        report = self._report("Failed" if has_failed else "Succeeded")
        if self._state.passed == len(self._init):
            report = report._replace(main=list(map(final_status, report.main)))
        return report._replace(reason=failure.reason, message=failure.message) if failure else report
