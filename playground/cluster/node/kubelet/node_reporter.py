"""What a kubelet tells the API of its node: its registration, its status and its lease."""

from dataclasses import dataclass

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.node import heartbeats
from playground.cluster.node.faults import FAULT_UNITS, FAULTS, RUNTIME_ERROR, SYMPTOMS
from playground.cluster.node.kubelet.node_status import new_node, node_status, sizes_of
from playground.cluster.node.machines import containerd, journal
from playground.cluster.node.machines.machine import CAPACITY, Machine
from playground.machinery.clock import SECOND_MS
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json, condition_of, dig

_COMPLAINT_MS = 5 * SECOND_MS


@dataclass
class NodeReporter:
    api: InternalClient
    machine: Machine

    @property
    def node(self) -> Json | None:
        return self.api.find("Node", "", self.machine.name)

    def register(self) -> None:
        """A kubelet does this once, when it starts. Its labels and taints count only for a new Node."""
        machine, settings = self.machine, self.machine.kubelet_settings
        if not self.node and settings.get("registerNode") is not False:
            node = new_node(machine.name, settings.labels, settings.get("registerWithTaints") or ())
            if machine.machines.are_kubeadms:
                node["spec"] |= {"podCIDR": machine.pod_cidr, "podCIDRs": [machine.pod_cidr]}
                node["metadata"]["annotations"] = {"volumes.kubernetes.io/controller-managed-attach-detach": "true"}
            machine.state.sizes = {}
            self.api.create(node | {"status": self._status(node)})

    def find_faults(self) -> bool:
        """Look at the machine, and say whether anything is other than it was."""
        machine = self.machine
        found = {it.fault for unit, it in FAULT_UNITS.items() if machine.is_active(unit)} | {*machine.state.pressures}
        if problem := self._why_not_ready():
            found.add("not-ready")
        what = "Skipping pod synchronization" if problem == RUNTIME_ERROR else "Container runtime network not ready"
        complaint = [f"E kubelet.go:3011] {quote(what)} err={quote(problem)}"] * bool(problem)
        journal.keep_writing(machine, "kubelet", "ready", complaint, _COMPLAINT_MS)
        before, machine.state.faults = machine.state.faults, [fault for fault in FAULTS if fault in found]
        for fault in machine.state.faults:
            if fault not in before and (resource := SYMPTOMS[fault].reclaims):
                self.record("Warning", "EvictionThresholdMet", f"Attempting to reclaim {resource}")
        return before != machine.state.faults or bool(
            problem and problem != dig(condition_of(self.node or {}, "Ready"), "message")
        )

    def post_status(self) -> None:
        if not (node := self.node):
            return
        self.api.update_status(node, self._status(node))
        for fault, symptom in SYMPTOMS.items():
            report = symptom.faulty if fault in self.machine.state.faults else symptom.healthy
            if report.event and dig(condition_of(node, symptom.condition), "status") != report.status:
                self.record("Normal", report.event, f"Node {self.machine.name} status is now: {report.event}")

    def beat(self) -> None:
        self._write_lease(heartbeats.lease_spec(self.machine.name))

    def fall_silent(self) -> None:
        """Write down the last heartbeat."""
        if node := self.node:
            self.api.update_status(node, heartbeats.reported_node(self.api.store, node)["status"])
            self._write_lease(heartbeats.lease_spec(self.machine.name, self.api.clock.now_ms))

    def record(self, event_type: str, reason: str, message: str) -> None:
        if node := self.node:
            self.api.record_event(node, event_type, reason, message, "kubelet")

    def _why_not_ready(self) -> str:
        machine = self.machine
        if not machine.is_active("containerd"):
            return RUNTIME_ERROR
        return (
            ""
            if not machine.disk.saved or containerd.has_network_plugin(machine)
            else SYMPTOMS["not-ready"].faulty.message
        )

    def _status(self, node: Json) -> Json:
        machine, state = self.machine, self.machine.state
        status = node_status(node, machine.address, state.faults, self.api.clock.timestamp(), self._why_not_ready())
        if machine.machines.are_kubeadms:
            status["daemonEndpoints"] = {"kubeletEndpoint": {"Port": machine.kubelet_settings.port}}
        if version := state.kubelet.version:
            status["nodeInfo"] = status["nodeInfo"] | {"kubeletVersion": version}
        # Only what the configuration decides is written, so sizes that were patched in stay.
        before, state.sizes = state.sizes, sizes_of(machine.kubelet_settings)
        for part in "capacity", "allocatable":
            if names := [*before.get(part, ()), *state.sizes.get(part, ())]:
                status[part] = status[part] | {name: CAPACITY[name] for name in names} | state.sizes.get(part, {})
        return status

    def _write_lease(self, spec: Json) -> None:
        name = self.machine.name
        if lease := self.api.find("Lease", heartbeats.LEASE_NAMESPACE, name):
            if lease.get("spec") != spec:
                self.api.update(lease | {"spec": spec})
        else:
            metadata = {"name": name, "namespace": heartbeats.LEASE_NAMESPACE}
            self.api.create(
                {"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": metadata, "spec": spec}
            )
