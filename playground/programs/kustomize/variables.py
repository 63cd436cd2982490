"""`vars`, which `replacements` has succeeded: `$(NAME)` stands for a field of another object."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from playground.machinery.objects import Json
from playground.programs.kustomize.errors import KustomizeError, Refused
from playground.programs.kustomize.field_specs import FieldSpec, slots
from playground.programs.kustomize.replacements import value_at
from playground.programs.kustomize.resources import ResId, Resource, text_of

_USE = re.compile(r"\$\$|\$\(([^)]{1,256})\)")


class Variable(NamedTuple):
    name: str
    path: str
    source: Resource | None
    shown: str


def declare(resources: list[Resource], entry: Json) -> Variable:
    name, ref = entry.get("name", ""), entry.get("objref", {})
    path = entry.get("fieldref", {}).get("fieldPath") or "metadata.name"
    group, _, version = ref.get("apiVersion", "").rpartition("/")
    wanted = ResId.from_selector(ref | {"group": group, "version": version} if version else ref)
    found = [each for each in resources if any(id_.is_selected_by(wanted) for id_ in each.ids)]
    shown = f"{{{name} {wanted.gvk} {{{path}}}}}"
    if len(found) > 1:
        raise KustomizeError(f"found {len(found)} resId matches for var {shown} (unable to disambiguate)")
    return Variable(name, re.sub(r"\[(\d+)\]", r".\1", path), found[0] if found else None, shown)


def substitute(
    resources: list[Resource], variables: list[Variable], specs: Sequence[FieldSpec], room: int
) -> list[str]:
    """Returns the names that nothing used."""
    values, used = {}, set()
    for name, path, source, shown in variables:
        if name in values:
            raise KustomizeError(f"var '{name}' already encountered")
        if source is None:
            raise KustomizeError(f"var '{shown}' cannot be mapped to a field in the set of known resources")
        values[name] = value_at(source.obj, path)
        if values[name] is None:
            raise KustomizeError(f"field specified in var '{shown}' not found in corresponding resource")

    def text_for(use: re.Match[str]) -> str:
        nonlocal room
        used.add(use[1])
        text = text_of(values[use[1]]) if use[1] in values else use[0] if use[1] else "$"
        if (room := room - len(text)) < 0:
            raise Refused("exceeded the playground's limit on the text that vars may add")
        return text

    def expanded(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: expanded(item) for key, item in value.items()}
        if isinstance(value, list):
            return [expanded(item) for item in value]
        if not isinstance(value, str):
            return value
        text, whole = _USE.sub(text_for, value), _USE.fullmatch(value)
        return values[whole[1]] if whole and isinstance(values.get(whole[1]), int | float) else text

    for resource in resources:
        for holder, key in slots(resource, specs, may_create=False):
            holder[key] = expanded(holder[key])
    return sorted(values.keys() - used)
