"""The life of one container: created, started, probed, stopped, and started again after a back-off.

A kubelet reports before it acts, so the reason why an attempt failed shows only at the next attempt. That is why a
container that has crashed says `Error` for some seconds before it says `CrashLoopBackOff`.
"""

from dataclasses import dataclass
from typing import Literal

from playground.cluster.node.runtime import creation, hooks, probe_log, probes, pulls, usage
from playground.cluster.node.runtime.container import Container
from playground.cluster.node.runtime.launch import launch
from playground.cluster.node.runtime.refusals import Refusal, full_name
from playground.cluster.node.runtime.running_pods import RunningPods
from playground.cluster.node.runtime.state import (
    BackOff,
    ContainerRun,
    ContainerState,
    Ending,
    PodRecord,
    WaitingReason,
    doubled,
)
from playground.host.processes.state import KILLED, Process, StartError
from playground.machinery.clock import SECOND_MS
from playground.machinery.core.pod_spec import is_sidecar
from playground.machinery.go.durations import format_duration
from playground.machinery.objects import Json

ListName = Literal["initContainers", "containers", "ephemeralContainers"]
STEP_MS = SECOND_MS
"""How long the kubelet takes to act on what it has just seen."""
RETRY_MS = 12 * SECOND_MS
"""After a failed attempt. A real kubelet picks a time between 10 and 15 s."""
SHORTEST_GRACE_MS = 2 * SECOND_MS
BACK_OFF_RESET_MS = 600 * SECOND_MS
_RECORDED_ATTEMPTS = 25
"""The event recorder drops what comes after these, so later attempts that can only fail again are left out."""
_START_FAILED = (
    "failed to create containerd task: failed to create shim task: OCI runtime create failed: runc create failed: "
    "unable to start container process: {}: unknown"
)


