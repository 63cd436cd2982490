"""kubectl apply"""

from playground.machinery.core.well_known import LAST_APPLIED
from playground.machinery.errors import Conflict, Invalid, StatusError
from playground.machinery.go.golang import marshal
from playground.machinery.objects import Json, annotations_of, is_terminating
from playground.programs.kubectl import shared_flags
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.apply import last_applied_commands
from playground.programs.kubectl.errors import FAILURES, KubectlError, with_source
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.printers.output import OUTPUT_FLAGS, Printer
from playground.programs.kubectl.selecting.selection import Target, select
from playground.programs.kubectl.writing import applying, deletion, pruning, server_side
from playground.programs.kubectl.writing.last_applied import with_last_applied
from playground.programs.kubectl.writing.manifest_input import refuse_arguments, require_files


def run(call: KubectlCall) -> None:
    refuse_arguments(call)
    flags = call.flags
    deleter = deletion.Deleter(call, deletion.propagation(call), flags["grace-period"])
    require_files(call)
    prunable = pruning.prunable_resources(call)
    _check(call)
    printer = Printer(call)
    selection = select(call, fetch=False)
    if not selection.found:
        raise KubectlError("no objects passed to apply")
    # A format other than names shows the results together, and only if all went well.
    together = printer.shows_objects
    results: list[Json] = []

    def apply(target: Target) -> None:
        obj, operation = _apply(call, target, deleter)
        results.append(obj)
        if not together:
            printer.print(obj, operation)

    selection.found = [*selection.errors, *selection.targets]
    selection.visit(apply)
    if together:
        listed = {"apiVersion": "v1", "items": results, "kind": "List", "metadata": {}}
        printer.print(results[0] if len(results) == 1 else listed)
    if flags["prune"]:
        for target in pruning.leftovers(call, prunable, results):
            if not call.dry_run:
                deleter.delete(target)
            printer.print(target.obj, "pruned")


def _check(call: KubectlCall) -> None:
    flags = call.flags
    if flags["force-conflicts"] and not flags["server-side"]:
        raise KubectlError("--force-conflicts only works with --server-side")
    if flags["server-side"] and call.dry_run == "client":
        raise KubectlError("--dry-run=client doesn't work with --server-side (did you mean --dry-run=server instead?)")
    if flags["server-side"] and flags["force"]:
        raise KubectlError("--force cannot be used with --server-side")
    if call.dry_run == "server" and flags["force"]:
        raise KubectlError("--dry-run=server cannot be used with --force")
    if flags["all"] and flags["selector"]:
        raise KubectlError("cannot set --all and --selector at the same time")
    if flags["prune"] and not flags["all"] and not flags["selector"]:
        raise KubectlError(
            "all resources selected for prune without explicitly passing --all. To prune all resources, pass the --all "
            "flag. If you did not mean to prune all resources, specify a label selector"
        )
    if flags["prune"] and flags["server-side"]:
        raise KubectlError("--prune is in alpha and doesn't currently work on objects created by server-side apply")
    if flags["prune"] and flags["force"]:
        raise KubectlError("--force cannot be used with --prune")
    if flags["subresource"] and not flags["server-side"]:
        raise KubectlError("--subresource can only be specified for --server-side")


def _apply(call: KubectlCall, target: Target, deleter: deletion.Deleter) -> tuple[Json, str]:
    """The object as it is now, and the word for what happened."""
    call.record(target.obj)
    if not target.name and (prefix := target.obj["metadata"].get("generateName")):
        raise KubectlError(f"from {prefix}: cannot use generate name with apply")
    if call.flags["server-side"]:
        return _warn_if_deleted(call, target, server_side.apply(call, target)), "serverside-applied"
    wanted = with_last_applied(target.obj)
    try:
        live = applying.live_object(call, target)
    except FAILURES as error:
        doing = f"retrieving current configuration of:\n{applying.describe(target)}\nfrom server for:"
        raise with_source(doing, target.source, error) from None
    if live is None:
        try:
            return wanted if call.dry_run == "client" else _create(call, target, wanted), "created"
        except StatusError as error:
            raise with_source("creating", target.source, error) from None
    if call.dry_run == "client":
        return live, "configured"
    if LAST_APPLIED not in annotations_of(live):
        call.warn(
            f"resource {target.resource.plural}/{target.name} is missing the {LAST_APPLIED} annotation which is "
            "required by kubectl apply. kubectl apply should only be used on resources created declaratively by either "
            "kubectl create --save-config or kubectl apply. The missing annotation will be patched automatically."
        )
    try:
        result, changed = applying.patch_live(call, target, live, wanted, dry_run=bool(call.dry_run))
    except (Conflict, Invalid):
        if not call.flags["force"]:
            raise
        result, changed = _recreate(call, target, live, wanted, deleter), True
    return _warn_if_deleted(call, target, result), "configured" if changed else "unchanged"


