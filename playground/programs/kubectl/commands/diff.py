"""kubectl diff"""

from collections.abc import Iterator
from datetime import UTC, datetime

from playground.machinery.manifests.dumping import to_yaml
from playground.machinery.objects import Json, dig, kind_id
from playground.programs.kubectl import shared_flags
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.errors import FAILURES, Fatal, KubectlError, Unsimulated, render
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.selecting.selection import Target, select
from playground.programs.kubectl.writing import applying, pruning, server_side
from playground.programs.kubectl.writing.last_applied import without_last_applied
from playground.programs.kubectl.writing.manifest_input import refuse_arguments, require_files
from playground.programs.kubectl.writing.scratch import scratch_number
from playground.programs.kubectl.writing.unified_diff import hunks

DIFFERENT, FAILED = 1, 2


def run(call: KubectlCall) -> int:
    try:
        versions = _versions(call)
    except FAILURES as error:
        raise Fatal(render(error), FAILED) from None
    text = "".join(line for name, pair in sorted(versions.items()) for line in _unified(call, name, *pair))
    call.out(text)
    return DIFFERENT if text else 0


def _versions(call: KubectlCall) -> dict[str, tuple[Json | None, Json | None]]:
    """Each object as it is and as it would be, by the name of the file that kubectl would hand to diff."""
    refuse_arguments(call)
    require_files(call)
    if call.flags["force-conflicts"] and not call.flags["server-side"]:
        raise KubectlError("--force-conflicts only works with --server-side")
    if call.context.env.get("KUBECTL_EXTERNAL_DIFF"):
        raise Unsimulated("KUBECTL_EXTERNAL_DIFF")
    prunable = pruning.prunable_resources(call)
    versions: dict[str, tuple[Json | None, Json | None]] = {}

    def compare(target: Target) -> None:
        live = applying.live_object(call, target)
        if call.flags["server-side"]:
            merged = server_side.send(call, target, dry_run=True)
        elif live is None:
            merged = call.client.create(target.kind, target.namespace, target.obj, dry_run=True, validation="Warn")
        else:
            merged, _ = applying.patch_live(call, target, live, without_last_applied(target.obj), dry_run=True)
        versions[_file_name(target)] = live, merged

    select(call, fetch=False).visit(compare)
    if call.flags["prune"]:
        applied = [merged for _, merged in versions.values() if merged]
        versions |= {_file_name(each): (each.obj, None) for each in pruning.leftovers(call, prunable, applied)}
    return versions


def _file_name(target: Target) -> str:
    return f"{target.resource.api_version.replace('/', '.')}.{target.resource.kind}.{target.namespace}.{target.name}"


def _masked(obj: Json | None, other: Json | None, side: str) -> Json | None:
    """A Secret's values are hidden, but not whether they differ."""
    if not obj or kind_id(obj) != "Secret" or "data" not in obj:
        return obj
    others = dig(other, "data", default={})
    return obj | {"data": {k: "***" if others.get(k, v) == v else f"*** ({side})" for k, v in obj["data"].items()}}


def _unified(call: KubectlCall, name: str, live: Json | None, merged: Json | None) -> Iterator[str]:
    if live == merged:
        return
    live, merged = _masked(live, merged, "before"), _masked(merged, live, "after")
    absent = "null\n" if dig(live or merged, "kind") == "Secret" else ""
    texts = (to_yaml(obj) if obj else absent for obj in (live, merged))
    before, after = ([f"{line}\n" for line in text.split("\n")[:-1]] for text in texts)
    old_path, new_path = (f"/tmp/{side}-{scratch_number(call, side)}/{name}" for side in ("LIVE", "MERGED"))
    time = f"{datetime.fromtimestamp(call.client.now_ms / 1000, UTC):%Y-%m-%d %H:%M:%S.%f}000 +0000"
    yield f"diff -u -N {old_path} {new_path}\n"
    yield f"--- {old_path}\t{time}\n+++ {new_path}\t{time}\n"
    yield from hunks(before, after)


COMMAND = KubectlCommand(
    "diff",
    "Show what apply would change",
    run,
    usage="-f FILENAME",
    description="The exit status is 0 if nothing would change, 1 if something would, and 2 after an error.",
    examples=[("Compare a manifest with the live objects", "kubectl diff -f app.yaml")],
    flags=[
        *shared_flags.FILE_FLAGS,
        *applying.FLAGS,
        *pruning.FLAGS,
        shared_flags.SELECTOR,
        Flag("concurrency", "How many objects to work on at a time.", "int", default=1),
        Flag("show-managed-fields", "Also compare who owns each field.", "bool"),
    ],
)
