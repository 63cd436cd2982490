"""A waiting pod is judged as the cluster stands now, and a placed one as it stood when the scheduler chose."""

from dataclasses import dataclass

from playground.cluster.cluster import Cluster
from playground.cluster.scheduler.cycle import Evaluation, Scores
from playground.cluster.scheduler.packed_refusals import Refusals
from playground.cluster.scheduler.reporter import SCHEDULER_NAME
from playground.insight.placement.sentences import listed, sentences
from playground.machinery.core.conditions import is_active
from playground.machinery.core.well_known import MIRROR_ANNOTATION
from playground.machinery.objects import Json, annotations_of, dig
from playground.messages import N_, Message

NO_NODE = N_("No node can take this pod.")
NOT_RETRIED = N_("A node fits now, but the scheduler has not tried again yet. It will within five minutes.")
NOMINATED = N_("The pod waits for pods of lower priority to leave `%(node)s`.")
NO_SCHEDULER = N_("No scheduler is at work, so nothing gives the pod a node. `why cluster` says more.")
OTHER_SCHEDULER = N_("The pod asks for the scheduler `%(scheduler)s`, and no such scheduler runs here.")
ENDED = N_("The pod was ended before it got a node.")
MISSING_NODE = N_("The pod is assigned to `%(node)s`, and there is no such node.")
STATIC = N_("This is a static pod: `%(node)s` runs it from a file, without the scheduler.")
BY_HAND = N_("The scheduler was not asked: `nodeName` put the pod on `%(node)s`.")
ONLY_NODE = N_("When the pod was placed, `%(node)s` was the only node that could take it.")
BEST_NODE = N_("When the pod was placed, `%(node)s` had the highest score.")
TIED_NODE = N_("When the pod was placed, several nodes had the highest score, and `%(node)s` was picked at random.")
FREED_NODE = N_("The pod went to `%(node)s`, where pods of lower priority had made room for it.")
REFUSED_BY = N_("The scheduler's `%(plugin)s` rule turned the pod away.")
REFUSED_NOW = N_("The scheduler would not put this pod on `%(node)s` now, but it never moves a placed pod.")
FITS_NOW = N_("The pod would now also fit on `%(nodes)s`, but the scheduler never moves a placed pod.")


@dataclass(frozen=True)
class NodeVerdict:
    name: str
    is_chosen: bool
    rejections: tuple[Message, ...]
    scores: tuple[tuple[str, int], ...] = ()
    """Weighted, by plugin. Empty unless there was a choice between nodes."""
    total: int | None = None


@dataclass(frozen=True)
class PlacementReport:
    summary: Message
    nodes: tuple[NodeVerdict, ...]
    """For a placed pod, the nodes that the scheduler looked at, as they were then."""
    notes: tuple[Message, ...] = ()
    """What else holds a waiting pod back, or what is different now for a placed one."""


def explain(cluster: Cluster, pod: Json) -> PlacementReport:
    now = evaluate_unbound(cluster, pod)
    node = pod["spec"].get("nodeName")
    if not node:
        return _waiting(pod, now, cluster.machines.health.schedulers)
    if node not in now.rejections:
        return PlacementReport(Message(MISSING_NODE, {"node": node}), ())
    chosen = (NodeVerdict(node, True, ()),)
    if MIRROR_ANNOTATION in annotations_of(pod):
        return PlacementReport(Message(STATIC, {"node": node}), chosen)
    refusals = cluster.scheduler.refusals_of(pod)
    if refusals is None:
        return PlacementReport(Message(BY_HAND, {"node": node}), chosen, _changes(pod, chosen, now))
    verdicts = _as_they_were(node, refusals, cluster.scheduler.scores_of(pod))
    return PlacementReport(Message(_choice(verdicts, refusals), {"node": node}), verdicts, _changes(pod, verdicts, now))


def evaluate_unbound(cluster: Cluster, pod: Json) -> Evaluation:
    spec = {name: value for name, value in pod["spec"].items() if name != "nodeName"}
    return cluster.scheduler.evaluate(pod | {"spec": spec})


def _waiting(pod: Json, now: Evaluation, schedulers: list[str]) -> PlacementReport:
    if not is_active(pod):
        return PlacementReport(Message(ENDED), ())
    verdicts = tuple(NodeVerdict(name, False, sentences(found)) for name, found in now.rejections.items())
    reasons = list(sentences(now.held_by))
    if (scheduler := pod["spec"]["schedulerName"]) not in schedulers:
        is_usual = scheduler == SCHEDULER_NAME
        reasons.insert(0, Message(NO_SCHEDULER) if is_usual else Message(OTHER_SCHEDULER, {"scheduler": scheduler}))
    if nominated := dig(pod, "status", "nominatedNodeName"):
        reasons.append(Message(NOMINATED, {"node": nominated}))
    summary, *notes = reasons or [Message(NOT_RETRIED if now.scores else NO_NODE)]
    return PlacementReport(summary, verdicts, tuple(notes))


def _as_they_were(chosen: str, refusals: Refusals, scores: Scores) -> tuple[NodeVerdict, ...]:
    verdicts = {chosen: NodeVerdict(chosen, True, ())}
    for name, row in scores.items():
        verdicts[name] = NodeVerdict(name, name == chosen, (), tuple(row.items()), sum(row.values()))
    for name, rejections in refusals.detailed.items():
        verdicts[name] = NodeVerdict(name, False, sentences(rejections))
    for plugin, names in refusals.by_plugin.items():
        verdicts |= {name: NodeVerdict(name, False, (Message(REFUSED_BY, {"plugin": plugin}),)) for name in names}
    return tuple(verdicts[name] for name in sorted(verdicts))


def _choice(verdicts: tuple[NodeVerdict, ...], refusals: Refusals) -> str:
    totals = [verdict.total for verdict in verdicts if verdict.total is not None]
    if not totals:
        return FREED_NODE if refusals.was_nominated else ONLY_NODE
    return TIED_NODE if totals.count(max(totals)) > 1 else BEST_NODE


def _changes(pod: Json, then: tuple[NodeVerdict, ...], now: Evaluation) -> tuple[Message, ...]:
    if not is_active(pod):
        return ()
    node = pod["spec"]["nodeName"]
    notes = []
    if now.rejections[node]:
        notes += [Message(REFUSED_NOW, {"node": node}), *sentences(now.rejections[node])]
    elif opened := [verdict.name for verdict in then if verdict.rejections and verdict.name in now.scores]:
        notes.append(Message(FITS_NOW, {"nodes": listed(opened)}))
    return tuple(notes)
