from playground.cluster.scheduler.plugin import Filter, Plugin, Rejection
from playground.cluster.scheduler.pod_info import PodInfo
from playground.cluster.scheduler.snapshot import NodeInfo, Snapshot
from playground.machinery.core.host_ports import HostPort

PORTS_TAKEN = "node(s) didn't have free ports for the requested pod ports"


class NodePorts(Plugin):
    """A host port can be had once on a node. Facts: `port`, a HostPort, and `rivals`, the keys of its holders."""

    minds_other_pods = True

    def filter(self, pod: PodInfo, snapshot: Snapshot) -> Filter | None:
        def check(node: NodeInfo) -> list[Rejection]:
            for port in pod.host_ports:
                holders = snapshot.by_host_port.get(port.port, {}).get(node.name, {})
                if rivals := sorted(key for key, holder in holders.items() if _holds(holder, port)):
                    return [self.reject(PORTS_TAKEN, resolvable=True, port=port, rivals=rivals)]
            return []

        return check if pod.host_ports else None

    def retries_after_node(self, pod: PodInfo, old: NodeInfo | None, new: NodeInfo | None) -> bool:
        return old is None

    def retries_after_pod(self, pod: PodInfo, old: PodInfo | None, new: PodInfo | None) -> bool:
        return old is not None and new is None and any(_holds(old, port) for port in pod.host_ports)


def _holds(pod: PodInfo, port: HostPort) -> bool:
    return any(port.clashes_with(held) for held in pod.host_ports)
