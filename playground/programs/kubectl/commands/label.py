"""`kubectl label`."""

from playground.machinery.go.golang import marshal, quote
from playground.machinery.names import label_value_errors
from playground.machinery.objects import Json, labels_of
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.errors import KubectlError, raise_all
from playground.programs.kubectl.selecting.selection import split_changes
from playground.programs.kubectl.writing import metadata_edit


def run(call: KubectlCall) -> None:
    stays_local, overwrite = metadata_edit.stays_local(call), call.flags["overwrite"]
    args, changes = split_changes(call.args, "label")
    added, removed = _parse(changes)
    if call.flags["list"] and call.flags["output"]:
        raise KubectlError("--list and --output may not be specified together")
    metadata_edit.check_objects_named(call, args, "pod")
    if not changes and not call.flags["list"]:
        raise KubectlError("at least one label update is required")

    def edit(obj: Json) -> str:
        before = marshal(obj["metadata"])
        for key in removed:
            if key not in labels_of(obj) and not stays_local:
                call.out(f"label {quote(key)} not found.\n")
        if not overwrite:
            reasons = metadata_edit.conflicts(obj, "labels", added).values()
            raise_all([KubectlError(f"{reason}, and --overwrite is false") for reason in reasons])
        metadata_edit.apply(obj, "labels", added, removed)
        # kubectl picks its word by the length of the JSON, even where that misleads.
        after = marshal(obj["metadata"])
        if after == before:
            return "not labeled"
        return "unlabeled" if len(after) < len(before) and not overwrite else "labeled"

    metadata_edit.edit_each(call, args, "labels", edit)


def _parse(changes: list[str]) -> tuple[dict[str, str], list[str]]:
    added, removed = {}, []
    for change in changes:
        key, equals, value = change.partition("=")
        if not equals:
            removed.append(key[:-1])
        elif "=" in value:
            raise KubectlError(f"invalid label spec: {change}")
        elif errors := label_value_errors(value):
            raise KubectlError(f"invalid label value: {quote(change)}: {';'.join(errors)}")
        else:
            added[key] = value
    if any(key in added for key in removed):
        raise KubectlError("can not both modify and remove a label in the same command")
    return added, removed


COMMAND = KubectlCommand(
    "label",
    "Add, change or remove the labels of objects",
    run,
    usage="[--overwrite] (-f FILENAME | TYPE NAME) KEY=VALUE ... KEY- ...",
    description="""Add, change or remove the labels of objects. Selectors find objects by them.

  *  KEY=VALUE sets a label, and KEY- removes one. Changing a value takes --overwrite.
  *  A key or a value has at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end.
  *  A key may have a domain in front, as in example.com/team.""",
    examples=[
        ("Note that a node has fast disks", "kubectl label node node01 disk=ssd"),
        ("Change the value", "kubectl label node node01 disk=hdd --overwrite"),
        ("Label every pod that has the label app=web", "kubectl label pods -l app=web tier=front"),
        ("Remove a label", "kubectl label node node01 disk-"),
    ],
    flags=metadata_edit.flags("label", "labels"),
    completes="objects",
)
