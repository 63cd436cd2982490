"""The simulated runtime: what the kubelet asks of it, and what `logs`, `exec` and the network tools do."""

import posixpath
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.apiserver.store import Change
from playground.cluster.node.images.catalogue import Catalogue
from playground.cluster.node.runtime import probes, servers, volumes
from playground.cluster.node.runtime.container import LOG_LINES, Box, ContainerShell, Output, Running, StartError
from playground.cluster.node.runtime.interface import Containers
from playground.cluster.node.runtime.lifecycle import KILLED
from playground.cluster.node.runtime.mounter import Mounter
from playground.cluster.node.runtime.pod import PodContainers
from playground.cluster.node.runtime.servers import Request, Response
from playground.limits import MIB
from playground.machinery.clock import SECOND_MS
from playground.machinery.core.pod_spec import all_containers
from playground.machinery.objects import Json, clone, dig, key_of, namespace_of, uid_of
from playground.machinery.quantity import milli

VOLUME_REFRESH_MS = 60 * SECOND_MS
_CONFIGURATION = ("ConfigMap", "Secret", "PersistentVolumeClaim")
_NETWORK = ("Service", "EndpointSlice", "NetworkPolicy")
WATCHES = (*_CONFIGURATION, *_NETWORK, "PersistentVolume")


class Simulation(NamedTuple):
    """Chooses the simulated runtime for a new cluster."""

    shell: ContainerShell
    images: Sequence[Json] = ()


class LogLine(NamedTuple):
    time_ms: int
    text: str


class Usage(NamedTuple):
    cpu_millis: int
    memory_bytes: int


def new_memory(images: Sequence[Json]) -> Json:
    """`watchers`: by topic, the pods to look at when it changes. `pulled`: by node, its images."""
    return {"images": clone(list(images)), "pods": {}, "disks": {}, "watchers": {}, "pulled": {}}


