"""The pods that the simulated runtime runs: their containers, and the catching up of their processes."""

from collections.abc import Callable, Mapping

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.network.host_network import ClusterNetwork
from playground.cluster.node.images.catalogue import Catalogue
from playground.cluster.node.images.library import Library
from playground.cluster.node.runtime import image_programs, kernel, probes, process_table, servers, usage
from playground.cluster.node.runtime.container import Container, containers_of
from playground.cluster.node.runtime.disks import VolumeDisk
from playground.cluster.node.runtime.mounter import Mounter
from playground.cluster.node.runtime.state import PodRecord, RuntimeState
from playground.host.network import HttpRequest, HttpResponse
from playground.host.processes import running
from playground.host.processes.process_host import ProcessHost, Running
from playground.host.processes.state import Output, Process
from playground.host.processes.table import ProcessRow
from playground.host.program import Programs
from playground.host.tree import Changes, size_of
from playground.machinery.objects import Json, key_of, namespace_of, uid_of
from playground.machinery.records import Records


class RunningPods:
    """Shared by the kubelet's side of the runtime and the side that serves logs and exec."""

    def __init__(
        self,
        api: InternalClient,
        network: ClusterNetwork,
        programs: Programs,
        state: RuntimeState,
        wake: Callable[[str], None],
    ) -> None:
        self.api, self.common_programs, self.state, self._wake = api, programs, state, wake
        self.network = network
        self.catalogue = Catalogue(state.images)
        self.library = Library(self.catalogue, state.engines)
        self.mounter = Mounter(api, state.disks)
        self.syncing: Json | None = None
        """The pod that the kubelet is at work on."""
        self.on_usage: Callable[[], None] = lambda: None
        self._programs: dict[str, Programs] = {}
        self._maybe_lazy = set(state.pods)
        self._is_executing = False

    @property
    def now_ms(self) -> int:
        return self.api.clock.now_ms

    def state_of(self, pod: Json) -> PodRecord | None:
        state = self.state.pods.get(key_of(pod))
        return state if state and state.uid == uid_of(pod) else None

    def containers(self, pod: Json) -> list[Container]:
        """The running ones."""
        state = self.state_of(pod)
        return containers_of(self, pod, state, self.state.disks) if state else []

    def container(self, pod: Json, name: str) -> Container | None:
        return next((container for container in self.containers(pod) if container.spec["name"] == name), None)

    def programs_of(self, image: Json) -> Programs:
        if (reference := image.get("base_reference") or image["reference"]) not in self._programs:
            self._programs[reference] = image_programs.programs_of(image, self.common_programs)
        return self._programs[reference]

    def process_rows(self, container: Container) -> list[ProcessRow]:
        return process_table.visible_rows(container)

    def kernel_files(self, container: Container) -> Mapping[str, str]:
        return kernel.kernel_files(container)

    def has_lazy_loops(self) -> bool:
        """Whether logs or files grow with no timer to tell of it."""
        for key in list(self._maybe_lazy):
            state = self.state.pods.get(key)
            if state and any(run.process and run.process.is_lazy for _, run in state.live_runs()):
                return True
            self._maybe_lazy.remove(key)
        return False

    def has_room(self, before: Changes, after: Changes) -> bool:
        """All containers together may write as much as the learner. Small disks are spared the count."""
        limits, size = self.api.limits, size_of(after)
        gain = size - size_of(before)
        if gain <= 0 or size <= limits.file_bytes // limits.pods:
            return True
        own = (run.disk for state in self.state.pods.values() for _, run in state.live_runs())
        on_machines = sum(size_of(machine.disk.saved) for machine in self.state.disks.machines.values())
        return (
            sum(size_of(disk.files) for disk in (*self.state.disks.values(), *own)) + on_machines + gain
            <= limits.file_bytes
        )

    def room_at(self, container: Container, path: str) -> int:
        return usage.room_at(container, path)

    def tmpfs_at(self, container: Container, path: str) -> tuple[int, int] | None:
        return usage.tmpfs_at(container, path)

    def note_usage(self, pod: Json) -> None:
        """What the pod uses may have changed, so tell those who go by that."""
        self.on_usage()
        machines = self.state.disks.machines
        if machines.is_booting or not (running := self.containers(pod)):
            return
        state = machines[node := pod["spec"]["nodeName"]].state
        if state.pressures or state.kubelet.get("evictionHard") or usage.concerns_node(running):
            state.has_heavy_pods = True
            self._wake(f"/{node}")

    def watch(self, pod: Json, topic: str) -> None:
        if self.state_of(pod):
            self.state.watch(key_of(pod), topic)

    def watch_for_missing(self, pod: Json) -> None:
        """Look at the pod again when something that it lacks may have appeared."""
        self.watch(pod, missing_topic(pod))

    def rearm_probes(self, pod: Json) -> None:
        """Something in the pod has changed, so its probes may now have other results."""
        if self.state.disks.machines.is_booting:
            return
        for container in self.containers(pod):
            probes.arm(container, self.now_ms)

    def touch(self, pod: Json) -> None:
        """The pod was changed from outside."""
        if state := self.state_of(pod):
            state.news = True
            self._wake(key_of(pod))

    def end(self, pod: Json, name: str, exit_code: int) -> None:
        if container := self.container(pod, name):
            container.run.exit = exit_code
            self.touch(pod)

    def listener(self, pod: Json, port: int) -> str | None:
        found = servers.on_port(self.containers(pod), port)
        return servers.protocol_of(*found) if found else None

    def http(self, pod: Json, port: int, request: HttpRequest) -> HttpResponse | None:
        found = servers.on_port(self.containers(pod), port)
        if not found or servers.protocol_of(*found) != "http":
            return None
        if found[1].root:
            self.catch_up(pod)
        return servers.answer(*found, request, self.now_ms)

    def catch_up(self, pod: Json) -> None:
        """Run what was left for later, in the pod and in those that share a disk with it."""
        if not self._is_executing:
            self._run_group(pod, self.state.pods, self.state.disks)

    def foreseen(self, pod: Json) -> PodRecord | None:
        """The pod's state as it would be after catching up, worked out on a copy."""
        state = self.state_of(pod)
        if not state or not any(run.process for _, run in state.live_runs()):
            return state
        states = self.state.pods.copy_of(self._group(pod))
        self._run_group(pod, states, self.state.disks.copy_of(name for it in states.values() for name in it.disks))
        return states[key_of(pod)]

    def execute(self, container: ProcessHost, process: Process, now_ms: int) -> list[Output]:
        """Run a process other than the container's own, whose output is not logged."""
        outputs: list[Output] = []
        self._run([Running(container, process, outputs.append)], now_ms)
        return outputs

    def _group(self, pod: Json) -> list[str]:
        state = self.state_of(pod)
        return self.mounter.sharing(key_of(pod), state) if state else []

    def _run_group(self, pod: Json, states: Mapping[str, PodRecord], disks: Records[VolumeDisk]) -> None:
        """Only the pod that the kubelet is syncing does what is due: the others wait for their own timers."""
        containers, processes = [], []
        for key in self._group(pod):
            member = pod if key == key_of(pod) else self.api.store.of_kind("Pod").get(key)
            for container in containers_of(self, member, states[key], disks) if member else ():
                process = container.run.process
                if process and (member is self.syncing or (process.due_ms or self.now_ms + 1) > self.now_ms):
                    containers.append(container)
                    processes.append(Running(container, process, container.log))
                    self._maybe_lazy.add(key)
        if processes:
            self._run(processes, self.now_ms)
        for container in containers:
            container.rotate_log()

    def _run(self, processes: list[Running], now_ms: int) -> None:
        was_executing, self._is_executing = self._is_executing, True
        try:
            running.run(processes, now_ms)
        finally:
            self._is_executing = was_executing


def missing_topic(obj: Json) -> str:
    return f"missing/{namespace_of(obj)}"
