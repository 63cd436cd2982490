"""Applying a parsed JSONPath template to JSON data."""

import operator
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from playground.machinery.go.golang import format_value, marshal, type_name
from playground.machinery.jsonpath import syntax
from playground.machinery.jsonpath.syntax import Action, JsonPathError

_OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_RANGE = syntax.Identifier("range")
_END = syntax.Identifier("end")
# Unions and recursion multiply, so that a short template can ask for more than any machine holds.
_MAX_VALUES = 1_000_000
_STEP_VALUES = 5
"""What a step counts as, beside the values that it finds."""
_MAX_RANGE_DEPTH = 64


class _MissingKeyError(JsonPathError):
    pass


class _TooMuchError(JsonPathError):
    pass


class JsonPath:
    """A template. Making one and using one both raise `JsonPathError`."""

    def __init__(self, template: str, *, allow_missing_keys: bool = True) -> None:
        self._actions = syntax.parse(template)
        self._allow_missing_keys = allow_missing_keys
        self._room = _MAX_VALUES

    def find(self, data: Any) -> list[list[Any]]:
        """The values of each piece of text and each expression, in the order in which they would be printed."""
        results: list[list[Any]] = []
        self._room = _MAX_VALUES
        self._run_block(data, 0, 0, results)
        return results

    def render(self, data: Any) -> Iterator[str]:
        """The output, piece by piece."""
        for values in self.find(data):
            for position, value in enumerate(values):
                yield (" " if position else "") + _text(value)

    def _run_block(self, data: Any, at: int, depth: int, results: list[list[Any]]) -> int | None:
        """Run the actions from `at` on, and return the place of the `end` that stopped them, if one did."""
        if depth > _MAX_RANGE_DEPTH:
            raise JsonPathError(f"ranges nested more than {_MAX_RANGE_DEPTH} deep are not simulated here")
        while at < len(self._actions):
            action = self._actions[at]
            values = self._run_action(action, [data])
            if _END in action:
                if not depth:
                    raise JsonPathError("not in range, nothing to end")
                return at
            if _RANGE in action:
                # An empty range still runs once, unheard, to find its end.
                for value in values or [None]:
                    end = self._run_block(value, at + 1, depth + 1, results if values else [])
                at = end or at
            else:
                results.append(values)
            at += 1
        return None

    def _run_action(self, action: Action, values: list[Any]) -> list[Any]:
        self._spend(_STEP_VALUES)
        for step in action:
            self._spend(_STEP_VALUES + len(values))
            values = list(islice(self._run_step(step, values), self._room + 1))
        self._spend(len(values))
        return values

    def _spend(self, values: int) -> None:
        self._room -= values
        if self._room < 0:
            raise _TooMuchError(f"exceeded the playground's limit of {_MAX_VALUES} values for one template")

    def _run_step(self, step: syntax.Step, values: list[Any]) -> Iterable[Any]:
        match step:
            case syntax.FieldStep(name):
                found = [value[name] for value in values if isinstance(value, dict) and name in value]
                if values and not found and not self._allow_missing_keys:
                    raise _MissingKeyError(f"{name} is not found")
                return found
            case syntax.Literal(constant):
                return [constant] * (1 if isinstance(constant, str) else len(values))
            case syntax.Identifier(name):
                if step not in (_RANGE, _END):
                    raise JsonPathError(f"unrecognized identifier {name}")
                return values
            case syntax.Wildcard():
                return (child for value in values for child in _children(value))
            case syntax.Recursive():
                return (parent for value in values for parent in _parents(value))
            case syntax.Slice():
                return _slice(step, values)
            case syntax.Union(branches):
                return [value for branch in branches for value in self._run_action(branch, values)]
            case syntax.Filter():
                return [item for value in values for item in _filterable(value) if self._passes(step, item)]

    def _passes(self, condition: syntax.Filter, item: Any) -> bool:
        if not condition.operator:
            try:
                return bool(self._run_action(condition.left, [item]))
            except _TooMuchError:
                raise
            except JsonPathError as error:
                # To kubectl, an index that is out of bounds exists.
                return not isinstance(error, _MissingKeyError)
        operands = []
        for side in (condition.left, condition.right):
            found = self._run_action(side, [item])
            if not found:
                return False
            if len(found) > 1:
                raise JsonPathError("can only compare one element at a time")
            operands += found
        return _compare(condition.operator, *operands)


def _children(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [value[key] for key in sorted(value)]
    if isinstance(value, str):
        return list(value.encode())
    return value if isinstance(value, list) else []


def _parents(value: Any) -> Iterator[Any]:
    """The value and everything below it, as far as they have children."""
    if isinstance(value, str):
        if value:
            yield value
    elif children := _children(value):
        yield value
        for child in children:
            yield from _parents(child)


def _slice(bounds: syntax.Slice, values: list[Any]) -> Iterator[Any]:
    for value in values:
        if value is None:
            continue
        if not isinstance(value, list):
            raise JsonPathError(f"{type_name(value)} is not array or slice")
        length = len(value)
        start = bounds.start + (length if bounds.start < 0 else 0)
        stop = length if bounds.stop is None else bounds.stop + (length if bounds.stop < 0 else 0)
        if start == stop:
            # kubectl drops the remaining arrays too.
            break
        if not 0 <= start < length:
            raise JsonPathError(f"array index out of bounds: index {start}, length {length}")
        if not 0 <= stop <= length:
            raise JsonPathError(f"array index out of bounds: index {stop - 1}, length {length}")
        if start > stop:
            raise JsonPathError(f"starting index {start} is greater than ending index {stop}")
        if bounds.step <= 0:
            raise JsonPathError("step must be > 0")
        yield from value[start : stop : bounds.step]


def _filterable(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise JsonPathError(f"{format_value(value)} is not array or slice and cannot be filtered")
    return value


def _compare(symbol: str, left: Any, right: Any) -> bool:
    if symbol not in _OPERATORS:
        raise JsonPathError(f"unrecognized filter operator {symbol}")
    if not all(isinstance(operand, str | int | float) for operand in (left, right)):
        raise JsonPathError("invalid type for comparison")
    if type(left) is not type(right):
        raise JsonPathError("incompatible types for comparison")
    if isinstance(left, bool) and symbol not in ("==", "!="):
        raise JsonPathError("invalid type for comparison")
    return _OPERATORS[symbol](left, right)


def _text(value: Any) -> str:
    return marshal(value) if value is None or isinstance(value, dict | list) else format_value(value)
