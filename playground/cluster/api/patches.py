"""The three kinds of patch."""

from typing import Any, Literal

import jsonpatch
import jsonpointer

from playground.cluster.api.errors import BadRequest, Invalid
from playground.cluster.api.golang import json_type
from playground.cluster.api.schema import type_of
from playground.cluster.api.strategic import merge_struct
from playground.cluster.objects import Json, clone

PatchType = Literal["strategic", "merge", "json"]

_DECODING = "error decoding patch: "
_MAX_COPIED_CHARACTERS = 3 * 1024 * 1024


def apply_patch(kind: str, obj: Json, patch: Any, patch_type: PatchType) -> Json:
    """A patched copy, not yet decoded or validated."""
    obj, patch = clone(obj), clone(patch)
    if patch_type == "json":
        return _json_patch(obj, patch)
    if not isinstance(patch, dict | None):
        raise _undecodable(patch, "map[string]interface {}", prefix=_DECODING if patch_type == "merge" else "")
    return merge_struct(obj, patch or {}, type_of(kind)) if patch_type == "strategic" else _merge(obj, patch or {})


def spent_patch(kind: str, obj: Json, patch: Json) -> Json:
    """A strategic patch as merging leaves it, without the directives that were acted on. Errors show it so."""
    patch = clone(patch)
    merge_struct(clone(obj), patch, type_of(kind))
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
    copied = 0
    try:
        for operation in operations or ():
            if operation["op"] == "copy":
                copied += len(str(jsonpointer.resolve_pointer(obj, operation["from"])))
            if copied > _MAX_COPIED_CHARACTERS:
                raise _rejected()
            obj = jsonpatch.apply_patch(obj, [_as_go_reads(obj, operation)], in_place=True)
    except (
        jsonpatch.JsonPatchException,
        jsonpointer.JsonPointerException,
        LookupError,
        TypeError,
        ValueError,
        AttributeError,
    ):
        raise _rejected() from None
    return obj


def _as_go_reads(obj: Json, operation: Json) -> Json:
    """Kubernetes' library is laxer than RFC 6902: it replaces a missing key, and counts negative indexes back."""
    # It also ignores whatever comes before a path's first slash.
    operation = {"value": None} | operation | {"path": operation["path"][operation["path"].index("/") :]}
    parent_path, _, last = operation["path"].rpartition("/")
    parent = jsonpointer.resolve_pointer(obj, parent_path)
    if operation["op"] == "replace" and isinstance(parent, dict):
        return operation | {"op": "add"}
    if isinstance(parent, list) and last.startswith("-") and last[1:].isdecimal() and len(last) < 10:
        return operation | {"path": f"{parent_path}/{len(parent) + int(last) + (operation['op'] == 'add')}"}
    return operation


def _rejected() -> Invalid:
    return Invalid("the server rejected our request due to an error in our request")


def _undecodable(value: Any, go_type: str, prefix: str = _DECODING) -> BadRequest:
    return BadRequest(f"{prefix}json: cannot unmarshal {json_type(value)} into Go value of type {go_type}")
