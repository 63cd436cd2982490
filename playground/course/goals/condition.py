"""The list of the types of goal, combined into one model with all their fields."""

from typing import Self

from pydantic import Field, model_validator

from playground.course.goals.access import Access
from playground.course.goals.allowed_nodes import AllowedNodes
from playground.course.goals.amounts import Amounts
from playground.course.goals.answers import Answers
from playground.course.goals.base import GoalType, Picking
from playground.course.goals.file import FileGoal
from playground.course.goals.machine import MachineGoal
from playground.course.goals.metadata import Metadata
from playground.course.goals.pods import PodState
from playground.course.goals.probes import Probes
from playground.course.goals.runs import Runs
from playground.course.goals.script import ScriptGoal
from playground.course.goals.sees import Sees
from playground.course.goals.settings import Data, Settings
from playground.course.goals.spreading import Spreading
from playground.course.goals.taints import Taints


# To add a type of goal, write its module and add its class anywhere in this list.
# Do not reorder the others: the order of their fields is part of a stored lesson's digest.
class Condition(
    MachineGoal,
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
    """Picks objects and says what each must meet. Some types of goal, such as `file`, need no object."""

    at_least: int | None = Field(default=None, ge=1, description="This many of them must meet it, instead of each.")
    at_most: int | None = Field(default=None, ge=0, description="No more than this many of them may meet it.")

    @property
    def types(self) -> list[type[GoalType]]:
        """The types of goal whose fields are given, in the order in which they are checked."""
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
