"""What grading, tips and the studio may ask about containers. Where they are inert, nothing runs or listens."""

import posixpath
from collections.abc import Iterator

from playground.cluster.node.images.catalogue import InvalidImageName
from playground.cluster.node.images.contents import UTILITIES
from playground.cluster.node.machines.machine import Machine
from playground.cluster.node.runtime import actions, probes
from playground.cluster.node.runtime.access import ContainerAccess
from playground.cluster.node.runtime.container import Container
from playground.cluster.node.runtime.running_pods import RunningPods
from playground.host.host import Host
from playground.host.network import HttpRequest, HttpResponse
from playground.host.processes.compiler import SHELLS
from playground.machinery.core.pod_spec import all_containers
from playground.machinery.objects import Json, has_condition


class ContainerQueries:
    """Some questions leave a trace, such as a line in a log. Ask those of a copy of the cluster."""

    def __init__(self, pods: RunningPods | None) -> None:
        self._pods = pods

    def has_lazy_loops(self) -> bool:
        """Whether logs or files grow with no timer to tell of it."""
        return self._pods is not None and self._pods.has_lazy_loops()

    def is_stand_in(self, image: str) -> bool:
        """Whether the image is not in the catalogue, and a plain server runs in its place."""
        try:
            entry = self._pods.catalogue.entry(image) if self._pods else {}
        except InvalidImageName:
            return False
        return "is_plain" in entry and "pull_error" not in entry

    def stand_ins(self, pod: Json) -> list[str]:
        """The names of its containers whose image is not in the catalogue."""
        return [container["name"] for container in all_containers(pod["spec"]) if self.is_stand_in(container["image"])]

    def is_common_program(self, word: str) -> bool:
        """Whether even an image that is not in the catalogue has this program."""
        tables = (SHELLS, UTILITIES, self._pods.common_programs if self._pods else ())
        return any(posixpath.basename(word) in names for names in tables)

    def listener(self, pod: Json, port: int) -> str | None:
        """The protocol of what listens there."""
        return self._pods.listener(pod, port) if self._pods else None

    def stopped_for(self, pod: Json, name: str, *, previous: bool = False) -> str:
        """The probe or hook for whose failure the kubelet stopped that container's latest run, or the one before."""
        state = self._pods.state_of(pod) if self._pods else None
        own = state.containers.get(name) if state else None
        run = (own.previous if previous else own.run) if own else None
        return run.stopped_for if run else ""

    def log(self, pod: Json, name: str = "") -> list[str]:
        """The lines of one container, or else of all."""
        if not self._pods:
            return []
        access = ContainerAccess(self._pods)
        names = [name] if name else [container["name"] for container in all_containers(pod["spec"])]
        return [line.text for each in names for line in access.log(pod, each) or ()]

    def lasting_state(self) -> object:
        """Equal while files, mounts and exits are. It leaves out logs and counters, which a mere look changes."""
        if not self._pods:
            return None
        state = self._pods.state
        runs = ((key, name, run) for key, pod in state.pods.items() for name, run in pod.live_runs())
        return (
            {name: (disk.files, list(disk.users)) for name, disk in state.disks.items()},
            {name: machine.disk.saved for name, machine in state.disks.machines.items()},
            {key: dict(pod.volumes) for key, pod in state.pods.items() if pod.volumes},
            {
                (key, name): (run.disk.files, run.exit)
                for key, name, run in runs
                if run.disk.files or run.exit is not None
            },
        )

    def catch_up(self, pod: Json) -> None:
        """Bring up to date the files that lazy loops write. This leaves a trace."""
        if self._pods:
            self._pods.catch_up(pod)

    def catch_up_on(self, machine: Machine) -> None:
        """The same for the pods that write to the machine's own files."""
        if self._pods and self._pods.has_lazy_loops():
            for pod in filter(None, map(self._pods.api.store.of_kind("Pod").get, machine.state.mounted_by[:1])):
                self._pods.catch_up(pod)

    def running(self, pod: Json) -> list[tuple[Json, Host]]:
        """Each running container's spec, and the container."""
        return [(container.spec, container) for container in self._containers(pod)]

    def http(self, pod: Json, port: int, request: HttpRequest) -> HttpResponse | None:
        """This leaves a trace."""
        return self._pods.http(pod, port, request) if self._pods else None

    def failing_probes(self, pod: Json) -> Iterator[str]:
        """The fields of those that fail now, whatever their delay, period and threshold. This leaves a trace."""
        self.catch_up(pod)
        for container in self._containers(pod):
            kinds = ["liveness", *["startup"] * probes.is_starting(container)]
            for field in (f"{kind}Probe" for kind in (*kinds, *["readiness"] * has_condition(pod, "Ready"))):
                if field in container.spec and not _passes(container, field):
                    yield field

    def passes_when_emptied(self, pod: Json, field: str) -> bool | None:
        """Take away the pod's application, then probe. None if no running container has that probe."""
        for container in self._containers(pod):
            _empty(container)
        probed = [container for container in self._containers(pod) if field in container.spec]
        return all(_passes(container, field) for container in probed) if probed else None

    def _containers(self, pod: Json) -> list[Container]:
        return self._pods.containers(pod) if self._pods else []


def _passes(container: Container, field: str) -> bool:
    return actions.attempt(container, container.spec[field], container.around.api.clock.now_ms) is None


def _empty(container: Container) -> None:
    """Removes the application: its servers, their pages, its volumes and what it wrote. The rest of the image stays."""
    folders = tuple(f"{container.absolute(server.root)}/" for server in container.run.servers if server.root)
    container.run.servers = []
    files = (path for path, entry in container.standard_files.items() if entry.file_type == "file")
    container.disk.files = {path: None for path in files if path.startswith(folders)}
    for mount in container.volume_mounts:
        if mount.disk in container.disks:
            container.disks[mount.disk].files = {}
