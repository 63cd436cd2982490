"""Each node on its own: its registration, its heartbeats and its NoSchedule taints."""

from collections.abc import Iterator

from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.controllers.node_lifecycle import node_taints
from playground.cluster.controllers.ownership import update_metadata
from playground.cluster.node.heartbeats import LEASE_NAMESPACE, is_beating
from playground.machinery.clock import SECOND_MS
from playground.machinery.core.conditions import status_with
from playground.machinery.objects import (
    Json,
    condition_of,
    dig,
    has_condition,
    labels_of,
    name_of,
    namespace_of,
    uid_of,
)

GRACE_MS = 50 * SECOND_MS
STARTUP_GRACE_MS = 60 * SECOND_MS
REPORTED_CONDITIONS = ("Ready", "MemoryPressure", "DiskPressure", "PIDPressure")
MIRRORED_LABELS = ("kubernetes.io/os", "kubernetes.io/arch")


class NodeLifecycleController(Controller):
    """Its memory holds the known nodes: each one's `uid`, and for a silent one, its last `heartbeat` and `since_ms`."""

    name = "node-controller"
    watches = ("Node", "Lease")
    grace_ms = GRACE_MS
    """`--node-monitor-grace-period`."""

    def keys(self, change: Change) -> Iterator[str]:
        if change.kind == "Node" or namespace_of(change.obj) == LEASE_NAMESPACE:
            yield name_of(change.obj)

    def reconcile(self, key: str) -> int | None:
        node = self.api.find("Node", "", key)
        if not node:
            if key in self.memory:
                self._record(key, "RemovingNode", f"Node {key} event: Removing Node {key} from Controller")
                del self.memory[key]
            return None
        if key not in self.memory:
            self.memory[key] = {"uid": uid_of(node)}
            self._record(key, "RegisteredNode", f"Node {key} event: Registered Node {key} in Controller")
        labels = labels_of(node)
        beta = {f"beta.{label}": labels[label] for label in MIRRORED_LABELS if label in labels}
        if not beta.items() <= labels.items():
            node = update_metadata(self.api, node, labels=labels | beta)
        due_ms = self._deadline_ms(node)
        if due_ms is not None and due_ms <= self.api.clock.now_ms:
            node, due_ms = self._mark_unknown(node), None
        node_taints.set_managed(self.api, node, "NoSchedule", node_taints.no_schedule_keys(node))
        return due_ms

    def _deadline_ms(self, node: Json) -> int | None:
        """When a silent node will have been so for too long."""
        name, ready = name_of(node), condition_of(node, "Ready")
        if is_beating(self.api.store, name) or dig(ready, "status") == "Unknown":
            self.memory[name] = {"uid": uid_of(node)}
            return None
        known, heartbeat = self.memory[name], dig(ready, "lastHeartbeatTime", default="")
        if known.get("heartbeat") != heartbeat:
            known |= {"heartbeat": heartbeat, "since_ms": self.api.clock.now_ms}
        return int(known["since_ms"]) + (self.grace_ms if ready else STARTUP_GRACE_MS)

    def _mark_unknown(self, node: Json) -> Json:
        name, now = name_of(node), self.api.clock.timestamp()
        never_posted = {
            "reason": "NodeStatusNeverUpdated",
            "message": "Kubelet never posted node status.",
            "lastHeartbeatTime": node["metadata"]["creationTimestamp"],
        }
        stopped = {"reason": "NodeStatusUnknown", "message": "Kubelet stopped posting node status."}
        conditions = [
            (old | stopped if (old := condition_of(node, kind)) else never_posted) | {"type": kind, "status": "Unknown"}
            for kind in REPORTED_CONDITIONS
        ]
        if has_condition(node, "Ready"):
            self._record(name, "NodeNotReady", f"Node {name} status is now: NodeNotReady")
        for pod in self.api.store.pods_on(name):
            if (ready := condition_of(pod, "Ready")) and ready.get("status") != "False":
                self.api.update_status(pod, status_with(pod, [ready | {"status": "False"}], now))
                self.api.record_event(pod, "Warning", "NodeNotReady", "Node is not ready", self.name)
        return self.api.update_status(node, status_with(node, conditions, now))

    def _record(self, name: str, reason: str, message: str) -> None:
        node = {"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "uid": self.memory[name]["uid"]}}
        self.api.record_event(node, "Normal", reason, message, self.name)
