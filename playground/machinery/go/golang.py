"""Values written as Go writes them, for error messages and templates."""

import json
from typing import Any

_ESCAPES = dict(zip('\a\b\f\n\r\t\v"\\', 'abfnrtv"\\', strict=True))
_JSON_TYPES = {dict: "object", list: "array", str: "string", bool: "bool"}
_TYPE_NAMES = {dict: "map[string]interface {}", list: "[]interface {}", str: "string", bool: "bool", int: "int64"}
_HTML_ESCAPES = {ord(char): f"\\u{ord(char):04x}" for char in "<>&\u2028\u2029"}


def quote(text: str) -> str:
    """The `%q` verb."""
    return '"' + "".join(map(_escape, text)) + '"'


def marshal(value: Any, *, sort_keys: bool = True, indent: int | None = None) -> str:
    """`json.Marshal`, which sorts a map's keys but keeps the order of a struct's fields."""
    separators = (",", ": " if indent else ":")
    text = json.dumps(value, ensure_ascii=False, sort_keys=sort_keys, indent=indent, separators=separators)
    return text.translate(_HTML_ESCAPES)


def format_value(value: Any) -> str:
    """The `%v` verb, on decoded JSON."""
    if isinstance(value, dict):
        return "map[" + " ".join(f"{key}:{format_value(value[key])}" for key in sorted(value)) + "]"
    if isinstance(value, list):
        return "[" + " ".join(map(format_value, value)) + "]"
    if value is None:
        return "<nil>"
    return str(value).lower() if isinstance(value, bool) else str(value)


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


def type_name(value: Any) -> str:
    """The `%T` verb."""
    return "<nil>" if value is None else _TYPE_NAMES.get(type(value), "float64")


def json_type(value: Any) -> str:
    """What an error of `json.Unmarshal` calls a value."""
    return _JSON_TYPES.get(type(value), "number")


def _escape(char: str) -> str:
    if char in _ESCAPES:
        return "\\" + _ESCAPES[char]
    if char.isprintable():
        return char
    code = ord(char)
    return f"\\x{code:02x}" if code < 0x80 else f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}"
