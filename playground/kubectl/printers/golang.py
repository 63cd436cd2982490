"""The Go types of decoded JSON, which kubectl's template errors name."""

from typing import Any

from playground.cluster.api.golang import format_value, quote

_TYPE_NAMES = {dict: "map[string]interface {}", list: "[]interface {}", str: "string", bool: "bool", int: "int64"}


def type_name(value: Any) -> str:
    """The `%T` verb."""
    return "<nil>" if value is None else _TYPE_NAMES.get(type(value), "float64")


def format_syntax(value: Any) -> str:
    """The `%#v` verb."""
    if isinstance(value, dict):
        entries = ", ".join(f"{quote(key)}:{format_syntax(value[key])}" for key in sorted(value))
        return f"{type_name(value)}{{{entries}}}"
    if isinstance(value, list):
        return f"{type_name(value)}{{{', '.join(map(format_syntax, value))}}}"
    if isinstance(value, str):
        return quote(value)
    return "interface {}(nil)" if value is None else format_value(value)
