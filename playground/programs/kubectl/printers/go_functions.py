"""The functions of a Go template: kubectl's own, and those for which gotpl is unbounded or treats nil unlike Go."""

import base64
import re
from collections.abc import Callable
from typing import Any

import gotpl
from gotpl.runtime.gofmt import sprintf
from gotpl.runtime.values import UNTYPED_NIL

from playground.machinery.go.golang import format_value, type_name
from playground.machinery.go.json_syntax import SURROGATE

NOT_A_STRING = "invalid value; expected string"

_LONGEST_TEXTS = 8
_VERB_OPTIONS = re.compile(r"%[^a-zA-Z%]*")
_BASE64 = re.compile(r"(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?")
_BASE64_DIGITS = re.compile(r"[A-Za-z0-9+/]{0,3}")


def template_functions(max_length: int) -> dict[str, Callable[..., object]]:
    """None of them returns a text longer than `max_length`, and together they make only so many of that length."""
    room = _LONGEST_TEXTS * max_length

    def check(length: int) -> None:
        if length > max_length:
            raise ValueError(f"the result would pass the limit of {max_length} bytes of output")

    def printf(layout: str, *values: Any) -> str:
        check(_padding(layout, values))
        text = sprintf(layout, *(UNTYPED_NIL if value is None else value for value in values))
        text = SURROGATE.sub("\ufffd", text)  # As Go prints `%c` of one.
        # A whole number from JSON is an int64.
        return re.sub(r"(%![a-zA-Z]\(int)=", r"\g<1>64=", text)

    def adapted(function: Callable[..., object]) -> Callable[..., object]:
        def call(*values: object) -> object:
            nonlocal room
            # gotpl stands for a missing value by an object of its own.
            result = function(*(each if isinstance(each, dict | list | str | int | float) else None for each in values))
            if isinstance(result, str):
                check(len(result))
                room -= len(result)
            if room < 0:
                raise ValueError(f"the template has made more than the limit of {_LONGEST_TEXTS * max_length} bytes")
            return result

        return call

    functions: dict[str, Callable[..., object]] = {
        "base64decode": _base64decode,
        "exists": _exists,
        "eq": _equal,
        "ne": lambda left, right: not _equal(left, right),
        "index": _index,
        "len": _length,
        "print": _print,
        "printf": printf,
        "println": lambda *values: " ".join(map(format_value, values)) + "\n",
        **{name: _escaper(name) for name in ("html", "js", "urlquery")},
    }
    return {name: adapted(function) for name, function in functions.items()}


def _padding(layout: str, values: tuple[Any, ...]) -> int:
    """Counted before it is made, since one verb may ask for gigabytes."""
    options = "".join(_VERB_OPTIONS.findall(layout))
    written = sum(int(digits[:18]) for digits in re.findall("[0-9]+", options))
    return written + options.count("*") * sum(abs(value) for value in values if isinstance(value, int))


def _print(*values: Any) -> str:
    """A space stands between two values of which neither is a string."""
    pieces = []
    for previous, value in zip(("", *values), values, strict=False):
        pieces.append(("" if isinstance(previous, str) or isinstance(value, str) else " ") + format_value(value))
    return "".join(pieces)


def _escaper(name: str) -> Callable[..., str]:
    return lambda *values: gotpl.render(f"{{{{{name} .}}}}", _print(*values))


def _equal(left: Any, *others: Any) -> bool:
    if not others:
        raise ValueError("missing argument for comparison")
    for right in others:
        if left is not None and right is not None:
            if type(left) is not type(right):
                # The second operand is most often a literal, whose type is int.
                types = f"{type_name(left)} and {type_name(right).replace('int64', 'int')}"
                raise ValueError(f"incompatible types for comparison: {types}")
            if isinstance(left, dict | list):
                raise ValueError(f"non-comparable type {format_value(right)}: {type_name(right)}")
        if left == right:
            return True
    return False


def _index(value: Any, *keys: Any) -> Any:
    for position, key in enumerate(keys):
        if value is None:
            raise ValueError("index of nil pointer" if position else "index of untyped nil")
        if isinstance(value, dict):
            if not isinstance(key, str):
                raise ValueError(f"value has type {type_name(key).replace('int64', 'int')}; should be string")
            value = value.get(key)
        elif isinstance(value, list | str):
            items = value.encode() if isinstance(value, str) else value
            if type(key) is not int:
                raise ValueError(f"cannot index slice/array with type {type_name(key)}")
            if not 0 <= key < len(items):
                raise ValueError(f"index out of range: {key}")
            value = items[key]
        else:
            raise ValueError(f"can't index item of type {type_name(value)}")
    return value


def _length(value: Any) -> int:
    if value is None:
        raise ValueError("reflect: call of reflect.Value.Type on zero Value")
    if not isinstance(value, dict | list | str):
        raise ValueError(f"len of type {type_name(value)}")
    return len(value.encode() if isinstance(value, str) else value)


def _exists(value: Any, *keys: Any) -> bool:
    try:
        return _index(value, *keys) is not None
    except ValueError:
        return False


def _base64decode(text: Any) -> str:
    if not isinstance(text, str):
        raise ValueError(NOT_A_STRING)
    text = text.replace("\n", "").replace("\r", "")
    valid = found[0] if (found := _BASE64.match(text)) else ""
    if valid == text:
        return base64.b64decode(text).decode(errors="replace")
    at = len(valid)
    digits = _BASE64_DIGITS.match(text, at)
    if digits and digits.end() < len(text) and not valid.endswith("="):
        at = digits.end()
    raise ValueError(f"base64 decode failed: illegal base64 data at input byte {at}")
