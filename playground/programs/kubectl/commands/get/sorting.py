"""`--sort-by`"""

from contextlib import suppress
from fractions import Fraction
from typing import Any

from playground.machinery.go.golang import quote, type_name
from playground.machinery.jsonpath import JsonPath, JsonPathError, relax
from playground.machinery.objects import Json
from playground.machinery.quantity import QuantityError, parse_quantity
from playground.machinery.responses import Table
from playground.programs.kubectl import klog
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.errors import Fatal, KubectlError


class SortError(KubectlError):
    """The path is malformed, or leads nowhere."""


class _Key:
    """Two texts that are both quantities compare as amounts, so that `500m` precedes `1`."""

    def __init__(self, value: Any) -> None:
        self.value = value
        self.amount: Fraction | None = None
        if isinstance(value, str):
            with suppress(QuantityError):
                self.amount = parse_quantity(value)

    def __lt__(self, other: "_Key") -> bool:
        if self.value is None or other.value is None:
            return other.value is not None
        if isinstance(self.value, dict | list | bool):
            raise TypeError(f"unsortable type: {type_name(self.value)}")
        if type(self.value) is not type(other.value):
            raise TypeError("unsortable interface: interface")
        if self.amount is not None and other.amount is not None:
            return self.amount < other.amount
        return bool(self.value < other.value)


def sort_rows(call: KubectlCall, table: Table) -> Table:
    """In the order asked for, if any."""
    if len(table.rows) < 2 or not call.flags["sort-by"]:
        return table
    order = _order(call, [row.obj for row in table.rows], "sorter.go:375", "[][][]reflect.Value")
    return Table(table.columns, [table.rows[index] for index in order])


def sort_objects(call: KubectlCall, objects: list[Json]) -> list[Json]:
    return [objects[index] for index in _order(call, objects, "sorter.go:329", "*unstructured.Unstructured")]


def _order(call: KubectlCall, objects: list[Json], log_place: str, go_type: str) -> list[int]:
    try:
        template = relax(call.flags["sort-by"])
        path = JsonPath(template)
        found = [(path.find(obj)[0], index) for index, obj in enumerate(objects)]
    except JsonPathError as error:
        raise SortError(str(error)) from None
    keyed = [(_Key(values[0]), index) for values, index in found if values]
    if not keyed:
        raise SortError(f"couldn't find any field with path {quote(template)} in the list of objects")
    try:
        keyed.sort(key=lambda pair: pair[0])
    except TypeError as error:
        message = f"Field {template} in {go_type} is an unsortable type: interface, err: {error}"
        raise Fatal(klog.line("F", call.client.now_ms, log_place, message)) from None
    # kubectl ranks an object without the field before any other, even its like, which reverses those.
    return [index for values, index in reversed(found) if not values] + [index for _, index in keyed]
