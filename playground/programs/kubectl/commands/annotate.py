"""`kubectl annotate`."""

from playground.machinery.core.well_known import CHANGE_CAUSE
from playground.machinery.objects import Json
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.selecting.selection import split_changes
from playground.programs.kubectl.writing import metadata_edit


def run(call: KubectlCall) -> None:
    args, changes = split_changes(call.args, "annotation")
    added = dict(change.split("=", 1) for change in changes if "=" in change[1:])
    removed = [change[:-1] for change in changes if "=" not in change[1:]]
    metadata_edit.check_objects_named(call, args, "rsrc")
    if not changes and not call.flags["list"]:
        raise KubectlError("at least one annotation update is required")
    if both := [key for key in removed if key in added]:
        raise KubectlError(
            f"can not both modify and remove the following annotation(s) in the same command: {', '.join(both)}"
        )

    def edit(obj: Json) -> str:
        conflicts = metadata_edit.conflicts(obj, "annotations", added)
        conflicts.pop(CHANGE_CAUSE, None)
        if conflicts and not call.flags["overwrite"]:
            reasons = "; ".join(conflicts.values())
            raise KubectlError(f"--overwrite is false but found the following declared annotation(s): {reasons}")
        metadata_edit.apply(obj, "annotations", added, removed)
        return "annotated"

    metadata_edit.edit_each(call, args, "annotations", edit)


COMMAND = KubectlCommand(
    "annotate",
    "Add, change or remove the annotations of objects",
    run,
    usage="[--overwrite] (-f FILENAME | TYPE NAME) KEY=VALUE ... KEY- ...",
    description="""Add, change or remove the annotations of objects: notes for people and tools.

  *  KEY=VALUE sets an annotation, and KEY- removes one. Changing a value takes --overwrite.
  *  Keys follow the rules for labels, but a value may be any text. Selectors do not see annotations.""",
    examples=[
        ("Say who looks after a pod", "kubectl annotate pod web owner='the shop team'"),
        ("Give the current revision a reason", "kubectl annotate deploy/web kubernetes.io/change-cause='new image'"),
        ("Remove an annotation", "kubectl annotate pod web owner-"),
    ],
    flags=metadata_edit.flags("annotate", "annotations"),
    completes="objects",
)
