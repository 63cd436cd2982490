"""A pod's state and place."""

from collections.abc import Iterator
from typing import ClassVar

from pydantic import Field

from playground.cluster.cluster import Cluster
from playground.cluster.kinds.pod import pod_status
from playground.course.goals.base import GoalType, Kinds, select
from playground.course.goals.verdict import Verdict, unmet
from playground.course.values import Filled, Selector, Strings
from playground.machinery.objects import Json, dig, has_condition, namespace_of
from playground.messages import N_

HAS_STATUS = N_("%(object)s has the status %(status)s")
ON_NODE = N_("%(object)s is on `%(node)s`")
ALONE = N_("%(object)s is on `%(node)s`, where no pod matches `%(selector)s`")
NOT_READY = N_("%(object)s is not ready")
READY = N_("%(object)s is ready")
RESTARTED = N_("%(object)s has been restarted")
NOT_RESTARTED = N_("%(object)s has not been restarted")


class PodState(GoalType):
    kinds: ClassVar[Kinds] = ("Pod",)
    rank = 0

    status: Filled | None = Field(default=None, description="For a Pod: its STATUS column, such as Running.")
    nodes: Strings = Field(default=[], description="For a Pod: it must be on one of these nodes.")
    beside: Selector | None = Field(
        default=None, description="For a Pod: it must share a node with a pod that matches this selector."
    )
    ready: bool | None = Field(default=None, description="For a Pod: whether it must be ready, or must not be.")
    restarted: bool | None = Field(default=None, description="For a Pod: whether a container has been restarted.")

    def check_object(self, obj: Json, cluster: Cluster) -> Iterator[Verdict]:
        node, status = obj["spec"].get("nodeName"), pod_status(obj)
        if (self.nodes or self.beside) and not node:
            yield unmet(HAS_STATUS, obj, status=status)
        if self.nodes and node not in self.nodes:
            yield unmet(ON_NODE, obj, node=node)
        neighbours = select(cluster, "Pod", namespace_of(obj), self.beside) if self.beside else None
        if neighbours is not None and all(each["spec"].get("nodeName") != node for each in neighbours):
            yield unmet(ALONE, obj, node=node, selector=self.beside)
        if self.status not in (None, status):
            yield unmet(HAS_STATUS, obj, status=status)
        if self.ready not in (None, has_condition(obj, "Ready")):
            yield why_not_ready(obj) if self.ready else unmet(READY, obj)
        if self.restarted not in (None, any(each["restartCount"] for each in container_statuses(obj))):
            yield unmet(NOT_RESTARTED if self.restarted else RESTARTED, obj)


def why_not_ready(pod: Json) -> Verdict:
    status = pod_status(pod)
    return unmet(NOT_READY, pod) if status == "Running" else unmet(HAS_STATUS, pod, status=status)


def container_statuses(pod: Json) -> list[Json]:
    lists = (dig(pod, "status", key, default=()) for key in ("initContainerStatuses", "containerStatuses"))
    return [status for each in lists for status in each]
