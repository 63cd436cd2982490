"""CEL's own operators, conversions and functions."""

import math
import operator
import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from fractions import Fraction
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

from playground.machinery.cel.overloads import define
from playground.machinery.cel.values import (
    NONE,
    Budget,
    EvaluationError,
    Opaque,
    UInt,
    contains,
    equal,
    some,
    type_name,
)
from playground.machinery.go.golang import format_value, quote
from playground.machinery.go.regexp import PatternError, compile_pattern
from playground.machinery.go.strconv import parse_bool

SECOND = 10**9
_UNITS = {"ns": 1, "us": 10**3, "µs": 10**3, "ms": 10**6, "s": SECOND, "m": 60 * SECOND, "h": 3600 * SECOND}
_DURATION_PART = r"([0-9]{1,19}(?:\.[0-9]{0,19})?|\.[0-9]{1,19})(ns|us|µs|ms|s|m|h)"
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_NUMBERS = ("int", "uint", "double")


def checked_int(number: int) -> int:
    if not -(2**63) <= number < 2**63:
        raise EvaluationError("integer overflow")
    return int(number)


def _uint(number: int) -> UInt:
    if not 0 <= number < 2**64:
        raise EvaluationError("unsigned integer overflow")
    return UInt(number)


def _divide(left: int, right: int) -> int:
    if not right:
        raise EvaluationError("division by zero")
    return int(Fraction(left, right))


def _remainder(left: int, right: int) -> int:
    if not right:
        raise EvaluationError("modulus by zero")
    return left - right * _divide(left, right)


def _divide_doubles(left: float, right: float) -> float:
    return left / right if right else left * math.copysign(math.inf, right)


def _conversion_error(value: Any, wanted: str) -> EvaluationError:
    return EvaluationError(f"type conversion error from '{type_name(value)}' to '{wanted}'")


def _whole(wanted: str, value: Any) -> int:
    if isinstance(value, str) and not re.fullmatch("[-+]?[0-9]{1,19}", value):
        raise _conversion_error(value, wanted)
    if isinstance(value, float) and not math.isfinite(value):
        raise EvaluationError("integer overflow")
    return checked_int(int(value)) if wanted == "int" else _uint(int(value))


def _parsed(parse: Callable[[str], Any], wanted: str, text: str) -> Any:
    try:
        return parse(text)
    except ValueError:
        raise _conversion_error(text, wanted) from None


def duration(text: str) -> Opaque:
    if not re.fullmatch(f"[-+]?(?:0|(?:{_DURATION_PART}){{1,20}})", text):
        raise _conversion_error(text, "google.protobuf.Duration")
    total = sum(Fraction(amount) * _UNITS[unit] for amount, unit in re.findall(_DURATION_PART, text))
    return Opaque("duration", checked_int(int(-total if text[0] == "-" else total)))


