"""The simulated runtime, as the kubelet uses it."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from playground.cluster.apiserver.store import Change
from playground.cluster.network.pod_files import USUAL_DNS
from playground.cluster.node import heartbeats
from playground.cluster.node.runtime import creation, resize, servers, volumes
from playground.cluster.node.runtime.container import NETWORK_TOPIC
from playground.cluster.node.runtime.disks import LASTING
from playground.cluster.node.runtime.interface import Containers
from playground.cluster.node.runtime.lifecycle import RETRY_MS
from playground.cluster.node.runtime.pod import PodContainers
from playground.cluster.node.runtime.running_pods import RunningPods, missing_topic
from playground.cluster.node.runtime.state import BackOff, PodRecord, WaitingReason
from playground.cluster.node.runtime.statuses import first_status
from playground.host.processes.running import hurry
from playground.machinery.clock import SECOND_MS, parse_timestamp
from playground.machinery.core.conditions import has_ended
from playground.machinery.objects import Json, key_of, namespace_of, uid_of

VOLUME_REFRESH_MS = 60 * SECOND_MS
FIRST_MOUNT_RETRY_MS = SECOND_MS // 2
LONGEST_MOUNT_RETRY_MS = 122 * SECOND_MS
VOLUME_WAIT_MS = 123 * SECOND_MS
"""How long at a time the kubelet waits for volumes, and looks at nothing else of the pod."""
DEADLINE_MESSAGE = "Pod was active on the node longer than the specified deadline"
_CONFIGURATION = ("ConfigMap", "Secret", "PersistentVolumeClaim")
_NETWORK = ("Service", "EndpointSlice", "NetworkPolicy")
WATCHES = (*_CONFIGURATION, *_NETWORK, "PersistentVolume")


class SimulatedRuntime:
    runs_containers = True

    def __init__(self, pods: RunningPods) -> None:
        self._pods, self._state = pods, pods.state
        self._forced: dict[str, Json] = {}
        """Pods that left the API while they ran, until `remove` follows in the same instant."""

    def notice(self, change: Change) -> Iterator[str]:
        """The pods that the change concerns. Each then `has_news`."""
        if change.kind == "PersistentVolume" and not change.new:
            self._state.disks.pop(LASTING + uid_of(change.obj), None)
        own = f"{change.kind}/{key_of(change.obj)}"
        if change.kind == "Pod":
            topics = [resize.node_topic(change.obj)] * self._notice_pod(change)
        else:
            topics = [NETWORK_TOPIC] if change.kind in _NETWORK else [own, missing_topic(change.obj)]
        for topic in topics:
            for key in self._state.watchers.get(topic, ()):
                state = self._state.pods[key]
                if topic == own and state.refresh_ms is None:
                    state.refresh_ms = self._pods.now_ms + VOLUME_REFRESH_MS
                state.news = True
                yield key

    def has_news(self, pod: Json) -> bool:
        state = self._state.pods.get(key_of(pod))
        return state is not None and state.news

    def accept(self, pod: Json) -> Containers:
        init, main = (
            [first_status(pod, it) for it in pod["spec"].get(key, ())] for key in ("initContainers", "containers")
        )
        return Containers(init, main, phase="Pending", initialized=0)

    def prepare(self, pod: Json, now_ms: int) -> Containers | None:
        state = self._record_of(pod)
        deadline_ms = self._mind_deadline(pod, state, VOLUME_WAIT_MS)
        if state.failure:
            return self.sync(pod, now_ms)
        state.news, state.refresh_ms = False, None
        if state.mounts.again_ms <= now_ms:
            if not self._mount(pod, state):
                state.mounts.lengthen(now_ms, FIRST_MOUNT_RETRY_MS, LONGEST_MOUNT_RETRY_MS)
            elif failure := creation.sandbox_failure(self._pods.api, pod):
                host = pod["spec"]["nodeName"]
                self._pods.api.record_event(pod, "Warning", "FailedCreatePodSandBox", failure, "kubelet", host=host)
                state.mounts.lengthen(now_ms, RETRY_MS, LONGEST_MOUNT_RETRY_MS)
            else:
                state.mounts = BackOff()
                return None
        return self.accept(pod)._replace(next_change_ms=_first(state.mounts.again_ms, deadline_ms))

    def sync(self, pod: Json, now_ms: int) -> Containers:
        pods, state = self._pods, self._record_of(pod)
        deadline_ms = self._mind_deadline(pod, state)
        is_resized = bool(state.allocated)
        pending = resize.allocate(pods, pod, state) if is_resized else None
        with self._at_work(pod, state) as allocated:
            if pod["metadata"].get("generation", 1) > 1:
                resize.apply_limits(pods, allocated)
            if "ephemeralContainers" in pod["spec"]:
                pods.mounter.mount(allocated, state, refresh=False)
            containers = PodContainers(pods, allocated, state).sync()
        pods.note_usage(pod)
        if containers.phase in ("Succeeded", "Failed"):
            return containers
        conditions = [*filter(None, [pending]), *resize.progress(pods, pod, state, is_new=is_resized and not pending)]
        next_change_ms = _first(containers.next_change_ms, state.refresh_ms, deadline_ms)
        return containers._replace(next_change_ms=next_change_ms, resize=conditions)

    def refresh_volumes(self, pod: Json) -> None:
        pods, state = self._pods, self._pods.state_of(pod)
        if state and state.containers and state.refresh_ms is not None and state.refresh_ms <= pods.now_ms:
            pods.catch_up(pod)
            state.refresh_ms = None
            pods.mounter.mount(pod, state)
            for running in pods.containers(pod):
                servers.notice_volumes(running)
            pods.rearm_probes(pod)

    def fail(self, pod: Json, reason: str, message: str) -> None:
        state = self._record_of(pod)
        state.failure = state.failure or WaitingReason(reason, message)
        self._pods.touch(pod)

    def stop(self, pod: Json, now_ms: int) -> Containers | None:
        if "hostIP" not in pod["status"]:
            return None
        state = self._record_of(pod)
        if "podIP" not in pod["status"]:
            self._mind_deadline(pod, state)
        with self._at_work(pod, state) as allocated:
            return PodContainers(self._pods, allocated, state).stop(pod["metadata"].get("deletionGracePeriodSeconds"))

    def remove(self, key: str) -> None:
        """Of a pod that was deleted by force, hooks and traps get their few seconds ahead of the clock."""
        pod = self._forced.pop(key, None)
        if pod and self._pods.state_of(pod) and heartbeats.is_beating(self._pods.api.store, pod["spec"]["nodeName"]):
            self.stop(pod, self._pods.now_ms)
            PodContainers(self._pods, pod, self._record_of(pod)).rush()
        if state := self._state.pods.get(key):
            self._pods.mounter.unmount(key, state)
            self._state.forget(key)

    def _record_of(self, pod: Json) -> PodRecord:
        if not (state := self._pods.state_of(pod)):
            self.remove(key_of(pod))
            state = self._state.pods[key_of(pod)] = PodRecord(uid_of(pod))
            settings = self._state.disks.machines[pod["spec"]["nodeName"]].kubelet_settings
            if (tuple(settings.cluster_dns), settings.cluster_domain) != USUAL_DNS:
                state.cluster_dns = [settings.cluster_domain, *settings.cluster_dns]
        return state

    def _mount(self, pod: Json, state: PodRecord) -> bool:
        for volume in volumes.stored_volumes(pod):
            for kind, name in volumes.sources_of(volume):
                self._pods.watch(pod, f"{kind}/{namespace_of(pod)}/{name}")
        return self._pods.mounter.mount(pod, state)

    def _mind_deadline(self, pod: Json, state: PodRecord, busy_ms: int = SECOND_MS) -> int | None:
        """Fail a pod whose `activeDeadlineSeconds` are over, or else return when the kubelet will see that they are."""
        if state.failure or not (seconds := pod["spec"].get("activeDeadlineSeconds")):
            return None
        deadline_ms: int = (
            parse_timestamp(pod["status"]["startTime"]) + math.ceil(seconds * SECOND_MS / busy_ms) * busy_ms
        )
        if deadline_ms > self._pods.now_ms:
            return deadline_ms
        host = pod["spec"]["nodeName"]
        self._pods.api.record_event(pod, "Normal", "DeadlineExceeded", DEADLINE_MESSAGE, "kubelet", host=host)
        state.failure = WaitingReason("DeadlineExceeded", DEADLINE_MESSAGE)
        return None

    @contextmanager
    def _at_work(self, pod: Json, state: PodRecord) -> Iterator[Json]:
        """Brings the pod's processes and volumes up to date, and gives the pod as the node runs it."""
        pods, now_ms = self._pods, self._pods.now_ms
        pods.syncing = pod = resize.as_allocated(pod, state)
        processes = [run.process for _, run in state.live_runs() if run.process]
        if state.news:
            state.news = False
            for process in processes:
                hurry(process, now_ms)
            for container in state.containers.values():
                container.due_ms = container.due_ms and min(container.due_ms, now_ms + RETRY_MS)
            pods.rearm_probes(pod)
        self.refresh_volumes(pod)
        if any(process.due_ms is not None and process.due_ms <= now_ms for process in processes):
            pods.catch_up(pod)
            pods.rearm_probes(pod)
        yield pod
        pods.syncing = None

    def _notice_pod(self, change: Change) -> bool:
        """Returns whether the pod may have left room on its node."""
        old, new, key = change.old, change.new, key_of(change.obj)
        if key not in self._state.pods or not old:
            return False
        if not new:
            if not has_ended(old):
                self._forced[key] = old
            return True
        state = self._state.pods[key]
        if "readinessGates" in new["spec"] and change.request.field_manager != "kubelet":
            state.news = True
        if state.volumes and any(
            old["metadata"].get(it) != new["metadata"].get(it) for it in ("labels", "annotations")
        ):
            state.news, state.refresh_ms = True, self._pods.now_ms
        if new["spec"] is not old["spec"] and (before := resize.resources_of(old)) != resize.resources_of(new):
            state.allocated = state.allocated or before
            state.refresh_ms = self._pods.now_ms + VOLUME_REFRESH_MS if state.volumes else None
            return True
        return has_ended(new)


def _first(*times_ms: int | None) -> int | None:
    return min(filter(None, times_ms), default=None)
