"""What a scheduler plugin can do, and what it answers."""

from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.scheduler.pod_info import PodInfo
from playground.cluster.scheduler.snapshot import NodeInfo, Snapshot
from playground.machinery.objects import Json

MAX_SCORE = 100


class Rejection(NamedTuple):
    plugin: str
    message: str
    """In the words of the FailedScheduling event."""
    resolvable: bool
    """Whether removing pods from the node could help, so that preemption is worth a try."""
    facts: Json
    """What the rule tripped over. Each plugin lists its keys. Shared with stored objects: not to be changed."""


Filter = Callable[[NodeInfo], list[Rejection]]


class Plugin:
    """A plugin holds no state, and overrides the steps at which it has something to say."""

    weight: ClassVar[int] = 0
    minds_other_pods: ClassVar[bool] = False
    """Whether the filter's answer can change when pods come or go."""
    minds_storage: ClassVar[bool] = False
    """Whether its answer can change with claims, volumes and their classes."""
    minds_taints: ClassVar[bool] = False
    """Whether its hint judges a change of taints. If not, each such change brings back the pods that it rejected."""

    @property
    def name(self) -> str:
        return type(self).__name__

    def reject(self, message: str, *, resolvable: bool = False, **facts: object) -> Rejection:
        return Rejection(self.name, message, resolvable, facts)

    def pre_enqueue(self, pod: PodInfo) -> Rejection | None:
        """Why the pod is not to be tried at all."""
        return None

    def pre_filter(self, pod: PodInfo, snapshot: Snapshot) -> Rejection | None:
        """Why no node need be looked at."""
        return None

    def only_nodes(self, pod: PodInfo) -> set[str] | None:
        """The names of the only nodes worth filtering."""
        return None

    def filter(self, pod: PodInfo, snapshot: Snapshot) -> Filter | None:
        """The test of a node, good until the snapshot changes; None if every node passes."""
        return None

    def pre_score(self, pod: PodInfo) -> Rejection | None:
        """Why the nodes cannot be scored."""
        return None

    def score(self, pod: PodInfo, snapshot: Snapshot, nodes: Sequence[NodeInfo]) -> list[int] | None:
        """0 to MAX_SCORE for each of the feasible nodes; None if the plugin has no opinion."""
        return None

    def reserve(self, pod: PodInfo, node: NodeInfo, api: InternalClient) -> None:
        """Ask for what the pod needs on the node that was chosen."""

    def pre_bind(self, pod: PodInfo, snapshot: Snapshot) -> Rejection | None:
        """Why the pod must wait although its node is chosen."""
        return None

    def retries_after_node(self, pod: PodInfo, old: NodeInfo | None, new: NodeInfo | None) -> bool:
        """The queueing hint: whether a pod that this plugin rejected is tried again after a node changed."""
        return False

    def retries_after_pod(self, pod: PodInfo, old: PodInfo | None, new: PodInfo | None) -> bool:
        """The same, after another pod was bound, changed on its node, or left."""
        return False

    def retries_after_edit(self, old: PodInfo, new: PodInfo) -> bool:
        """The same, after the waiting pod itself changed."""
        return False


def normalize(scores: list[int]) -> list[int]:
    """Scale so that the highest becomes MAX_SCORE."""
    highest = max(scores)
    return [MAX_SCORE * score // highest for score in scores] if highest else scores
