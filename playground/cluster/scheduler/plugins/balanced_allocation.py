from collections.abc import Sequence

from playground.cluster.scheduler.plugin import MAX_SCORE, Plugin
from playground.cluster.scheduler.plugins.node_resources_fit import SCORED_RESOURCES
from playground.cluster.scheduler.pod_info import PodInfo
from playground.cluster.scheduler.snapshot import NodeInfo, Snapshot


class NodeResourcesBalancedAllocation(Plugin):
    """Favours the node whose CPU and memory would be taken in the most equal shares."""

    weight = 1

    def score(self, pod: PodInfo, snapshot: Snapshot, nodes: Sequence[NodeInfo]) -> list[int] | None:
        # A pod that requests nothing tips no balance; scoring it would pile all such pods on one node.
        if not any(pod.requests.get(name) for name in SCORED_RESOURCES):
            return None
        return [_balance(pod, node) for node in nodes]


def _balance(pod: PodInfo, node: NodeInfo) -> int:
    shares = [
        min(1, (node.requested[name] + pod.requests.get(name, 0)) / offered)
        for name in SCORED_RESOURCES
        if (offered := node.allocatable.get(name))
    ]
    deviation = (max(shares) - min(shares)) / 2 if shares else 0
    return int((1 - deviation) * MAX_SCORE)
