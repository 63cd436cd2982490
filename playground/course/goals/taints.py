"""A node's taints."""

import re
from collections.abc import Iterator
from typing import Annotated, ClassVar

from pydantic import Field

from playground.cluster.cluster import Cluster
from playground.course.goals.base import GoalType, Kinds
from playground.course.goals.verdict import Verdict, unmet
from playground.course.values import OneOrMany, shaped
from playground.machinery.core.taints import format_taint
from playground.machinery.objects import Json, dig
from playground.messages import N_

HAS_TAINT = N_("%(object)s has the taint `%(taint)s`")
NO_TAINT = N_("%(object)s has no taint `%(taint)s`")
CORDONED = N_("%(object)s is cordoned")
NOT_CORDONED = N_("%(object)s is not cordoned")

_CORDON = "node.kubernetes.io/unschedulable"
_TAINT = re.compile(r"(?P<key>[\w./-]+)(=(?P<value>[\w.-]*))?(:(?P<effect>NoSchedule|PreferNoSchedule|NoExecute))?")
_ANY = "*"
_MEND = "Write it like key=value:NoSchedule."


class Taints(GoalType):
    kinds: ClassVar[Kinds] = ("Node",)
    rank = 0

    taints: Annotated[list[Annotated[str, shaped(_TAINT, _MEND)]], OneOrMany] = Field(
        default=[],
        description="For a Node: taints that it must have, like key=value:NoSchedule. Value and effect are optional.",
    )
    no_taints: Annotated[list[Annotated[str, shaped(rf"\*|{_TAINT.pattern}", _MEND)]], OneOrMany] = Field(
        default=[], description="For a Node: taints that it must not have, or * for any."
    )

    def check_object(self, obj: Json, cluster: Cluster) -> Iterator[Verdict]:
        taints = dig(obj, "spec", "taints", default=())
        for pattern in self.taints:
            if not any(_fits(pattern, taint) for taint in taints):
                key = _parts(pattern)["key"]
                if near := next((taint for taint in taints if taint["key"] == key), None):
                    yield unmet(HAS_TAINT, obj, taint=format_taint(near))
                else:
                    yield unmet(NOT_CORDONED, obj) if key == _CORDON else unmet(NO_TAINT, obj, taint=key)
        for taint in taints:
            if any(pattern == _ANY or _fits(pattern, taint) for pattern in self.no_taints):
                yield unmet(CORDONED if taint["key"] == _CORDON else HAS_TAINT, obj, taint=format_taint(taint))


def _parts(pattern: str) -> dict[str, str]:
    match = _TAINT.fullmatch(pattern)
    assert match
    return {part: text for part, text in match.groupdict().items() if text is not None}


def _fits(pattern: str, taint: Json) -> bool:
    return all(taint.get(part, "") == text for part, text in _parts(pattern).items())
