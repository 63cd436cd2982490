"""The life of a pod on a running node: it is accepted, started, brought up to date and taken away."""

from dataclasses import dataclass

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.node.faults import NETWORK_PLUGIN_ERROR
from playground.cluster.node.kubelet.pod_status import creating_status, started_status
from playground.cluster.node.machine import Machine
from playground.cluster.node.runtime.interface import Runtime
from playground.machinery.clock import SECOND_MS
from playground.machinery.core.conditions import has_ended
from playground.machinery.objects import Json, is_terminating, key_of, name_of, namespace_of

SYNC_MS = SECOND_MS
# Pods that start together get ready one after another, so a rollout takes the small steps of a real one.
STAGGER_MS = 10
STAGGER_SLOTS = 5
ADDRESSES_PER_SUBNET = 250


@dataclass
class PodWorker:
    api: InternalClient
    runtime: Runtime
    memory: Json
    """`due_ms`: by pod, when the step under way ends, and whether it is the last; counts of `syncs` and `addresses`."""

    def sync(self, pod: Json, machine: Machine) -> int | None:
        """Take the pod's next step if it is due, and return when the one after it is."""
        key, stopping = key_of(pod), is_terminating(pod)
        due_ms, was_stopping = self.memory["due_ms"].get(key, (None, False))
        if due_ms is None or stopping != was_stopping:
            self.forget(key)
            return self._begin_stopping(pod) if stopping else self._begin_starting(pod, machine)
        if self.api.clock.now_ms < due_ms:
            is_far = due_ms > self.api.clock.now_ms + SYNC_MS + STAGGER_SLOTS * STAGGER_MS
            return self._schedule(pod) if is_far and not self._is_current(pod) else int(due_ms)
        self.forget(key)
        if stopping:
            self._finish(pod)
            return None
        if has_ended(pod) or _lacks_network(pod, machine) or not self.runtime.mount(pod):
            return None
        return self._start(pod, machine)

    def sync_again(self, node_name: str) -> None:
        """After a restart, report on every pod afresh."""
        for pod in self.api.store.pods_on(node_name):
            self.forget(key_of(pod))
            if "podIP" in pod["status"] and not is_terminating(pod) and not has_ended(pod):
                self._schedule(pod)

    def forget(self, key: str) -> None:
        self.memory["due_ms"].pop(key, None)

    def _begin_stopping(self, pod: Json) -> int | None:
        self.runtime.stop(pod)
        # Without a grace period the pod only waits for its finalizers.
        return self._schedule(pod) if pod["metadata"].get("deletionGracePeriodSeconds") else None

    def _begin_starting(self, pod: Json, machine: Machine) -> int | None:
        if self._is_current(pod) or has_ended(pod):
            return None
        if "hostIP" not in pod["status"]:
            self.api.update_status(pod, creating_status(pod, machine["address"], self.api.clock.timestamp()))
            if _lacks_network(pod, machine):
                message = f"network is not ready: {NETWORK_PLUGIN_ERROR}"
                self.api.record_event(pod, "Warning", "NetworkNotReady", message, "kubelet")
        return None if _lacks_network(pod, machine) else self._schedule(pod)

    def _finish(self, pod: Json) -> None:
        """A pod that outlives this, for its finalizers' sake, shows how it ended."""
        status = pod["status"]
        if (
            "finalizers" in pod["metadata"]
            and "podIP" in status
            and not has_ended(pod)
            and (ended := self.runtime.stop(pod))
        ):
            now = self.api.clock.timestamp()
            self.api.update_status(pod, started_status(pod, ended, status["hostIP"], status["podIP"], now))
        self.api.delete("Pod", namespace_of(pod), name_of(pod), grace_seconds=0)

    def _is_current(self, pod: Json) -> bool:
        status, generation = pod["status"], pod["metadata"].get("generation", 1)
        return "podIP" in status and status.get("observedGeneration") == generation and not self.runtime.has_news(pod)

    def _start(self, pod: Json, machine: Machine) -> int | None:
        clock, host_ip = self.api.clock, machine["address"]
        pod_ip = pod["status"].get("podIP") or (host_ip if pod["spec"].get("hostNetwork") else self._new_address())
        addresses = {"podIP": pod_ip, "podIPs": [{"ip": pod_ip}]}
        containers = self.runtime.sync(pod | {"status": pod["status"] | addresses}, clock.now_ms)
        self.api.update_status(pod, started_status(pod, containers, host_ip, pod_ip, clock.timestamp()))
        if containers.next_change_ms is not None:
            self.memory["due_ms"][key_of(pod)] = [containers.next_change_ms, False]
        return containers.next_change_ms

    def _schedule(self, pod: Json) -> int:
        due_ms = self.api.clock.now_ms + SYNC_MS
        if not is_terminating(pod):
            due_ms += self.memory["syncs"] % STAGGER_SLOTS * STAGGER_MS
            self.memory["syncs"] += 1
        self.memory["due_ms"][key_of(pod)] = [due_ms, is_terminating(pod)]
        return due_ms

    def _new_address(self) -> str:
        subnet, host = divmod(self.memory["addresses"], ADDRESSES_PER_SUBNET)
        self.memory["addresses"] += 1
        return f"10.244.{subnet % 256}.{host + 2}"


def _lacks_network(pod: Json, machine: Machine) -> bool:
    return "not-ready" in machine["faults"] and "podIP" not in pod["status"] and not pod["spec"].get("hostNetwork")
