"""What podman and docker see of their machine. Nothing here goes through the API."""

from collections.abc import Callable

from playground.cluster.apiserver.request import Request
from playground.cluster.client.streams import ContainerStream
from playground.cluster.node.engines.build_steps import StepResult, run_step
from playground.cluster.node.engines.containers import ContainerStatus
from playground.cluster.node.engines.images import LocalImages
from playground.cluster.node.engines.pods import MAIN, MAX_ENV_BYTES, PATH, Bind, RunOptions, pod_for
from playground.cluster.node.images import registry
from playground.cluster.node.images.catalogue import InvalidImageName, Reference, parse_reference
from playground.cluster.node.images.stores import BuildStep, EngineContainer, Image, PublishedPort, digest_of
from playground.cluster.node.kubelet.controller import Kubelet
from playground.machinery.errors import NotSimulated

__all__ = [
    "MAX_ENV_BYTES",
    "PATH",
    "Bind",
    "BuildStep",
    "ContainerStatus",
    "EngineAccess",
    "EngineContainer",
    "Image",
    "InvalidImageName",
    "PublishedPort",
    "Reference",
    "RunOptions",
    "StepResult",
    "digest_of",
    "parse_reference",
    "pod_for",
    "registry",
]


class EngineAccess:
    """A change to a container takes effect with `settle`."""

    def __init__(self, kubelet: Kubelet, settle: Callable[[], None], request: Request, store: str) -> None:
        if not kubelet.engines:
            raise NotSimulated("what goes on inside a container of this cluster is not simulated here")
        self._kubelet, self._request, self.settle, self.store = kubelet, request, settle, store
        self.containers = kubelet.engines
        self.images = LocalImages(kubelet.engines.pods, store)

    def stream(self, container: EngineContainer) -> ContainerStream:
        return ContainerStream(self._kubelet, self.settle, self._request, container.pod, MAIN)

    def run_step(self, machine: str, image: Image, options: RunOptions) -> StepResult:
        with self._kubelet.api.using(self._request):
            return run_step(self.containers.pods, machine, image, options)
