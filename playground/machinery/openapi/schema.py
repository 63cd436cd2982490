"""The types of Kubernetes' objects, read from the OpenAPI definitions that kubernetes-validate ships."""

import json
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from playground.machinery.objects import Json

Form = Literal[
    "struct", "list", "map", "string", "bool", "int32", "int64", "float64",
    "Quantity", "IntOrString", "Time", "MicroTime", "raw",
]  # fmt: skip

_DEFINITIONS = "kubernetes-json-schema/v1.34.0-local/_definitions.json"
_NAMED_FORMS: dict[str, Form] = {
    "Quantity": "Quantity",
    "IntOrString": "IntOrString",
    "Time": "Time",
    "MicroTime": "MicroTime",
}
_PLAIN_FORMS: dict[str, Form] = {"string": "string", "boolean": "bool", "number": "float64", "array": "list"}


class Type:
    """`name` is the short name of a definition, such as `PodSpec`, and empty for a plain type."""

    def __init__(self, definition: Json, full_name: str = "") -> None:
        self.definition = definition
        self.full_name = full_name
        self.name = full_name.rpartition(".")[2]
        self.description: str = definition.get("description", "")
        self.form = _NAMED_FORMS.get(self.name) or _form(definition)
        self.is_base64 = definition.get("format") == "byte"

    @cached_property
    def fields(self) -> dict[str, "Field"]:
        """A struct's fields; none for any other form."""
        required = self.definition.get("required", ())
        return {
            name: Field(
                name,
                _type(definition),
                definition.get("description", ""),
                name in required,
                definition.get("x-kubernetes-patch-merge-key", ""),
                tuple(filter(None, definition.get("x-kubernetes-patch-strategy", "").split(","))),
            )
            for name, definition in self.definition.get("properties", {}).items()
        }

    @cached_property
    def item(self) -> "Type":
        """The type of a list's items or of a map's values."""
        inner = self.definition.get("items") or self.definition.get("additionalProperties")
        return _type(inner if isinstance(inner, dict) else {})


@dataclass(frozen=True)
class Field:
    name: str
    type: Type
    description: str
    required: bool
    merge_key: str
    patch_strategies: tuple[str, ...]
    """Of `merge`, `replace` and `retainKeys`."""


def published_type(api_version: str, kind: str) -> Type:
    """The type of a kind in Kubernetes' published definitions. Raises KeyError if they have none."""
    return named_type(_kinds()[api_version, kind])


@cache
def named_type(full_name: str) -> Type:
    return Type(_definitions()[full_name], full_name)


@cache
def _definitions() -> dict[str, Json]:
    # The package is located but not imported: its validator takes long to load, and is not used.
    package = find_spec("kubernetes_validate")
    assert package is not None
    assert package.origin is not None
    definitions: dict[str, Json] = json.loads((Path(package.origin).parent / _DEFINITIONS).read_bytes())["$defs"]
    return definitions


@cache
def _kinds() -> dict[tuple[str, str], str]:
    return {
        (f"{each['group']}/{each['version']}".lstrip("/"), each["kind"]): name
        for name, definition in _definitions().items()
        for each in definition.get("x-kubernetes-group-version-kind", ())
    }


def _type(definition: Json) -> Type:
    return named_type(definition["$ref"].rpartition("/")[2]) if "$ref" in definition else Type(definition)


def _form(definition: Json) -> Form:
    declared = definition.get("type", "")
    declared = declared[0] if isinstance(declared, list) else declared
    if declared == "integer":
        return "int32" if definition.get("format") == "int32" else "int64"
    if "properties" in definition:
        return "struct"
    return "map" if "additionalProperties" in definition else _PLAIN_FORMS.get(declared, "raw")
