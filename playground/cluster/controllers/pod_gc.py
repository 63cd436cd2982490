"""The pod garbage collector: it removes the pods that no kubelet ever will."""

from collections.abc import Iterator

from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.machinery.clock import SECOND_MS, parse_timestamp
from playground.machinery.core.conditions import disrupted_status, has_ended
from playground.machinery.objects import Json, dig, has_condition, is_terminating, name_of, namespace_of

PERIOD_MS = 20 * SECOND_MS
QUARANTINE_MS = 40 * SECOND_MS
OUT_OF_SERVICE = "node.kubernetes.io/out-of-service"


class PodGarbageCollector(Controller):
    """A key is a node's name, empty for unscheduled pods. Its memory holds when that node's pods are to go."""

    name = "pod-garbage-collector"
    watches = ("Pod", "Node")

    def keys(self, change: Change) -> Iterator[str]:
        if change.kind == "Node":
            yield name_of(change.obj)
            return
        node_name = change.obj["spec"].get("nodeName", "")
        if node_name in self.memory or (change.new and self._is_abandoned(change.new)):
            yield node_name

    def reconcile(self, key: str) -> int | None:
        abandoned = list(filter(self._is_abandoned, self.api.store.pods_on(key)))
        if not abandoned:
            self.memory.pop(key, None)
            return None
        node_is_gone = bool(key) and not self.api.find("Node", "", key)
        due_ms: int = self.memory.setdefault(key, self._next_pass_ms() + (QUARANTINE_MS if node_is_gone else 0))
        if self.api.clock.now_ms < due_ms:
            return due_ms
        del self.memory[key]
        for pod in abandoned:
            if not has_ended(pod):
                status = pod["status"]
                if node_is_gone:
                    now = self.api.clock.timestamp()
                    status = disrupted_status(pod, "DeletionByPodGC", "PodGC: node no longer exists", now)
                self.api.update_status(pod, status | {"phase": "Failed"})
            self.api.delete("Pod", namespace_of(pod), name_of(pod), grace_seconds=0)
        return None

    def _is_abandoned(self, pod: Json) -> bool:
        if has_ended(pod) and is_terminating(pod) and not pod["metadata"].get("deletionGracePeriodSeconds"):
            return False
        if not (node_name := pod["spec"].get("nodeName")):
            return is_terminating(pod)
        node = self.api.find("Node", "", node_name)
        return not node or (is_terminating(pod) and _is_out_of_service(node))

    def _next_pass_ms(self) -> int:
        """The real collector has looked every 20 s since the cluster started."""
        started_ms = parse_timestamp(self.api.get("Namespace", "", "kube-system")["metadata"]["creationTimestamp"])
        now_ms = self.api.clock.now_ms
        return now_ms + PERIOD_MS - (now_ms - started_ms) % PERIOD_MS


def _is_out_of_service(node: Json) -> bool:
    taints = dig(node, "spec", "taints", default=())
    return not has_condition(node, "Ready") and any(taint["key"] == OUT_OF_SERVICE for taint in taints)
