"""One pod against the nodes: which pass the filters, and how those score. Nothing here writes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field

from playground.cluster.scheduler.plugin import Filter, Plugin, Rejection
from playground.cluster.scheduler.plugins import PLUGINS
from playground.cluster.scheduler.pod_info import PodInfo
from playground.cluster.scheduler.snapshot import NodeInfo, Snapshot

Scores = dict[str, dict[str, int]]
"""By node and then by plugin, each already multiplied by the plugin's weight."""


@dataclass
class Diagnosis:
    """The outcome of filtering, in which a node is rejected by one plugin: the first."""

    feasible: list[NodeInfo] = field(default_factory=list)
    rejected: dict[str, list[Rejection]] = field(default_factory=dict)
    refusal: Rejection | None = None
    """Set if no node was looked at."""
    filters: "Filters | None" = None

    @property
    def reasons(self) -> str:
        if self.refusal:
            return self.refusal.message
        return tally(rejection.message for rejections in self.rejected.values() for rejection in rejections)

    @property
    def plugins(self) -> list[str]:
        """The plugins whose queueing hints decide when the pod is tried again."""
        return [self.refusal.plugin] if self.refusal else sorted({each[0].plugin for each in self.rejected.values()})


@dataclass
class Evaluation:
    held_by: list[Rejection]
    """What keeps the pod waiting although a node may be feasible."""
    rejections: dict[str, list[Rejection]]
    """For each node, what every filter has against it, in their order. Empty for a feasible node."""
    scores: Scores
    """For the feasible nodes."""


def is_held(pod: PodInfo) -> bool:
    return any(plugin.pre_enqueue(pod) for plugin in PLUGINS)


def find_nodes(pod: PodInfo, snapshot: Snapshot) -> Diagnosis:
    diagnosis = Diagnosis()
    nodes = dict(snapshot.nodes)
    for plugin in PLUGINS:
        if refusal := plugin.pre_filter(pod, snapshot):
            return Diagnosis(refusal=refusal)
        if (names := plugin.only_nodes(pod)) is not None:
            left_out = [plugin.reject(f"node(s) didn't satisfy plugin(s) [{plugin.name}]")]
            diagnosis.rejected |= {name: left_out for name in nodes if name not in names}
            nodes = {name: node for name, node in nodes.items() if name in names}
    filters = diagnosis.filters = Filters(pod, snapshot)
    nominated = nodes.get(pod.nominated_node_name)
    if nominated and not filters.first_rejections(nominated):
        return Diagnosis([nominated])
    for node in nodes.values():
        if rejections := filters.first_rejections(node):
            diagnosis.rejected[node.name] = rejections
        else:
            diagnosis.feasible.append(node)
    return diagnosis


def binding_delay(pod: PodInfo, snapshot: Snapshot) -> Rejection | None:
    return next(filter(None, (plugin.pre_bind(pod, snapshot) for plugin in PLUGINS)), None)


def scoring_error(pod: PodInfo) -> Rejection | None:
    return next(filter(None, (plugin.pre_score(pod) for plugin in PLUGINS)), None)


def score_nodes(pod: PodInfo, snapshot: Snapshot, nodes: Sequence[NodeInfo]) -> Scores:
    scores: Scores = {node.name: {} for node in nodes}
    for plugin in PLUGINS:
        if nodes and (column := plugin.score(pod, snapshot, nodes)):
            name, weight = plugin.name, plugin.weight
            for row, score in zip(scores.values(), column, strict=True):
                row[name] = score * weight
    return scores


def evaluate(pod: PodInfo, snapshot: Snapshot) -> Evaluation:
    """Every filter on every node. If a pod of that name is placed, the cluster is taken as it would be without it."""
    with ExitStack() as stack:
        stored = snapshot.pods.get(pod.key)
        if stored and stored.node_name in snapshot.nodes:
            stack.enter_context(snapshot.supposing(snapshot.nodes[stored.node_name], gone=[stored]))
        filters = Filters(pod, snapshot)
        rejections = {name: filters.all_rejections(node) for name, node in snapshot.nodes.items()}
        feasible = [node for name, node in snapshot.nodes.items() if not rejections[name]]
        held_by = [
            hold for plugin in PLUGINS for hold in (plugin.pre_enqueue(pod), plugin.pre_filter(pod, snapshot)) if hold
        ]
        if len(feasible) > 1 and (error := scoring_error(pod)):
            held_by.append(error)
        if (
            pod.nominated_node_name in snapshot.nodes
            and not rejections[pod.nominated_node_name]
            and (delay := binding_delay(pod, snapshot))
        ):
            held_by.append(delay)
        return Evaluation(held_by, rejections, score_nodes(pod, snapshot, feasible))


def unavailable(node_count: int, reasons: str) -> str:
    return f"0/{node_count} nodes are available: {reasons}."


def tally(messages: Iterable[str]) -> str:
    """Each message behind its count. They are sorted as text, so 10 comes before 2."""
    return ", ".join(sorted(f"{count} {message}" for message, count in Counter(messages).items()))


class Filters:
    """The filters, made ready for one pod and for the snapshot as it stands."""

    def __init__(self, pod: PodInfo, snapshot: Snapshot, plugins: Sequence[Plugin] = PLUGINS) -> None:
        self._pod, self._snapshot, self._plugins = pod, snapshot, plugins
        self._checks = self._prepare()

    def first_rejections(self, node: NodeInfo) -> list[Rejection]:
        if self._snapshot.nominated[node.name]:
            return next(filter(None, self._answers(node)), [])
        for check in self._checks:
            if rejections := check(node):
                return rejections
        return []

    def all_rejections(self, node: NodeInfo) -> list[Rejection]:
        first_by_plugin: dict[str, list[Rejection]] = {}
        for rejections in filter(None, self._answers(node)):
            first_by_plugin.setdefault(rejections[0].plugin, rejections)
        return [rejection for rejections in first_by_plugin.values() for rejection in rejections]

    def _prepare(self) -> list[Filter]:
        return [check for plugin in self._plugins if (check := plugin.filter(self._pod, self._snapshot))]

    def _answers(self, node: NodeInfo) -> Iterator[list[Rejection]]:
        """The pod must fit with the pods that the node is promised to, and without them, since they may not come."""
        promised = [
            other
            for other in self._snapshot.nominated[node.name].values()
            if other.priority >= self._pod.priority and other.key != self._pod.key
        ]
        if promised:
            with self._snapshot.supposing(node, placed=promised):
                answers = [check(node) for check in self._prepare()]
            yield from answers
        for check in self._checks:
            yield check(node)
