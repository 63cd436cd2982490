"""The life of a pod on a running node: it is admitted, started, brought up to date and taken away."""

from dataclasses import dataclass

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.node import admission
from playground.cluster.node.faults import NETWORK_PLUGIN_ERROR
from playground.cluster.node.kubelet.pod_status import pod_status, rejected_status
from playground.cluster.node.machines.machine import Machine
from playground.cluster.node.runtime.interface import Containers, Runtime
from playground.machinery.clock import SECOND_MS, parse_timestamp
from playground.machinery.core.conditions import has_ended, is_active
from playground.machinery.objects import (
    Json,
    condition_of,
    controller_of,
    dig,
    is_terminating,
    key_of,
    name_of,
    namespace_of,
)

SYNC_MS = SECOND_MS
# Pods that start together get ready one after another, so a rollout takes the small steps of a real one.
STAGGER_MS = 10
STAGGER_SLOTS = 5
ADDRESSES_PER_SUBNET = 250
PREEMPTED = "Preempted in order to admit critical pod"


@dataclass
class PodWorker:
    api: InternalClient
    runtime: Runtime
    memory: Json
    """`due_ms`: by pod, when its next step is, and whether it is stopping; counts of `syncs` and `addresses`."""

    def sync(self, pod: Json, machine: Machine) -> int | None:
        """Take the pod's next step if it is due, and return when the one after it is."""
        key, stopping = key_of(pod), is_terminating(pod)
        due_ms, was_stopping = self.memory["due_ms"].get(key, (None, False))
        self.runtime.refresh_volumes(pod)
        is_new = due_ms is None or stopping != was_stopping
        if not is_new and self.api.clock.now_ms < due_ms:
            is_far = due_ms > self.api.clock.now_ms + SYNC_MS + STAGGER_SLOTS * STAGGER_MS
            return self._schedule(pod) if is_far and not self._is_current(pod) else int(due_ms)
        self.forget(key)
        if stopping:
            return self._stop(pod, machine, is_new=is_new)
        if has_ended(pod):
            return None
        if "hostIP" not in pod["status"]:
            return self._admit(pod, machine)
        if _lacks_network(pod, machine):
            return None
        if is_new:
            return None if "podIP" in pod["status"] and self._is_current(pod) else self._schedule(pod)
        return self._run(pod, machine)

    def sync_again(self, node_name: str) -> None:
        """After a restart, admit every pod afresh, oldest first, and report on it."""
        node, admitted = self.api.find("Node", "", node_name), list[Json]()
        for pod in sorted(self.api.store.pods_on(node_name), key=lambda pod: pod["metadata"]["creationTimestamp"]):
            self.forget(key_of(pod))
            if "podIP" not in pod["status"] or not is_active(pod):
                continue
            self._schedule(pod)
            is_judged = self.runtime.runs_containers and not admission.is_critical(pod)
            if node and is_judged and (rejection := admission.rejection(pod, node, admitted, ())):
                self._warn(pod, *rejection)
                self.runtime.fail(pod, "", "")
            else:
                admitted.append(pod)

    def forget(self, key: str) -> None:
        self.memory["due_ms"].pop(key, None)

    def _admit(self, pod: Json, machine: Machine) -> int | None:
        clock = self.api.clock
        if self.runtime.runs_containers and (rejection := self._rejection(pod, machine)):
            # An owner replaces a rejected pod at once, and the two would never let the clock move.
            due_ms = parse_timestamp(pod["metadata"]["creationTimestamp"]) + SYNC_MS
            if controller_of(pod) and clock.now_ms < due_ms:
                return self._wait(pod, due_ms)
            self._warn(pod, *rejection)
            self.api.update_status(pod, rejected_status(pod, *rejection, clock.timestamp()))
            return None
        self._report(pod, machine, self.runtime.accept(pod))
        if _lacks_network(pod, machine):
            self._warn(pod, "NetworkNotReady", f"network is not ready: {NETWORK_PLUGIN_ERROR}")
            return None
        return self._schedule(pod)

    def _rejection(self, pod: Json, machine: Machine) -> admission.Rejection | None:
        """A critical pod first has room made for it."""
        if not (node := self.api.find("Node", "", pod["spec"]["nodeName"])):
            return None
        others: list[Json] = []
        # The scheduler has counted the node's other pods, if it has bound this one just now.
        if dig(condition_of(pod, "PodScheduled"), "lastTransitionTime") != self.api.clock.timestamp():
            others = [it for it in self.api.store.pods_on(name_of(node)) if "hostIP" in it["status"]]
            others = [it for it in others if not has_ended(it) and key_of(it) != key_of(pod)]
        for victim in admission.victims_for(pod, node, others) if admission.is_critical(pod) else ():
            self._warn(victim, "Preempting", PREEMPTED)
            self.runtime.fail(victim, "Preempting", PREEMPTED)
            others.remove(victim)
        return admission.rejection(pod, node, others, machine.state.faults)

    def _run(self, pod: Json, machine: Machine) -> int | None:
        now_ms = self.api.clock.now_ms
        if "podIP" not in pod["status"]:
            if unready := self.runtime.prepare(pod, now_ms):
                return self._wait(pod, self._report(pod, machine, unready))
            address = machine.address if pod["spec"].get("hostNetwork") else self._new_address()
            pod = pod | {"status": pod["status"] | {"podIP": address, "podIPs": [{"ip": address}]}}
        return self._wait(pod, self._report(pod, machine, self.runtime.sync(pod, now_ms)))

    def _stop(self, pod: Json, machine: Machine, *, is_new: bool) -> int | None:
        containers = None if has_ended(pod) else self.runtime.stop(pod, self.api.clock.now_ms)
        if containers and containers.next_change_ms is not None:
            return self._wait(pod, self._report(pod, machine, containers))
        # Without a grace period the pod only waits for its finalizers.
        has_grace = pod["metadata"].get("deletionGracePeriodSeconds")
        if is_new:
            return self._schedule(pod) if has_grace or containers else None
        if containers:
            self._report(pod, machine, containers)
        if has_grace:
            self.api.delete("Pod", namespace_of(pod), name_of(pod), grace_seconds=0)
        return None

    def _report(self, pod: Json, machine: Machine, containers: Containers) -> int | None:
        self.api.update_status(pod, pod_status(pod, containers, machine.address, self.api.clock.timestamp()))
        return containers.next_change_ms

    def _warn(self, pod: Json, reason: str, message: str) -> None:
        self.api.record_event(pod, "Warning", reason, message, "kubelet", host=pod["spec"]["nodeName"])

    def _is_current(self, pod: Json) -> bool:
        is_seen = pod["status"].get("observedGeneration") == pod["metadata"].get("generation", 1)
        return is_seen and not self.runtime.has_news(pod)

    def _wait(self, pod: Json, due_ms: int | None) -> int | None:
        if due_ms is not None:
            self.memory["due_ms"][key_of(pod)] = [due_ms, is_terminating(pod)]
        return due_ms

    def _schedule(self, pod: Json) -> int | None:
        due_ms = self.api.clock.now_ms + SYNC_MS
        if not is_terminating(pod):
            due_ms += self.memory["syncs"] % STAGGER_SLOTS * STAGGER_MS
            self.memory["syncs"] += 1
        return self._wait(pod, due_ms)

    def _new_address(self) -> str:
        subnet, host = divmod(self.memory["addresses"], ADDRESSES_PER_SUBNET)
        self.memory["addresses"] += 1
        return f"10.244.{subnet % 256}.{host + 2}"


def _lacks_network(pod: Json, machine: Machine) -> bool:
    return "not-ready" in machine.state.faults and "podIP" not in pod["status"] and not pod["spec"].get("hostNetwork")
