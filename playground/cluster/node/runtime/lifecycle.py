"""The life of one container: pulled, started, probed, ended, and started again after a back-off."""

from dataclasses import dataclass

from playground.cluster.node.images.catalogue import InvalidImageName
from playground.cluster.node.runtime import environment, probes
from playground.cluster.node.runtime.container import Container, security
from playground.cluster.node.runtime.launch import launch
from playground.cluster.node.runtime.running_pods import RunningPods
from playground.cluster.node.runtime.state import (
    ContainerRun,
    ContainerState,
    Ending,
    PodRecord,
    PullBackOff,
    WaitingReason,
)
from playground.host.processes.state import KILLED, StartError
from playground.limits import MIB
from playground.machinery.clock import SECOND_MS
from playground.machinery.core.pod_spec import is_sidecar
from playground.machinery.go.durations import format_duration
from playground.machinery.objects import Json, dig, name_of, namespace_of, uid_of
from playground.machinery.quantity import parse_quantity

STEP_MS = SECOND_MS
"""How long the kubelet takes to act on what it has just seen."""
FIRST_BACK_OFF_MS = 10 * SECOND_MS
LONGEST_BACK_OFF_MS = 300 * SECOND_MS
BACK_OFF_RESET_MS = 600 * SECOND_MS
PULL_ERROR_SHOWN_MS = 4 * SECOND_MS
_START_FAILED = (
    "failed to create containerd task: failed to create shim task: OCI runtime create failed: runc create failed: "
    "unable to start container process: error during container init: {}"
)


