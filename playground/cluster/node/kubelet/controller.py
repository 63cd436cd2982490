"""All the kubelets of a cluster, as one controller."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.node import heartbeats
from playground.cluster.node.faults import FAULTS, SYMPTOMS
from playground.cluster.node.kubelet.node_status import new_node, node_status
from playground.cluster.node.kubelet.pod_worker import PodWorker
from playground.cluster.node.kubelet.static_pods import mirror_name, mirror_pod
from playground.cluster.node.machine import Machine, new_machine
from playground.cluster.node.queries import ContainerQueries
from playground.cluster.node.runtime.access import ContainerAccess
from playground.cluster.node.runtime.inert import InertRuntime
from playground.cluster.node.runtime.interface import Runtime
from playground.cluster.node.runtime.running_pods import RunningPods
from playground.cluster.node.runtime.simulated import WATCHES, SimulatedRuntime
from playground.cluster.node.runtime.state import RuntimeState
from playground.host.program import Programs
from playground.machinery.clock import SECOND_MS
from playground.machinery.errors import BadRequest, StatusError
from playground.machinery.objects import Json, condition_of, dig, key_of, name_of, namespace_of, split_key

RETRY_MS = 10 * SECOND_MS


class Simulation(NamedTuple):
    """Chooses the simulated runtime for a new cluster."""

    programs: Programs
    images: Sequence[Json] = ()


class Kubelet(Controller):
    """A key is a pod's, or a node's, which has an empty namespace."""

    name = "kubelet"
    watches = ("Pod", "Node", "Lease", *WATCHES)

    def __init__(self, api: InternalClient) -> None:
        super().__init__(api)
        self.memory = {"machines": {}, "pods": {"due_ms": {}, "syncs": 0, "addresses": 0}}
        self.programs: Programs | None = None
        """Those of containers. None while containers are inert, as is `access`."""
        self.access: ContainerAccess | None = None
        self.queries = ContainerQueries(None)
        self._state: RuntimeState | None = None
        self._simulated: SimulatedRuntime | None = None
        api.server.on_read["Node"] = partial(heartbeats.reported_node, api.store)
        api.server.on_read["Lease"] = partial(heartbeats.renewed_lease, api.store)

    @property
    def _machines(self) -> dict[str, Machine]:
        machines: dict[str, Machine] = self.memory["machines"]
        return machines

    @property
    def _runtime(self) -> Runtime:
        return self._simulated or InertRuntime()

    @property
    def _pods(self) -> PodWorker:
        return PodWorker(self.api, self._runtime, self.memory["pods"])

    def simulate(self, simulation: Simulation, wake: Callable[[str, str], None]) -> None:
        """Change to the simulated runtime."""
        self._simulate(simulation.programs, RuntimeState.new(simulation.images), wake)

    def dump_containers(self) -> Json | None:
        return self._state.dump() if self._state else None

    def load_containers(self, data: Json, programs: Programs, wake: Callable[[str, str], None]) -> None:
        self._simulate(programs, RuntimeState.load(data), wake)

    @property
    def containers_revision(self) -> int:
        return self._state.revision if self._state else 0

    def add_node(self, name: str) -> None:
        """Join a new machine, or the one whose Node was deleted."""
        machine = new_machine(len(self._machines))
        if known := self._machines.get(name):
            machine["address"], machine["static_pods"] = known["address"], known["static_pods"]
        node = new_node(name)
        self.api.create(node | {"status": node_status(node, machine["address"], (), self.api.clock.timestamp())})
        self._machines[name] = machine
        self._pods.sync_again(name)

    def add_static_pods(self, name: str, manifests: Sequence[Json]) -> None:
        for manifest in manifests:
            key = f"{namespace_of(manifest)}/{mirror_name(manifest, name)}"
            self._machine(name)["static_pods"][key] = manifest
        self._sync_node(name)

    def stop_node(self, name: str) -> None:
        machine = self._machine(name)
        if not machine["stopped"]:
            node = self.api.get("Node", "", name)
            self.api.update_status(node, heartbeats.reported_node(self.api.store, node)["status"])
            self._write_lease(name, heartbeats.lease_spec(name, self.api.clock.now_ms))
            machine["stopped"] = True
            self.revision += 1

    def start_node(self, name: str) -> None:
        """Clear every fault. As when a real kubelet restarts, a deleted Node is registered again."""
        if name in self._machines and not self.api.find("Node", "", name):
            self.add_node(name)
        machine = self._machine(name)
        restarted = machine["stopped"]
        if restarted or machine["faults"]:
            self.revision += 1
        machine["stopped"], machine["faults"] = False, []
        if restarted:
            self._record(name, "Normal", "Starting", "Starting kubelet.")
            self._pods.sync_again(name)
        self._post_status(name)
        self._sync_node(name)

    def set_fault(self, name: str, fault: str) -> None:
        machine = self._machine(name)
        if fault not in FAULTS:
            raise BadRequest(f'unknown fault "{fault}": it must be one of {", ".join(FAULTS)}')
        if machine["stopped"]:
            raise BadRequest(f'node "{name}" is stopped, so it can report nothing: start it first')
        if fault not in machine["faults"]:
            machine["faults"] = [known for known in FAULTS if known in (fault, *machine["faults"])]
            self.revision += 1
            if resource := SYMPTOMS[fault].reclaims:
                self._record(name, "Warning", "EvictionThresholdMet", f"Attempting to reclaim {resource}")
            self._post_status(name)

    def faults_of(self, name: str) -> list[str]:
        if not (machine := self._machines.get(name)):
            self.api.get("Node", "", name)
            return []
        return ["stopped"] * machine["stopped"] + machine["faults"]

    def has_faults(self) -> bool:
        return any(machine["stopped"] or machine["faults"] for machine in self._machines.values())

    def keys(self, change: Change) -> Iterator[str]:
        if self._simulated and change.kind in ("Pod", *WATCHES):
            yield from self._simulated.notice(change)
        if change.kind == "Pod":
            if node_name := change.obj["spec"].get("nodeName"):
                yield key_of(change.obj)
                if not change.new and key_of(change.obj) in dig(self._machines, node_name, "static_pods", default=()):
                    yield f"/{node_name}"
        elif change.kind in ("Node", "Lease") and _wakes_node(change):
            yield f"/{name_of(change.obj)}"
            yield from map(key_of, self.api.store.pods_on(name_of(change.obj)))

    def reconcile(self, key: str) -> int | None:
        namespace, name = split_key(key)
        if not namespace:
            return self._sync_node(name)
        pod = self.api.find("Pod", namespace, name)
        machine = self._machines.get(dig(pod, "spec", "nodeName"))
        if not pod or not machine:
            self._pods.forget(key)
            self._runtime.remove(key)
            return None
        return None if machine["stopped"] else self._pods.sync(pod, machine)

    def _simulate(self, programs: Programs, state: RuntimeState, wake: Callable[[str, str], None]) -> None:
        pods = RunningPods(self.api, programs, state, partial(wake, self.name))
        self.programs, self.access, self.queries = programs, ContainerAccess(pods), ContainerQueries(pods)
        self._state, self._simulated = state, SimulatedRuntime(pods)

    def _machine(self, name: str) -> Machine:
        self.api.get("Node", "", name)
        if name not in self._machines:
            raise BadRequest(f'node "{name}" was made by hand: there is no machine behind it')
        return self._machines[name]

    def _sync_node(self, name: str) -> int | None:
        node, machine = self.api.find("Node", "", name), self._machines.get(name)
        if not machine:
            return None
        if not node:
            if self.api.find("Lease", heartbeats.LEASE_NAMESPACE, name):
                self.api.delete("Lease", heartbeats.LEASE_NAMESPACE, name)
            return None
        if machine["stopped"]:
            return None
        if not condition_of(node, "Ready"):
            self._post_status(name)
        try:
            self._write_lease(name, heartbeats.lease_spec(name))
            for key, manifest in sorted(machine["static_pods"].items()):
                if key not in self.api.store.of_kind("Pod"):
                    self.api.create(mirror_pod(manifest, node))
        except StatusError:
            return self.api.clock.now_ms + RETRY_MS
        return None

    def _write_lease(self, name: str, spec: Json) -> None:
        if lease := self.api.find("Lease", heartbeats.LEASE_NAMESPACE, name):
            if lease.get("spec") != spec:
                self.api.update(lease | {"spec": spec})
        else:
            metadata = {"name": name, "namespace": heartbeats.LEASE_NAMESPACE}
            self.api.create(
                {"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": metadata, "spec": spec}
            )

    def _post_status(self, name: str) -> None:
        node, machine = self.api.get("Node", "", name), self._machines[name]
        self.api.update_status(
            node, node_status(node, machine["address"], machine["faults"], self.api.clock.timestamp())
        )
        for fault, symptom in SYMPTOMS.items():
            report = symptom.faulty if fault in machine["faults"] else symptom.healthy
            if report.event and dig(condition_of(node, symptom.condition), "status") != report.status:
                self._record(name, "Normal", report.event, f"Node {name} status is now: {report.event}")

    def _record(self, name: str, event_type: str, reason: str, message: str) -> None:
        self.api.record_event(self.api.get("Node", "", name), event_type, reason, message, "kubelet")


def _wakes_node(change: Change) -> bool:
    if change.kind == "Lease":
        return namespace_of(change.obj) == heartbeats.LEASE_NAMESPACE
    if not change.old or not change.new:
        return True
    return condition_of(change.old, "Ready") != condition_of(change.new, "Ready")
