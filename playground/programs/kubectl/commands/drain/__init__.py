"""`kubectl drain`."""

from playground.machinery.go.golang import quote
from playground.machinery.objects import Json, key_of, name_of
from playground.machinery.selectors import SelectorError, parse_selector
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.cordon import select_nodes, set_unschedulable
from playground.programs.kubectl.commands.drain.filters import sort_out_pods
from playground.programs.kubectl.commands.drain.removal import Removal, new_progress
from playground.programs.kubectl.errors import FAILURES, Aggregate, Fatal, KubectlError, message_for, raise_all
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.printers.output import Printer
from playground.programs.kubectl.shared_flags import CHUNK_SIZE, DRY_RUN, SELECTOR
from playground.programs.kubectl.waiting import Waits


def run(call: KubectlCall) -> None:
    try:
        parse_selector(call.flags["pod-selector"])
    except SelectorError:
        raise KubectlError("--pod-selector=<pod_selector> must be a valid label selector") from None
    nodes = select_nodes(call)
    set_unschedulable(call, nodes, True)
    resume(call, {"nodes": [node.name for node in nodes], "failures": {}, "removal": {}}, None)


def resume(call: KubectlCall, state: Json, text: str | None) -> None:
    failures: dict[str, Exception] = {name: KubectlError(message) for name, message in state["failures"].items()}
    for name in list(state["nodes"]):
        try:
            _drain(call, name, state)
        except FAILURES as error:
            call.err(f"error: unable to drain node {quote(name)} due to error: {error}, continuing command...\n")
            failures[name], state["failures"][name] = error, str(error)
        else:
            Printer(call).print({"apiVersion": "v1", "kind": "Node", "metadata": {"name": name}}, "drained")
        state["nodes"], state["removal"] = state["nodes"][1:], {}
    if failures:
        call.err("There are pending nodes to be drained:\n" + "".join(f" {name}\n" for name in failures))
        errors = list(failures.values())
        # kubectl prints a list within a list without `error:`, even if it holds just one.
        if isinstance(errors[0], Aggregate):
            raise Fatal("\n".join(message_for(error) for error in Aggregate(errors).errors))
        raise_all(errors)


def _drain(call: KubectlCall, node: str, state: Json) -> None:
    if not state["removal"]:
        verdict = sort_out_pods(call, node)
        raise_all([KubectlError(f"cannot delete {refusal}") for refusal in verdict.refusals])
        if verdict.warnings:
            call.warn("; ".join(verdict.warnings))
        if call.dry_run == "client":
            call.out("".join(f"evicting pod {key_of(pod)} (dry run)\n" for pod in verdict.pods))
            return
        state["removal"] = new_progress(call, verdict.pods)
    try:
        Removal(Waits(call, state, is_job=call.context.is_in_background), node, state["removal"]).go_on()
    except FAILURES as error:
        if pending := sort_out_pods(call, node).pods:
            call.err(f"There are pending pods in node {quote(node)} when an error occurred: {error}\n")
            call.err("".join(f"pod/{name_of(pod)}\n" for pod in pending))
        raise


COMMAND = KubectlCommand(
    "drain",
    "Cordon a node and evict its pods",
    run,
    usage="NODE",
    description="""Cordon a node, evict its pods, and wait until they are gone. Afterwards, uncordon opens it again.

  *  Nothing is evicted while the node has a DaemonSet's pod, a pod without a controller or a pod with an emptyDir \
volume, unless a flag allows each.
  *  An eviction that a disruption budget forbids is tried again every five seconds.""",
    examples=[
        ("Empty a node for maintenance", "kubectl drain node01 --ignore-daemonsets"),
        ("Also evict pods that nothing will bring back", "kubectl drain node01 --ignore-daemonsets --force"),
    ],
    flags=(
        Flag("delete-emptydir-data", "Also evict pods with an emptyDir volume, whose data is then lost.", "bool"),
        Flag("disable-eviction", "Delete the pods instead of evicting them, whatever their budgets say.", "bool"),
        Flag("force", "Also evict pods without a controller, which nothing will replace.", "bool"),
        Flag("grace-period", "Seconds for each pod to stop; if negative, the pod's own setting.", "int", default=-1),
        Flag("ignore-daemonsets", "Leave the pods of DaemonSets where they are, and go on.", "bool"),
        Flag("pod-selector", "Only evict the pods whose labels match."),
        Flag("skip-wait-for-delete-timeout", "Pass over pods that should have gone this many seconds ago.", "int"),
        Flag("timeout", "How long to try for each node; 0 is without limit.", "duration"),
        *(CHUNK_SIZE, DRY_RUN, SELECTOR),
    ),
    resume=resume,
    completes="nodes",
)
