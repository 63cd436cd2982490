"""What the kubelet asks of a container runtime."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from playground.machinery.objects import Json

EVICTED = "Evicted"
NODE_WAS_LOW = "The node was low on resource"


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
    is_failing: bool = False
    """The pod has failed, which its phase will say once its containers have stopped."""
    ephemeral: Sequence[Json] = ()
    resize: Sequence[Json] = ()
    """The conditions of a resize that is not done."""


class Runtime(Protocol):
    runs_containers: bool
    """If not, the kubelet only stands in for one, and admits every pod."""

    def accept(self, pod: Json) -> Containers:
        """Those of a pod that is new to the node."""

    def prepare(self, pod: Json, now_ms: int) -> Containers | None:
        """Set up the pod's volumes. None once they are all there, and the pod may have an address."""

    def sync(self, pod: Json, now_ms: int) -> Containers:
        """Run what the pod's spec asks for. The pod's status holds the answer given last time."""

    def has_news(self, pod: Json) -> bool:
        """Whether something other than its spec calls for another look at the pod."""

    def refresh_volumes(self, pod: Json) -> None:
        """Bring its ConfigMaps and Secrets up to date, if a change to the pod calls for that."""

    def fail(self, pod: Json, reason: str, message: str) -> None:
        """Have the next syncs stop the pod's containers and fail it. With no reason, their exits give its phase."""

    def stop(self, pod: Json, now_ms: int) -> Containers | None:
        """Go on ending a pod that is being deleted. It has ended once there is no `next_change_ms`."""

    def remove(self, key: str) -> None:
        """Forget a pod that is gone."""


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


def not_yet_created(pod: Json) -> Json:
    """Why a container waits while nothing has gone wrong."""
    return {"reason": "PodInitializing" if "initContainers" in pod["spec"] else "ContainerCreating"}
