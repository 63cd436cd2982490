"""Chart.yaml, and the semantic versions in it."""

import re
from typing import Any

from gotpl.funcs.sprig.semver import Version, semver, semver_compare

from playground.limits import Limits
from playground.machinery.go.golang import json_type, quote
from playground.machinery.objects import Json
from playground.programs.helm.data import UNMARSHALING, read_yaml, show, text_of
from playground.programs.helm.errors import HelmError

# In the order in which Helm writes them. A field is a string unless a type follows its name.
_STRUCTS = {
    "Metadata": "name home sources:[]string version description keywords:[]string maintainers:[]*v2.Maintainer icon "
    "apiVersion condition tags appVersion deprecated:bool annotations:map[string]string kubeVersion "
    "dependencies:[]*v2.Dependency type",
    "Maintainer": "name email url",
    "Dependency": "name version repository condition tags:[]string enabled:bool import-values:[]any alias",
}


def read_metadata(content: bytes, limits: Limits, *, strict: bool = False) -> Json:
    metadata: Json = _typed(read_yaml(text_of(content), limits, dict, "v2.Metadata"), "v2.Metadata", "", strict)
    return metadata


def in_field_order(fields: Json, struct: str) -> Json:
    return {name: fields[name] for name in _fields_of(struct) if name in fields}


def _fields_of(struct: str) -> dict[str, str]:
    return {name: type_ or "string" for name, _, type_ in (word.partition(":") for word in _STRUCTS[struct].split())}


def _typed(value: Any, type_: str, place: str, strict: bool) -> Any:
    """Keys may be in any case, a number counts as text where text is wanted, and what is empty is left out."""
    struct = type_.lstrip("*").removeprefix("v2.")
    if value is None or type_ == "any" or (type_ == "bool" and isinstance(value, bool)):
        return value
    if type_ == "string" and not isinstance(value, dict | list):
        return re.sub(r"\s", " ", show(value)) if not place.endswith("annotations") else show(value)
    if type_.startswith("[]") and isinstance(value, list):
        return [_typed(item, type_[2:], place, strict) for item in value]
    if type_.startswith("map") and isinstance(value, dict):
        return {key: _typed(item, "string", place, strict) or "" for key, item in value.items()}
    if struct not in _STRUCTS or not isinstance(value, dict):
        raise HelmError(f"{UNMARSHALING} {json_type(value)} into Go struct field {place} of type {type_.lstrip('*')}")
    types, given = _fields_of(struct), {key.lower(): item for key, item in value.items()}
    if strict and (unknown := [key for key in value if key.lower() not in map(str.lower, types)]):
        raise HelmError(f"error unmarshaling JSON: while decoding JSON: json: unknown field {quote(unknown[0])}")
    inside = f"{struct}{place[place.find('.') :] if place else ''}"
    fields = {name: _typed(given.get(name.lower()), types[name], f"{inside}.{name}", strict) for name in types}
    always = ("name", "repository") if struct == "Dependency" else ()
    return {name: item or "" for name, item in fields.items() if item or name in always}


def validate(metadata: Json) -> None:
    if problem := _problem(metadata):
        raise HelmError(f"validation: {problem}")


def _problem(metadata: Json) -> str:
    name, version = metadata.get("name"), metadata.get("version")
    if not name:
        return "chart.metadata.name is required"
    if name in (".", "..") or "/" in name:
        return f"chart.metadata.name {quote(name)} is {'invalid' if '/' in name else 'not allowed'}"
    if not version:
        return "chart.metadata.version is required"
    if not parse_version(version):
        return f"chart.metadata.version {quote(version)} is invalid"
    if metadata.get("type", "library") not in ("application", "library"):
        return "chart.metadata.type must be application or library"
    for key in ("maintainers", "dependencies"):
        if "" in metadata.get(key, ()) or None in metadata.get(key, ()):
            return f"{key} must not contain empty or null nodes"
    seen = set()
    for each in metadata.get("dependencies", ()):
        if not re.fullmatch(r"[a-zA-Z0-9_-]*", each.get("alias", "")):
            return f"dependency {quote(each['name'])} has disallowed characters in the alias"
        if (key := each.get("alias") or each["name"]) in seen:
            return f"more than one dependency with name or alias {quote(key)}"
        seen.add(key)
    return ""


def parse_version(text: str) -> Version | None:
    try:
        return semver(text)
    except ValueError:
        return None


def satisfies(version: str, constraint: str) -> bool:
    try:
        return bool(constraint) and semver_compare(constraint, version)
    except ValueError:
        return False


def check_constraint(constraint: str) -> None:
    try:
        if constraint.strip():
            semver_compare(constraint, "1.0.0")
            return
    except ValueError:
        pass
    raise HelmError(f"improper constraint: {quote(constraint)}")
