"""The simulated runtime, as the kubelet uses it."""

from collections.abc import Iterator

from playground.cluster.apiserver.store import Change
from playground.cluster.node.runtime import volumes
from playground.cluster.node.runtime.container import NETWORK_TOPIC
from playground.cluster.node.runtime.interface import Containers
from playground.cluster.node.runtime.pod import PodContainers
from playground.cluster.node.runtime.running_pods import RunningPods, missing_topic
from playground.cluster.node.runtime.state import PodRecord
from playground.host.processes.running import hurry
from playground.machinery.clock import SECOND_MS
from playground.machinery.objects import Json, key_of, namespace_of, uid_of

VOLUME_REFRESH_MS = 60 * SECOND_MS
_CONFIGURATION = ("ConfigMap", "Secret", "PersistentVolumeClaim")
_NETWORK = ("Service", "EndpointSlice", "NetworkPolicy")
WATCHES = (*_CONFIGURATION, *_NETWORK, "PersistentVolume")


class SimulatedRuntime:
    def __init__(self, pods: RunningPods) -> None:
        self._pods, self._state = pods, pods.state

    def notice(self, change: Change) -> Iterator[str]:
        """The pods that the change concerns. Each then `has_news`."""
        if change.kind == "PersistentVolume" and not change.new:
            self._state.disks.pop(volumes.LASTING + uid_of(change.obj), None)
        if change.kind == "Pod":
            self._notice_pod(change)
            return
        own = f"{change.kind}/{key_of(change.obj)}"
        for topic in (NETWORK_TOPIC,) if change.kind in _NETWORK else (own, missing_topic(change.obj)):
            for key in self._state.watchers.get(topic, ()):
                state = self._state.pods[key]
                if topic == own and state.refresh_ms is None:
                    state.refresh_ms = self._pods.now_ms + VOLUME_REFRESH_MS
                state.news = True
                yield key

    def has_news(self, pod: Json) -> bool:
        state = self._state.pods.get(key_of(pod))
        return state is not None and state.news

    def mount(self, pod: Json) -> bool:
        state = self._pods.state_of(pod)
        if state is None:
            self.remove(key_of(pod))
            state = self._state.pods[key_of(pod)] = PodRecord(uid_of(pod))
        if state.containers:
            return True
        state.news, state.refresh_ms = False, None
        for volume in volumes.stored_volumes(pod):
            for kind, name in volumes.sources_of(volume):
                self._pods.watch(pod, f"{kind}/{namespace_of(pod)}/{name}")
        if not (is_mounted := self._pods.mounter.mount(pod, state)):
            self._pods.watch_for_missing(pod)
        return is_mounted

    def sync(self, pod: Json, now_ms: int) -> Containers:
        pods, state = self._pods, self._state.pods[key_of(pod)]
        pods.syncing = pod
        processes = [run.process for _, run in state.live_runs() if run.process]
        if state.news:
            state.news = False
            for process in processes:
                hurry(process, now_ms)
            pods.rearm_probes(pod)
        if state.refresh_ms is not None and state.refresh_ms <= now_ms:
            pods.catch_up(pod)
            state.refresh_ms = None
            pods.mounter.mount(pod, state)
            pods.rearm_probes(pod)
        if any(process.due_ms is not None and process.due_ms <= now_ms for process in processes):
            pods.catch_up(pod)
            pods.rearm_probes(pod)
        containers = PodContainers(pods, pod, state).sync(now_ms)
        pods.syncing = None
        times = (containers.next_change_ms, state.refresh_ms)
        return containers._replace(next_change_ms=min(filter(None, times), default=None))

    def stop(self, pod: Json) -> Containers | None:
        state = self._pods.state_of(pod)
        return PodContainers(self._pods, pod, state).stop() if state else None

    def remove(self, key: str) -> None:
        if state := self._state.pods.get(key):
            self._pods.mounter.unmount(key, state)
            self._state.forget(key)

    def _notice_pod(self, change: Change) -> None:
        old, new, key = change.old, change.new, key_of(change.obj)
        if key not in self._state.pods:
            return
        if "readinessGates" in change.obj["spec"] and change.request.field_manager != "kubelet":
            self._state.pods[key].news = True
        if old and new and any(old["metadata"].get(it) != new["metadata"].get(it) for it in ("labels", "annotations")):
            state = self._state.pods[key]
            if state.volumes:
                state.news, state.refresh_ms = True, self._pods.now_ms
