"""All the kubelets of a cluster, as one controller."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.network.host_network import ClusterNetwork
from playground.cluster.node import heartbeats
from playground.cluster.node.engines.containers import EngineContainers
from playground.cluster.node.images.stores import ENGINE_NAMESPACE
from playground.cluster.node.kubelet.eviction import EvictionManager
from playground.cluster.node.kubelet.machine_runtime import MachineRuntime
from playground.cluster.node.kubelet.manifests import hash_of
from playground.cluster.node.kubelet.node_reporter import NodeReporter
from playground.cluster.node.kubelet.node_status import new_node
from playground.cluster.node.kubelet.pod_worker import PodWorker
from playground.cluster.node.kubelet.server import KubeletServer
from playground.cluster.node.kubelet.static_pods import LocalPods, StaticPods
from playground.cluster.node.machines import journal
from playground.cluster.node.machines.machine import BOOT_PIDS, Machine, Machines
from playground.cluster.node.machines.state import Role
from playground.cluster.node.machines.systemd import Systemd
from playground.cluster.node.queries import ContainerQueries
from playground.cluster.node.runtime import components
from playground.cluster.node.runtime.access import ContainerAccess
from playground.cluster.node.runtime.connections import ContainerServers
from playground.cluster.node.runtime.inert import InertRuntime
from playground.cluster.node.runtime.interface import Runtime
from playground.cluster.node.runtime.running_pods import RunningPods
from playground.cluster.node.runtime.simulated import WATCHES, SimulatedRuntime
from playground.cluster.node.runtime.state import RuntimeState
from playground.cluster.node.websites import Websites
from playground.host.program import Programs
from playground.machinery.clock import SECOND_MS
from playground.machinery.errors import StatusError
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json, condition_of, dig, key_of, name_of, namespace_of, split_key

RETRY_MS = 10 * SECOND_MS


class Simulation(NamedTuple):
    """Chooses the simulated runtime for a new cluster."""

    programs: Programs
    images: Sequence[Json] = ()
    urls: Mapping[str, str] = {}


class Connection(NamedTuple):
    """Of a kubelet to the API server."""

    error: str = ""
    is_cut_off: bool = False
    """While no API server is up, nobody can see what a kubelet writes. It then writes on, for the diagram's sake."""


