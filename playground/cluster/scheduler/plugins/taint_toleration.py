from collections.abc import Sequence

from playground.cluster.scheduler.plugin import MAX_SCORE, Filter, Plugin, Rejection, normalize
from playground.cluster.scheduler.pod_info import PodInfo
from playground.cluster.scheduler.snapshot import NodeInfo, Snapshot
from playground.machinery.core.taints import HARD_EFFECTS, untolerated

_SOFT_EFFECTS = ("PreferNoSchedule",)


class TaintToleration(Plugin):
    """Hard taints repel a pod, and each PreferNoSchedule taint lowers the score. Facts: `taints`."""

    weight = 3
    minds_taints = True

    def filter(self, pod: PodInfo, snapshot: Snapshot) -> Filter:
        return lambda node: self._check(pod, node) if node.taints else []

    def score(self, pod: PodInfo, snapshot: Snapshot, nodes: Sequence[NodeInfo]) -> list[int]:
        counts = [len(untolerated(node.taints, pod.tolerations, _SOFT_EFFECTS)) if node.taints else 0 for node in nodes]
        return [MAX_SCORE - score for score in normalize(counts)]

    def retries_after_node(self, pod: PodInfo, old: NodeInfo | None, new: NodeInfo | None) -> bool:
        return new is not None and not self._check(pod, new) and (old is None or bool(self._check(pod, old)))

    def retries_after_edit(self, old: PodInfo, new: PodInfo) -> bool:
        return len(new.tolerations) > len(old.tolerations)

    def _check(self, pod: PodInfo, node: NodeInfo) -> list[Rejection]:
        taints = untolerated(node.taints, pod.tolerations, HARD_EFFECTS)
        return [self.reject("node(s) had untolerated taint(s)", taints=taints)] if taints else []
