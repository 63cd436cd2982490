"""The three kinds of patch."""

from typing import Any, Literal

from playground.machinery.errors import BadRequest
from playground.machinery.go.golang import json_type
from playground.machinery.objects import Json, clone
from playground.machinery.openapi.schema import Type
from playground.machinery.patching.json_patch import apply_operations
from playground.machinery.patching.strategic import merge_struct

PatchType = Literal["strategic", "merge", "json"]

_DECODING = "error decoding patch: "


def apply_patch(schema: Type, obj: Json, patch: Any, patch_type: PatchType) -> Json:
    """A patched copy, not yet decoded or validated."""
    obj, patch = clone(obj), clone(patch)
    if patch_type == "json":
        return _json_patch(obj, patch)
    if not isinstance(patch, dict | None):
        raise _undecodable(patch, "map[string]interface {}", prefix=_DECODING if patch_type == "merge" else "")
    return merge_struct(obj, patch or {}, schema) if patch_type == "strategic" else _merge(obj, patch or {})


def spent_patch(schema: Type, obj: Json, patch: Json) -> Json:
    """A strategic patch as merging leaves it, without the directives that were acted on. Errors show it so."""
    patch = clone(patch)
    merge_struct(clone(obj), patch, schema)
    return patch


def _merge(original: Any, patch: Json) -> Json:
    merged = original if isinstance(original, dict) else {}
    for key, value in patch.items():
        if value is None:
            merged.pop(key, None)
        else:
            merged[key] = _merge(merged.get(key), value) if isinstance(value, dict) else value
    return merged


def _json_patch(obj: Json, operations: Any) -> Json:
    if not isinstance(operations, list | None):
        raise _undecodable(operations, "[]handlers.jsonPatchOp")
    for operation in operations or ():
        if not isinstance(operation, dict | None):
            raise _undecodable(operation, "handlers.jsonPatchOp")
    return apply_operations(obj, operations or [])


def _undecodable(value: Any, go_type: str, prefix: str = _DECODING) -> BadRequest:
    return BadRequest(f"{prefix}json: cannot unmarshal {json_type(value)} into Go value of type {go_type}")
