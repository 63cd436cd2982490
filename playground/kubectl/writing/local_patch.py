"""Applying a learner's patch without the server, where kubectl words the failures differently."""

from typing import Any

from playground.cluster.api.errors import Invalid, StatusError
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
    try:
        patched = apply_patch(obj["kind"], obj, patch, patch_type)
    except StatusError as error:
        raise KubectlError(
            "the patch does not fit the object" if isinstance(error, Invalid) else error.message
        ) from None
    if not isinstance(patched, dict) or not isinstance(patched.get("kind"), str):
        raise KubectlError("Object 'Kind' is missing in the patched object")
    return patched
