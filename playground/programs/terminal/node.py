"""`node`: make a simulated node fail or recover."""

from collections.abc import Sequence

from playground.host.program import ProgramError
from playground.machinery.errors import StatusError
from playground.messages import N_
from playground.programs.terminal.context import TerminalCall, command_line
from playground.programs.terminal.help import explain_usage

ACTIONS = ("stop", "start", "pressure", "add")
INTRODUCTION = N_("node makes a simulated node fail or recover. It is no part of Kubernetes.")
SUMMARIES = {
    "node stop NAME": N_("stop its kubelet: the node falls silent, and is marked unreachable after 50 s"),
    "node pressure NAME [FAULT]": N_(
        "make the node report a fault: memory (the default), disk, pid, network or not-ready"
    ),
    "node start NAME": N_("bring the node back, and clear its faults"),
    "node add NAME": N_("join a new worker node to the cluster"),
    "node add NAME --bare": N_("add a machine that is in no cluster, to try kubeadm on"),
}
CLOSING = N_("Follow what happens with: kubectl get nodes --watch")
STOPPED = N_("The node's kubelet is stopped.")
STARTED = N_("The node's kubelet is running.")


def node(call: TerminalCall) -> int:
    if call.args in ([], ["help"], ["-h"], ["--help"]):
        return explain_usage(call, INTRODUCTION, SUMMARIES, CLOSING)
    faults = call.context.faults
    try:
        with call.context.machines(command_line(call)) as machines:
            match call.args:
                case ["stop", name]:
                    machines.stop_node(name)
                    call.tip(STOPPED)
                    return 0
                case ["start", name]:
                    if not machines.start_node(name):
                        raise ProgramError(f"the kubelet has failed again; see: ssh {name} journalctl -u kubelet")
                    call.tip(STARTED)
                    return 0
                case ["add", name, "--bare"] | ["add", "--bare", name]:
                    machines.add_bare(name)
                    call.out(f"machine/{name} added\n")
                    return 0
                case ["add", name]:
                    machines.add_node(name)
                    result = "added"
                case ["pressure", name, *rest] if len(rest) <= 1:
                    fault = rest[0] if rest else "memory"
                    if fault not in faults:
                        raise ProgramError(f'unknown fault "{fault}": choose one of {", ".join(faults)}', 2)
                    machines.set_fault(name, fault)
                    result = f"reports a fault: {fault}"
                case _:
                    raise ProgramError(f"expected {'|'.join(ACTIONS)} and a node's name; `node` alone explains them", 2)
    except StatusError as error:
        raise ProgramError(error.message) from None
    call.out(f"node/{name} {result}\n")
    return 0


def node_candidates(words: list[str], nodes: Sequence[str], faults: Sequence[str]) -> list[str]:
    """What can follow these words."""
    match words:
        case []:
            return list(ACTIONS)
        case ["stop" | "start" | "pressure"]:
            return list(nodes)
        case ["pressure", _]:
            return list(faults)
    return []
