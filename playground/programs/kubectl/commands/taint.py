"""`kubectl taint`."""

from playground.machinery.core.taints import TAINT_EFFECTS, format_taint
from playground.machinery.go.golang import quote
from playground.machinery.names import label_value_errors, qualified_name_errors
from playground.machinery.objects import Json
from playground.programs.kubectl import shared_flags as shared
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.errors import KubectlError, raise_all
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.printers.output import OUTPUT_FLAGS, Printer
from playground.programs.kubectl.selecting.resource_types import find_resource_or_exit
from playground.programs.kubectl.selecting.selection import Target, select, with_type


def run(call: KubectlCall) -> None:
    dry_run, validation = call.dry_run, call.validation
    args, changes = _split(call.args)
    try:
        added, removed = _parse(changes)
    except ValueError as error:
        raise call.usage_error(str(error)) from None
    _check_request(call, args, added, removed)
    names = [] if call.flags["all"] or call.flags["selector"] else args[1:]
    selection = select(call, with_type("nodes", names) or ["nodes"])
    printer = Printer(call)

    def visit(target: Target) -> None:
        node = target.obj
        taints, operation = _reorganize(target, added, removed, call.flags["overwrite"])
        node["spec"]["taints"] = taints
        if not taints:
            del node["spec"]["taints"]
        if dry_run != "client":
            patch = {"spec": {"taints": taints or None}}
            node = call.client.patch(
                "Node", "", target.name, patch, "strategic", dry_run=bool(dry_run), validation=validation
            )
        if printer.format:
            printer.print(node)
        else:
            # Unlike other verbs, it does not mention a dry run.
            call.out(f"{target.ref} {operation}\n")

    selection.visit(visit)


def _split(words: list[str]) -> tuple[list[str], list[str]]:
    args: list[str] = []
    changes: list[str] = []
    for word in words:
        if "=" in word or ":" in word or word.endswith("-"):
            changes.append(word)
        elif changes:
            raise KubectlError(f"all resources must be specified before taint changes: {word}")
        else:
            args.append(word)
    if not args:
        raise KubectlError("one or more resources must be specified as <resource> <name>")
    if not changes:
        raise KubectlError("at least one taint update is required")
    return args, changes


def _parse(changes: list[str]) -> tuple[list[Json], list[Json]]:
    added: dict[tuple[str, str], Json] = {}
    removed = []
    for change in changes:
        key, value, effect = _parse_taint(change.removesuffix("-"))
        if change.endswith("-"):
            removed.append({"key": key, "effect": effect})
        elif (key, effect) in added:
            raise ValueError(f"duplicated taints with the same key and effect: {{{key} {value} {effect} <nil>}}")
        else:
            added[key, effect] = {"effect": effect, "key": key} | ({"value": value} if value else {})
    return list(added.values()), removed


def _parse_taint(text: str) -> tuple[str, str, str]:
    key, value = text, ""
    pair, colon, effect = text.partition(":")
    if colon:
        if ":" not in effect and effect not in TAINT_EFFECTS:
            raise ValueError(f"invalid taint effect: {effect}, unsupported taint effect")
        key, _, value = pair.partition("=")
        if ":" in effect or "=" in value:
            raise ValueError(f"invalid taint spec: {text}")
    if errors := label_value_errors(value) or qualified_name_errors(key):
        raise ValueError(f"invalid taint spec: {text}, {'; '.join(errors)}")
    return key, value, effect


def _check_request(call: KubectlCall, args: list[str], added: list[Json], removed: list[Json]) -> None:
    if (
        args[0].lower() not in ("no", "node", "nodes")
        and find_resource_or_exit(call.discovery, args[0]).kind_id != "Node"
    ):
        raise KubectlError(f"invalid resource type {args[0]}, only node types are supported")
    if both := [f"{old['key']}={old['effect']}" for new in added for old in removed if _covers(old, new)]:
        raise KubectlError(
            f"can not both modify and remove the following taint(s) in the same command: {', '.join(both)}"
        )
    if call.flags["all"] and call.flags["selector"]:
        raise KubectlError("setting 'all' parameter with a non empty selector is prohibited")
    if len(args) < 2 and not call.flags["all"] and not call.flags["selector"]:
        raise KubectlError("at least one resource name must be specified since 'all' parameter is not set")


def _covers(pattern: Json, taint: Json) -> bool:
    """A pattern without an effect stands for every taint with its key."""
    return bool(pattern["key"] == taint["key"] and pattern["effect"] in ("", taint["effect"]))


def _reorganize(node: Target, added: list[Json], removed: list[Json], overwrite: bool) -> tuple[list[Json], str]:
    """The node's taints afterwards, new ones first, and the word for what happened."""
    present = node.obj.setdefault("spec", {}).get("taints", [])
    replaced = [new["key"] for new in added if any(_covers(new, old) for old in present)]
    if replaced and not overwrite:
        raise KubectlError(
            f"node {node.name} already has {','.join(replaced)} taint(s) with same effect(s) and --overwrite is false"
        )
    taints = added + [old for old in present if not any(_covers(new, old) for new in added)]
    grew = len(taints) > len(present)
    missing: list[Exception] = []
    for pattern in removed:
        kept = [taint for taint in taints if not _covers(pattern, taint)]
        if len(kept) == len(taints):
            missing.append(KubectlError(f"taint {quote(format_taint(pattern))} not found"))
        taints = kept
    raise_all(missing)
    return taints, "modified" if overwrite or (grew and removed) else "tainted" if grew else "untainted"


COMMAND = KubectlCommand(
    "taint",
    "Add or remove the taints of nodes",
    run,
    usage="NODE NAME KEY[=VALUE]:EFFECT ... KEY[:EFFECT]- ...",
    description="""Add or remove the taints of nodes. A taint keeps away the pods that do not tolerate it.

  *  NoSchedule bars new pods, PreferNoSchedule only discourages them, and NoExecute also evicts running ones.
  *  A trailing dash removes a taint; without an effect, it removes every taint with that key.
  *  Changing the value of a taint takes --overwrite.""",
    examples=[
        ("Keep a node for one team", "kubectl taint node node01 team=shop:NoSchedule"),
        ("Take that taint off again", "kubectl taint node node01 team:NoSchedule-"),
        ("Taint every node that has a label", "kubectl taint node -l disk=hdd slow:PreferNoSchedule"),
    ],
    flags=(
        Flag("overwrite", "Allow a new value for a taint that the node has already.", "bool"),
        Flag("all", "Take every node.", "bool"),
        *(shared.SELECTOR, shared.DRY_RUN, shared.VALIDATE, shared.field_manager("kubectl-taint"), *OUTPUT_FLAGS),
    ),
    completes="objects",
    types=["nodes"],
)
