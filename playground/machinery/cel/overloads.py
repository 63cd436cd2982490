"""The table of functions. One entry gives the checker a signature, and the evaluator the code."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

from playground.machinery.cel.types import CelType, named


class Overload(NamedTuple):
    params: tuple[CelType, ...]
    result: CelType
    run: Callable[..., Any]
    takes_budget: bool


OVERLOADS: dict[str, list[Overload]] = defaultdict(list)
"""By name. A method's name begins with a dot, and its target is its first parameter."""


def define(names: str, signature: str, run: Callable[..., Any], *, takes_budget: bool = False) -> None:
    """A signature reads `string int -> string`. Code that `takes_budget` pays for more than reading its arguments."""
    params, _, result = signature.partition("->")
    for name in names.split():
        OVERLOADS[name].append(Overload(tuple(map(named, params.split())), named(result), run, takes_budget))
