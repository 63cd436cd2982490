"""The base of every type of goal, and how a goal picks its objects."""

from collections.abc import Iterator
from functools import lru_cache
from typing import ClassVar

from pydantic import Field

from playground.cluster.cluster import Cluster
from playground.cluster.kinds import BUILT_IN
from playground.course.goals.verdict import Verdict, stand_in, unmet
from playground.course.values import Filled, KindName, Model, Name, Selector
from playground.machinery.core.conditions import is_active
from playground.machinery.core.services import service_selects
from playground.machinery.objects import Json, is_terminating, kind_id, labels_of, name_of, namespace_of, uid_of
from playground.machinery.selectors import matches, parse_selector
from playground.messages import N_
from playground.sandbox.sandbox import Sandbox

NOT_FOUND = N_("%(object)s does not exist")
NONE_MATCH = N_("no %(kinds)s match `%(selector)s`")
NONE_AT_ALL = N_("there are no %(kinds)s")
DOES_NOT_MATCH = N_("%(object)s does not match `%(selector)s`")
STILL_THERE = N_("%(object)s still exists")
COUNT = N_("%(kinds)s: %(count)s instead of %(wanted)s")
COUNT_MATCHING = N_("%(kinds)s that match `%(selector)s`: %(count)s instead of %(wanted)s")
NO_PODS = N_("%(object)s has no pods")

Kinds = tuple[str, ...] | None
WORKLOADS = ("Deployment", "ReplicaSet", "StatefulSet", "DaemonSet")

# The same goals are checked after every command.
selector_of = lru_cache(maxsize=256)(parse_selector)


class Picking(Model):
    kind: KindName | None = Field(default=None, description="The kind of the objects to pick.")
    namespace: Name = Field(default="default", description="The namespace to pick from.")
    name: Filled | None = Field(default=None, description="Pick the object of this name.")
    selector: Selector | None = Field(
        default=None, description="Pick by a label selector, as -l takes it: app=web,tier!=db"
    )
    count: int | None = Field(
        default=None, ge=0, description="Exactly this many must be picked, which may be 0. By default at least one."
    )


class GoalType(Model):
    """Some fields of a goal, and their check, which runs only if one of them is given.

    A field's description becomes its tooltip in editors.
    """

    kinds: ClassVar[Kinds] = None
    """The kinds that it applies to. None is any kind, and with an empty tuple it needs no object."""
    rank: ClassVar[int] = 1
    """Lower ranks are checked first: the most telling findings, and then the cheapest."""

    def check_object(self, obj: Json, cluster: Cluster) -> Iterator[Verdict]:
        """What is amiss with one picked object. It must not change the cluster."""
        return iter(())

    def check_sandbox(self, sandbox: Sandbox, namespace: str) -> Iterator[Verdict]:
        """What else is amiss, once the objects have passed."""
        return iter(())


def select(cluster: Cluster, kind: str, namespace: str, selector: str | None) -> list[Json]:
    """An object that is being deleted counts as gone, because on a stopped node it would stay for ever."""
    wanted = selector_of(selector or "")
    return [
        obj
        for obj in cluster.store.of_kind(kind).values()
        if namespace_of(obj) in ("", namespace) and not is_terminating(obj) and matches(wanted, labels_of(obj))
    ]


def picked(goal: Picking, cluster: Cluster) -> list[Json]:
    objects = select(cluster, goal.kind, goal.namespace, goal.selector) if goal.kind else []
    return [obj for obj in objects if goal.name in (None, name_of(obj))]


def pods_of(obj: Json, cluster: Cluster) -> list[Json]:
    """A pod itself, those that a Service selects, or those that a workload runs."""
    if kind_id(obj) == "Pod":
        return [obj]
    if kind_id(obj) == "Service":
        pods = cluster.api.list("Pod", namespace_of(obj))
        return [pod for pod in pods if is_active(pod) and service_selects(obj, pod)]
    owned = cluster.store.dependents(uid_of(obj))
    replica_sets = (each for each in owned if kind_id(each) == "ReplicaSet")
    owned += [pod for each in replica_sets for pod in cluster.store.dependents(uid_of(each))]
    return [each for each in owned if kind_id(each) == "Pod" and is_active(each)]


def none_picked(goal: Picking, cluster: Cluster) -> Verdict:
    assert goal.kind
    if goal.name:
        # A custom kind may not be defined yet.
        strategy = cluster.registry.strategies.get(goal.kind)
        namespace = goal.namespace if not strategy or strategy.resource.namespaced else ""
        obj = cluster.api.find(goal.kind, namespace, goal.name)
        if obj and not is_terminating(obj):
            return unmet(DOES_NOT_MATCH, obj, selector=goal.selector)
        return unmet(NOT_FOUND, stand_in(goal.kind, namespace, goal.name))
    if goal.selector:
        return unmet(NONE_MATCH, kinds=plural_of(goal), selector=goal.selector)
    return unmet(NONE_AT_ALL, kinds=plural_of(goal))


def miscounted(goal: Picking, count: int, wanted: int) -> Verdict:
    values = {"kinds": plural_of(goal), "count": count, "wanted": wanted}
    return (
        unmet(COUNT_MATCHING, None, selector=goal.selector, **values) if goal.selector else unmet(COUNT, None, **values)
    )


def plural_of(goal: Picking) -> str:
    """Such as NetworkPolicies, with the namespace unless that is the default."""
    assert goal.kind
    if goal.kind not in BUILT_IN.strategies:
        return goal.kind if goal.namespace == "default" else f"{goal.kind} ({goal.namespace})"
    resource, stem = BUILT_IN.resource_of(goal.kind), len(goal.kind) - 1
    plural = goal.kind[:stem] + resource.plural[stem:]
    return f"{plural} ({goal.namespace})" if resource.namespaced and goal.namespace != "default" else plural
