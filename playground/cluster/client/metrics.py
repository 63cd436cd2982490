"""The metrics API. It needs no permission of its own, since no role here grants one."""

from playground.cluster.node.kubelet.controller import Kubelet
from playground.cluster.node.runtime.access import ContainerAccess
from playground.limits import MIB
from playground.machinery.core.pod_spec import containers_of, is_running
from playground.machinery.objects import Json
from playground.machinery.responses import ResourceUsage

IDLE_NODE = ResourceUsage(25, 300 * MIB)
"""What a node's own system and kubelet use."""


class Metrics:
    def __init__(self, kubelet: Kubelet, access: ContainerAccess) -> None:
        self._kubelet = kubelet
        self._access = access

    def of_pod(self, namespace: str, name: str) -> dict[str, ResourceUsage]:
        """By the names of its running containers."""
        return self._of_containers(self._kubelet.api.get("Pod", namespace, name))

    def of_node(self, name: str) -> ResourceUsage | None:
        """None while its kubelet is silent."""
        if "stopped" in self._kubelet.faults_of(name):
            return None
        pods = self._kubelet.api.store.pods_on(name)
        parts = [IDLE_NODE, *(usage for pod in pods for usage in self._of_containers(pod).values())]
        return ResourceUsage(sum(part.cpu_millis for part in parts), sum(part.memory_bytes for part in parts))

    def _of_containers(self, pod: Json) -> dict[str, ResourceUsage]:
        running = (name for name in sorted(containers_of(pod)) if is_running(pod, name))
        return {name: usage for name in running if (usage := self._access.usage(pod, name))}
