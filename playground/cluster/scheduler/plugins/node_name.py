from playground.cluster.scheduler.plugin import Filter, Plugin
from playground.cluster.scheduler.pod_info import PodInfo
from playground.cluster.scheduler.snapshot import Snapshot


class NodeName(Plugin):
    """Only an evaluation meets this rule: a pod with a nodeName is never queued. Facts: `node_name`."""

    def filter(self, pod: PodInfo, snapshot: Snapshot) -> Filter | None:
        if not pod.node_name:
            return None
        rejection = self.reject("node(s) didn't match the requested node name", node_name=pod.node_name)
        return lambda node: [] if node.name == pod.node_name else [rejection]
