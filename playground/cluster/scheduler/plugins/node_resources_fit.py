from collections.abc import Sequence

from playground.cluster.scheduler.plugin import MAX_SCORE, Filter, Plugin, Rejection
from playground.cluster.scheduler.pod_info import PodInfo
from playground.cluster.scheduler.snapshot import NodeInfo, Snapshot

SCORED_RESOURCES = ("cpu", "memory")


class NodeResourcesFit(Plugin):
    """Requests must fit in what is left of the node, and the emptier node scores higher (LeastAllocated).

    Facts: `resource`, and its amounts `requested` by the pod, `used` by others, `allocatable` and `missing`.
    """

    weight = 1
    minds_other_pods = True

    def filter(self, pod: PodInfo, snapshot: Snapshot) -> Filter:
        needs = list(_needs(pod).items())

        def check(node: NodeInfo) -> list[Rejection]:
            rejections = []
            for resource, amount in needs:
                used = len(node.pods) if resource == "pods" else node.requested[resource]
                if used + amount > node.allocatable.get(resource, 0):
                    rejections.append(self._shortage(resource, amount, used, node.allocatable.get(resource, 0)))
            return rejections

        return check

    def score(self, pod: PodInfo, snapshot: Snapshot, nodes: Sequence[NodeInfo]) -> list[int]:
        needs = [(name, pod.assumed_requests.get(name, 0)) for name in SCORED_RESOURCES]
        return [_least_allocated(needs, node) for node in nodes]

    def retries_after_node(self, pod: PodInfo, old: NodeInfo | None, new: NodeInfo | None) -> bool:
        needs = _needs(pod)
        if new is None or any(amount > new.allocatable.get(name, 0) for name, amount in needs.items()):
            return False
        return old is None or any(new.allocatable[name] > old.allocatable.get(name, 0) for name in needs)

    def retries_after_pod(self, pod: PodInfo, old: PodInfo | None, new: PodInfo | None) -> bool:
        return old is not None and (new is None or _shrank(old, new, _needs(pod)))

    def retries_after_edit(self, old: PodInfo, new: PodInfo) -> bool:
        return _shrank(old, new, old.requests)

    def _shortage(self, resource: str, requested: int, used: int, allocatable: int) -> Rejection:
        return self.reject(
            "Too many pods" if resource == "pods" else f"Insufficient {resource}",
            resolvable=resource == "pods" or requested <= allocatable,
            resource=resource,
            requested=requested,
            used=used,
            allocatable=allocatable,
            missing=used + requested - allocatable,
        )


def _needs(pod: PodInfo) -> dict[str, int]:
    return {"pods": 1} | {name: amount for name, amount in pod.requests.items() if amount}


def _shrank(old: PodInfo, new: PodInfo, resources: dict[str, int]) -> bool:
    return any(new.requests.get(name, 0) < old.requests.get(name, 0) for name in resources)


def _least_allocated(needs: list[tuple[str, int]], node: NodeInfo) -> int:
    total = count = 0
    for name, amount in needs:
        if offered := node.allocatable.get(name):
            free = offered - node.assumed_requested[name] - amount
            total += free * MAX_SCORE // offered if free > 0 else 0
            count += 1
    return total // count if count else 0
