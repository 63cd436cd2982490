"""Kustomize's own strategic merge. Unlike the API server's, it puts the items that a patch names first."""

from typing import Any

import yaml

from playground.machinery.objects import Json, clone
from playground.machinery.openapi.schema import Field, Type
from playground.programs.kustomize.errors import KustomizeError

_DIRECTIVE = "$patch"
_SECOND_KEYS = {"containerPort": "protocol", "port": "protocol", "topologyKey": "whenUnsatisfiable"}


def merge_maps(original: Json, patch: Json, type_: Type | None) -> Json | None:
    """None if the patch deletes it. Without a type, every list is replaced whole."""
    directive = patch.get(_DIRECTIVE, "merge")
    if directive not in ("merge", "replace", "delete"):
        raise KustomizeError(f"unknown patch strategy '{directive}'")
    if directive == "delete":
        return None
    merged = dict(original) if directive == "merge" else {}
    for key, value in patch.items():
        if key != _DIRECTIVE:
            merged[key] = _merge(merged.get(key), value, type_.fields.get(key) if type_ else None)
            if merged[key] is None:
                del merged[key]
    return merged


def _merge(original: Any, patch: Any, field: Field | None) -> Any:
    if patch is None:
        return None
    if original is not None and _node_kind(original) != _node_kind(patch):
        kinds = f"expected {_node_kind(original)} but got {_node_kind(patch)}"
        contents = yaml.safe_dump(patch, default_flow_style=True, width=2**30).removesuffix("...\n")
        raise KustomizeError(f"wrong node kind: {kinds}: node contents:\n{contents}")
    if isinstance(patch, dict):
        return merge_maps(original or {}, patch, field.type if field else None)
    if not isinstance(patch, list):
        return patch
    directives = [item[_DIRECTIVE] for item in patch if isinstance(item, dict) and item.keys() == {_DIRECTIVE}]
    items = [item for item in patch if not (isinstance(item, dict) and item.keys() == {_DIRECTIVE})]
    if "delete" in directives:
        return None
    if "replace" in directives or not field or "merge" not in field.patch_strategies:
        return clone(items)
    if not field.merge_key:
        return items + [item for item in original or () if item not in items]
    return _merge_by_key(list(original or ()), items, field)


def _merge_by_key(rest: list[Any], items: list[Any], field: Field) -> list[Any]:
    key, second = field.merge_key, _SECOND_KEYS.get(field.merge_key, "")

    def is_same(old: Any, new: Json) -> bool:
        is_named = isinstance(old, dict) and old.get(key) == new[key]
        return is_named and (second not in old or second not in new or old[second] == new[second])

    if items and not any(isinstance(item, dict) and key in item for item in items):
        return []
    merged = []
    for item in items:
        if not isinstance(item, dict) or key not in item:
            continue
        index = next((index for index, old in enumerate(rest) if is_same(old, item)), None)
        if (result := merge_maps({} if index is None else rest.pop(index), item, field.type.item)) is not None:
            merged.append(result)
    return merged + rest


def _node_kind(value: Any) -> str:
    return "MappingNode" if isinstance(value, dict) else "SequenceNode" if isinstance(value, list) else "ScalarNode"
