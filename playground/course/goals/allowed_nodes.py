"""The nodes on which a template's rules let pods run, wherever the pods happen to be now."""

from collections.abc import Iterator
from typing import ClassVar

from pydantic import Field

from playground.cluster.cluster import Cluster
from playground.course.goals.base import NOT_FOUND, GoalType, Kinds
from playground.course.goals.verdict import Verdict, stand_in, unmet
from playground.course.values import Strings
from playground.machinery.core.node_affinity import matches_node
from playground.machinery.core.taints import HARD_EFFECTS, untolerated
from playground.machinery.objects import Json, dig, name_of
from playground.messages import N_

ALSO_ALLOWED = N_("the pods of %(object)s can also run on `%(node)s`")
NOT_ALLOWED = N_("the pods of %(object)s cannot run on every node that is meant for them")
PASSING_TAINTS = "node.kubernetes.io/"


class AllowedNodes(GoalType):
    kinds: ClassVar[Kinds] = ("Deployment", "ReplicaSet")

    allowed_nodes: Strings = Field(
        default=[], description="For a Deployment or ReplicaSet: its template's rules must allow exactly these nodes."
    )

    def check_object(self, obj: Json, cluster: Cluster) -> Iterator[Verdict]:
        spec = obj["spec"]["template"]["spec"]
        for node in cluster.api.list("Node"):
            name = name_of(node)
            is_selected = spec.get("nodeName") in (None, name) and matches_node(spec, node)
            taints = untolerated(dig(node, "spec", "taints", default=()), spec.get("tolerations", ()), HARD_EFFECTS)
            if name in self.allowed_nodes:
                if taints or not is_selected:
                    yield unmet(NOT_ALLOWED, obj)
            # A cordon or a fault is temporary, so it does not count as a rule.
            elif is_selected and all(taint["key"].startswith(PASSING_TAINTS) for taint in taints):
                yield unmet(ALSO_ALLOWED, obj, node=name)
        for name in self.allowed_nodes:
            if not cluster.api.find("Node", "", name):
                yield unmet(NOT_FOUND, stand_in("Node", "", name))
