"""Booleans, integers and durations, read and written as Go does. Each parser raises `ValueError` in Go's words."""

import re
from fractions import Fraction

from playground.kubectl.errors import quote

_UNIT_NS = {"ns": 1, "us": 10**3, "µs": 10**3, "μs": 10**3, "ms": 10**6, "s": 10**9, "m": 60 * 10**9, "h": 3600 * 10**9}
_DURATION_PART = re.compile(r"([0-9]*\.?[0-9]*)([^0-9.]*)")
_INTEGER = re.compile(r"[+-]?(0[xX](_?[0-9a-fA-F])+|0[bB](_?[01])+|0[oO](_?[0-7])+|(0)(_?[0-7])*|[1-9](_?[0-9])*)")
_MAX_DIGITS = 100


def parse_bool(text: str) -> bool:
    if text in ("1", "t", "T", "true", "TRUE", "True"):
        return True
    if text in ("0", "f", "F", "false", "FALSE", "False"):
        return False
    raise ValueError(f"strconv.ParseBool: parsing {quote(text)}: invalid syntax")


def parse_int(text: str, bits: int = 64) -> int:
    found = _INTEGER.fullmatch(text)
    if not found:
        raise ValueError(f"strconv.ParseInt: parsing {quote(text)}: invalid syntax")
    if len(text) < _MAX_DIGITS and -(2 ** (bits - 1)) <= (value := int(text, 8 if found[5] else 0)) < 2 ** (bits - 1):
        return value
    raise ValueError(f"strconv.ParseInt: parsing {quote(text)}: value out of range")


def parse_duration(text: str) -> int:
    """A duration such as `1m30s`, in milliseconds; a part of one is rounded up, so that only zero gives zero."""
    invalid = ValueError(f"time: invalid duration {quote(text)}")
    body = text[1:] if text[:1] in ("+", "-") else text
    if body == "0":
        return 0
    if not body or len(body) > _MAX_DIGITS:
        raise invalid
    total_ns = 0
    for number, unit in _DURATION_PART.findall(body)[:-1]:
        if not number.strip("."):
            raise invalid
        if not unit:
            raise ValueError(f"time: missing unit in duration {quote(text)}")
        if unit not in _UNIT_NS:
            raise ValueError(f"time: unknown unit {quote(unit)} in duration {quote(text)}")
        total_ns += int(Fraction(number) * _UNIT_NS[unit])
    if total_ns >= 2**63:
        raise invalid
    total_ms = -(-total_ns // 10**6)
    return -total_ms if text[0] == "-" else total_ms


def format_duration(duration_ms: int) -> str:
    if duration_ms < 0:
        return "-" + format_duration(-duration_ms)
    if 0 < duration_ms < 1000:
        return f"{duration_ms}ms"
    minutes, rest_ms = divmod(duration_ms, 60_000)
    hours, minutes = divmod(minutes, 60)
    return (f"{hours}h" if hours else "") + (f"{minutes}m" if hours or minutes else "") + f"{rest_ms / 1000:g}s"


def json_type(value: object) -> str:
    """What Go's decoder calls a value that does not fit its field."""
    return {dict: "object", list: "array", str: "string", bool: "bool"}.get(type(value), "number")
