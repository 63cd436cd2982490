"""The metrics API. It needs no permission of its own, since no role here grants one."""

from playground.cluster.node.kubelet.controller import Kubelet
from playground.cluster.node.runtime.access import ContainerAccess
from playground.machinery.core.pod_spec import is_running
from playground.machinery.errors import BadRequest
from playground.machinery.objects import Json, labels_of
from playground.machinery.responses import ResourceUsage
from playground.machinery.selectors import SelectorError, matches, parse_selector


class Metrics:
    def __init__(self, kubelet: Kubelet, access: ContainerAccess) -> None:
        self._kubelet = kubelet
        self._meter = access.meter()

    def subjects(self, kind: str, namespace: str, label_selector: str) -> list[Json]:
        """The nodes or pods that may have figures."""
        try:
            selector = parse_selector(label_selector)
        except SelectorError as error:
            raise BadRequest(str(error)) from None
        return [obj for obj in self._kubelet.api.list(kind, namespace or None) if matches(selector, labels_of(obj))]

    def of_pod(self, namespace: str, name: str) -> dict[str, ResourceUsage]:
        """By the names of its running containers."""
        return self.of_containers(self._kubelet.api.get("Pod", namespace, name))

    def of_node(self, name: str) -> ResourceUsage | None:
        """None while its kubelet is silent."""
        if "stopped" in self._kubelet.faults_of(name):
            return None
        pods = self._kubelet.api.store.pods_on(name)
        parts = [ContainerAccess.IDLE_NODE, *(usage for pod in pods for usage in self.of_containers(pod).values())]
        return ResourceUsage(sum(part.cpu_millis for part in parts), sum(part.memory_bytes for part in parts))

    def of_containers(self, pod: Json) -> dict[str, ResourceUsage]:
        machine = self._kubelet.machines.get(pod["spec"].get("nodeName", ""))
        if not machine or not machine.state.is_reporting:
            return {}
        return {name: usage for name, usage in sorted(self._meter(pod).items()) if is_running(pod, name)}
