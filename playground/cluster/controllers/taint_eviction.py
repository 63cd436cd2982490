"""The taint eviction controller: it deletes the pods that do not tolerate a NoExecute taint, or no longer do."""

from collections.abc import Iterator

from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.machinery.clock import SECOND_MS
from playground.machinery.core.conditions import disrupted_status
from playground.machinery.core.taints import format_taint, tolerates
from playground.machinery.objects import Json, dig, key_of, name_of, split_key

# Without it, a ReplicaSet that puts its pods on a tainted node would replace them endlessly in no time.
ARRIVAL_DELAY_MS = 900
LONGEST_TOLERATION_SECONDS = 10**9


class TaintEvictionController(Controller):
    """Its memory holds, by pod, when the eviction is due."""

    name = "taint-eviction-controller"
    watches = ("Pod", "Node")

    def keys(self, change: Change) -> Iterator[str]:
        if change.kind == "Node":
            if _evicting_taints(change.old) != _evicting_taints(change.new):
                yield from map(key_of, self.api.store.pods_on(name_of(change.obj)))
        elif _exposure(change.old) != _exposure(change.new):
            yield key_of(change.obj)

    def reconcile(self, key: str) -> int | None:
        pod, now_ms = self.api.store.of_kind("Pod").get(key), self.api.clock.now_ms
        node = self.api.find("Node", "", dig(pod, "spec", "nodeName", default=""))
        seconds = _tolerated_seconds(pod, _evicting_taints(node)) if pod else None
        if not pod or seconds is None:
            if self.memory.pop(key, None):
                self._record(key, "Cancelling deletion of")
            return None
        due_ms: int = now_ms + seconds * SECOND_MS
        if not seconds and "podIP" not in pod["status"]:
            due_ms += ARRIVAL_DELAY_MS
        # A running countdown is kept, whatever else changes, unless the pod may not stay at all.
        due_ms = self.memory.get(key, due_ms) if seconds else min(self.memory.get(key, due_ms), due_ms)
        if now_ms < due_ms:
            self.memory[key] = due_ms
            return due_ms
        self.memory.pop(key, None)
        self._record(key, "Marking for deletion")
        message, now = "Taint manager: deleting due to NoExecute taint", self.api.clock.timestamp()
        self.api.update_status(pod, disrupted_status(pod, "DeletionByTaintManager", message, now))
        taint = next(each for each in _evicting_taints(node) if _tolerated_seconds(pod, [each]) == seconds)
        with self.api.noting(taint=format_taint(taint), seconds=str(seconds)):
            self.api.delete("Pod", *split_key(key))
        return None

    def _record(self, key: str, action: str) -> None:
        # These events name no uid, so `kubectl describe` does not show them.
        namespace, name = split_key(key)
        pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"namespace": namespace, "name": name}}
        self.api.record_event(pod, "Normal", "TaintManagerEviction", f"{action} Pod {key}", self.name)


def _evicting_taints(node: Json | None) -> list[Json]:
    return [taint for taint in dig(node, "spec", "taints", default=()) if taint["effect"] == "NoExecute"]


def _exposure(pod: Json | None) -> tuple[str, list[Json]] | None:
    return (pod["spec"]["nodeName"], pod["spec"].get("tolerations", [])) if pod and "nodeName" in pod["spec"] else None


def _tolerated_seconds(pod: Json, taints: list[Json]) -> int | None:
    """How long the pod may stay; None is for ever. For each taint, the first toleration that matches counts."""
    limits = []
    for taint in taints:
        used = next((each for each in pod["spec"].get("tolerations", ()) if tolerates(each, taint)), None)
        if used is None:
            return 0
        if used.get("tolerationSeconds", LONGEST_TOLERATION_SECONDS) < LONGEST_TOLERATION_SECONDS:
            limits.append(max(used["tolerationSeconds"], 0))
    return min(limits, default=None)
