"""The life of the engines' containers. Nothing starts one again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from playground.cluster.network.policies import Peer, peer_of
from playground.cluster.network.routing import Reached
from playground.cluster.node.engines.pods import MAIN
from playground.cluster.node.images.stores import EngineContainer, PublishedPort
from playground.cluster.node.runtime.connections import ContainerServers
from playground.cluster.node.runtime.disks import LASTING
from playground.cluster.node.runtime.launch import launch
from playground.cluster.node.runtime.running_pods import RunningPods
from playground.cluster.node.runtime.state import ContainerRun, ContainerState, Ending, PodRecord, VolumePlace
from playground.host.network import Connection, Socket, Transport
from playground.host.processes.running import hurry
from playground.host.processes.state import KILLED, StartError
from playground.host.stops import LimitReached
from playground.host.tree import file_entry
from playground.machinery.objects import key_of

MOST_CONTAINERS = 50


class ContainerStatus(NamedTuple):
    started_ms: int | None = None
    ended_ms: int | None = None
    exit_code: int = 0

    @property
    def is_running(self) -> bool:
        return self.started_ms is not None and self.ended_ms is None


@dataclass
class EngineContainers:
    """It is also one of the network's `Servers`, for the published ports."""

    pods: RunningPods

    def all(self) -> list[EngineContainer]:
        """Newest first."""
        return list(self.pods.state.engines.containers.values())[::-1]

    def status(self, container: EngineContainer) -> ContainerStatus:
        if not (run := self._run_of(container)):
            return ContainerStatus()
        ended = run.ended
        return (
            ContainerStatus(run.started_ms, ended.at_ms, ended.exit_code) if ended else ContainerStatus(run.started_ms)
        )

    def add(self, container: EngineContainer) -> None:
        containers = self.pods.state.engines.containers
        if len(containers) >= MOST_CONTAINERS:
            raise LimitReached(f"{MOST_CONTAINERS} containers outside Kubernetes; remove one with rm")
        containers[container.id] = container
        self._note_change()

    def taken(self, machine: str, ports: Sequence[PublishedPort]) -> PublishedPort | None:
        """The first that something on the machine listens on already."""
        listening = {it.port for it in self.pods.network.of_node(machine).listening() if it.transport == "TCP"}
        return next((it for it in ports if it.port in listening), None)

    def start(self, container: EngineContainer) -> None:
        """One that has run before keeps its files and its log. Raises `StartError`."""
        pods, pod, before = self.pods, container.pod, self._run_of(container)
        spec, disk, old = pod["spec"], LASTING + pod["spec"]["nodeName"], pods.state_of(pod)
        env = {it["name"]: it["value"] for it in spec["containers"][0]["env"]}
        run = ContainerRun("local", pods.now_ms, env, image_id=container.image_id)
        hosts = f"127.0.0.1\tlocalhost\n{pod['status']['podIP']}\t{spec['hostname']}\n"
        run.disk.files = before.disk.files if before else {"/etc/hosts": file_entry(hosts.encode())}
        run.log = list(before.log) if before else []
        volumes = {it["name"]: VolumePlace(disk, it["hostPath"]["path"]) for it in spec["volumes"]}
        state = PodRecord(container.id, {MAIN: ContainerState(run=run)}, volumes, [disk] * bool(volumes))
        state.topics = old.topics if old else []
        pods.state.pods[key_of(pod)] = state
        self._note_change()
        try:
            launch(pods.containers(pod)[0], pods.now_ms)
        except StartError:
            state.containers[MAIN].run = before
            raise
        pods.touch(pod)

    def ask_to_stop(self, container: EngineContainer, signal: str = "") -> None:
        """With the image's stop signal, unless another is given."""
        self.pods.catch_up(container.pod)
        for live in self.pods.containers(container.pod):
            for row in live.process_rows():
                if row.pid == live.main_pid:
                    row.signal(signal or live.image["stop_signal"])
        self.pods.touch(container.pod)
        self._note_change()

    def kill(self, container: EngineContainer) -> None:
        self.pods.end(container.pod, MAIN, KILLED)
        self._note_change()

    def remove(self, container: EngineContainer) -> None:
        if self.pods.state_of(container.pod):
            self.pods.state.forget(key_of(container.pod))
        self.pods.state.engines.containers.pop(container.id, None)

    def discard(self, container: EngineContainer) -> None:
        """Remove it at the learner's word."""
        self.remove(container)
        self._note_change()

    def sync(self, identity: str) -> int | None:
        """Do what is due in it, and return when to look again."""
        pods, container = self.pods, self.pods.state.engines.containers.get(identity)
        if not container or not (run := self._run_of(container)) or run.ended:
            return None
        state = pods.state.pods[key_of(container.pod)]
        if state.news and run.process:
            hurry(run.process, pods.now_ms)
        state.news, pods.syncing = False, container.pod
        pods.catch_up(container.pod)
        pods.syncing = None
        if (code := run.process.exit if run.exit is None and run.process else run.exit) is None:
            return run.process.due_ms if run.process else None
        run.ended, run.process = Ending(code, "", pods.now_ms), None
        if container.removes_itself:
            self.remove(container)
        return None

    def sockets(self, peer: Peer) -> Iterator[Socket]:
        return (socket for socket, _, _ in self._published(peer))

    def accept(self, reached: Reached, transport: Transport) -> Connection | None:
        for socket, container, port in self._published(reached.peer):
            if socket.takes(reached.peer.address, reached.port, transport):
                inside = Reached(peer_of(container.pod), port, reached.client, container.pod)
                # The engine has accepted the connection, whether or not anything listens behind it.
                return ContainerServers(self.pods).accept(inside, transport) or Connection()
        return None

    def _published(self, peer: Peer) -> Iterator[tuple[Socket, EngineContainer, int]]:
        for container in () if peer.pod else self.all():
            if container.pod["spec"]["nodeName"] == peer.node and self.status(container).is_running:
                program = "docker-proxy" if container.store.startswith("docker") else "conmon"
                for address, port, inside in container.ports:
                    yield Socket(port, address, program=program, pid=30_000 + port % 10_000), container, inside

    def _run_of(self, container: EngineContainer) -> ContainerRun | None:
        state = self.pods.state_of(container.pod)
        return state.containers[MAIN].run if state else None

    def _note_change(self) -> None:
        self.pods.state.disks.machines.learner_revision += 1
