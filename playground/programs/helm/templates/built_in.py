"""The functions that every Go template has."""

import operator
import re
from collections.abc import Callable
from typing import Any

import gotpl
from gotpl.runtime.gofmt import sprintf
from gotpl.runtime.values import UNTYPED_NIL

from playground.machinery.go.json_syntax import SURROGATE
from playground.programs.helm.data import Int64, kind_of, show, type_of

_BASIC_KINDS = {"string": "string", "bool": "bool", "int": "int", "int64": "int", "float64": "float"}


def _print(*values: Any) -> str:
    """A space stands between two values of which neither is a string."""
    pairs = zip(("", *values), values, strict=False)
    return "".join(("" if isinstance(last, str) or isinstance(each, str) else " ") + show(each) for last, each in pairs)


def _printf(layout: str, *values: Any) -> str:
    def for_go(value: Any) -> Any:
        if isinstance(value, bytes):
            return value.decode(errors="replace")
        return UNTYPED_NIL if value is None else value if kind_of(value) != "struct" else show(value)

    text = sprintf(layout, *map(for_go, values))
    if any(isinstance(value, Int64) for value in values):
        text = re.sub(r"(%!\w\(int)=", r"\g<1>64=", text)
    return SURROGATE.sub("\ufffd", text)


def _as_strings(value: Any) -> str:
    """The `%s` verb, which Go applies to each item."""
    if isinstance(value, dict):
        return "map[" + " ".join(f"{key}:{_as_strings(value[key])}" for key in sorted(value)) + "]"
    if isinstance(value, list):
        return "[" + " ".join(map(_as_strings, value)) + "]"
    return show(value) if value is None or isinstance(value, str) else f"%!s({type_of(value)}={show(value)})"


def _incompatible(left: Any, right: Any) -> ValueError:
    return ValueError(f"incompatible types for comparison: {type_of(left)} and {type_of(right)}")


def _equal(left: Any, *others: Any) -> bool:
    if not others:
        raise ValueError("missing argument for comparison")
    for right in others:
        if left is not None and right is not None:
            if _BASIC_KINDS.get(type_of(left)) != _BASIC_KINDS.get(type_of(right)):
                raise _incompatible(left, right)
            if isinstance(left, dict | list):
                raise ValueError(f"non-comparable type {_as_strings(right)}: {type_of(right)}")
        if left == right:
            return True
    return False


def _differ(left: Any, right: Any) -> bool:
    return not _equal(left, right)


def _negate(value: Any) -> bool:
    return not value


def _ordering(holds: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    def compare(left: Any, right: Any) -> bool:
        kinds = {_BASIC_KINDS.get(type_of(each)) for each in (left, right)}
        if None in kinds or kinds == {"bool"}:
            raise ValueError("invalid type for comparison")
        if len(kinds) > 1:
            raise _incompatible(left, right)
        return holds(left, right)

    return compare


def _position(key: Any, length: int) -> int:
    if _BASIC_KINDS.get(type_of(key)) != "int":
        raise ValueError(f"cannot index slice/array with {'nil' if key is None else f'type {type_of(key)}'}")
    if not 0 <= key <= length:
        raise ValueError(f"index out of range: {key}")
    if key == length:
        raise ValueError("reflect: slice index out of range")
    return int(key)


def _index(value: Any, *keys: Any) -> Any:
    if value is None:
        raise ValueError("index of untyped nil")
    for key in keys:
        if value is None:
            raise ValueError("index of nil pointer")
        if isinstance(value, dict):
            if not isinstance(key, str):
                problem = "is nil; should be of type" if key is None else f"has type {type_of(key)}; should be"
                raise ValueError(f"value {problem} string")
            value = value.get(key)
        elif isinstance(value, list | str | bytes):
            items = value.encode() if isinstance(value, str) else value
            value = items[_position(key, len(items))]
        else:
            raise ValueError(f"can't index item of type {type_of(value)}")
    return value


def _length(value: Any) -> int:
    if not isinstance(value, dict | list | str | bytes):
        raise ValueError("len of nil pointer" if value is None else f"len of type {type_of(value)}")
    return len(value.encode() if isinstance(value, str) else value)


def _escaper(name: str) -> Callable[..., str]:
    return lambda *values: gotpl.render(f"{{{{{name} .}}}}", _print(*values))


def _call(function: Any, *_: Any) -> None:
    raise ValueError(f"non-function of type {type_of(function)}")


BUILT_IN: dict[str, Callable[..., Any]] = {
    "call": _call,
    "eq": _equal,
    "ne": _differ,
    "not": _negate,
    "index": _index,
    "len": _length,
    "print": _print,
    "printf": _printf,
    "println": lambda *values: " ".join(map(show, values)) + "\n",
}
BUILT_IN |= {name: _ordering(getattr(operator, name)) for name in ("lt", "le", "gt", "ge")}
BUILT_IN |= {name: _escaper(name) for name in ("html", "js", "urlquery")}
