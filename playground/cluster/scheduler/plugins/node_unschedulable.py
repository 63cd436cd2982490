from playground.cluster.scheduler.plugin import Filter, Plugin
from playground.cluster.scheduler.pod_info import PodInfo
from playground.cluster.scheduler.snapshot import NodeInfo, Snapshot
from playground.machinery.core.taints import UNSCHEDULABLE, tolerates

CORDON = {"key": UNSCHEDULABLE, "effect": "NoSchedule"}


class NodeUnschedulable(Plugin):
    """Keeps pods off a cordoned node. Facts: `taint`, which a pod may tolerate to get there all the same."""

    minds_taints = True

    def filter(self, pod: PodInfo, snapshot: Snapshot) -> Filter | None:
        if _tolerates_cordon(pod):
            return None
        return lambda node: [self.reject("node(s) were unschedulable", taint=CORDON)] if node.unschedulable else []

    def retries_after_node(self, pod: PodInfo, old: NodeInfo | None, new: NodeInfo | None) -> bool:
        return new is not None and not new.unschedulable and (old is None or old.unschedulable)

    def retries_after_edit(self, old: PodInfo, new: PodInfo) -> bool:
        return old.tolerations != new.tolerations and _tolerates_cordon(new)


def _tolerates_cordon(pod: PodInfo) -> bool:
    return any(tolerates(toleration, CORDON) for toleration in pod.tolerations)