def timestamp(text: str) -> Opaque:
    try:
        if re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[-+]\d\d:\d\d)", text):
            return Opaque("timestamp", (datetime.fromisoformat(text) - _EPOCH) // timedelta(microseconds=1) * 1000)
    except ValueError:
        pass
    raise _conversion_error(text, "google.protobuf.Timestamp")


def _moment(value: Opaque, zone: str = "UTC") -> datetime:
    try:
        offset = re.fullmatch(r"([-+]?)(\d\d?):(\d\d)", zone)
        minutes = int(f"{offset[1]}1") * (int(offset[2]) * 60 + int(offset[3])) if offset else 0
        place: tzinfo = timezone(timedelta(minutes=minutes)) if offset else ZoneInfo(zone)
    except (ValueError, KeyError, OSError):
        raise EvaluationError(f"unknown time zone {zone}") from None
    try:
        return (_EPOCH + timedelta(microseconds=value.value // 1000)).astimezone(place)
    except OverflowError:
        raise EvaluationError("timestamp overflow") from None


def to_string(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    if type_name(value) == "duration":
        return to_string(value.value / SECOND) + "s"
    if type_name(value) == "timestamp":
        return _moment(value).isoformat().replace("+00:00", "Z")
    return str(value.value) if isinstance(value, Opaque) else format_value(value)


def pattern(budget: Budget, text: str, source: str) -> Any:
    budget.spend((len(text) // 10 + 1) * (len(source) // 4 + 1))
    try:
        return compile_pattern(source)
    except PatternError as error:
        raise EvaluationError(str(error)) from None


def _item(items: list[Any], index: int) -> Any:
    if not 0 <= index < len(items):
        raise EvaluationError(f"index out of bounds: {index}")
    return items[index]


def _has_key(entries: dict[Any, Any], key: Any) -> bool:
    return isinstance(key, str | int | float) and key in entries


def _entry(entries: dict[Any, Any], key: Any) -> Any:
    if not _has_key(entries, key):
        raise EvaluationError(f"no such key: {key if isinstance(key, str | int) else type_name(key)}")
    return entries[key]


def _optional_index(holder: Any, key: Any) -> Opaque:
    if isinstance(holder, Opaque):
        return _optional_index(holder.value[0], key) if holder.value else NONE
    if isinstance(holder, list):
        return some(holder[key]) if type(key) is int and 0 <= key < len(holder) else NONE
    return some(holder[key]) if isinstance(holder, dict) and _has_key(holder, key) else NONE


def _value_of(optional: Opaque) -> Any:
    if not optional.value:
        raise EvaluationError("optional.none() dereference")
    return optional.value[0]


def _bounded(check: Callable[[int], int], compute: Callable[..., int], *numbers: int) -> int:
    return check(compute(*numbers))


def _in_time(result: str, compute: Callable[[int, int], int], left: Opaque, right: Opaque) -> Opaque:
    return Opaque(result, compute(left.value, right.value))


def _part_of_time(read: Callable[[datetime], int], value: Opaque, zone: str = "UTC") -> int:
    return read(_moment(value, zone))


def _define_operators() -> None:
    arithmetic = {"_+_": operator.add, "_-_": operator.sub, "_*_": operator.mul, "_/_": _divide, "_%_": _remainder}
    for name, compute in arithmetic.items():
        define(name, "int int -> int", partial(_bounded, checked_int, compute))
        define(name, "uint uint -> uint", partial(_bounded, _uint, compute))
        if name != "_%_":
            define(name, "double double -> double", _divide_doubles if name == "_/_" else compute)
    for each in ("string", "bytes", "list(T)"):
        define("_+_", f"{each} {each} -> {each}", operator.add)
    for name, signature in (
        ("_+_", "duration duration -> duration"),
        ("_+_", "timestamp duration -> timestamp"),
        ("_+_", "duration timestamp -> timestamp"),
        ("_-_", "duration duration -> duration"),
        ("_-_", "timestamp duration -> timestamp"),
        ("_-_", "timestamp timestamp -> duration"),
    ):
        define(name, signature, partial(_in_time, signature.split()[-1], arithmetic[name]))
    ordered = [f"{each} {each}" for each in ("string", "bytes", "bool", "duration", "timestamp")]
    for name, compare in {"_<_": operator.lt, "_<=_": operator.le, "_>_": operator.gt, "_>=_": operator.ge}.items():
        for pair in (*(f"{left} {right}" for left in _NUMBERS for right in _NUMBERS), *ordered):
            define(name, f"{pair} -> bool", compare)
    define("-_", "int -> int", partial(_bounded, checked_int, operator.neg))
    define("-_", "double -> double", operator.neg)
    define("!_", "bool -> bool", operator.not_)
    define("_&&_", "bool bool -> bool", operator.and_)
    define("_||_", "bool bool -> bool", operator.or_)
    define("_?_:_", "bool T T -> T", lambda condition, first, second: first if condition else second)
    define("_==_", "T T -> bool", equal, takes_budget=True)
    define("_!=_", "T T -> bool", lambda *args: not equal(*args), takes_budget=True)
    define("@in", "T list(T) -> bool", lambda budget, item, items: contains(budget, items, item), takes_budget=True)
    define("@in", "K map(K,V) -> bool", lambda key, entries: _has_key(entries, key))
    define("_[_]", "list(T) int -> T", _item)
    define("_[_]", "map(K,V) K -> V", _entry)


def _define_conversions() -> None:
    for source in (*_NUMBERS, "string"):
        define("int", f"{source} -> int", partial(_whole, "int"))
        define("uint", f"{source} -> uint", partial(_whole, "uint"))
        define("double", f"{source} -> double", partial(_parsed, float, "double"))
    for source in (*_NUMBERS, "string", "bool", "bytes", "duration", "timestamp", "net.IP", "net.CIDR"):
        define("string", f"{source} -> string", to_string)
    for each in ("bool", "bytes", "duration", "timestamp"):
        define(each, f"{each} -> {each}", lambda value: value)
    define("int", "timestamp -> int", lambda value: value.value // SECOND)
    define("int", "duration -> int", lambda value: value.value)
    define("bool", "string -> bool", partial(_parsed, parse_bool, "bool"))
    define("bytes", "string -> bytes", str.encode)
    define("duration", "string -> duration", duration)
    define("timestamp", "string -> timestamp", timestamp)
    define("timestamp", "int -> timestamp", lambda seconds: Opaque("timestamp", seconds * SECOND))
    define("dyn", "T -> dyn", lambda value: value)
    define("type", "T -> type", lambda value: Opaque("type", type_name(value)))


def _define_functions() -> None:
    for each in ("string", "bytes", "list(T)", "map(K,V)"):
        define("size .size", f"{each} -> int", len)
    define(".contains", "string string -> bool", operator.contains)
    define(".startsWith", "string string -> bool", str.startswith)
    define(".endsWith", "string string -> bool", str.endswith)
    define(
        "matches .matches",
        "string string -> bool",
        lambda budget, text, source: pattern(budget, text, source).search(text) is not None,
        takes_budget=True,
    )
    define("strings.quote", "string -> string", quote)
    for name, unit in {"Hours": "h", "Minutes": "m", "Seconds": "s", "Milliseconds": "ms"}.items():
        define(f".get{name}", "duration -> int", lambda value, unit=unit: _divide(value.value, _UNITS[unit]))
    readers: dict[str, Callable[[datetime], int]] = {
        "FullYear": lambda it: it.year,
        "Month": lambda it: it.month - 1,
        "Date": lambda it: it.day,
        "DayOfMonth": lambda it: it.day - 1,
        "DayOfWeek": lambda it: it.isoweekday() % 7,
        "DayOfYear": lambda it: it.timetuple().tm_yday - 1,
        "Hours": lambda it: it.hour,
        "Minutes": lambda it: it.minute,
        "Seconds": lambda it: it.second,
        "Milliseconds": lambda it: it.microsecond // 1000,
    }
    for name, read in readers.items():
        for params in ("timestamp", "timestamp string"):
            define(f".get{name}", f"{params} -> int", partial(_part_of_time, read))


def _define_optionals() -> None:
    maybe = "optional_type(T)"
    define("optional.of", f"T -> {maybe}", some)
    define("optional.ofNonZeroValue", f"T -> {maybe}", lambda value: some(value) if value else NONE)
    define("optional.none", f"-> {maybe}", lambda: NONE)
    define(".hasValue", f"{maybe} -> bool", lambda optional: bool(optional.value))
    define(".value", f"{maybe} -> T", _value_of)
    define(".or", f"{maybe} {maybe} -> {maybe}", lambda first, second: first if first.value else second)
    define(".orValue", f"{maybe} T -> T", lambda optional, other: optional.value[0] if optional.value else other)
    for holder, key in (("list(T)", "int"), ("map(K,T)", "K")):
        define("_[?_]", f"{holder} {key} -> {maybe}", _optional_index)
        define("_[?_] _[_]", f"optional_type({holder}) {key} -> {maybe}", _optional_index)
    define(".first", f"list(T) -> {maybe}", lambda items: some(items[0]) if items else NONE)
    define(".last", f"list(T) -> {maybe}", lambda items: some(items[-1]) if items else NONE)


def define_standard() -> None:
    _define_operators()
    _define_conversions()
    _define_functions()
    _define_optionals()
