"""The nodes and the pods on them, with sums and indexes that follow each write.

All of it is derived from the store. Its dictionaries are in another order after a load, so no decision may rest on
that order, except for `Snapshot.nodes`, which is by name.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from operator import attrgetter
from typing import Generic, TypeVar

from playground.cluster.apiserver.store import Store
from playground.cluster.scheduler.pod_info import AffinityTerm, PodInfo
from playground.machinery.core.conditions import has_ended
from playground.machinery.core.pod_resources import allocatable
from playground.machinery.objects import Json, dig, labels_of, name_of

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")
PodsByNode = dict[str, dict[str, V]]


def pod_info(pod: Json | None) -> PodInfo | None:
    """None for a pod that has finished, which the scheduler does not see."""
    return None if pod is None or has_ended(pod) else PodInfo(pod)


class NodeInfo:
    def __init__(self, node: Json) -> None:
        self.name = name_of(node)
        self.pods: dict[str, PodInfo] = {}
        self.requested: Counter[str] = Counter()
        self.assumed_requested: Counter[str] = Counter()
        self.set_node(node)

    def set_node(self, node: Json) -> None:
        self.node = node
        self.labels = labels_of(node)
        self.taints: list[Json] = dig(node, "spec", "taints", default=[])
        self.unschedulable: bool = dig(node, "spec", "unschedulable", default=False)
        self.allocatable = allocatable(node)

    def schedules_like(self, other: "NodeInfo") -> bool:
        """Whether two versions of a node differ in nothing that a plugin reads."""
        read = attrgetter("labels", "taints", "unschedulable", "allocatable")
        return read(self) == read(other)

    def add(self, pod: PodInfo) -> None:
        self.pods[pod.key] = pod
        self._count(pod, 1)

    def remove(self, pod: PodInfo) -> None:
        del self.pods[pod.key]
        self._count(pod, -1)

    def _count(self, pod: PodInfo, sign: int) -> None:
        for name, amount in pod.requests.items():
            self.requested[name] += sign * amount
        for name, amount in pod.assumed_requests.items():
            self.assumed_requested[name] += sign * amount


class Groups(dict[K, PodsByNode[V]], Generic[K, V]):
    """Pods that have something in common, so that a rule is tried once for all of them. No group is empty."""

    def add(self, group: K, node_name: str, pod_key: str, value: V) -> None:
        self.setdefault(group, {}).setdefault(node_name, {})[pod_key] = value

    def remove(self, group: K, node_name: str, pod_key: str) -> None:
        nodes = self[group]
        del nodes[node_name][pod_key]
        if not nodes[node_name]:
            del nodes[node_name]
        if not nodes:
            del self[group]


class Snapshot:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.nodes = {name_of(node): NodeInfo(node) for _, node in sorted(store.of_kind("Node").items())}
        self.pods: dict[str, PodInfo] = {}
        """Bound or not, by key."""
        self.nominated: dict[str, dict[str, PodInfo]] = {name: {} for name in self.nodes}
        self.by_term: Groups[AffinityTerm, int] = Groups()
        """The pods that have a term, and how often each states it."""
        self.by_host_port: Groups[int, PodInfo] = Groups()
        self.by_priority: Groups[int, PodInfo] = Groups()
        self._by_labels: Groups[Hashable, PodInfo] = Groups()
        self._label_keys: set[str] = set()
        for key, pod in store.of_kind("Pod").items():
            self.replace(key, pod_info(pod))

    def replace(self, key: str, new: PodInfo | None) -> None:
        if old := self.pods.pop(key, None):
            if old.node_name in self.nodes:
                self._lift(old, old.node_name)
            if old.nominated_node_name in self.nodes:
                del self.nominated[old.nominated_node_name][key]
        if new:
            self.pods[key] = new
            if new.node_name in self.nodes:
                self._place(new, new.node_name)
            if new.nominated_node_name in self.nodes:
                self.nominated[new.nominated_node_name][key] = new

    @contextmanager
    def supposing(
        self, node: NodeInfo, *, placed: Iterable[PodInfo] = (), gone: Iterable[PodInfo] = ()
    ) -> Iterator[None]:
        """For the length of the block, the node has more pods, or fewer."""
        placed, gone = list(placed), list(gone)
        self._exchange(node, placed, gone)
        try:
            yield
        finally:
            self._exchange(node, gone, placed)

    def select(
        self, selectors: Iterable[Json], accepts: Callable[[PodInfo], bool]
    ) -> Iterator[tuple[NodeInfo, dict[str, PodInfo]]]:
        """The placed pods that pass a test, by node. A node may come more than once.

        The test may read the namespace, `terminating`, and the labels that the selectors name.
        """
        self._group_by(key for selector in selectors for key in _keys_of(selector))
        for nodes in self._by_labels.values():
            sample = next(iter(next(iter(nodes.values())).values()))
            if accepts(sample):
                for name, pods in nodes.items():
                    yield self.nodes[name], pods

    def namespace_labels(self, name: str) -> dict[str, str]:
        return labels_of(self.store.of_kind("Namespace").get(f"/{name}", {}))

    def _group_by(self, label_keys: Iterable[str]) -> None:
        """Labels that no selector has asked for do not split a group, so pods with a label of their own stay cheap."""
        if new_keys := set(label_keys) - self._label_keys:
            self._label_keys |= new_keys
            self._by_labels.clear()
            for node in self.nodes.values():
                for pod in node.pods.values():
                    self._by_labels.add(self._label_group(pod), node.name, pod.key, pod)

    def _label_group(self, pod: PodInfo) -> Hashable:
        return (
            pod.namespace,
            pod.terminating,
            frozenset(pair for pair in pod.labels.items() if pair[0] in self._label_keys),
        )

    def _exchange(self, node: NodeInfo, placed: list[PodInfo], gone: list[PodInfo]) -> None:
        for pod in gone:
            self._lift(pod, node.name)
        for pod in placed:
            self._place(pod, node.name)

    def _place(self, pod: PodInfo, node_name: str) -> None:
        self.nodes[node_name].add(pod)
        self._by_labels.add(self._label_group(pod), node_name, pod.key, pod)
        self.by_priority.add(pod.priority, node_name, pod.key, pod)
        for term in set(pod.terms):
            self.by_term.add(term, node_name, pod.key, pod.terms.count(term))
        for port in {each.port for each in pod.host_ports}:
            self.by_host_port.add(port, node_name, pod.key, pod)

    def _lift(self, pod: PodInfo, node_name: str) -> None:
        self.nodes[node_name].remove(pod)
        self._by_labels.remove(self._label_group(pod), node_name, pod.key)
        self.by_priority.remove(pod.priority, node_name, pod.key)
        for term in set(pod.terms):
            self.by_term.remove(term, node_name, pod.key)
        for port in {each.port for each in pod.host_ports}:
            self.by_host_port.remove(port, node_name, pod.key)


def _keys_of(selector: Json) -> list[str]:
    return [*selector.get("matchLabels", ()), *(each["key"] for each in selector.get("matchExpressions", ()))]
