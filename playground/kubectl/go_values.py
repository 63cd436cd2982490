"""Booleans, integers and durations, read and written as Go does. Each parser raises `ValueError` in Go's words."""

import re

from playground.kubectl.errors import quote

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
