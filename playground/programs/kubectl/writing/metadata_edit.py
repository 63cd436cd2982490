"""What `label` and `annotate` have in common."""

from collections.abc import Callable, Sequence

from playground.machinery.objects import Json, clone
from playground.programs.kubectl import shared_flags as shared
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.printers.output import OUTPUT_FLAGS, Printer
from playground.programs.kubectl.selecting.selection import Target, select
from playground.programs.kubectl.writing.manifest_input import refuse_local_server_dry_run


def flags(verb: str, noun: str) -> tuple[Flag, ...]:
    return (
        Flag("overwrite", f"Allow a new value for {noun} that have one already.", "bool"),
        Flag("list", f"Print the {noun} of each object, and change nothing.", "bool"),
        Flag("resource-version", "Fail unless the one object named is still at this version."),
        *(shared.ALL, shared.ALL_NAMESPACES, shared.SELECTOR, shared.FIELD_SELECTOR, shared.LOCAL, *shared.FILE_FLAGS),
        *(shared.DRY_RUN, shared.RECORD, shared.field_manager(f"kubectl-{verb}"), *OUTPUT_FLAGS),
    )


def check_objects_named(call: KubectlCall, args: Sequence[str], example: str) -> None:
    for other in ("selector", "field-selector"):
        if call.flags["all"] and call.flags[other]:
            raise KubectlError(f"cannot set --all and --{other} at the same time")
    hint = f"-f {example}.yaml or --filename={example}.json"
    refuse_local_server_dry_run(call)
    if not call.flags["local"]:
        if not args and not call.names_files:
            raise KubectlError("one or more resources must be specified as <resource> <name> or <resource>/<name>")
    elif args:
        raise KubectlError(f"can only use local files by {hint} when --local=true is set")
    elif not call.names_files:
        raise KubectlError(f"one or more files must be specified as {hint}")


def conflicts(obj: Json, field: str, added: dict[str, str]) -> dict[str, str]:
    """Why each of these keys cannot be set without `--overwrite`."""
    present = obj["metadata"].get(field) or {}
    return {
        key: f"'{key}' already has a value ({present[key]})"
        for key, value in added.items()
        if present.get(key, value) != value
    }


def apply(obj: Json, field: str, added: dict[str, str], removed: Sequence[str]) -> None:
    merged = (obj["metadata"].get(field) or {}) | added
    for key in removed:
        merged.pop(key, None)
    obj["metadata"][field] = merged


def stays_local(call: KubectlCall) -> bool:
    return bool(call.dry_run == "client" or call.flags["local"] or call.flags["list"])


def edit_each(call: KubectlCall, args: Sequence[str], field: str, edit: Callable[[Json], str]) -> None:
    """Save and report what `edit` does to each object. It returns the word to report."""
    selection = select(call, args)
    version = call.flags["resource-version"]
    if version and not selection.single:
        raise KubectlError("--resource-version may only be used with a single resource")
    printer = Printer(call)

    def visit(target: Target) -> None:
        obj = saved = target.obj
        before = clone(obj["metadata"])
        if not stays_local(call):
            call.record(obj)
        operation = edit(obj)
        if not stays_local(call):
            patch = {name: _changes(before, obj["metadata"], name) for name in ("labels", "annotations")}
            metadata = {name: changes for name, changes in patch.items() if changes}
            request = {"metadata": metadata | ({"resourceVersion": version} if version else {})}
            saved = call.client.patch(
                target.kind, target.namespace, target.name, request, "merge", dry_run=bool(call.dry_run)
            )
        if call.flags["list"]:
            _print_list(call, target, field, alone=selection.single)
        elif field == "labels":
            # kubectl's `label` prints its own copy, and no separator between YAML documents.
            Printer(call).print(obj, operation)
        else:
            printer.print(saved, operation)

    selection.visit(visit)


def _print_list(call: KubectlCall, target: Target, field: str, *, alone: bool) -> None:
    if not alone:
        call.out(f"Listing {field} for {target.resource.kind}.{target.resource.group}/{target.name}:\n")
    margin = "" if alone else " "
    call.out("".join(f"{margin}{key}={value}\n" for key, value in sorted(target.obj["metadata"][field].items())))


def _changes(before: Json, after: Json, field: str) -> Json:
    old, new = before.get(field) or {}, after.get(field) or {}
    return {key: new.get(key) for key in old | new if old.get(key) != new.get(key)}
