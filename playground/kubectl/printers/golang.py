"""JSON data as Go's `fmt` shows it, which is how kubectl's columns and errors quote values."""

from decimal import Decimal
from typing import Any

_ESCAPES = dict(zip('\a\b\f\n\r\t\v\\"', 'abfnrtv\\"', strict=True))


def format_value(value: Any) -> str:
    """`%v`"""
    if isinstance(value, dict):
        return "map[" + " ".join(f"{key}:{format_value(value[key])}" for key in sorted(value)) + "]"
    if isinstance(value, list):
        return "[" + " ".join(map(format_value, value)) + "]"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return _format_float(value)
    return "<nil>" if value is None else str(value)


def format_syntax(value: Any) -> str:
    """`%#v`"""
    if isinstance(value, dict):
        entries = ", ".join(f"{quote(key)}:{format_syntax(value[key])}" for key in sorted(value))
        return f"{type_name(value)}{{{entries}}}"
    if isinstance(value, list):
        return f"{type_name(value)}{{{', '.join(map(format_syntax, value))}}}"
    if isinstance(value, str):
        return quote(value)
    return "interface {}(nil)" if value is None else format_value(value)


def type_name(value: Any) -> str:
    """`%T`"""
    names = {dict: "map[string]interface {}", list: "[]interface {}", str: "string", bool: "bool", int: "int64"}
    return "<nil>" if value is None else names.get(type(value), "float64")


def quote(text: str) -> str:
    """`%q`"""
    return '"' + "".join(map(_escape, text)) + '"'


def _escape(character: str) -> str:
    if character in _ESCAPES:
        return "\\" + _ESCAPES[character]
    if character.isprintable():
        return character
    code = ord(character)
    if code < 0x80:
        return f"\\x{code:02x}"
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def _format_float(value: float) -> str:
    number = Decimal(repr(value)).normalize()
    if -4 <= number.adjusted() < 21:
        return f"{number:f}"
    return f"{number.scaleb(-number.adjusted()):f}e{number.adjusted():+03d}"
