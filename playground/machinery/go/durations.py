"""Durations: as Go reads and writes them, and as tables show an age."""

import re
from fractions import Fraction

from playground.machinery.clock import SECOND_MS, parse_timestamp
from playground.machinery.go.golang import quote

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "y": 365 * 86400}
# Below so many of the first unit, an age is shown in these units.
_RANGES = ((120, "s"), (10, "ms"), (180, "m"), (8, "hm"), (48, "h"), (8, "dh"), (730, "d"), (8, "yd"))
_UNIT_NS = {"ns": 1, "us": 10**3, "µs": 10**3, "μs": 10**3, "ms": 10**6, "s": 10**9, "m": 60 * 10**9, "h": 3600 * 10**9}
_DURATION_PART = re.compile(r"([0-9]*\.?[0-9]*)([^0-9.]*)")
_LONGEST_TEXT = 100


def parse_duration(text: str) -> int:
    """A duration such as `1m30s`, in milliseconds; a part of one is rounded up, so that only zero gives zero."""
    body = text[1:] if text[:1] in ("+", "-") else text
    if body == "0":
        return 0
    if not body or len(body) > _LONGEST_TEXT:
        raise _invalid(text)
    total_ns = 0
    for number, unit in _DURATION_PART.findall(body)[:-1]:
        if not number.strip("."):
            raise _invalid(text)
        if not unit:
            raise ValueError(f"time: missing unit in duration {quote(text)}")
        if unit not in _UNIT_NS:
            raise ValueError(f"time: unknown unit {quote(unit)} in duration {quote(text)}")
        total_ns += int((Fraction(number) if "." in number else int(number)) * _UNIT_NS[unit])
    if total_ns >= 2**63:
        raise _invalid(text)
    total_ms = -(-total_ns // 10**6)
    return -total_ms if text[0] == "-" else total_ms


def _invalid(text: str) -> ValueError:
    return ValueError(f"time: invalid duration {quote(text)}")


def format_duration(duration_ms: int) -> str:
    if duration_ms < 0:
        return "-" + format_duration(-duration_ms)
    if 0 < duration_ms < 1000:
        return f"{duration_ms}ms"
    minutes, rest_ms = divmod(duration_ms, 60_000)
    hours, minutes = divmod(minutes, 60)
    return (f"{hours}h" if hours else "") + (f"{minutes}m" if hours or minutes else "") + f"{rest_ms / 1000:g}s"


def human_duration(duration_ms: int) -> str:
    if duration_ms <= -2 * SECOND_MS:
        return "<invalid>"
    seconds = max(duration_ms, 0) // SECOND_MS
    units = next((units for bound, units in _RANGES if seconds < bound * _SECONDS[units[0]]), "y")
    whole, rest = divmod(seconds, _SECONDS[units[0]])
    part = rest // _SECONDS[units[-1]]
    return f"{whole}{units[0]}" + (f"{part}{units[-1]}" if part else "")


def age(timestamp: str | None, now_ms: int) -> str:
    return human_duration(now_ms - parse_timestamp(timestamp)) if timestamp else "<unknown>"
