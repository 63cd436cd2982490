"""Applying a learner's patch without the server, where kubectl words the failures differently."""

from typing import Any

from playground.machinery.errors import StatusError
from playground.machinery.manifests.errors import ManifestSyntaxError
from playground.machinery.objects import Json
from playground.machinery.patching.json_patch import Misfit, explain_misfit
from playground.machinery.patching.patches import PatchType, apply_patch
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.selecting.resource_types import resource_for_manifest, schema_for
from playground.programs.kubectl.writing.patch_maker import UNTYPED

UNREADABLE = {"merge": "Invalid JSON Patch", "strategic": "invalid JSON document"}


def patch_locally(call: KubectlCall, obj: Json, patch: Any, patch_type: PatchType) -> Json:
    """In the place of a patch that could not be read stands its syntax error."""
    if patch_type in UNREADABLE and not isinstance(patch, dict):
        raise KubectlError(UNREADABLE[patch_type])
    if isinstance(patch, ManifestSyntaxError):
        raise KubectlError(str(patch))
    api_version = obj.get("apiVersion", "")
    resource = resource_for_manifest(call.discovery, api_version, obj["kind"])
    if patch_type == "strategic" and (resource is None or resource.custom):
        subject = f"{api_version}, Kind={obj['kind']}"
        raise KubectlError(f"strategic merge patch is not supported for {subject} locally, try --type merge")
    schema = schema_for(call.discovery, obj) if patch_type == "strategic" else UNTYPED
    try:
        patched = apply_patch(schema, obj, patch, patch_type)
    except Misfit as misfit:
        raise KubectlError(explain_misfit(misfit)) from None
    except StatusError as error:
        raise KubectlError(error.message) from None
    if not all(isinstance(patched.get(key), str) for key in ("apiVersion", "kind")):
        raise KubectlError("the patched object has no apiVersion or kind")
    return patched
