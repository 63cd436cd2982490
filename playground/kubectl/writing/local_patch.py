"""Applying a learner's patch without the server, where kubectl words the failures differently."""

from typing import Any

import jsonpointer

from playground.cluster.api.errors import Invalid, StatusError
from playground.cluster.api.golang import quote
from playground.cluster.api.patches import PatchType, apply_patch
from playground.cluster.objects import Json
from playground.kubectl.errors import KubectlError
from playground.kubectl.manifests.errors import ManifestSyntaxError

UNREADABLE = {"merge": "Invalid JSON Patch", "strategic": "invalid JSON document"}


def patch_locally(obj: Json, patch: Any, patch_type: PatchType) -> Json:
    """In the place of a patch that could not be read stands its syntax error."""
    if patch_type in UNREADABLE and not isinstance(patch, dict):
        raise KubectlError(UNREADABLE[patch_type])
    if isinstance(patch, ManifestSyntaxError):
        raise KubectlError(str(patch))
    patched = obj
    for step in [[operation] for operation in patch] if isinstance(patch, list) else [patch]:
        try:
            patched = apply_patch(obj["kind"], patched, step, patch_type)
        except StatusError as error:
            misfit = patch_type == "json" and isinstance(error, Invalid)
            raise KubectlError(_misfit(patched, step[0] or {}) if misfit else error.message) from None
    if not isinstance(patched, dict) or not all(isinstance(patched.get(key), str) for key in ("apiVersion", "kind")):
        raise KubectlError("the patched object has no apiVersion or kind")
    return patched


def _misfit(obj: Json, operation: Json) -> str:
    """Why an operation of a JSON patch failed, which the server does not say."""
    name, path = str(operation.get("op", "unknown")), str(operation.get("path", ""))
    parent, _, key = path.rpartition("/")
    if name == "test":
        return f"testing value {path} failed: test failed"
    if name not in ("add", "copy", "move", "remove", "replace"):
        return f"Unexpected kind: {name}"
    try:
        holder = jsonpointer.resolve_pointer(obj, parent)
    except jsonpointer.JsonPointerException:
        holder = None
    if name == "remove" and isinstance(holder, dict):
        return f"error in remove for path: '{path}': Unable to remove nonexistent key: {key}: missing value"
    shown = path if name == "replace" else quote(path)
    return f"{name} operation does not apply: doc is missing path: {shown}: missing value"
