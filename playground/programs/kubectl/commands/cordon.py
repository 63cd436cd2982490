"""`kubectl cordon`, and what `uncordon` and `drain` share with it."""

from playground.machinery.errors import StatusError
from playground.machinery.go.golang import quote
from playground.machinery.objects import dig
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.printers.output import Printer
from playground.programs.kubectl.selecting.selection import Target, select, with_type
from playground.programs.kubectl.shared_flags import DRY_RUN, SELECTOR


def select_nodes(call: KubectlCall) -> list[Target]:
    if not call.args and not call.flags.given("selector"):
        raise call.usage_error(f"USAGE: {call.path.removeprefix('kubectl ')} NODE [flags]")
    if call.args and call.flags["selector"]:
        raise call.usage_error("cannot specify both a node name and a --selector option")
    names = with_type("nodes", call.args)
    selection = select(call, ["nodes"] if call.flags["selector"] else names, single_type=True)
    for each in selection.resources:
        if each.kind != "Node":
            found = f"{each.group}/{each.version}, Resource={each.plural}"
            raise KubectlError(f"expected resource of type node, got {quote(found)}")
    return selection.require()


def set_unschedulable(call: KubectlCall, nodes: list[Target], unschedulable: bool) -> None:
    printer = Printer(call)
    state = "cordoned" if unschedulable else "uncordoned"
    for node in nodes:
        already = dig(node.obj, "spec", "unschedulable", default=False) == unschedulable
        if not already and call.dry_run != "client":
            patch = {"spec": {"unschedulable": unschedulable or None}}
            try:
                call.client.patch("Node", "", node.name, patch, "strategic", dry_run=bool(call.dry_run))
            except StatusError as error:
                call.err(f"error: unable to {state.removesuffix('ed')} node {quote(node.name)}: {error.message}\n")
                continue
        printer.print(node.obj, f"already {state}" if already else state)


COMMAND = KubectlCommand(
    "cordon",
    "Keep new pods off a node",
    lambda call: set_unschedulable(call, select_nodes(call), True),
    usage="NODE",
    description="Mark a node as unschedulable. New pods stay off it, and the pods that it has go on running.",
    examples=[("Close a node to new pods", "kubectl cordon node01")],
    flags=(DRY_RUN, SELECTOR),
    completes="nodes",
)