class Kubelet(Controller):
    """A key is a pod's, or a machine's, which has an empty namespace."""

    name = "kubelet"
    is_in_controller_manager = False
    watches = ("Pod", "Node", "Lease", *WATCHES)

    def __init__(self, api: InternalClient, network: ClusterNetwork) -> None:
        super().__init__(api)
        self.memory = {"pods": {"due_ms": {}, "syncs": 0, "addresses": 0}, "local_pods": {}}
        self.machines = Machines(api.clock, api.limits, lambda name: self.wake(f"/{name}"))
        self._network = network
        network.servers.append(KubeletServer(api, self.machines, self.pods_on))
        self.wake: Callable[[str], None] = lambda key: None
        self.connection_of: Callable[[Machine], Connection] = lambda machine: Connection()
        self.note_component: Callable[[], None] = lambda: None
        """Called when a container of the control plane may have started or ended."""
        self.note_usage: Callable[[], None] = lambda: None
        """Called when what a container uses may have changed."""
        self.programs: Programs | None = None
        """Those of containers. None while containers are inert, as are `access` and `running`."""
        self.access: ContainerAccess | None = None
        self.running: RunningPods | None = None
        self.engines: EngineContainers | None = None
        self.queries = ContainerQueries(None)
        self._simulated: SimulatedRuntime | None = None
        api.server.on_read["Node"] = partial(heartbeats.reported_node, api.store)
        api.server.on_read["Lease"] = partial(heartbeats.renewed_lease, api.store)

    @property
    def _state(self) -> RuntimeState | None:
        return self.running.state if self.running else None

    @property
    def _runtime(self) -> Runtime:
        return self._simulated or InertRuntime()

    @property
    def _pods(self) -> PodWorker:
        return PodWorker(self.api, self._runtime, self.memory["pods"])

    @property
    def _static_pods(self) -> StaticPods:
        return StaticPods(self.api, self.memory["local_pods"], self._state)

    def simulate(self, simulation: Simulation) -> None:
        """Change to the simulated runtime."""
        self._simulate(simulation.programs, RuntimeState.new(simulation.images, simulation.urls, self.machines))

    def dump_containers(self) -> Json | None:
        return self._state.dump() if self._state else None

    def load_containers(self, data: Json, programs: Programs) -> None:
        self._simulate(programs, RuntimeState.load(data, self.machines))

    @property
    def containers_revision(self) -> int:
        return self._state.revision if self._state else 0

    def add_node(self, name: str, role: Role = "worker") -> None:
        """Join a new machine, or the one whose Node was deleted."""
        if name in self.machines and not self.api.find("Node", "", name):
            Systemd(self.machines[name]).stop("kubelet")
            Systemd(self.machines[name]).start("kubelet")
            self.sync_node(name)
            return
        # The machine is added only if the API will take its Node.
        if not self.machines.is_booting:
            with self.api.using(self.api.request._replace(dry_run=True)):
                self.api.create(new_node(name))
        NodeReporter(self.api, self.machines.add(name, role)).register()
        self._pods.sync_again(name)

    def pods_on(self, name: str) -> list[Json]:
        """As that machine's kubelet knows them, which for a static pod may not be as the API does."""
        local = {key: pod for key, pod in self.memory["local_pods"].items() if pod["spec"]["nodeName"] == name}
        return list(({key_of(pod): pod for pod in self.api.store.pods_on(name)} | local).values())

    def runtime_of(self, machine: Machine) -> MachineRuntime:
        return MachineRuntime(machine, self.pods_on(machine.name), self.running)

    def remove_containers(self, name: str) -> None:
        """All that runs on a machine whose kubelet is stopped. The API hears nothing of it."""
        for pod in self.pods_on(name):
            self._forget(key_of(pod))
            if hash_of(pod):
                self.memory["local_pods"][key_of(pod)] = pod | {"status": {"phase": "Pending"}}
        self.revision += 1
        self.note_component()

    def faults_of(self, name: str) -> list[str]:
        """`stopped` stands for any kubelet that the API does not hear from."""
        if name not in self.machines:
            self.api.get("Node", "", name)
            return []
        state = self.machines[name].state
        return ["stopped"] * (not state.is_reporting) + state.faults

    def has_faults(self) -> bool:
        return any(state.faults or not state.is_reporting for state in self.machines.states.values())

    def keys(self, change: Change) -> Iterator[str]:
        if self._simulated and change.kind in ("Pod", *WATCHES):
            yield from self._simulated.notice(change)
        if change.kind == "Pod":
            if node_name := change.obj["spec"].get("nodeName"):
                if hash_of(change.obj) and (not change.new or "deletionTimestamp" in change.new["metadata"]):
                    if not change.new:
                        self._static_pods.notice_removal(change)
                    yield f"/{node_name}"
                yield key_of(change.obj)
        elif change.kind in ("Node", "Lease") and _wakes_node(change):
            yield f"/{name_of(change.obj)}"
            yield from map(key_of, self.api.store.pods_on(name_of(change.obj)))

    def reconcile(self, key: str) -> int | None:
        namespace, name = split_key(key)
        if not namespace:
            return self._sync_machine(self.machines[name]) if name in self.machines else None
        if namespace == ENGINE_NAMESPACE and self.engines:
            return self.engines.sync(name)
        pod = self.memory["local_pods"].get(key) or self.api.find("Pod", namespace, name)
        if self._state and (components.is_in(pod) if pod else namespace == "kube-system" or key in self._state.pods):
            self.note_component()
        if not pod or (machine := self.machines.get(dig(pod, "spec", "nodeName"))) is None:
            self._forget(key)
            return None
        if not (machine.is_active("kubelet") and machine.is_active("containerd")):
            return None
        if key in self.memory["local_pods"]:
            return self._sync_local_pod(pod, machine)
        if hash_of(pod):
            pod = self._static_pods.as_it_runs(pod, machine)
            return self._pods.sync(pod, machine) if pod else None
        return self._pods.sync(pod, machine) if machine.state.is_reporting else None

    def sync_node(self, name: str) -> None:
        """Act on a change to the machine now, under the caller's request."""
        self._sync_machine(self.machines[name])
        self.wake(f"/{name}")

    def _simulate(self, programs: Programs, state: RuntimeState) -> None:
        self.running = pods = RunningPods(self.api, self._network, programs, state, self.wake)
        pods.on_usage = lambda: self.note_usage()
        self.engines = EngineContainers(pods)
        self._network.servers += [ContainerServers(pods), self.engines, Websites(pods)]
        self._network.runs_containers = True
        self.programs, self.access, self.queries = programs, ContainerAccess(pods), ContainerQueries(pods)
        self._simulated = SimulatedRuntime(pods)

    def _forget(self, key: str) -> None:
        self._pods.forget(key)
        self._runtime.remove(key)

    def _sync_local_pod(self, pod: Json, machine: Machine) -> int | None:
        local = self.memory["local_pods"]
        due_ms = PodWorker(LocalPods(self.api, local), self._runtime, self.memory["pods"]).sync(pod, machine)
        if key_of(pod) not in local:
            self._forget(key_of(pod))
            self.wake(f"/{machine.name}")
        return due_ms

    def _sync_machine(self, machine: Machine) -> int | None:
        restart_ms = Systemd(machine).restart_failed() if machine.state.units else None
        reporter, is_running = NodeReporter(self.api, machine), machine.is_active("kubelet")
        connection = self.connection_of(machine) if is_running else Connection(is_cut_off=True)
        times = [restart_ms]
        if is_running:
            crictl = partial(self.runtime_of, machine)
            times.append(EvictionManager(self.api, machine, self._runtime, self.running, crictl).sync())
        try:
            self._report(reporter, connection)
        except StatusError:
            times.append(self.api.clock.now_ms + RETRY_MS)
        if is_running and machine.is_active("containerd"):
            keys, retry_ms = self._static_pods.sync(machine, None if connection.is_cut_off else reporter.node)
            times.append(retry_ms)
            for key in keys:
                self.wake(key)
        return min(filter(None, times), default=None)

    def _report(self, reporter: NodeReporter, connection: Connection) -> None:
        machine, state, name = reporter.machine, reporter.machine.state, reporter.machine.name
        if machine.is_active("kubelet"):
            complaint = (
                f'E controller.go:145] "Failed to ensure lease exists, will retry" err={quote(connection.error)}'
            )
            journal.keep_writing(machine, "kubelet", "api", [complaint] * bool(connection.error), RETRY_MS)
        was_reporting, state.is_reporting = state.is_reporting, not connection.is_cut_off
        pid = machine.unit("kubelet").pid
        is_new = machine.is_active("kubelet") and pid != (state.registered_pid or BOOT_PIDS["kubelet"])
        if is_new and state.is_reporting:
            reporter.register()
            reporter.record("Normal", "Starting", "Starting kubelet.")
            self._pods.sync_again(name)
            state.registered_pid = pid
        has_news = machine.is_active("kubelet") and reporter.find_faults()
        if is_new or has_news or state.is_reporting > was_reporting:
            for pod in self.pods_on(name):
                self.wake(key_of(pod))
        if not (node := reporter.node):
            if self.api.find("Lease", heartbeats.LEASE_NAMESPACE, name):
                self.api.delete("Lease", heartbeats.LEASE_NAMESPACE, name)
        elif state.is_reporting:
            if is_new or has_news or not was_reporting or not condition_of(node, "Ready"):
                reporter.post_status()
            reporter.beat()
        elif was_reporting:
            reporter.fall_silent()


def _wakes_node(change: Change) -> bool:
    if change.kind == "Lease":
        return namespace_of(change.obj) == heartbeats.LEASE_NAMESPACE
    if not change.old or not change.new:
        return True
    return condition_of(change.old, "Ready") != condition_of(change.new, "Ready")
