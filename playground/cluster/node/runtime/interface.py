"""What the kubelet asks of a container runtime."""

from typing import NamedTuple, Protocol

from playground.machinery.objects import Json


class Containers(NamedTuple):
    """A pod's containers at one moment, each as a ContainerStatus."""

    init: list[Json]
    main: list[Json]
    next_change_ms: int | None = None
    phase: str = ""
    """Where it does not simply follow from the containers' states."""
    initialized: int | None = None
    """How many init containers have let the next one start; all, unless given."""
    reason: str = ""
    message: str = ""


class Runtime(Protocol):
    def mount(self, pod: Json) -> bool:
        """Set up the pod's volumes, and say whether they are all there."""

    def has_news(self, pod: Json) -> bool:
        """Whether something other than its spec calls for another look at the pod."""

    def stop(self, pod: Json) -> Containers | None:
        """End the containers of a pod that is being deleted, and say how they ended."""

    def remove(self, key: str) -> None:
        """Forget a pod that is gone."""

    def sync(self, pod: Json, now_ms: int) -> Containers:
        """Run what the pod's spec asks for. The pod's status holds the answer given last time."""


def waiting_status(container: Json, waiting: Json) -> Json:
    return {
        "name": container["name"],
        "image": container["image"],
        "imageID": "",
        "restartCount": 0,
        "ready": False,
        "started": False,
        "lastState": {},
        "state": {"waiting": waiting},
    }
