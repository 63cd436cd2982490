"""The selectors of a list or a watch."""

from collections.abc import Callable
from typing import NamedTuple, Self

from playground.cluster.apiserver.strategy import Strategy
from playground.machinery.errors import BadRequest
from playground.machinery.objects import Json, labels_of
from playground.machinery.selectors import (
    FieldRequirement,
    SelectorError,
    matches,
    parse_field_selector,
    parse_selector,
)


class ListOptions(NamedTuple):
    labels: Json
    fields: list[FieldRequirement]

    @classmethod
    def parse(cls, label_selector: str, field_selector: str) -> Self:
        try:
            return cls(parse_selector(label_selector), parse_field_selector(field_selector))
        except SelectorError as error:
            raise BadRequest(str(error)) from None

    @property
    def name(self) -> str:
        """The one name that is selected, if any. RBAC then takes the request to be for that object."""
        return next((each.value for each in self.fields if each.field == "metadata.name" and each.equal), "")

    def predicate(self, strategy: Strategy) -> Callable[[Json], bool]:
        if not (any(self.labels.values()) or self.fields):
            return lambda obj: True
        labels, readers = self.labels, [(strategy.field_reader(each.field), each) for each in self.fields]
        return lambda obj: (
            matches(labels, labels_of(obj)) and all((read(obj) == each.value) == each.equal for read, each in readers)
        )
