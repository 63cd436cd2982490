"""Bringing a live object in line with its manifest, for `apply` and `diff`."""

from playground.machinery.core.well_known import LAST_APPLIED
from playground.machinery.errors import NotFound, StatusError
from playground.machinery.go.golang import marshal, quote
from playground.machinery.objects import Json, annotations_of
from playground.programs.kubectl import shared_flags
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.errors import KubectlError, with_source
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.selecting.selection import Target
from playground.programs.kubectl.writing.last_applied import last_applied
from playground.programs.kubectl.writing.patch_maker import PatchError, patching_for, three_way_patch

FLAGS = (
    shared_flags.field_manager("kubectl-client-side-apply"),
    Flag("force-conflicts", "With --server-side, take fields over from their other owners.", "bool"),
    Flag("server-side", "Have the server merge the manifest and track who owns each field.", "bool"),
)


def describe(target: Target) -> str:
    version = f"{target.resource.group}/{target.resource.version}"
    return (
        f'Resource: "{version}, Resource={target.resource.plural}", '
        f'GroupVersionKind: "{version}, Kind={target.resource.kind}"\n'
        f"Name: {quote(target.name)}, Namespace: {quote(target.namespace)}"
    )


def live_object(call: KubectlCall, target: Target) -> Json | None:
    if not target.name:
        raise KubectlError("resource name may not be empty")
    try:
        return call.client.get(target.kind, target.namespace, target.name)
    except NotFound:
        return None


def patch_failure(target: Target, text: str, error: Exception) -> Exception:
    return with_source(f"applying patch:\n{text}\nto:\n{describe(target)}\nfor:", target.source, error)


def patch_live(call: KubectlCall, target: Target, live: Json, wanted: Json, *, dry_run: bool) -> tuple[Json, bool]:
    """The object afterwards, and whether there was anything to send."""
    try:
        remembered = last_applied(call, live)
        schema, patch_type = patching_for(call.discovery, target.resource)
        patch = three_way_patch(schema, remembered, wanted, live, overwrite=call.flags.get("overwrite", True))
    except PatchError as error:
        call.err(f"warning: error calculating patch from openapi v3 spec: {error}\n")
        call.err(f"warning: error calculating patch from openapi spec: {error}\n")
        failure = KubectlError(
            f"creating patch with:\noriginal:\n{annotations_of(live).get(LAST_APPLIED, '')}\n"
            f"modified:\n{marshal(wanted)}\n\ncurrent:\n{marshal(live)}\n\nfor: {error}"
        )
        raise patch_failure(target, "", with_source("patching", target.source, failure)) from None
    if not patch:
        return live, False
    validation = call.validation if "validate" in call.flags.declared else "Warn"
    try:
        result = call.client.patch(
            target.kind, target.namespace, target.name, patch, patch_type, dry_run=dry_run, validation=validation
        )
    except StatusError as error:
        raise patch_failure(target, marshal(patch), with_source("patching", target.source, error)) from None
    return result, True