@dataclass
class Lifecycle:
    pods: RunningPods
    pod: Json
    spec: Json
    state: PodRecord
    field: ListName

    def __post_init__(self) -> None:
        self.now_ms = self.pods.now_ms
        self.own = self.state.containers.setdefault(self.spec["name"], ContainerState())
        self.is_init, self.is_ephemeral = self.field == "initContainers", self.field == "ephemeralContainers"
        self.is_sidecar = self.is_init and is_sidecar(self.spec)

    @property
    def run(self) -> ContainerRun:
        """The latest, once there is one."""
        assert self.own.run
        return self.own.run

    @property
    def container(self) -> Container:
        return Container(self.pods, self.pod, self.spec, self.state, self.run, self.pods.state.disks)

    @property
    def is_running(self) -> bool:
        return self.own.run is not None and not self.own.run.ended

    @property
    def holds_up_pod(self) -> bool:
        """Until its `postStart` has succeeded or it has been killed for it, nothing else starts or is reported."""
        run = self.own.run
        return self.is_running and bool(self.own.failure or (run and run.hook and run.hook.name == "postStart"))

    @property
    def has_started(self) -> bool:
        return self.is_running and not self.holds_up_pod and not probes.is_starting(self.container)

    @property
    def exit_code(self) -> int | None:
        run = self.own.run
        return run.ended.exit_code if run and run.ended else None

    @property
    def is_finished(self) -> bool:
        """It has ended, and will not be started again."""
        policy = "Never" if self.is_ephemeral else self.pod["spec"]["restartPolicy"]
        if self.exit_code is None or self.is_sidecar or self.run.replaced:
            return False
        return policy == "Never" or (self.exit_code == 0 and (policy == "OnFailure" or self.is_init))

    def due_ms(self) -> int | None:
        if not self.is_running:
            return self.own.due_ms
        run = self.run
        times = [run.stop_by_ms, run.kill_ms, run.process.due_ms if run.process else None]
        times += [hooks.due_ms(run.hook) if run.hook else None, *(probe.due_ms for probe in run.probes.values())]
        return min(filter(None, times), default=None)

    def sync(self, *, may_start: bool = True) -> None:
        own = self.own
        if self.is_running:
            self._stop_if_changed()
            self.watch()
            if not self.is_running and self.run.replaced and may_start:
                # The kubelet kills and starts in one go, so the exit that it knows of is that of the run before.
                self._attempt(own.previous, shows_failure=True)
        elif not self.is_finished and may_start:
            self._notice_image()
            if (own.due_ms or 0) <= self.now_ms:
                self._attempt(own.run, shows_failure=self._is_looked_at_twice())

    def watch(self, *, may_signal: bool = True) -> None:
        """Take what steps are due in a running container. A sidecar is not signalled before its turn."""
        run = self.run
        if self._kill_for_memory():
            return
        if run.hook and hooks.is_over(self.container, run.hook, self.now_ms):
            self._after_hook()
        if run.stop_by_ms is not None and (run.stop_by_ms <= self.now_ms or (may_signal and not run.hook)):
            run.kill_ms, run.stop_by_ms, run.hook = max(run.stop_by_ms, self.now_ms + SHORTEST_GRACE_MS), None, None
            self._signal()
        if (code := run.process.exit if run.exit is None and run.process else run.exit) is not None:
            self._end(code)
        elif run.kill_ms is not None and run.kill_ms <= self.now_ms:
            self._end(KILLED)
        for kind in probes.KINDS:
            probe = run.probes.get(kind)
            if probe and probe.due_ms is not None and probe.due_ms <= self.now_ms:
                self._probe(kind)

    def stop(self, message: str = "", grace_seconds: int | None = None) -> None:
        """Begin with `preStop`; `watch` then signals, and kills. A later, shorter grace period is not heard."""
        run = self.run
        if run.is_stopping:
            return
        if grace_seconds is None:
            grace_seconds = self.pod["spec"]["terminationGracePeriodSeconds"]
        self.event("Normal", "Killing", message or f"Stopping container {self.spec['name']}")
        self.pods.catch_up(self.pod)
        run.stop_by_ms, run.hook = self.now_ms + grace_seconds * SECOND_MS, None
        for kind in run.probes.keys() - {"readiness"}:
            run.probes[kind].due_ms = None
            probe_log.end_rest(run, kind, self.now_ms)
        if grace_seconds and "lifecycle" in self.spec:
            run.hook = hooks.begin(self.container, "preStop", self.now_ms)

    def rush(self) -> None:
        """A forced deletion leaves `preStop` a second, and the signal its two. Only what they write is left."""
        run = self.run
        if run.hook:
            self._run_ahead(run.hook.process, STEP_MS)
        if run.kill_ms is None:
            self._signal()
        if run.exit is None:
            self._run_ahead(run.process, SHORTEST_GRACE_MS)

    def event(self, event_type: str, reason: str, message: str) -> None:
        path, host = f"spec.{self.field}{{{self.spec['name']}}}", self.pod["spec"]["nodeName"]
        self.pods.api.record_event(self.pod, event_type, reason, message, "kubelet", host=host, field_path=path)

    def _is_looked_at_twice(self) -> bool:
        """News that came during the last attempt calls for one more: a new sandbox, or a kill after `postStart`."""
        if self.own.failure and self.own.failure.reason == "PostStartHookError":
            return True
        return self.own.restarts == 1 and self.now_ms - self.run.started_ms <= STEP_MS

    def _kill_for_memory(self) -> bool:
        container = self.container
        if not usage.is_out_of_memory(container):
            return False
        node = self.pods.api.find("Node", "", container.machine.name)
        if node and not 0 < usage.limit_of(container, "memory") < usage.memory_bytes(container):
            victim = container.process_rows()[-1:]
            message = "System OOM encountered" + "".join(f", victim process: {it.name}, pid: {it.pid}" for it in victim)
            self.pods.api.record_event(node, "Warning", "SystemOOM", message, "kubelet")
        self._end(KILLED, "OOMKilled")
        return True

    def _run_ahead(self, process: Process | None, duration_ms: int) -> None:
        time_ms = self.now_ms
        while process and process.wake_ms and time_ms < process.wake_ms <= self.now_ms + duration_ms:
            time_ms = process.wake_ms
            self.pods.execute(self.container, process, time_ms)

    def _signal(self) -> None:
        self.pods.catch_up(self.pod)
        self.container.stop_signal()
        self.pods.catch_up(self.pod)
        self.pods.rearm_probes(self.pod)

    def _stop_if_changed(self) -> None:
        run, name = self.run, self.spec["name"]
        if not run.is_stopping and not run.hook and (run.image != self.spec["image"] or run.resources):
            changed = f"Container {name} definition changed, will be restarted"
            changed = f"Init container {name} definition changed" if self.is_init else changed
            run.replaced = True
            self.stop(f"Container {name} resize requires restart" if run.resources else changed)

    def _after_hook(self) -> None:
        hook, self.run.hook = self.run.hook, None
        assert hook
        if hook.failure:
            title = hook.name[0].upper() + hook.name[1:]
            self.event("Warning", f"Failed{title}Hook", f"{title}Hook failed")
            if hook.name == "postStart":
                self.own.failure = WaitingReason("PostStartHookError", hook.failure)
                self.run.stopped_for = "postStart"
                self.stop("FailedPostStartHook")
                if self.run.hook and hooks.is_over(self.container, self.run.hook, self.now_ms):
                    self._after_hook()
        self.pods.catch_up(self.pod)
        self.pods.rearm_probes(self.pod)

    def _probe(self, kind: str) -> None:
        spec = self.spec[f"{kind}Probe"]
        if "exec" in spec or "httpGet" in spec:
            self.pods.catch_up(self.pod)
        failure, has_failed = probes.take_turn(self.container, kind, self.now_ms)
        if failure:
            outcome = "errored and resulted in unknown state" if failure.is_error else "failed"
            self.event("Warning", "Unhealthy", f"{kind.capitalize()} probe {outcome}: {failure.message}")
        if has_failed and kind != "readiness":
            self._stop_unhealthy(kind)
            self.watch()

    def _stop_unhealthy(self, kind: str) -> None:
        """If that leaves the pod nothing to run, it is the pod that the kubelet stops."""
        name, grace_seconds = self.spec["name"], self.spec[f"{kind}Probe"].get("terminationGracePeriodSeconds")
        self.run.stopped_for = f"{kind}Probe"
        self.run.replaced = self.pod["spec"]["restartPolicy"] != "Never" or self.is_sidecar
        others = {container["name"] for container in self.pod["spec"]["containers"]} - {name}
        if self.is_sidecar:
            self.stop(f"Init container {name} failed {kind} probe", grace_seconds)
        elif self.run.replaced:
            self.stop(f"Container {name} failed {kind} probe, will be restarted", grace_seconds)
        elif others & dict(self.state.live_runs()).keys():
            self.stop(f"Container {name} failed {kind} probe", grace_seconds)
        else:
            self.stop()

    def _notice_image(self) -> None:
        """Back-offs are kept for each image, so a new one starts afresh."""
        own = self.own
        if own.image != self.spec["image"]:
            own.image, own.pull, own.back_off_ms = self.spec["image"], BackOff(), 0
            own.failure, own.failed_attempts, own.due_ms = None, 0, None

    def _attempt(self, exited: ContainerRun | None, *, shows_failure: bool) -> None:
        self._notice_image()
        own = self.own
        own.waiting, own.due_ms = own.failure or own.waiting, None
        try:
            self._mind_back_off(exited)
            pulls.pull(self.pods, self.pod, self.spec, own.pull, self.event)
            env = self._configure()
        except Refusal as refusal:
            is_first = own.failure is None and not self.is_ephemeral
            own.failure = WaitingReason(refusal.reason, refusal.message)
            if shows_failure or (is_first and refusal.reason != "CrashLoopBackOff"):
                own.waiting = own.failure
            own.failed_attempts += 1
            own.due_ms = self.now_ms + (STEP_MS if is_first and not own.run else RETRY_MS)
            if own.failed_attempts > _RECORDED_ATTEMPTS and own.waiting == own.failure:
                own.due_ms = max(own.due_ms, refusal.until_ms or self.now_ms + probes.SLOW_PERIOD_MS)
        else:
            self._start(env)

    def _mind_back_off(self, exited: ContainerRun | None) -> None:
        own, name, pod = self.own, self.spec["name"], full_name(self.pod)
        if not exited or not exited.ended:
            return
        if self.now_ms < (until_ms := exited.ended.at_ms + own.back_off_ms):
            self.event("Warning", "BackOff", f"Back-off restarting failed container {name} in pod {pod}")
            message = f"back-off {format_duration(own.back_off_ms)} restarting failed container={name} pod={pod}"
            raise Refusal("CrashLoopBackOff", message, until_ms)
        own.back_off_ms = doubled(own.back_off_ms)

    def _configure(self) -> dict[str, str]:
        try:
            return creation.configure(self.pods, self.pod, self.spec)
        except Refusal as refusal:
            self.event("Warning", "Failed", f"Error: {refusal.message}")
            self.pods.watch_for_missing(self.pod)
            raise

    def _start(self, env: dict[str, str]) -> None:
        own, name, volumes = self.own, self.spec["name"], self.state.volumes
        self.pods.catch_up(self.pod)
        if own.run:
            own.previous, own.restarts = own.run, own.restarts + 1
        own.waiting = own.failure = None
        pinned = {
            mount["name"]: volumes[mount["name"]]
            for mount in self.spec.get("volumeMounts", ())
            if mount["name"] in volumes and ("subPath" in mount or "subPathExpr" in mount)
        }
        own.run = ContainerRun(self.spec["image"], self.now_ms, env, pinned)
        own.run.image_id = self.pods.library.id_on(self.pod["spec"]["nodeName"], self.spec["image"])
        self.event("Normal", "Created", f"Created container: {name}")
        container = self.container
        try:
            creation.check_mounts(container)
            launch(container, self.now_ms)
        except StartError as error:
            self.event("Warning", "Failed", f"Error: {(message := _START_FAILED.format(error))}")
            own.failure = WaitingReason("RunContainerError", message)
            self._end(128, "StartError", message)
            return
        self.pods.catch_up(self.pod)
        self.event("Normal", "Started", f"Started container {name}")
        if self._kill_for_memory():
            return
        own.run.hook = hooks.begin(container, "postStart", self.now_ms)
        self.pods.rearm_probes(self.pod)
        self.watch()

    def _end(self, code: int, reason: str = "", message: str = "") -> None:
        self.pods.catch_up(self.pod)
        own, run = self.own, self.run
        if run.hook:
            hooks.cut_short(self.container, run.hook)
            self._after_hook()
        message = message or self._termination_message(code)
        run.ended = Ending(code, reason or ("Error" if code else "Completed"), self.now_ms, message)
        run.process = run.hook = run.stop_by_ms = run.kill_ms = run.resources = run.kept_resources = None
        run.guests = {}
        run.disk.files, run.probes, run.pinned = {}, {}, {}
        if self.now_ms - run.started_ms > BACK_OFF_RESET_MS:
            own.back_off_ms = 0
        if not self.is_finished:
            own.waiting, own.due_ms = own.failure, self.now_ms + STEP_MS
        self.pods.rearm_probes(self.pod)

    def _termination_message(self, code: int) -> str:
        run, written = self.run, b""
        if run.process or run.disk.files:
            written = self.container.read(self.spec["terminationMessagePath"]) or b""
        if code and not written and self.spec["terminationMessagePolicy"] == "FallbackToLogsOnError":
            return "".join(f"{line.text}\n" for line in run.log[-80:])[-2048:]
        return written[-4096:].decode(errors="replace")
