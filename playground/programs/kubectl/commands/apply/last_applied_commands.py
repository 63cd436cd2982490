"""The subcommands of apply, which work on its annotation alone."""

from playground.machinery.core.well_known import LAST_APPLIED
from playground.machinery.go.golang import marshal
from playground.machinery.manifests.dumping import to_yaml
from playground.machinery.manifests.errors import ManifestSyntaxError
from playground.machinery.manifests.json import load_json
from playground.machinery.objects import Json, annotations_of
from playground.programs.kubectl import shared_flags
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.printers.output import OUTPUT_FLAGS, Printer
from playground.programs.kubectl.selecting.selection import Target, select
from playground.programs.kubectl.writing import editing
from playground.programs.kubectl.writing.last_applied import last_applied, with_annotations

HEADER = """\
# Please edit the 'last-applied-configuration' annotations below.
# Lines beginning with a '#' will be ignored, and an empty file will abort the edit.
#
"""


def view(call: KubectlCall) -> None:
    targets = select(call, call.args).require()
    for target in targets:
        if LAST_APPLIED not in annotations_of(target.obj):
            # kubectl builds an error for this, and then drops it.
            return
        try:
            remembered = load_json(annotations_of(target.obj)[LAST_APPLIED], call.context.limits)
        except ManifestSyntaxError as error:
            raise KubectlError(str(error)) from None
        match call.flags["output"]:
            case "yaml":
                call.out(to_yaml(remembered))
            case "json":
                call.out(marshal(remembered, indent=2) + "\n")
            case other:
                raise call.usage_error(
                    f"Unexpected -o output mode: {other}, the flag 'output' must be one of yaml|json"
                )


def set_from_file(call: KubectlCall) -> None:
    printer = Printer(call)
    selection = select(call, fetch=False)
    for target in selection.require():
        live = call.client.get(target.kind, target.namespace, target.name)
        if LAST_APPLIED not in annotations_of(live) and not call.flags["create-annotation"]:
            raise KubectlError(
                f"no last-applied-configuration annotation found on resource: {target.name}, to create the annotation, "
                "run the command with --create-annotation"
            )
    for target in selection.targets:
        printer.print(target.obj if call.dry_run == "client" else _store(call, target, target.obj), "configured")


def _store(call: KubectlCall, target: Target, manifest: Json) -> Json:
    patch = with_annotations({}, {LAST_APPLIED: marshal(manifest) + "\n"})
    return call.client.patch(target.kind, target.namespace, target.name, patch, "merge", dry_run=bool(call.dry_run))


def edit(call: KubectlCall) -> None:
    editing.check_format(call)
    manifests = []
    for target in select(call, call.args, bare_type_lists=True).require():
        if LAST_APPLIED in annotations_of(target.obj):
            manifests.append(last_applied(call, target.obj))
    if not manifests:
        raise KubectlError(
            "no last-applied-configuration annotation found on resources, to create the annotation, use command "
            "`kubectl apply set-last-applied --create-annotation`"
        )
    editing.begin(call, manifests, HEADER)


def resume_edit(call: KubectlCall, state: Json, text: str | None) -> int:
    printer = Printer(call)

    def save(target: Target, originals: list[Json]) -> None:
        if target.obj in originals:
            printer.print(target.obj, "skipped")
        else:
            printer.print(_store(call, target, target.obj), "edited")

    return editing.resume(call, state, text, save)


COMMANDS = (
    KubectlCommand(
        "edit-last-applied",
        "Edit the manifest that apply remembers for an object",
        edit,
        usage="(RESOURCE/NAME | -f FILENAME)",
        description="Only the annotation changes. It decides which fields the next apply removes.",
        examples=[("Edit what apply remembers of a Deployment", "kubectl apply edit-last-applied deployment/web")],
        flags=[*editing.FLAGS, shared_flags.field_manager("kubectl-client-side-apply")],
        resume=resume_edit,
        completes="objects",
    ),
    KubectlCommand(
        "set-last-applied",
        "Make apply remember a manifest, without applying it",
        set_from_file,
        usage="-f FILENAME",
        examples=[("Remember a file as the last one applied", "kubectl apply set-last-applied -f app.yaml")],
        flags=[
            *OUTPUT_FLAGS,
            shared_flags.DRY_RUN,
            shared_flags.FILENAME,
            Flag("create-annotation", "Add the annotation to an object that has none.", "bool"),
        ],
    ),
    KubectlCommand(
        "view-last-applied",
        "Show the manifest that apply remembers for an object",
        view,
        usage="(TYPE [NAME | -l label] | TYPE/NAME | -f FILENAME)",
        examples=[("Show what was last applied to a Deployment", "kubectl apply view-last-applied deployment/web")],
        flags=[
            *shared_flags.FILE_FLAGS,
            shared_flags.ALL,
            shared_flags.SELECTOR,
            Flag("output", "The format: yaml or json.", short="o", default="yaml", choices=("json", "yaml")),
        ],
        completes="objects",
    ),
)
