"""JSON as kubectl writes it."""

from typing import Any

from playground.machinery.go.golang import marshal


def to_json(value: Any, *, sort_keys: bool = True) -> str:
    """Indented, and ending in a newline. Go sorts a map's keys; `sort_keys=False` stands for a struct's order."""
    return marshal(value, sort_keys=sort_keys, indent=4) + "\n"
