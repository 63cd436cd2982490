"""The text of `kubectl explain`."""

import json
import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from playground.machinery.go.golang import format_value
from playground.machinery.objects import Json
from playground.machinery.openapi.schema import Type
from playground.programs.kubectl.selecting.resource_types import element_of

_TEXT_WIDTH = 76
_ENUM_PREVIEW = 4
_PLAIN_NAMES = {
    "string": "string",
    "Time": "string",
    "MicroTime": "string",
    "bool": "boolean",
    "int32": "integer",
    "int64": "integer",
    "float64": "number",
}


def explain_kind(kind: Type, *, recursive: bool) -> str:
    return _body([kind.description], kind, recursive)


def explain_field(parent: Type, name: str, *, recursive: bool) -> str:
    field = parent.fields[name]
    values = "".join(f"\n    {value}" for value in _enum_values(parent, name))
    element = element_of(field.type)
    about_type = _extras().get(element.full_name, {}).get("description", element.description if element.name else "")
    heading = f"FIELD: {name} <{_type_name(field.type)}>\n{'ENUM:' if values else ''}{values}\n\n"
    return heading + _body([_description(parent, name), about_type], element, recursive)


def _body(descriptions: list[str], struct: Type, recursive: bool) -> str:
    description = "".join(f"{text}\n" for text in descriptions if text) or "<empty>"
    fields = "".join(_fields(struct, recursive, ()))
    return f"DESCRIPTION:\n{_paragraphs(description)}\n" + (f"FIELDS:\n{fields}" if fields else "") + "\n"


def _fields(struct: Type, recursive: bool, ancestors: tuple[Type, ...]) -> Iterator[str]:
    margin = "  " * (len(ancestors) + 1)
    for name, field in sorted(struct.fields.items()):
        yield f"{margin}{name}\t<{_type_name(field.type)}>{' -required-' if field.required else ''}\n"
        if values := _enum_values(struct, name):
            shown = [*values[:_ENUM_PREVIEW], "...."] if len(values) > _ENUM_PREVIEW else values
            yield f"{margin}enum: {', '.join(shown)}\n"
        if not recursive:
            yield _paragraphs(_description(struct, name) or "<no description>") + "\n\n"
        elif (element := element_of(field.type)) not in (*ancestors, struct):
            yield from _fields(element, recursive, (*ancestors, struct))


def _type_name(of: Type) -> str:
    if of.form in ("list", "map"):
        return ("[]" if of.form == "list" else "map[string]") + _type_name(of.item)
    return _PLAIN_NAMES.get(of.form) or of.name or "Object"


@cache
def _extras() -> dict[str, Json]:
    """What the schema lacks, by the full name of a type or a field."""
    extras: dict[str, Json] = json.loads((files(__package__) / "openapi_extras.json").read_bytes())
    return extras


def _enum_values(parent: Type, name: str) -> list[str]:
    if not parent.name and (declared := parent.fields[name].type.definition.get("enum")):
        return [format_value(value) or '""' for value in declared]
    return [value or '""' for value in _extras().get(f"{parent.full_name}.{name}", {}).get("values", ())]


def _description(parent: Type, name: str) -> str:
    legend: str = _extras().get(f"{parent.full_name}.{name}", {}).get("legend", "")
    return parent.fields[name].description + legend


def _paragraphs(text: str) -> str:
    return "\n".join(f"    {line}" for paragraph in text.split("\n") for line in _wrap(paragraph))


def _wrap(paragraph: str) -> Iterator[str]:
    """Unlike `textwrap`, this keeps runs of spaces and tabs, and a word that is too long for any line."""
    line = ""
    for space, word in re.findall(r"([ \t]*)([^ \t]*)", paragraph):
        if len(line) + len(space) + min(len(word), _TEXT_WIDTH - 1) <= _TEXT_WIDTH:
            line += space + word
        elif word:
            yield line
            line = word
    yield line