@dataclass
class Lifecycle:
    pods: RunningPods
    pod: Json
    spec: Json
    state: PodRecord
    is_init: bool

    def __post_init__(self) -> None:
        self.now_ms = self.pods.now_ms
        self.own = self.state.containers.setdefault(self.spec["name"], ContainerState())

    @property
    def run(self) -> ContainerRun:
        """The latest, once there is one."""
        assert self.own.run
        return self.own.run

    @property
    def container(self) -> Container:
        return Container(self.pods, self.pod, self.spec, self.state, self.run, self.pods.state.disks)

    @property
    def is_sidecar(self) -> bool:
        return self.is_init and is_sidecar(self.spec)

    @property
    def is_running(self) -> bool:
        return self.own.run is not None and not self.own.run.ended

    @property
    def has_started(self) -> bool:
        return self.is_running and not probes.is_starting(self.container)

    @property
    def exit_code(self) -> int | None:
        run = self.own.run
        return run.ended.exit_code if run and run.ended else None

    @property
    def is_finished(self) -> bool:
        """It has ended, and will not be started again."""
        policy = self.pod["spec"]["restartPolicy"]
        if self.exit_code is None or self.is_sidecar or self.run.replaced:
            return False
        return policy == "Never" or (self.exit_code == 0 and (policy == "OnFailure" or self.is_init))

    def due_ms(self) -> int | None:
        if not self.is_running:
            return self.own.due_ms
        run = self.run
        times = [run.kill_ms, run.process.due_ms if run.process else None]
        return min(filter(None, times + [probe.due_ms for probe in run.probes.values()]), default=None)

    def sync(self) -> None:
        if self.is_running:
            self._watch()
        elif not self.is_finished:
            self._try_to_start()

    def stop(self, message: str = "", grace_seconds: int = 0) -> None:
        """A server ends at once. A script, as process 1, ignores the signal until the grace period is over."""
        self.event("Normal", "Killing", message or f"Stopping container {self.spec['name']}")
        self._hook("preStop")
        if self.container.handles_term:
            self._end(0)
        elif grace_seconds:
            self.run.kill_ms = self.now_ms + grace_seconds * SECOND_MS
        else:
            self._end(KILLED)

    def event(self, event_type: str, reason: str, message: str) -> None:
        path = f"spec.{'initContainers' if self.is_init else 'containers'}{{{self.spec['name']}}}"
        host = self.pod["spec"]["nodeName"]
        self.pods.api.record_event(self.pod, event_type, reason, message, "kubelet", host=host, field_path=path)

    @property
    def _pod_name(self) -> str:
        return f"{name_of(self.pod)}_{namespace_of(self.pod)}({uid_of(self.pod)})"

    def _watch(self) -> None:
        run = self.run
        if (code := run.process.exit if run.exit is None and run.process else run.exit) is not None:
            self._end(code)
        elif run.kill_ms is not None and run.kill_ms <= self.now_ms:
            self._end(KILLED)
        elif run.image != self.spec["image"]:
            run.replaced = True
            self.stop(f"Container {self.spec['name']} definition changed, will be restarted")
            self._try_to_start()
        else:
            for kind in probes.KINDS:
                probe = run.probes.get(kind)
                if self.is_running and probe and probe.due_ms is not None and probe.due_ms <= self.now_ms:
                    self._probe(kind)

    def _probe(self, kind: str) -> None:
        run, spec = self.run, self.spec[f"{kind}Probe"]
        if "exec" in spec or "httpGet" in spec:
            self.pods.catch_up(self.pod)
        failure, has_failed = probes.take_turn(self.container, kind, self.now_ms)
        if failure is not None:
            self.event("Warning", "Unhealthy", f"{kind.capitalize()} probe failed: {failure}")
        if has_failed and kind != "readiness" and run.kill_ms is None:
            run.probes[kind].due_ms = None
            message = f"Container {self.spec['name']} failed {kind} probe"
            if self.pod["spec"]["restartPolicy"] != "Never" or self.is_sidecar:
                message += ", will be restarted"
                run.unhealthy = True
            grace = spec.get("terminationGracePeriodSeconds", self.pod["spec"].get("terminationGracePeriodSeconds", 0))
            self.stop(message, grace)
            if self.is_finished and run.unhealthy:
                run.replaced = True
                self.own.due_ms = self.now_ms + STEP_MS

    def _try_to_start(self) -> None:
        own = self.own
        if own.image != self.spec["image"]:
            own.pull, own.back_off_ms, own.restart_ms, own.due_ms = PullBackOff(), 0, 0, None
            own.image = self.spec["image"]
        if (own.due_ms or 0) > self.now_ms:
            return
        own.due_ms = None
        if own.restart_ms > self.now_ms:
            self._back_off()
        elif self._pull() and (env := self._configure()) is not None:
            self._start(env)

    def _back_off(self) -> None:
        name, delay = self.spec["name"], format_duration(self.own.back_off_ms)
        self.event("Warning", "BackOff", f"Back-off restarting failed container {name} in pod {self._pod_name}")
        self._wait("CrashLoopBackOff", f"back-off {delay} restarting failed container={name} pod={self._pod_name}")
        self.own.due_ms = self.own.restart_ms

    def _wait(self, reason: str, message: str) -> None:
        self.own.waiting = WaitingReason(reason, message)

    def _refuse(self, event_reason: str, reason: str, message: str, event_type: str = "Warning") -> bool:
        self.event(event_type, event_reason, message)
        self.event("Warning", "Failed", f"Error: {reason}")
        self._wait(reason, message)
        return False

    def _pull(self) -> bool:
        image, policy = self.spec["image"], self.spec["imagePullPolicy"]
        try:
            entry = self.pods.catalogue.entry(image)
        except InvalidImageName as error:
            return self._refuse("InspectFailed", "InvalidImageName", str(error))
        pulled, node = self.pods.state.pulled, self.pod["spec"]["nodeName"]
        is_present = entry["reference"] in pulled.get(node, ())
        if is_present and policy != "Always":
            self.event("Normal", "Pulled", f'Container image "{image}" already present on machine')
            return True
        if policy == "Never":
            message = f'Container image "{image}" is not present with pull policy of Never'
            return self._refuse("ErrImageNeverPull", "ErrImageNeverPull", message)
        if "pull_error" in entry:
            self._fail_to_pull(image, entry["pull_error"])
            return False
        if not is_present:
            pulled[node] = [*pulled.get(node, ()), entry["reference"]]
        self.event("Normal", "Pulling", f'Pulling image "{image}"')
        took = f"in 812ms (812ms including waiting). Image size: {entry['size_mb'] * MIB} bytes."
        self.event("Normal", "Pulled", f'Successfully pulled image "{image}" {took}')
        return True

    def _fail_to_pull(self, image: str, error: str) -> None:
        pull = self.own.pull
        if self.now_ms < pull.again_ms:
            message = f'Back-off pulling image "{image}"'
            self._refuse("BackOff", "ImagePullBackOff", message, "Normal")
            self._wait("ImagePullBackOff", f"{message}: ErrImagePull: {error}")
            self.own.due_ms = pull.again_ms
            return
        self.event("Normal", "Pulling", f'Pulling image "{image}"')
        self._refuse("Failed", "ErrImagePull", f'Failed to pull image "{image}": {error}')
        self._wait("ErrImagePull", error)
        pull.back_off_ms = _doubled(pull.back_off_ms)
        pull.again_ms = self.now_ms + pull.back_off_ms
        self.own.due_ms = self.now_ms + PULL_ERROR_SHOWN_MS

    def _configure(self) -> dict[str, str] | None:
        try:
            self._check_user()
            return environment.declared(self.pods.api, self.pod, self.spec)
        except environment.ConfigError as error:
            self.event("Warning", "Failed", f"Error: {error}")
            self._wait("CreateContainerConfigError", str(error))
            self.pods.watch_for_missing(self.pod)
            return None

    def _check_user(self) -> None:
        if not security(self.pod, self.spec, "runAsNonRoot"):
            return
        chosen = security(self.pod, self.spec, "runAsUser")
        user = self.pods.catalogue.entry(self.spec["image"])["user"]
        if chosen == 0:
            problem = "container's runAsUser breaks non-root policy"
        elif chosen is None and user in ("", "0"):
            problem = "container has runAsNonRoot and image will run as root"
        elif chosen is None and not user.isdecimal():
            problem = (
                f"container has runAsNonRoot and image has non-numeric user ({user}), cannot verify user is non-root"
            )
        else:
            return
        raise environment.ConfigError(f'{problem} (pod: "{self._pod_name}", container: {self.spec["name"]})')

    def _start(self, env: dict[str, str]) -> None:
        own, name, volumes = self.own, self.spec["name"], self.state.volumes
        self.pods.catch_up(self.pod)
        if own.run:
            own.previous, own.restarts = own.run, own.restarts + 1
            own.back_off_ms = 0 if own.run.image != self.spec["image"] else _doubled(own.back_off_ms)
        own.waiting = None
        pinned = {
            mount["name"]: volumes[mount["name"]]
            for mount in self.spec.get("volumeMounts", ())
            if mount["name"] in volumes and ("subPath" in mount or "subPathExpr" in mount)
        }
        own.run = ContainerRun(self.spec["image"], self.now_ms, env, pinned)
        self.event("Normal", "Created", f"Created container: {name}")
        try:
            launch(self.container, self.now_ms)
        except StartError as error:
            self.event("Warning", "Failed", f"Error: {_START_FAILED.format(error)}")
            self._end(128, "StartError", _START_FAILED.format(error))
            return
        self.pods.catch_up(self.pod)
        self.event("Normal", "Started", f"Started container {name}")
        limit, container = dig(self.spec, "resources", "limits", "memory"), self.container
        if limit and container.run.servers and 0 < parse_quantity(limit) < container.image["memory_mib"] * MIB:
            self._end(KILLED, "OOMKilled")
        elif self._hook("postStart"):
            self.pods.rearm_probes(self.pod)
            self._watch()
        else:
            self.stop("FailedPostStartHook")

    def _hook(self, name: str) -> bool:
        action = dig(self.spec, "lifecycle", name)
        failure = probes.attempt(self.container, action, self.now_ms) if action else None
        if failure is not None:
            title = name[0].upper() + name[1:]
            self.event("Warning", f"Failed{title}Hook", f"{title}Hook failed")
        return failure is None

    def _end(self, code: int, reason: str = "", message: str = "") -> None:
        self.pods.catch_up(self.pod)
        own, container = self.own, self.container
        if not message and container.run.process:
            message = (container.read(self.spec["terminationMessagePath"]) or b"").decode(errors="replace")[:4096]
        if code and not message and self.spec.get("terminationMessagePolicy") == "FallbackToLogsOnError":
            message = "".join(f"{text}\n" for _, text in container.run.log[-80:])[-2048:]
        reason = reason or ("Error" if code else "Completed")
        run = container.run
        run.ended = Ending(code, reason, self.now_ms, message)
        run.process, run.disk.files, run.probes, run.kill_ms, run.pinned = None, {}, {}, None, {}
        if self.now_ms - run.started_ms > BACK_OFF_RESET_MS:
            own.back_off_ms = 0
        own.restart_ms = self.now_ms + own.back_off_ms
        if not self.is_finished:
            own.due_ms = self.now_ms + STEP_MS
        self.pods.rearm_probes(self.pod)


def _doubled(back_off_ms: int) -> int:
    return min(back_off_ms * 2 or FIRST_BACK_OFF_MS, LONGEST_BACK_OFF_MS)
