"""Whether a sandbox meets a condition now, and if not, what is there instead."""

from collections.abc import Iterator
from typing import Self

from pydantic import Field, model_validator

from playground.cluster.cluster import Cluster
from playground.course.goals.access import Access
from playground.course.goals.allowed_nodes import PASSING_TAINTS, AllowedNodes
from playground.course.goals.amounts import Amounts
from playground.course.goals.answers import Answers
from playground.course.goals.base import STILL_THERE, GoalType, Picking, miscounted, none_picked, picked
from playground.course.goals.file import FileGoal
from playground.course.goals.metadata import HAS_FIELD, Metadata, field_text
from playground.course.goals.pods import PodState
from playground.course.goals.probes import Probes
from playground.course.goals.runs import Runs
from playground.course.goals.script import ScriptGoal
from playground.course.goals.sees import Sees
from playground.course.goals.settings import Data, Settings
from playground.course.goals.spreading import Spreading
from playground.course.goals.taints import Taints
from playground.course.goals.verdict import MET, VERBATIM, Verdict, unmet
from playground.machinery.objects import Json
from playground.messages import N_
from playground.sandbox.sandbox import Sandbox

__all__ = [
    "IN_THE_WAY",
    "PASSING_TAINTS",
    "VERBATIM",
    "Condition",
    "Verdict",
    "check_goal",
    "check_rest",
    "field_text",
    "picked",
]

IN_THE_WAY = N_("%(object)s is not as the task asks")


# A new type goes first. The fields are stored from the last base up, and their order is part of a lesson's digest.
class Condition(
    Runs,
    Data,
    Settings,
    Spreading,
    Amounts,
    FileGoal,
    Access,
    Probes,
    Sees,
    Answers,
    Taints,
    AllowedNodes,
    PodState,
    Metadata,
    Picking,
    ScriptGoal,
):
    """Some objects and what each of them must meet, or what needs no object, or both."""

    at_least: int | None = Field(default=None, ge=1, description="This many of them must meet it, instead of each.")
    at_most: int | None = Field(default=None, ge=0, description="No more than this many of them may meet it.")

    @property
    def types(self) -> list[type[GoalType]]:
        """Those whose fields are given, in the order of checking."""
        return [each for each in _TYPES if self._given(_DEFAULTS[each])]

    def _given(self, defaults: dict[str, object]) -> list[str]:
        return [name for name, default in defaults.items() if getattr(self, name) != default]

    def is_about_nothing(self) -> bool:
        return self.kind is None and not self.types

    @model_validator(mode="after")
    def _conditions_fit_the_kind(self) -> Self:
        if self.kind is None and (self.is_about_nothing() or self._given(_NEED_A_KIND)):
            raise ValueError(f'"kind" is missing. Add it, or give only one of: {", ".join(_NEED_NO_KIND)}.')
        for each in _TYPES:
            if each.kinds and self.kind not in each.kinds and (fields := self._given(_DEFAULTS[each])):
                raise ValueError(f'"{fields[0]}" is for a {" or ".join(each.kinds)}. Remove it, or change "kind".')
        return self


_TYPES = sorted((each for each in reversed(Condition.__bases__) if issubclass(each, GoalType)), key=lambda it: it.rank)
_NEED_NO_KIND = sorted(field for each in _TYPES if each.kinds == () for field in each.model_fields)
_NEED_A_KIND = {
    name: it.default for name, it in Condition.model_fields.items() if name not in (*_NEED_NO_KIND, "namespace")
}
_DEFAULTS = {each: {name: field.default for name, field in each.model_fields.items()} for each in _TYPES}


def check_goal(goal: Condition, cluster: Cluster) -> Verdict:
    """Only what it asks of objects, which is quick."""
    return next(_object_findings(goal, cluster), MET) if goal.kind else MET


def check_rest(goal: Condition, sandbox: Sandbox) -> Verdict:
    """What `check_goal` leaves out."""
    return next((it for each in goal.types for it in each.check_sandbox(goal, sandbox, goal.namespace)), MET)


def _distance(findings: list[Verdict]) -> tuple[bool, int]:
    """The closest object is the one that the learner meant. One with other fields, such as its image, is not that."""
    return any(each.found == HAS_FIELD for each in findings), len(findings)


def _findings_of(goal: Condition, objects: list[Json], cluster: Cluster) -> Iterator[Verdict]:
    return (it for each in goal.types for obj in objects for it in each.check_object(goal, obj, cluster))


def _object_findings(goal: Condition, cluster: Cluster) -> Iterator[Verdict]:
    objects = picked(goal, cluster)
    if not objects and goal.count != 0 and (goal.at_most is None or goal.at_least or goal.count):
        yield none_picked(goal, cluster)
    if objects and goal.count == 0:
        yield unmet(STILL_THERE, objects[0])
    is_about_each = goal.at_least is None and goal.at_most is None
    if goal.count not in (None, len(objects)):
        if is_about_each and len(objects) > (goal.count or 0):
            # In a stuck rollout, the newest pod says more than the number does.
            yield from _findings_of(goal, objects[::-1], cluster)
        yield miscounted(goal, len(objects), goal.count or 0)
    if is_about_each:
        yield from _findings_of(goal, objects, cluster)
        return
    findings = [list(_findings_of(goal, [obj], cluster)) for obj in objects]
    meeting = [obj for obj, found in zip(objects, findings, strict=True) if not found]
    if len(objects) < (goal.at_least or 0):
        yield miscounted(goal, len(objects), goal.at_least or 0)
    if len(meeting) < (goal.at_least or 0):
        yield from min(filter(None, findings), key=_distance, default=[])
    if goal.at_most is not None and len(meeting) > goal.at_most:
        yield unmet(IN_THE_WAY, meeting[0])._replace(is_vague=True)
