"""What expressions compute with besides JSON's values, and the budget on which they run."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

CALL_LIMIT = 1_000_000
"""What one expression may cost, as in Kubernetes."""
REQUEST_LIMIT = 2_000_000
"""What all the expressions for one object may cost. Kubernetes allows five times as much, and is faster."""


class EvaluationError(Exception):
    """A value of its own in CEL: `true || error` is true."""


class CostExceeded(Exception):
    pass


class UInt(int):
    pass


class Unordered(list[Any]):
    """A list that its schema declares to be a set or a map. Order does not count when it is compared."""


class Lazy(dict[str, Any]):
    """A map whose values are computed when they are first read."""

    def __init__(self, sources: dict[str, Callable[[], Any]]) -> None:
        super().__init__(dict.fromkeys(sources))
        self._sources = dict(sources)

    def __getitem__(self, key: str) -> Any:
        if key in self._sources:
            self[key] = self._sources[key]()
            del self._sources[key]
        return super().__getitem__(key)


@dataclass(frozen=True, order=True)
class Opaque:
    """A value of any other type: a duration or a timestamp in nanoseconds, a quantity, an optional and so on."""

    type: str
    value: Any


NONE = Opaque("optional_type", ())
_TYPE_NAMES = {
    bool: "bool", int: "int", UInt: "uint", float: "double", str: "string", bytes: "bytes", list: "list",
    Unordered: "list", dict: "map", Lazy: "map", type(None): "null_type",
}  # fmt: skip


def some(value: Any) -> Opaque:
    return Opaque("optional_type", (value,))


def type_name(value: Any) -> str:
    return _TYPE_NAMES.get(type(value)) or value.type


class Budget:
    def __init__(self) -> None:
        self.spent = 0
        self._limit = CALL_LIMIT

    @property
    def is_used_up(self) -> bool:
        return self.spent > REQUEST_LIMIT

    def begin_expression(self) -> None:
        self._limit = min(self.spent + CALL_LIMIT, REQUEST_LIMIT)

    def spend(self, cost: int) -> None:
        """Called before the work is done, so that nothing huge is ever built."""
        self.spent += cost
        if self.spent > self._limit:
            self.spent = self._limit + 1
            raise CostExceeded("operation cancelled: actual cost limit exceeded")


def equal(budget: Budget, left: Any, right: Any) -> bool:
    budget.spend(1 + (len(left) // 100 if isinstance(left, str | bytes) else 0))
    if isinstance(left, list) and isinstance(right, list):
        if len(left) != len(right):
            return False
        if isinstance(left, Unordered):
            return all(contains(budget, left, item) for item in right)
        return all(equal(budget, *pair) for pair in zip(left, right, strict=True))
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(equal(budget, left[key], right[key]) for key in left)
    if isinstance(left, Opaque) and isinstance(right, Opaque) and left.type == right.type == "optional_type":
        return equal(budget, list(left.value), list(right.value))
    return isinstance(left, bool) == isinstance(right, bool) and bool(left == right)


def contains(budget: Budget, items: list[Any], wanted: Any) -> bool:
    return any(equal(budget, item, wanted) for item in items)
