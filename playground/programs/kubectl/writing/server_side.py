"""`apply --server-side`, and the move to it from client-side apply."""

from playground.machinery.core.well_known import LAST_APPLIED
from playground.machinery.errors import Conflict, StatusError
from playground.machinery.objects import Json, annotations_of, dig
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.selecting.selection import Target

_ADVICE = """
Please review the fields above--they currently have other managers. Here
are the ways you can resolve this warning:
* If you intend to manage all of these fields, please re-run the apply
  command with the `--force-conflicts` flag.
* If you do not intend to manage all of the fields, please edit your
  manifest to remove references to the fields that should keep their
  current managers.
* You may co-own fields by updating your manifest to match the existing
  value; in this case, you'll become the manager if the other manager(s)
  stop managing the field (remove it from their configuration).
See https://kubernetes.io/docs/reference/using-api/server-side-apply/#conflicts"""


def send(call: KubectlCall, target: Target, *, dry_run: bool) -> Json:
    if not target.name:
        raise KubectlError("resource name may not be empty")
    return call.client.apply(
        target.kind,
        target.namespace,
        target.name,
        target.obj,
        force=call.flags["force-conflicts"],
        subresource=call.flags.get("subresource", ""),
        dry_run=dry_run,
    )


def apply(call: KubectlCall, target: Target) -> Json:
    try:
        obj = send(call, target, dry_run=bool(call.dry_run))
    except Conflict as error:
        raise KubectlError(error.message + _ADVICE) from None
    if LAST_APPLIED not in annotations_of(obj) or call.dry_run or not _take_over(call, target):
        return obj
    try:
        # What only client-side apply had set goes now.
        return send(call, target, dry_run=False)
    except StatusError as error:
        call.warn(
            "failed to re-apply configuration after performing Server-Side Apply migration. This is non-fatal and "
            f"will be retried next time you apply. Error: {error.message}"
        )
        return obj


def _take_over(call: KubectlCall, target: Target) -> bool:
    """Hand the fields of whoever applied client-side to our manager. Returns whether there was anybody."""
    client, address = call.client, (target.kind, target.namespace, target.name)
    request, shown = client.request, client.shows_managed_fields
    client.shows_managed_fields = True
    try:
        live = client.get(*address)
        if request.named_manager == "kubectl" and not _annotation_owners(live, "Apply"):
            client.request = request._replace(named_manager="kubectl-last-applied")
            metadata = {"name": target.name, "annotations": {LAST_APPLIED: annotations_of(live)[LAST_APPLIED]}}
            live = client.apply(*address, {key: live[key] for key in ("apiVersion", "kind")} | {"metadata": metadata})
    finally:
        client.request, client.shows_managed_fields = request, shown
    if not (earlier := _annotation_owners(live, "Update")):
        return False
    entries = [each for each in live["metadata"]["managedFields"] if each not in earlier]
    ours: Json = next(
        (each for each in entries if (each["manager"], each["operation"]) == (request.named_manager, "Apply")), {}
    )
    if not ours:
        ours = earlier[0] | {"manager": request.named_manager, "operation": "Apply"}
        entries.append(ours)
    for each in earlier:
        ours["fieldsV1"] = _union(ours["fieldsV1"], each["fieldsV1"])
    client.patch(*address, [{"op": "replace", "path": "/metadata/managedFields", "value": entries}], "json")
    return True


def _annotation_owners(obj: Json, operation: str) -> list[Json]:
    path = "fieldsV1", "f:metadata", "f:annotations", f"f:{LAST_APPLIED}"
    entries = obj["metadata"].get("managedFields", ())
    return [each for each in entries if each["operation"] == operation and dig(each, *path) is not None]


def _union(left: Json, right: Json) -> Json:
    if not (left or right):
        return {}
    left, right = left or {".": {}}, right or {".": {}}
    return left | right | {step: _union(left[step], right[step]) for step in left.keys() & right.keys()}
