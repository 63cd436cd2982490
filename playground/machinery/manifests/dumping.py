"""YAML as kubectl writes it. Its emitter descends from libyaml, so only quoting and key order are decided here."""

import math
import re
from collections.abc import Iterator
from datetime import date
from functools import cmp_to_key, lru_cache
from typing import Any

import yaml

from playground.machinery.go.golang import format_value
from playground.machinery.manifests.scalars import FLOAT, WORDS

_PREFIXED_INTEGER = re.compile(r"[-+]?0(?:[xX][0-9a-fA-F]+|[oO][0-7]+|[bB][01]+)")
_BASE_60 = re.compile(r"[-+]?[0-9][0-9_]*(?::[0-5]?[0-9])+(?:\.[0-9_]*)?")
_CLOCK = r"(?:[01]?[0-9]|2[0-3]):[0-5]?[0-9]:[0-5]?[0-9](?:[.,][0-9]+)?"
_TIMESTAMP = re.compile(
    rf"([0-9]{{4}})-([0-9]{{1,2}})-([0-9]{{1,2}})(?:[Tt]{_CLOCK}(?:Z|[-+][0-9]{{2}}:[0-9]{{2}})| +{_CLOCK})?"
)
_DIGITS = re.compile(r"[0-9]{0,18}")
_LINE_WIDTH = 80


def to_yaml(value: Any) -> str:
    """One document with sorted keys, ending in a newline."""
    events = [yaml.StreamStartEvent(), yaml.DocumentStartEvent()]
    events += [*_events(value), yaml.DocumentEndEvent(), yaml.StreamEndEvent()]
    text: str = yaml.emit(events, Dumper=yaml.CSafeDumper, allow_unicode=True, width=_LINE_WIDTH)
    # libyaml closes a document that has a `|+` scalar with a marker; kubectl does not.
    return text[:-4] if text.endswith("\n...\n") else text


def _events(value: Any) -> Iterator[Any]:
    if isinstance(value, dict):
        yield yaml.MappingStartEvent(None, None, True, flow_style=False)
        for key in sorted(value, key=_KEY_ORDER):
            yield _scalar(key, _style(key))
            yield from _events(value[key])
        yield yaml.MappingEndEvent()
    elif isinstance(value, list):
        yield yaml.SequenceStartEvent(None, None, True, flow_style=False)
        for item in value:
            yield from _events(item)
        yield yaml.SequenceEndEvent()
    elif isinstance(value, str):
        yield _scalar(value, _style(value))
    elif isinstance(value, float) and value.is_integer() and abs(value) < 2**63:
        yield _scalar(str(int(value)))
    else:
        yield _scalar("null" if value is None else format_value(value))


def _scalar(text: str, style: str | None = None) -> yaml.ScalarEvent:
    return yaml.ScalarEvent(None, None, (True, True), text, style=style)


def _style(text: str) -> str | None:
    if "\n" in text:
        return "|"
    return '"' if _reads_as_another_type(text) else None


def _reads_as_another_type(text: str) -> bool:
    if not text or text in WORDS:
        return True
    if text[0] not in "+-.0123456789":
        return False
    number = text.replace("_", "")
    if FLOAT.fullmatch(number):
        return math.isfinite(float(number))
    if _PREFIXED_INTEGER.fullmatch(number):
        return -(2**63) <= int(number, 0) < 2**64
    return bool(_BASE_60.fullmatch(text)) or _is_timestamp(text)


def _is_timestamp(text: str) -> bool:
    found = _TIMESTAMP.fullmatch(text)
    if not found:
        return False
    try:
        date(*map(int, found.groups()))
    except ValueError:
        return False
    return True


@lru_cache(maxsize=4096)
def _compare_keys(a: str, b: str) -> int:
    """At the first difference, letters come last and digits count as a number: `p2` precedes `p10`."""
    at = next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), None)
    if at is None:
        return len(a) - len(b)
    shared = a[:at]
    within_number = shared[len(shared.rstrip("0123456789")) :].strip("0") != ""

    def rank(key: str) -> tuple[bool, int, int, str]:
        digits = found[0] if (found := _DIGITS.match(key, at)) else ""
        number = int(("1" if within_number else "0") + digits)
        return key[at].isalpha(), number, len(digits), key[at]

    return -1 if rank(a) < rank(b) else 1


_KEY_ORDER = cmp_to_key(_compare_keys)
