"""kubectl replace"""

from contextlib import suppress

from playground.machinery.errors import NotFound
from playground.machinery.objects import Json
from playground.programs.kubectl import raw, shared_flags
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.errors import FAILURES, KubectlError, raise_all, with_source
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.printers.output import OUTPUT_FLAGS, Printer
from playground.programs.kubectl.selecting.resource_types import resource_for
from playground.programs.kubectl.selecting.selection import Selection, Target, select
from playground.programs.kubectl.writing import deletion
from playground.programs.kubectl.writing.last_applied import SAVE_CONFIG, with_last_applied
from playground.programs.kubectl.writing.manifest_input import require_files


def run(call: KubectlCall) -> None:
    if call.flags["raw"]:
        raw.send(call, "PUT")
        return
    flags = call.flags
    printer = Printer(call)
    deleter = deletion.Deleter(call, deletion.propagation(call), flags["grace-period"] or 1)
    require_files(call)
    if flags["grace-period"] >= 0 and not flags["force"]:
        raise KubectlError("--grace-period must have --force specified")
    if flags["timeout"] and not flags["force"]:
        raise KubectlError("--timeout must have --force specified")
    if flags["force"] and call.dry_run:
        raise KubectlError("--dry-run can not be used when --force is set")
    selection = select(call, fetch=False)
    if not flags["force"]:
        selection.visit(lambda target: printer.print(_update(call, target), "replaced"))
        return
    deleted = _delete_all(call, deleter, selection)
    if call.context.is_in_background:
        manifests = [[it.resource.qualified_plural, it.namespace, it.name, it.obj] for it in selection.targets]
        resume(call, deleter.job_state(deleted) | {"manifests": manifests}, None)
    else:
        _create_all(call, deleter.wait(deleted), selection)


def resume(call: KubectlCall, state: Json, text: str | None) -> None:
    remaining = deletion.Deleter(call, "", -1).wait_as_job(state)
    targets = (Target(resource_for(call.discovery, plural), *rest) for plural, *rest in state["manifests"])
    _create_all(call, remaining, Selection(list(targets), []))


def _manifest(call: KubectlCall, target: Target) -> Json:
    obj = with_last_applied(target.obj) if call.flags["save-config"] else target.obj
    call.record(obj)
    return obj


def _update(call: KubectlCall, target: Target) -> Json:
    obj = _manifest(call, target)
    if call.dry_run == "client":
        return obj
    try:
        if not target.name:
            raise KubectlError("resource name may not be empty")
        return call.client.update(
            target.kind,
            target.namespace,
            target.name,
            obj,
            subresource=call.flags["subresource"],
            dry_run=bool(call.dry_run),
            validation=call.validation,
        )
    except FAILURES as error:
        raise with_source("replacing", target.source, error) from None


def _create_all(call: KubectlCall, undeleted: list[Target], selection: Selection) -> None:
    raise_all([deletion.timed_out(target) for target in undeleted])
    printer = Printer(call)

    def create(target: Target) -> None:
        created = call.client.create(target.kind, target.namespace, _manifest(call, target), validation=call.validation)
        printer.print(created, "replaced")

    selection.visit(create)


def _delete_all(call: KubectlCall, deleter: deletion.Deleter, selection: Selection) -> list[tuple[Target, str]]:
    if not selection.found:
        call.out("No resources found\n")
        raise KubectlError("no objects passed to replace")
    deleted: list[tuple[Target, str]] = []

    def delete(target: Target) -> None:
        with suppress(NotFound):
            deleted.append((target, deleter.delete(target)))
            deleter.report(target)

    selection.visit(delete)
    return deleted


COMMAND = KubectlCommand(
    "replace",
    "Overwrite objects with their manifests",
    run,
    usage="-f FILENAME",
    description="The object must exist, and the manifest must be complete: what it leaves out is dropped. With "
    "--force the object is deleted and created anew, which is the way to change a field that cannot be changed.",
    examples=[
        ("Overwrite a Deployment", "kubectl replace -f web.yaml"),
        ("Recreate a pod with a changed spec", "kubectl replace --force -f pod.yaml"),
    ],
    flags=[
        *shared_flags.FILE_FLAGS,
        *OUTPUT_FLAGS,
        shared_flags.DRY_RUN,
        shared_flags.RECORD,
        shared_flags.VALIDATE,
        shared_flags.field_manager("kubectl-replace"),
        deletion.CASCADE,
        deletion.GRACE_PERIOD,
        deletion.TIMEOUT,
        deletion.WAIT,
        SAVE_CONFIG,
        Flag("force", "Delete each object, wait until it is gone, and create it anew.", "bool"),
        Flag("raw", "Send a PUT request to this path."),
        Flag("subresource", "Replace this subresource, such as status.", choices=("resize", "scale", "status")),
    ],
    resume=resume,
)