def _warn_if_deleted(call: KubectlCall, target: Target, obj: Json) -> Json:
    if is_terminating(obj):
        call.warn(f"Detected changes to resource {target.name} which is currently being deleted.")
    return obj


def _create(call: KubectlCall, target: Target, obj: Json) -> Json:
    return call.client.create(
        target.kind, target.namespace, obj, dry_run=bool(call.dry_run), validation=call.validation
    )


def _recreate(call: KubectlCall, target: Target, live: Json, wanted: Json, deleter: deletion.Deleter) -> Json:
    """Delete the object and create the wanted one; if that fails, put the old one back."""
    manifest = marshal(wanted) + "\n"
    deleted = [(target, deleter.delete(target))]
    # Without --timeout kubectl looks once and gives up, which leaves a running pod deleted and not recreated.
    if deleter.wait(deleted) if call.flags["timeout"] > 0 else deleter.remaining(deleted):
        raise applying.patch_failure(target, manifest, KubectlError("context deadline exceeded"))
    try:
        return _create(call, target, wanted)
    except StatusError as error:
        failure: Exception = error
    try:
        _create(call, target, live | {"metadata": live["metadata"] | {"resourceVersion": ""}})
    except StatusError as error:
        failure = KubectlError(
            "an error occurred force-replacing the existing object with the newly provided one:\n\n"
            f"{failure}.\n\nAdditionally, an error occurred attempting to restore the original object:\n\n"
            f"{error.message}"
        )
    raise applying.patch_failure(target, manifest, failure)


COMMAND = KubectlCommand(
    "apply",
    "Make objects match their manifests, creating those that are missing",
    run,
    usage="(-f FILENAME | -k DIRECTORY)",
    description="apply compares three things: the manifest, the one that it was given last time, and the live object. "
    "It sets the fields in the manifest, removes those that were dropped from it, and leaves all others alone.",
    examples=[
        ("Create or update what a manifest describes", "kubectl apply -f app.yaml"),
        ("Apply every manifest in a folder", "kubectl apply -f manifests/"),
        ("Read the manifest from a pipe", "sed s/1.27/1.28/ app.yaml | kubectl apply -f -"),
        ("Also delete what is no longer in the folder", "kubectl apply -f manifests/ --prune -l team=blue"),
    ],
    flags=[
        *shared_flags.FILE_FLAGS,
        *OUTPUT_FLAGS,
        *applying.FLAGS,
        *pruning.FLAGS,
        shared_flags.DRY_RUN,
        shared_flags.RECORD,
        shared_flags.SELECTOR,
        shared_flags.VALIDATE,
        deletion.CASCADE,
        deletion.GRACE_PERIOD,
        deletion.TIMEOUT,
        deletion.WAIT,
        Flag("all", "With --prune, consider every object, whatever its labels.", "bool"),
        Flag("force", "If the server refuses the change, delete the object and create it anew.", "bool"),
        Flag("openapi-patch", "Learn how lists merge from the server's schema.", "bool", default=True),
        Flag("overwrite", "Undo changes that others made to fields in the manifest.", "bool", default=True),
        Flag("subresource", "With --server-side, apply to this subresource."),
    ],
    subcommands=last_applied_commands.COMMANDS,
)
