"""Adding a type of goal takes its module, and one entry anywhere in the bases of `Condition`."""

import importlib
import pkgutil
from collections import Counter

import pytest

from playground.course import goals
from playground.course.goals.base import GoalType
from playground.course.goals.condition import Condition

BASES = Condition.__bases__


class Colour(GoalType):
    colour: str = ""


def test_every_type_is_listed():
    for module in pkgutil.iter_modules(goals.__path__, f"{goals.__name__}."):
        importlib.import_module(module.name)
    assert {each for each in GoalType.__subclasses__() if each.__module__.startswith(goals.__name__)} <= set(BASES)


def test_no_two_types_share_a_field():
    assert set(Counter(name for each in BASES for name in each.model_fields).values()) == {1}


@pytest.mark.parametrize("position", [0, len(BASES) // 2, len(BASES)])
def test_a_new_type_keeps_the_order_of_the_other_fields_and_so_the_digests(position):
    extended = type("Extended", (*BASES[:position], Colour, *BASES[position:]), {"__module__": __name__})
    others = [name for name in extended.model_fields if name != "colour"]
    assert [*others, "at_least", "at_most"] == list(Condition.model_fields)
