"""kubectl edit"""

from playground.machinery.go.golang import marshal, quote
from playground.machinery.objects import Json, dig, name_of, uid_of
from playground.programs.kubectl import shared_flags
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.printers.output import Printer
from playground.programs.kubectl.selecting.selection import Target, select
from playground.programs.kubectl.writing import editing
from playground.programs.kubectl.writing.last_applied import SAVE_CONFIG, with_last_applied
from playground.programs.kubectl.writing.patch_maker import patching_for, two_way_patch

HEADER = """\
# Please edit the object below. Lines beginning with a '#' will be ignored,
# and an empty file will abort the edit. If an error occurs while saving this file will be
# reopened with the relevant failures.
#
"""


def run(call: KubectlCall) -> None:
    editing.check_format(call)
    targets = select(call, call.args, bare_type_lists=True).require()
    if not targets:
        raise KubectlError("edit cancelled, no objects found")
    subresource = call.flags["subresource"]
    objects = [call.client.get(each.kind, each.namespace, each.name, subresource=subresource) for each in targets]
    editing.begin(call, objects, HEADER)


def resume(call: KubectlCall, state: Json, text: str | None) -> int:
    printer = Printer(call)

    def save(target: Target, originals: list[Json]) -> None:
        edited = with_last_applied(target.obj) if call.flags["save-config"] else target.obj
        call.record(edited)
        original = _original(target, originals)
        if edited == original:
            printer.print(edited, "skipped")
            return
        schema, patch_type = patching_for(call.discovery, target.resource)
        patch = two_way_patch(schema, original, edited)
        if {"apiVersion", "kind"} & patch.keys() or target.name != name_of(original):
            raise KubectlError("At least one of apiVersion, kind and name was changed")
        if call.flags["output-patch"]:
            call.out(f"Patch: {marshal(patch)}\n")
        options = {"subresource": call.flags["subresource"], "validation": call.validation}
        result = call.client.patch(target.kind, target.namespace, target.name, patch, patch_type, **options)
        printer.print(result, "edited")

    return editing.resume(call, state, text, save)


def _original(target: Target, originals: list[Json]) -> Json:
    if len(originals) == 1:
        return originals[0]
    uid = dig(target.obj, "metadata", "uid")
    if original := next((each for each in originals if uid_of(each) == uid), None):
        return original
    raise KubectlError(f"no original object found for {quote(target.ref)}")


COMMAND = KubectlCommand(
    "edit",
    "Change live objects in an editor",
    run,
    usage="(RESOURCE/NAME | -f FILENAME)",
    description="The editor is the one that KUBE_EDITOR or EDITOR names, or else vi. When you save and leave, what "
    "you changed is sent as a patch. If the server refuses it, the editor opens again with the reason at the top.",
    examples=[
        ("Edit a Deployment", "kubectl edit deployment web"),
        ("Use nano", "KUBE_EDITOR=nano kubectl edit deployment web"),
        ("Edit a pod as JSON", "kubectl edit pod web -o json"),
    ],
    flags=[
        *editing.FLAGS,
        shared_flags.field_manager("kubectl-edit"),
        SAVE_CONFIG,
        Flag("output-patch", "Print the patch that is sent.", "bool"),
        Flag("subresource", "Edit this subresource, such as status.", choices=("resize", "scale", "status")),
    ],
    resume=resume,
    completes="objects",
)
