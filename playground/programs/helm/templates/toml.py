"""TOML as Helm's `toToml` writes it: plain keys first, and then the tables, indented."""

import json
import re
from collections.abc import Iterator
from typing import Any

from playground.programs.helm.data import show


def to_toml(value: Any) -> str:
    return "".join(_table(value, ())).lstrip("\n") if isinstance(value, dict) else _inline(value)


def _table(table: dict[str, Any], path: tuple[str, ...]) -> Iterator[str]:
    indent = "  " * len(path)
    items = [(_key(key), table[key]) for key in sorted(table) if table[key] is not None]
    yield from (f"{indent}{key} = {_inline(item)}\n" for key, item in items if not _tables_in(item))
    for key, item in items:
        for inner in _tables_in(item):
            name = ".".join((*path, key))
            if isinstance(item, list):
                yield f"\n{indent}[[{name}]]\n"
            else:
                yield f"{indent}[{name}]\n" if path else f"\n[{name}]\n"
            yield from _table(inner, (*path, key))


def _tables_in(value: Any) -> list[Any]:
    items = value if isinstance(value, list) else [value]
    return items if all(isinstance(item, dict) for item in items) else []


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _inline(key)


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_key(key)} = {_inline(value[key])}" for key in sorted(value)) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    text = show(value)
    return f"{text}.0" if isinstance(value, float) and text.lstrip("-").isdigit() else text
