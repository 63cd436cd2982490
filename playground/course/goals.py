"""Whether a cluster meets a goal, and if not, what is there instead."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from playground.cluster.api.selectors import matches, parse_selector
from playground.cluster.cluster import Cluster
from playground.cluster.kinds.pod import pod_status
from playground.cluster.node_affinity import matches_node
from playground.cluster.objects import (
    Json,
    annotations_of,
    controller_of,
    dig,
    is_terminating,
    labels_of,
    name_of,
    namespace_of,
)
from playground.cluster.taints import HARD_EFFECTS, format_taint, untolerated
from playground.course.spec import TAINT, Condition, field_path
from playground.kubectl.jsonpath import JsonPathError
from playground.messages import N_, Message

NOT_FOUND = N_("not found")
STILL_THERE = N_("still there")
COUNT = N_("%(count)s of %(wanted)s")
SURPLUS = N_("%(count)s instead of %(wanted)s")
OWNED = N_("owned by %(owner)s")
ON_NODE = N_("on %(node)s")
HAS = N_("has %(what)s")
LACKS = N_("lacks %(what)s")
ALSO_ALLOWED = N_("can also run on %(node)s")
NOT_ALLOWED = N_("cannot run on %(node)s")
# Kubernetes' own words, such as Pending, are the same in every language.
VERBATIM = "%(what)s"

_MAX_VALUE_LENGTH = 80
_FILTERED_END = re.compile(r'\.(?P<list>\w+)\[\?\(@\.(?P<by>\w+)=="(?P<name>[^"]*)"\)\]\.(?P<field>\w+)$')
PASSING_TAINTS = "node.kubernetes.io/"

# The same goals are checked after every command.
_selector = lru_cache(maxsize=256)(parse_selector)
_field_path = lru_cache(maxsize=256)(field_path)


class Verdict(NamedTuple):
    met: bool
    found: str
    values: dict[str, str]
    occasion: Message | None = None
    """What was done to a copy, if the goal is met now and only failed there."""


def check_goal(goal: Condition, cluster: Cluster) -> Verdict:
    return next(_findings(goal, cluster), Verdict(True, "", {}))


def picked(goal: Condition, cluster: Cluster) -> list[Json]:
    objects = _select(cluster, goal.kind, goal.namespace, goal.selector) if goal.kind else []
    return [obj for obj in objects if goal.name in (None, name_of(obj))]


def field_text(path: str, obj: Json) -> str:
    try:
        return "".join(_field_path(path).render(obj))
    except JsonPathError:
        # An index past the end of a list: the learner's object has no such value.
        return ""


def _found(message: str, **values: object) -> Verdict:
    return Verdict(False, message, {name: str(value)[:_MAX_VALUE_LENGTH] for name, value in values.items()})


def _findings(goal: Condition, cluster: Cluster) -> Iterator[Verdict]:
    if goal.kind is None:
        return
    objects = picked(goal, cluster)
    if not objects and goal.count != 0:
        yield _found(NOT_FOUND)
    if objects and goal.count == 0:
        yield _found(STILL_THERE)
    if goal.count is not None and goal.count != len(objects):
        yield _found(COUNT if len(objects) < goal.count else SURPLUS, count=len(objects), wanted=goal.count)
    if goal.kind == "Pod":
        yield from _placement(goal, objects, cluster)
    for obj in objects:
        yield from _metadata(goal, obj)
        yield from _fields(goal, obj)
        yield from _taints(goal, obj)
        if goal.allowed_nodes:
            yield from _allowed_nodes(goal, obj["spec"]["template"]["spec"], cluster)


def _select(cluster: Cluster, kind: str, namespace: str, selector: str | None) -> list[Json]:
    """What is being deleted counts as gone: on a silent node it would stay for ever."""
    wanted = _selector(selector or "")
    return [
        obj
        for obj in cluster.store.of_kind(kind).values()
        if namespace_of(obj) in ("", namespace) and not is_terminating(obj) and matches(wanted, labels_of(obj))
    ]


def _placement(goal: Condition, pods: list[Json], cluster: Cluster) -> Iterator[Verdict]:
    neighbours = _select(cluster, "Pod", goal.namespace, goal.beside) if goal.beside else []
    shared = {neighbour["spec"].get("nodeName") for neighbour in neighbours}
    for pod in pods:
        node, status = pod["spec"].get("nodeName"), pod_status(pod)
        if (goal.nodes and node not in goal.nodes) or (goal.beside and not (node and node in shared)):
            yield _found(ON_NODE, node=node) if node else _found(VERBATIM, what=status)
        if goal.status not in (None, status):
            yield _found(VERBATIM, what=status)


def _metadata(goal: Condition, obj: Json) -> Iterator[Verdict]:
    labels, wanted = labels_of(obj), _selector(goal.labels or "")
    yield from _pairs(wanted.get("matchLabels", {}), labels)
    for requirement in wanted.get("matchExpressions", ()):
        if not matches({"matchExpressions": [requirement]}, labels):
            yield _instead(requirement["key"], labels)
    yield from _pairs(goal.annotations, annotations_of(obj))
    owner = controller_of(obj)
    if goal.owner not in (None, owner["kind"] if owner else "none"):
        yield _found(OWNED, owner=f"{owner['kind']}/{owner['name']}") if owner else _found(LACKS, what=goal.owner)


def _fields(goal: Condition, obj: Json) -> Iterator[Verdict]:
    for path, wanted in goal.fields.items():
        value = field_text(path, obj)
        if value != wanted:
            key = _field_name(path)
            yield _instead(key, {key: value} if value else {})


def _field_name(path: str) -> str:
    """The end of a path, with the list item that a filter picks: "key" or "value" alone would tell a learner little."""
    if item := _FILTERED_END.search(path):
        return f"{item['list']}[{item['name']}]" + ("" if item["field"] == item["by"] else f".{item['field']}")
    return re.split(r"(?<!\\)\.", path)[-1].replace("\\", "")


def _pairs(wanted: Mapping[str, str], actual: Mapping[str, str]) -> Iterator[Verdict]:
    return (_instead(key, actual) for key, value in wanted.items() if actual.get(key) != value)


def _instead(key: str, actual: Mapping[str, str]) -> Verdict:
    return _found(HAS, what=f"{key}={actual[key]}") if key in actual else _found(LACKS, what=key)


def _taints(goal: Condition, node: Json) -> Iterator[Verdict]:
    taints = dig(node, "spec", "taints", default=())
    for pattern in goal.taints:
        if not any(_fits(pattern, taint) for taint in taints):
            near = next((taint for taint in taints if _parts(pattern)["key"] == taint["key"]), None)
            yield _found(HAS, what=format_taint(near)) if near else _found(LACKS, what=pattern)
    for pattern in goal.no_taints:
        yield from (_found(HAS, what=format_taint(taint)) for taint in taints if _fits(pattern, taint))


def _parts(pattern: str) -> dict[str, str]:
    match = TAINT.fullmatch(pattern)
    assert match
    return {part: text for part, text in match.groupdict().items() if text is not None}


def _fits(pattern: str, taint: Json) -> bool:
    return all(taint.get(part, "") == text for part, text in _parts(pattern).items())


def _allowed_nodes(goal: Condition, pod_spec: Json, cluster: Cluster) -> Iterator[Verdict]:
    """Where the template's rules let pods go, so that landing well by luck is not enough."""
    for node in cluster.api.list("Node"):
        name = name_of(node)
        is_selected = pod_spec.get("nodeName") in (None, name) and matches_node(pod_spec, node)
        taints = untolerated(dig(node, "spec", "taints", default=()), pod_spec.get("tolerations", ()), HARD_EFFECTS)
        if name in goal.allowed_nodes:
            if taints or not is_selected:
                yield _found(NOT_ALLOWED, node=name)
        # A cordon or a fault passes, so it is no rule that keeps pods away.
        elif is_selected and all(taint["key"].startswith(PASSING_TAINTS) for taint in taints):
            yield _found(ALSO_ALLOWED, node=name)
    for name in goal.allowed_nodes:
        if not cluster.api.find("Node", "", name):
            yield _found(NOT_ALLOWED, node=name)
