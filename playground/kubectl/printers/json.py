"""JSON as Go writes it."""

import json
from typing import Any

_ESCAPES = {character: f"\\u{ord(character):04x}" for character in "<>&\u2028\u2029"}


def to_json(value: Any, *, sort_keys: bool = True) -> str:
    """Indented, and ending in a newline. Go sorts a map's keys; `sort_keys=False` stands for a struct's order."""
    return _escape(json.dumps(value, indent=4, sort_keys=sort_keys, ensure_ascii=False)) + "\n"


def to_compact_json(value: Any, *, sort_keys: bool = True) -> str:
    """On one line, without spaces or a newline."""
    return _escape(json.dumps(value, separators=(",", ":"), sort_keys=sort_keys, ensure_ascii=False))


def _escape(text: str) -> str:
    for character, escape in _ESCAPES.items():
        text = text.replace(character, escape)
    return text
