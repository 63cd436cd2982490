"""What containerd knows of one machine's pods, whether or not the kubelet or the API is up."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from playground.cluster.node.kubelet.manifests import hash_of
from playground.cluster.node.machines.machine import Machine
from playground.cluster.node.runtime import container as runtime_container
from playground.cluster.node.runtime import usage
from playground.cluster.node.runtime.access import ContainerAccess
from playground.cluster.node.runtime.running_pods import RunningPods
from playground.cluster.node.runtime.state import ContainerRun
from playground.host.filler import space_taken
from playground.host.processes.state import KILLED, Output, StartError
from playground.host.raw import as_bytes
from playground.host.tree import FOLDER, Entry, Tree, file_entry
from playground.limits import MIB
from playground.machinery.core.pod_spec import all_containers, container_status
from playground.machinery.objects import Json, dig, name_of, namespace_of, uid_of
from playground.machinery.responses import LogLine

_SYSTEM_DISK_BYTES = 3400 * MIB

_PRIVATE = Entry("directory", 0o750)
_PLUGINS = {"emptyDir": "empty-dir", "configMap": "configmap", "secret": "secret", "projected": "projected"}
_PLUGINS |= {"downwardAPI": "downward-api"}


class RuntimeContainer(NamedTuple):
    """One run of a container."""

    id: str
    name: str
    pod: Json
    image: str
    attempt: int
    started_ms: int
    ended_ms: int | None
    exit_code: int
    reason: str
    is_previous: bool
    argv: list[str]
    pid: int
    listening: list[tuple[str, int]]
    """Addresses and ports, where an empty address stands for all."""

    @property
    def log_path(self) -> str:
        pod = self.pod
        return f"/var/log/pods/{namespace_of(pod)}_{name_of(pod)}_{kubelet_uid(pod)}/{self.name}/{self.attempt}.log"


class Executed(NamedTuple):
    outputs: list[Output]
    exit: int | None


def kubelet_uid(pod: Json) -> str:
    """A kubelet knows a static pod by its hash."""
    return hash_of(pod) or uid_of(pod)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


@dataclass
class MachineRuntime:
    machine: Machine
    _bound: Sequence[Json]
    _running: RunningPods | None

    def pods(self) -> list[Json]:
        """Those that have a sandbox."""
        return [pod for pod in self._bound if self._running and (it := self._running.state_of(pod)) and it.containers]

    def containers(self) -> list[RuntimeContainer]:
        """Newest first. Of a container's earlier runs, one is kept."""
        found = [container for pod in self.pods() for container in self._containers_of(pod)]
        return sorted(found, key=lambda it: -it.started_ms)

    def images(self) -> dict[str, Json]:
        """By reference, each one's entry in the catalogue."""
        if not self._running:
            return {}
        pulled = {*self._running.state.pulled.get(self.machine.name, ()), *(it.image for it in self.containers())}
        entries = (self._running.library.entry_on(self.machine.name, name) for name in sorted(pulled))
        return {it["reference"]: it for it in entries}

    def log(self, container: RuntimeContainer) -> list[LogLine]:
        assert self._running
        access = ContainerAccess(self._running)
        return access.log(container.pod, container.name, previous=container.is_previous) or []

    def stop(self, container: RuntimeContainer, exit_code: int | None) -> None:
        """Behind the kubelet's back. Without an exit code, it is asked first, and killed if it does not listen."""
        if (
            self._running
            and (live := self._running.container(container.pod, container.name))
            and not container.is_previous
        ):
            self._running.end(container.pod, container.name, exit_code or (0 if live.run.servers else KILLED))
            self.machine.machines.learner_revision += 1

    def execute(self, container: RuntimeContainer, argv: Sequence[str], stdin: str) -> Executed | str:
        """Run a command until it ends or waits. A text says why it could not be started."""
        assert self._running
        access = ContainerAccess(self._running)
        try:
            process = access.spawn(container.pod, container.name, argv, stdin)
        except StartError as error:
            return f"OCI runtime exec failed: exec failed: unable to start container process: {error}"
        return Executed(access.resume(container.pod, container.name, process), process.exit)

    def memory_bytes(self) -> int:
        """What its containers use."""
        return sum(map(usage.memory_bytes, self._live()))

    def disk_bytes(self) -> int:
        """What the system, the images, the machine's files and its containers take up."""
        images = sum(image["size_mb"] for image in self.images().values()) * MIB
        return int(
            _SYSTEM_DISK_BYTES + images + space_taken(self.machine.disk.changes) + usage.disk_bytes(self._live())
        )

    def _live(self) -> list[runtime_container.Container]:
        running = self._running
        return [it for pod in self._bound for it in running.containers(pod)] if running else []

    def pod_files(self) -> Tree:
        return {**self._log_files(), **self._volume_folders()}

    def _volume_folders(self) -> Tree:
        """/var/lib/kubelet/pods, without what is in the volumes."""
        folders = {"/var/lib/kubelet/pods": _PRIVATE} if self.pods() else {}
        for pod in self.pods():
            top = f"/var/lib/kubelet/pods/{kubelet_uid(pod)}"
            folders |= {top + inner: _PRIVATE for inner in ("", "/containers", "/plugins", "/volumes")}
            folders |= {f"{top}/containers/{it['name']}": _PRIVATE for it in all_containers(pod["spec"])}
            for volume in pod["spec"].get("volumes", ()):
                for plugin in (f"{top}/volumes/kubernetes.io~{_PLUGINS[it]}" for it in volume if it in _PLUGINS):
                    folders |= {plugin: FOLDER, f"{plugin}/{volume['name']}": FOLDER}
        return folders

    def _log_files(self) -> Tree:
        """/var/log/pods and /var/log/containers."""
        files = {"/var/log/containers": FOLDER, "/var/log/pods": Entry("directory", 0o750)}
        for pod in self.pods():
            files[f"/var/log/pods/{namespace_of(pod)}_{name_of(pod)}_{kubelet_uid(pod)}"] = FOLDER
        for container in self.containers():
            path, pod = container.log_path, container.pod
            stream = "stderr" if namespace_of(pod) == "kube-system" else "stdout"
            text = "".join(f"{_moment(line.time_ms)} {stream} F {line.text}\n" for line in self.log(container))
            files |= {path.rpartition("/")[0]: FOLDER, path: file_entry(as_bytes(text), 0o640)}
            link = f"/var/log/containers/{name_of(pod)}_{namespace_of(pod)}_{container.name}-{container.id}.log"
            files[link] = Entry("symlink", 0o777, path.encode())
        return files

    def _containers_of(self, pod: Json) -> Iterator[RuntimeContainer]:
        record = self._running and self._running.state_of(pod)
        for spec in all_containers(pod["spec"]) if record else ():
            if record and (own := record.containers.get(spec["name"])) and own.run:
                yield self._described(pod, spec, own.run, own.restarts, is_previous=False)
                if own.previous and not own.waiting:
                    yield self._described(pod, spec, own.previous, own.restarts - 1, is_previous=True)

    def _described(
        self, pod: Json, spec: Json, run: ContainerRun, attempt: int, *, is_previous: bool
    ) -> RuntimeContainer:
        assert self._running
        status, ended = container_status(pod, spec["name"]), run.ended
        known = dig(dig(status, "lastState", "terminated") if is_previous else status, "containerID", default="")
        identity = known.removeprefix("containerd://") or digest(f"{uid_of(pod)}/{spec['name']}/{attempt}")
        image = self._running.library.entry(run.image, run.image_id)
        command = spec.get("command") or image["entrypoint"]
        args = spec.get("args") or ([] if "command" in spec else image["command"])
        argv = [*command, *args]
        # While the kubelet is stopped, nobody has noted that a container has ended.
        exit_code = run.exit if run.exit is not None else run.process.exit if run.process else None
        ended_ms = ended.at_ms if ended else None if exit_code is None else self._running.now_ms
        return RuntimeContainer(
            *(identity, spec["name"], pod, run.image, attempt, run.started_ms, ended_ms),
            ended.exit_code if ended else exit_code or 0,
            ended.reason if ended else "",
            is_previous,
            argv,
            pid=10_000 + int(digest(f"{kubelet_uid(pod)}/{spec['name']}/{attempt}")[:8], 16) % 900_000,
            listening=[(server.address, port) for server in run.servers for port in server.ports or ()],
        )


def _moment(time_ms: int) -> str:
    return f"{datetime.fromtimestamp(time_ms / 1000, UTC):%Y-%m-%dT%H:%M:%S.%f}000Z"
