"""What the kubelet asks of a container runtime."""

from typing import NamedTuple, Protocol

from playground.cluster.objects import Json


class Containers(NamedTuple):
    """A pod's containers at one moment, each as a ContainerStatus."""

    init: list[Json]
    main: list[Json]
    next_change_ms: int | None = None


class Runtime(Protocol):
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
