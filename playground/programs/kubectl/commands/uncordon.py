"""`kubectl uncordon`."""

from playground.programs.kubectl.command import KubectlCommand
from playground.programs.kubectl.commands.cordon import select_nodes, set_unschedulable
from playground.programs.kubectl.shared_flags import DRY_RUN, SELECTOR

COMMAND = KubectlCommand(
    "uncordon",
    "Let new pods onto a node again",
    lambda call: set_unschedulable(call, select_nodes(call), False),
    usage="NODE",
    description="Mark a node as schedulable. Pods that run elsewhere do not move back.",
    examples=[("Open a node again after its maintenance", "kubectl uncordon node01")],
    flags=(DRY_RUN, SELECTOR),
    completes="nodes",
)
