"""`node`: the playground's own command for what would happen to a machine."""

from playground.cluster.cluster import Cluster
from playground.cluster.node.faults import FAULTS
from playground.host.call import ProgramError, ShellCall
from playground.machinery.errors import StatusError
from playground.machinery.objects import name_of
from playground.messages import N_
from playground.programs.terminal.help import explain_usage
from playground.programs.terminal.kubectl import request_of

ACTIONS = ("stop", "start", "pressure", "add")
INTRODUCTION = N_("node does to a simulated machine what only fate does to a real one. It is no part of Kubernetes.")
SUMMARIES = {
    "node stop NAME": N_("cut the power: the node falls silent, and is marked unreachable after 50 s"),
    "node pressure NAME [FAULT]": N_(
        "make the node report a fault: memory (the default), disk, pid, network or not-ready"
    ),
    "node start NAME": N_("bring the node back, and clear its faults"),
    "node add NAME": N_("join a new worker node to the cluster"),
}
CLOSING = N_("Follow what happens with: kubectl get nodes --watch")


def node(call: ShellCall) -> int:
    if call.args in ([], ["help"], ["-h"], ["--help"]):
        return explain_usage(call, INTRODUCTION, SUMMARIES, CLOSING)
    cluster = call.context.cluster
    kubelet = cluster.kubelet
    try:
        with kubelet.api.using(request_of(call, "node")):
            match call.args:
                case ["stop", name]:
                    kubelet.stop_node(name)
                    result = "stopped"
                case ["start", name]:
                    kubelet.start_node(name)
                    result = "started"
                case ["add", name]:
                    kubelet.add_node(name)
                    result = "added"
                case ["pressure", name, *rest] if len(rest) <= 1:
                    fault = rest[0] if rest else "memory"
                    if fault not in FAULTS:
                        raise ProgramError(f'unknown fault "{fault}": choose one of {", ".join(FAULTS)}', 2)
                    kubelet.set_fault(name, fault)
                    result = f"reports a fault: {fault}"
                case _:
                    raise ProgramError(f"expected {'|'.join(ACTIONS)} and a node's name; `node` alone explains them", 2)
    except StatusError as error:
        raise ProgramError(error.message) from None
    cluster.manager.settle()
    call.out(f"node/{name} {result}\n")
    return 0


def node_candidates(words: list[str], cluster: Cluster) -> list[str]:
    """What can follow these words."""
    match words:
        case []:
            return list(ACTIONS)
        case ["stop" | "start" | "pressure"]:
            return [name_of(node) for node in cluster.api.list("Node")]
        case ["pressure", _]:
            return list(FAULTS)
    return []
