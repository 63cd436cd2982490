"""A number or a quantity lies within bounds."""

import operator
import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Annotated

from pydantic import Field

from playground.cluster.cluster import Cluster
from playground.course.goals.base import GoalType
from playground.course.goals.metadata import FieldPath, field_finding, field_text
from playground.course.goals.verdict import Verdict
from playground.course.values import parsed_by
from playground.machinery.objects import Json
from playground.machinery.quantity import parse_quantity

_BOUND = re.compile(r"\s*([<>]=?|=)\s*(\S+)\s*")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, "=": operator.eq, ">=": operator.ge, ">": operator.gt}


def _parse(bounds: str) -> list[tuple[Callable[[Fraction, Fraction], bool], Fraction]]:
    matches = [_BOUND.fullmatch(bound) for bound in bounds.split(",")]
    if not all(matches):
        raise ValueError(f'"{bounds}" is not a list of bounds')
    return [(_COMPARISONS[match[1]], parse_quantity(match[2])) for match in matches if match]


class Amounts(GoalType):
    amounts: dict[FieldPath, Annotated[str, parsed_by(_parse, '">=100Mi,<1Gi"')]] = Field(
        default={}, description='Each path must give numbers or quantities within bounds: {.spec.replicas: ">=2,<5"}'
    )

    def check_object(self, obj: Json, cluster: Cluster) -> Iterator[Verdict]:
        for path, bounds in self.amounts.items():
            # Kubernetes leaves a count of 0 out of a status.
            text = field_text(path, obj) or ("0" if path.startswith(".status.") else "")
            yield from (field_finding(path, it, obj) for it in text.split() or [""] if not _is_within(it, bounds))


def _is_within(text: str, bounds: str) -> bool:
    try:
        amount = parse_quantity(text)
    except ValueError:
        return False
    return all(compare(amount, bound) for compare, bound in _parse(bounds))
