"""How CEL sees the values of a schema: their types, how large they can be, and the values themselves."""

import re
from base64 import b64decode
from contextlib import suppress
from typing import Any

from playground.cluster.kinds.custom.schemas import (
    EMBEDDED,
    INT_OR_STRING,
    LIST_TYPE,
    field_schema,
    values_schema,
)
from playground.machinery.cel.standard import duration, timestamp
from playground.machinery.cel.types import DYN, STRING, CelType, list_of, named
from playground.machinery.cel.values import EvaluationError, Unordered
from playground.machinery.objects import REQUEST_BYTES, Json

_ROOM = REQUEST_BYTES - 2
_SCALARS = {"boolean": "bool", "integer": "int", "number": "double"}
_TIMES = {"duration": ("duration", 3, 32), "date": ("timestamp", 12, 12), "date-time": ("timestamp", 21, 32)}
"""By format: the type, and the least and the most bytes as JSON."""
_RESERVED = [
    "true",
    "false",
    "null",
    "in",
    "as",
    "break",
    "const",
    "continue",
    "else",
    "for",
    "function",
    "if",
    "import",
    "let",
    "loop",
    "package",
    "namespace",
    "return",
    "var",
    "void",
    "while",
]
_ESCAPES = {"__": "__underscores__", ".": "__dot__", "-": "__dash__", "/": "__slash__"}
_TEXT = {"type": "string"}
_HEAD: Json = {
    "apiVersion": _TEXT,
    "kind": _TEXT,
    "metadata": {"type": "object", "properties": {"name": _TEXT, "generateName": _TEXT}},
}


def as_resource(schema: Json) -> Json:
    """Every resource has a type and a name, whether or not its schema says so."""
    properties = schema.get("properties", {})
    metadata = _HEAD["metadata"]["properties"] | properties.get("metadata", {}).get("properties", {})
    return schema | {"properties": _HEAD | properties | {"metadata": {"type": "object", "properties": metadata}}}


def _names(key: str) -> tuple[str, ...]:
    return (key, f"__{key}__") if key in _RESERVED else (re.sub(r"__|[./-]", lambda it: _ESCAPES[it[0]], key),)


def least_bytes(schema: Json) -> int:
    match schema.get("type"):
        case "boolean":
            return 4
        case "string":
            return _TIMES.get(schema.get("format", ""), ("", 2))[1]
        case "array":
            return 2
        case "object":
            needed = [(key, inner) for key, inner in schema.get("properties", {}).items() if "default" not in inner]
            return 2 + sum(
                len(key) + least_bytes(inner) + 4 for key, inner in needed if key in schema.get("required", ())
            )
    return 1


def type_of(schema: Json, name: str = "selfType") -> CelType | None:
    """None if the schema does not say what its values are."""
    declared = schema.get("type", "")
    if schema.get(INT_OR_STRING):
        return DYN.sized(4 * schema["maxLength"] if "maxLength" in schema else _ROOM)
    if declared in _SCALARS:
        return named(_SCALARS[declared]).sized(0)
    if declared == "string":
        return _string_type(schema)
    if declared == "array" and (item := type_of(schema["items"], f"{name}.@idx")):
        return list_of(item, max(0, schema.get("maxItems", _ROOM // (least_bytes(schema["items"]) + 1))))
    if declared != "object":
        return None
    if (values := values_schema(schema)) is not None:
        size = max(0, schema.get("maxProperties", _ROOM // (least_bytes(values) + 6)))
        return CelType("map", (STRING.sized(0), value), size) if (value := type_of(values, f"{name}.@elem")) else None
    properties = (as_resource(schema) if schema.get(EMBEDDED) else schema).get("properties", {})
    fields = {each: inner for key, inner in properties.items() for each in _names(key)}
    return CelType(name, (), 0, lambda key: type_of(fields[key], f"{name}.{key}") if key in fields else None)


def _string_type(schema: Json) -> CelType:
    if time := _TIMES.get(schema.get("format", "")):
        return named(time[0]).sized(time[2])
    if schema.get("format") == "byte":
        return named("bytes").sized(schema.get("maxLength", _ROOM))
    if "maxLength" in schema:
        return STRING.sized(4 * max(0, schema["maxLength"]))
    return STRING.sized(max(len(str(each)) for each in schema["enum"]) if schema.get("enum") else _ROOM)


def value_of(schema: Json, value: Any) -> Any:
    if isinstance(value, list):
        items = [value_of(schema.get("items", {}), item) for item in value]
        return Unordered(items) if schema.get(LIST_TYPE) in ("set", "map") else items
    if isinstance(value, dict):
        is_struct = "properties" in schema
        result: Json = {}
        for key, item in value.items():
            if item is not None or not is_struct:
                names = _names(key) if is_struct else (key,)
                result |= dict.fromkeys(names, value_of(field_schema(schema, key) or {}, item))
        return result
    if isinstance(value, str) and (form := schema.get("format")):
        with suppress(EvaluationError, ValueError):
            if form in ("date", "date-time"):
                return timestamp(value if form == "date-time" else f"{value}T00:00:00Z")
            return duration(value) if form == "duration" else b64decode(value) if form == "byte" else value
    return float(value) if schema.get("type") == "number" and type(value) is int else value
