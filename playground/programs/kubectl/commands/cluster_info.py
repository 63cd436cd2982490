"""`kubectl cluster-info`."""

from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.errors import FAILURES

_FURTHER = "\nTo further debug and diagnose cluster problems, use 'kubectl cluster-info dump'.\n"


def run(call: KubectlCall) -> None:
    try:
        call.client.authorize("list", "Service", call.flags["namespace"] or "kube-system")
    except FAILURES:
        call.out(_FURTHER)
        raise
    call.out(f"Kubernetes control plane is running at {call.config.server}\n{_FURTHER}")


COMMAND = KubectlCommand(
    "cluster-info",
    "Show the address of the control plane",
    run,
    usage="[flags]",
    examples=[("See where kubectl sends its requests", "kubectl cluster-info")],
    subcommands=[KubectlCommand("dump", "Print the cluster's objects and logs, for debugging")],
)