class SimulatedRuntime:
    def __init__(self, api: InternalClient, shell: ContainerShell, memory: Json, wake: Callable[[str], None]) -> None:
        self.api, self.shell, self.memory, self._wake = api, shell, memory, wake
        self.disks: Json = memory["disks"]
        self.catalogue = Catalogue(memory["images"])
        self._pods: Json = memory["pods"]
        self._mounter = Mounter(api, self.disks)
        self._is_executing = False
        self._syncing: Json = {}

    def notice(self, change: Change) -> Iterator[str]:
        """The pods that the change concerns. Each then `has_news`."""
        if change.kind == "PersistentVolume" and not change.new:
            self.disks.pop(volumes.LASTING + uid_of(change.obj), None)
        if change.kind == "Pod":
            old, new, key = change.old, change.new, key_of(change.obj)
            if (
                "readinessGates" in change.obj["spec"]
                and key in self._pods
                and change.request.field_manager != "kubelet"
            ):
                self._pods[key]["news"] = True
            shown = ("labels", "annotations")
            if old and new and any(old["metadata"].get(field) != new["metadata"].get(field) for field in shown):
                state = self._pods.get(key)
                if state and state["volumes"]:
                    state |= {"news": True, "refresh_ms": self._now_ms}
            return
        own = f"{change.kind}/{key_of(change.obj)}"
        topics = ("network",) if change.kind in _NETWORK else (own, f"missing/{namespace_of(change.obj)}")
        for topic in topics:
            for key in self.memory["watchers"].get(topic, ()):
                state = self._pods[key]
                if topic == own:
                    state.setdefault("refresh_ms", self._now_ms + VOLUME_REFRESH_MS)
                state["news"] = True
                yield key

    def has_news(self, pod: Json) -> bool:
        return "news" in self._pods.get(key_of(pod), ())

    def has_lazy_loops(self) -> bool:
        """Whether logs or files grow with no timer to tell of it."""
        containers = (container for state in self._pods.values() for container in state["containers"].values())
        processes = (dig(container, "run", "process") for container in containers)
        return any(process and process["wake_ms"] != process["due_ms"] for process in processes)

    def mount(self, pod: Json) -> bool:
        state = self._state(pod)
        if state is None:
            self.remove(key_of(pod))
            state = self._pods[key_of(pod)] = {"uid": uid_of(pod), "containers": {}, "volumes": {}}
        if state["containers"]:
            return True
        state.pop("news", None)
        state.pop("refresh_ms", None)
        for volume in volumes.stored_volumes(pod):
            for kind, name in volumes.sources_of(volume):
                self._watch(pod, f"{kind}/{namespace_of(pod)}/{name}")
        if not (is_mounted := self._mounter.mount(pod, state)):
            self.watch(pod, "missing")
        return is_mounted

    def sync(self, pod: Json, now_ms: int) -> Containers:
        state, self._syncing = self._pods[key_of(pod)], pod
        if state.pop("news", False):
            for box in self.running_containers(pod):
                if "process" in box.run:
                    self.shell.hurry(box.run["process"], now_ms)
            self.stir(pod)
        if state.get("refresh_ms", now_ms + 1) <= now_ms:
            self.catch_up(pod)
            del state["refresh_ms"]
            self._mounter.mount(pod, state)
            self.stir(pod)
        if any(dig(box.run, "process", "due_ms", default=now_ms + 1) <= now_ms for box in self.running_containers(pod)):
            self.catch_up(pod)
            self.stir(pod)
        containers = PodContainers(self, pod, state).sync(now_ms)
        self._syncing = {}
        times = (containers.next_change_ms, state.get("refresh_ms"))
        return containers._replace(next_change_ms=min(filter(None, times), default=None))

    def stop(self, pod: Json) -> Containers | None:
        state = self._state(pod)
        return PodContainers(self, pod, state).stop() if state else None

    def remove(self, key: str) -> None:
        if state := self._pods.pop(key, None):
            self._mounter.unmount(key, state)
            for topic in state.get("topics", ()):
                del self.memory["watchers"][topic][key]
                if not self.memory["watchers"][topic]:
                    del self.memory["watchers"][topic]

    def watch(self, pod: Json, what: str) -> None:
        """Look at the pod again when the `network` changes, or when something `missing` may have appeared."""
        self._watch(pod, what if what == "network" else f"{what}/{namespace_of(pod)}")

    def stir(self, pod: Json) -> None:
        """Something in the pod has changed, so its probes may now have other results."""
        for box in self.running_containers(pod):
            probes.arm(box, self._now_ms)

    def touch(self, pod: Json) -> None:
        """The pod was changed from outside."""
        if state := self._state(pod):
            state["news"] = True
            self._wake(key_of(pod))

    def catch_up(self, pod: Json) -> None:
        """Run what was left for later, in the pod and in those that share a disk with it."""
        if not self._is_executing:
            self._run_group(pod, self._pods, self.disks)

    def execute(self, box: Box, process: Json, now_ms: int) -> list[Output]:
        outputs: list[Output] = []
        self._run([Running(box, process, outputs.append)], now_ms)
        return outputs

    def has_room(self, before: volumes.Disk, after: volumes.Disk) -> bool:
        """All containers together may write as much as the learner. Small disks are spared the count."""
        limits, size = self.api.limits, volumes.size_of(after)
        gain = size - volumes.size_of(before)
        if gain <= 0 or size <= limits.file_bytes // limits.pods:
            return True
        runs = (each.get("run", {}) for state in self._pods.values() for each in state["containers"].values())
        used = sum(volumes.size_of(holder.get("files", {})) for holder in (*self.disks.values(), *runs))
        return used + gain <= limits.file_bytes

    def running_containers(self, pod: Json) -> list[Box]:
        return self._boxes_in(pod, self._state(pod), self.disks)

    def server_on(self, pod: Json, port: int) -> tuple[Box, Json] | None:
        boxes = self.running_containers(pod)
        return next(((box, server) for box in boxes if (server := servers.on_port(box.run, port))), None)

    def image(self, pod: Json, name: str) -> Json:
        return self.catalogue.entry(_spec_of(pod, name)["image"])

    def log(self, pod: Json, name: str, *, previous: bool = False) -> list[LogLine] | None:
        """While a container waits to restart, its last run is both the current and the previous one."""
        state = self._foreseen(pod)
        own = dig(state, "containers", name, default={})
        run = own.get("previous" if previous and "waiting" not in own else "run")
        if not state or not run:
            return None
        box = Box(self, pod, _spec_of(pod, name), state, run, self.disks)
        lines = [*(() if "rotated" in run else servers.start_up_log(box)), *run.get("log", ())]
        past = [LogLine(*line) for line in lines if line[0] <= dig(run, "ended", "at_ms", default=self._now_ms)]
        return sorted(past, key=lambda line: line.time_ms)[-LOG_LINES:]

    def next_line_ms(self, pod: Json, name: str) -> int | None:
        """Any of the pod's containers may write the file that this one follows."""
        containers = dig(self._foreseen(pod), "containers", default={})
        times = [dig(container, "run", "process", "wake_ms") for container in containers.values()]
        times += [time_ms for time_ms, _ in dig(containers, name, "run", "log", default=())]
        return min((time_ms for time_ms in times if time_ms and time_ms > self._now_ms), default=None)

    def write_log(self, pod: Json, name: str, text: str) -> None:
        if box := self._box(pod, name):
            box.log(Output(self._now_ms, "stdout", text))
            box.rotate_log()

    def end(self, pod: Json, name: str, exit_code: int) -> None:
        if box := self._box(pod, name):
            box.run["exit"] = exit_code
            self.touch(pod)

    def usage(self, pod: Json, name: str) -> Usage | None:
        if not (box := self._box(pod, name)):
            return None
        serves = bool(box.run.get("servers"))
        cpu = 1000 if dig(box.run, "process", "busy") else box.image["cpu_millis"] * serves
        limit = milli(dig(box.spec, "resources", "limits", "cpu", default=0))
        return Usage(min(cpu, limit or cpu), box.image["memory_mib"] * MIB if serves else MIB // 2)

    def listener(self, pod: Json, port: int) -> str | None:
        found = self.server_on(pod, port)
        return servers.protocol_of(*found) if found else None

    def http(self, pod: Json, port: int, request: Request) -> Response | None:
        found = self.server_on(pod, port)
        if not found or servers.protocol_of(*found) != "http":
            return None
        if found[1].get("root"):
            self.catch_up(pod)
        return servers.answer(*found, request, self._now_ms)

    def spawn(self, pod: Json, name: str, argv: Sequence[str], stdin: str = "", *, interactive: bool = False) -> Json:
        if not (box := self._box(pod, name)):
            raise StartError("container is not running")
        self.catch_up(pod)
        process = self.shell.spawn(box, argv, stdin, interactive=interactive)
        return process | {"inside": [uid_of(pod), box.run["started_ms"]]}

    def feed(self, process: Json, line: str) -> None:
        self.shell.feed(process, line)

    def resume(self, pod: Json, name: str, process: Json) -> list[Output]:
        box = self._box(pod, name)
        if not box or process["inside"] != [uid_of(pod), box.run["started_ms"]]:
            process |= {"exit": KILLED, "wake_ms": None, "idle": False}
            return []
        self.catch_up(pod)
        outputs = self.execute(box, process, self._now_ms)
        self._after_writing(pod)
        return outputs

    def read_file(self, pod: Json, name: str, path: str) -> bytes | None:
        self.catch_up(pod)
        return box.read(path) if (box := self._box(pod, name)) else None

    def list_files(self, pod: Json, name: str, folder: str) -> list[str]:
        self.catch_up(pod)
        if not (box := self._box(pod, name)):
            return []
        start = volumes.clean(posixpath.join(box.working_dir, folder)) + "/"
        return sorted(path for path, entry in box.files().items() if path.startswith(start) and entry[0] == "file")

    def write_file(self, pod: Json, name: str, path: str, content: bytes) -> bool:
        self.catch_up(pod)
        box = self._box(pod, name)
        written = box is not None and box.write(path, content)
        self._after_writing(pod)
        return written

    @property
    def _now_ms(self) -> int:
        return self.api.clock.now_ms

    def _state(self, pod: Json) -> Json | None:
        state = self._pods.get(key_of(pod))
        return state if state and state["uid"] == uid_of(pod) else None

    def _watch(self, pod: Json, topic: str) -> None:
        state = self._state(pod)
        if state and topic not in state.setdefault("topics", []):
            state["topics"].append(topic)
            self.memory["watchers"].setdefault(topic, {})[key_of(pod)] = 1

    def _boxes_in(self, pod: Json, state: Json | None, disks: Json) -> list[Box]:
        """The running containers."""
        if not state:
            return []
        runs = {name: container.get("run") for name, container in state["containers"].items()}
        live = {name: run for name, run in runs.items() if run and "ended" not in run}
        return [Box(self, pod, _spec_of(pod, name), state, run, disks) for name, run in live.items()]

    def _box(self, pod: Json, name: str) -> Box | None:
        return next((box for box in self.running_containers(pod) if box.spec["name"] == name), None)

    def _after_writing(self, pod: Json) -> None:
        self.catch_up(pod)
        self.touch(pod)

    def _group(self, pod: Json) -> list[str]:
        state = self._state(pod)
        return self._mounter.sharing(key_of(pod), state) if state else []

    def _foreseen(self, pod: Json) -> Json | None:
        """The pod's state as it would be after catching up, worked out on a copy."""
        if not any("process" in box.run for box in self.running_containers(pod)):
            return self._state(pod)
        states: dict[str, Json] = {key: clone(self._pods[key]) for key in self._group(pod)}
        self._run_group(pod, states, {name: dict(disk) for name, disk in self.disks.items()})
        return states[key_of(pod)]

    def _run_group(self, pod: Json, states: Json, disks: Json) -> None:
        """Only the pod that the kubelet is syncing does what is due: the others wait for their own timers."""
        processes = []
        for key in self._group(pod):
            member = pod if key == key_of(pod) else self.api.store.of_kind("Pod").get(key)
            for box in self._boxes_in(member, states[key], disks) if member else ():
                process = box.run.get("process")
                if process and (member is self._syncing or (process["due_ms"] or self._now_ms + 1) > self._now_ms):
                    processes.append(Running(box, process, box.log))
        if processes:
            self._run(processes, self._now_ms)
        for box, _, _ in processes:
            box.rotate_log()

    def _run(self, processes: list[Running], now_ms: int) -> None:
        was_executing, self._is_executing = self._is_executing, True
        try:
            self.shell.run(processes, now_ms)
        finally:
            self._is_executing = was_executing


def _spec_of(pod: Json, name: str) -> Json:
    return next(container for container in all_containers(pod["spec"]) if container["name"] == name)
