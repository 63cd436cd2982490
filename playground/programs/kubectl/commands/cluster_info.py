"""`kubectl cluster-info`."""

from playground.programs.kubectl.command import Call, Command
from playground.programs.kubectl.errors import FAILURES

_FURTHER = "\nTo further debug and diagnose cluster problems, use 'kubectl cluster-info dump'.\n"


def run(call: Call) -> None:
    try:
        call.client.authorize("list", "Service", call.flags["namespace"] or "kube-system")
    except FAILURES:
        call.out(_FURTHER)
        raise
    call.out(f"Kubernetes control plane is running at {call.session.server}\n{_FURTHER}")


COMMAND = Command(
    "cluster-info",
    "Show the address of the control plane",
    run,
    usage="[flags]",
    examples=[("See where kubectl sends its requests", "kubectl cluster-info")],
    subcommands=[Command("dump", "Print the cluster's objects and logs, for debugging")],
)
