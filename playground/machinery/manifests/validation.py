"""kubectl's own check against the schema. It runs only on the items of a List; all else is left to the server."""

from collections.abc import Iterator
from typing import Any

from playground.machinery.go.golang import quote
from playground.machinery.openapi.schema import Type

FOUND = {dict: "map", list: "array", str: "string", bool: "boolean", int: "integer", float: "number"}
EXPECTED = {"struct": "map", "map": "map", "list": "array", "bool": "boolean", "int32": "integer", "int64": "integer"}
ACCEPTED = {"integer": ("integer", "number"), "string": ("string", "boolean", "integer", "number")}


def schema_problems(value: Any, type_: Type, path: str, definition: str = "") -> Iterator[str]:
    """`path` leads to the value, starting with the kind; `definition` names the field that declares it."""
    if type_.form == "raw":
        return
    definition = type_.full_name or definition
    found, expected = FOUND[type(value)], EXPECTED.get(type_.form, "string")
    head = f"ValidationError({path}):"
    if found not in ACCEPTED.get(expected, (expected,)):
        yield f"{head} invalid type for {definition}: got {quote(found)}, expected {quote(expected)}"
    elif type_.form == "struct":
        for key, item in value.items():
            if item is None:
                continue
            if key in type_.fields:
                yield from schema_problems(item, type_.fields[key].type, f"{path}.{key}", f"{definition}.{key}")
            else:
                yield f"{head} unknown field {quote(key)} in {definition}"
        for key, field in type_.fields.items():
            if field.required and value.get(key) is None:
                yield f"{head} missing required field {quote(key)} in {definition}"
    elif type_.form in ("list", "map"):
        for step, item in value.items() if type_.form == "map" else enumerate(value):
            inner = f"{path}.{step}" if type_.form == "map" else f"{path}[{step}]"
            if item is None:
                yield f'{head} unknown object type "nil" in {inner}'
            else:
                yield from schema_problems(item, type_.item, inner, definition)
