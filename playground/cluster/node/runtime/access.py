"""The simulated runtime, as a node's server uses it: for logs, exec, files and metrics."""

from collections.abc import Callable, Sequence
from copy import deepcopy

from playground.cluster.node.runtime import probe_log, servers, usage
from playground.cluster.node.runtime.container import LOG_LINES, Container, spec_of
from playground.cluster.node.runtime.cpu import CpuMeter
from playground.cluster.node.runtime.running_pods import RunningPods
from playground.host.processes.running import give_input, take_orphans
from playground.host.processes.state import KILLED, Demand, Output, Process, StartError
from playground.machinery.objects import Json, uid_of
from playground.machinery.responses import LogLine, ResourceUsage


class ContainerAccess:
    """Each method takes a pod and the name of one of its containers."""

    IDLE_NODE = usage.IDLE_NODE

    def __init__(self, pods: RunningPods) -> None:
        self._pods = pods

    def catch_up(self, pod: Json) -> None:
        self._pods.catch_up(pod)

    def image(self, pod: Json, name: str) -> Json:
        return self._pods.library.entry_on(pod["spec"]["nodeName"], spec_of(pod, name)["image"])

    def log(self, pod: Json, name: str, *, previous: bool = False) -> list[LogLine] | None:
        """While a container waits to restart, its last run is both the current and the previous one."""
        state = self._pods.foreseen(pod)
        own = state.containers.get(name) if state else None
        if not state or not own or not (run := own.previous if previous and not own.waiting else own.run):
            return None
        container = Container(self._pods, pod, spec_of(pod, name), state, run, self._pods.state.disks)
        lines = [*(() if run.rotated else servers.start_up_log(container)), *run.log]
        end_ms = run.ended.at_ms if run.ended else self._pods.now_ms
        lines = sorted((line for line in lines if line.time_ms <= end_ms), key=lambda line: line.time_ms)[-LOG_LINES:]
        return sorted((*lines, *probe_log.lines(run, end_ms)), key=lambda line: line.time_ms)

    def next_line_ms(self, pod: Json, name: str) -> int | None:
        """Any of the pod's containers may write the file that this one follows."""
        if not (state := self._pods.foreseen(pod)):
            return None
        times = [run.process.wake_ms for _, run in state.live_runs() if run.process]
        if (own := state.containers.get(name)) and own.run:
            times += [line.time_ms for line in own.run.log]
            times += probe_log.next_times_ms(own.run, self._pods.now_ms)
        return min((time_ms for time_ms in times if time_ms and time_ms > self._pods.now_ms), default=None)

    def write_log(self, pod: Json, name: str, text: str) -> None:
        if container := self._pods.container(pod, name):
            container.log(Output(self._pods.now_ms, "stdout", text))
            container.rotate_log()

    def end(self, pod: Json, name: str, exit_code: int) -> None:
        self._pods.end(pod, name, exit_code)

    def meter(self) -> Callable[[Json], dict[str, ResourceUsage]]:
        """Gives what each running container of a pod uses. It holds for the present moment."""
        cpu = CpuMeter(self._pods)
        return lambda pod: {
            it.spec["name"]: ResourceUsage(cpu.millis(it), usage.memory_bytes(it)) for it in self._pods.containers(pod)
        }

    def spawn(
        self, pod: Json, name: str, argv: Sequence[str], stdin: str = "", *, interactive: bool = False
    ) -> Process:
        """The caller keeps the process, and has it `resume`d. Raises `StartError`."""
        if not (container := self._pods.container(pod, name)):
            raise StartError("container is not running")
        self._pods.catch_up(pod)
        process = container.spawn(argv, stdin, interactive=interactive)
        process.guest_of = _start_of(container)
        return process

    def resume(self, pod: Json, name: str, process: Process) -> list[Output]:
        container = self._pods.container(pod, name)
        if not container or process.guest_of != _start_of(container):
            process.exit, process.wake_ms, process.idle = KILLED, None, False
            return []
        self._pods.catch_up(pod)
        outputs = self._pods.execute(container, process, self._pods.now_ms)
        if orphans := take_orphans(process):
            container.adopt(orphans)
        _note_guest(container, process)
        self._after_writing(pod)
        return outputs

    def give_input(self, pod: Json, name: str, text: str) -> list[Output]:
        """Pass it to the main process, and return what that prints at once."""
        self._pods.catch_up(pod)
        container = self._pods.container(pod, name)
        if not container or not (process := container.run.process):
            return []
        give_input(process, text, self._pods.now_ms, closes=bool(container.spec.get("stdinOnce")))
        outputs = self._pods.execute(container, process, self._pods.now_ms)
        for output in outputs:
            container.log(output)
        self._after_writing(pod)
        return outputs

    def _after_writing(self, pod: Json) -> None:
        self._pods.catch_up(pod)
        self._pods.touch(pod)


def _note_guest(container: Container, process: Process) -> None:
    """It counts towards its container, and is killed with it."""
    guests, tasks = container.run.guests, process.tasks[process.idle :]
    guests.pop(str(process.pid), None)
    if demands := [deepcopy(task.demand) for task in tasks if task.demand != Demand() and process.exit is None]:
        guests[str(process.pid)] = demands
    if usage.is_out_of_memory(container):
        process.exit, process.wake_ms, process.idle = KILLED, None, False


def _start_of(container: Container) -> str:
    return f"{uid_of(container.pod)}/{container.run.started_ms}"
