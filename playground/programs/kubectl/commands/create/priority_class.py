"""kubectl create priorityclass"""

from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.create.generator import GENERATOR_FLAGS, new_object, submit
from playground.programs.kubectl.flags import Flag


def run(call: KubectlCall) -> None:
    priority_class = new_object(call, "PriorityClass") | {
        "value": call.flags["value"],
        "globalDefault": call.flags["global-default"],
        "description": call.flags["description"],
        "preemptionPolicy": call.flags["preemption-policy"],
    }
    submit(call, priority_class, failure="failed to create priorityclass")


COMMAND = KubectlCommand(
    "priorityclass",
    "Create a PriorityClass",
    run,
    usage="NAME --value=VALUE --global-default=BOOL [--dry-run=server|client|none]",
    examples=[
        ("Create a class for urgent pods", "kubectl create priorityclass urgent --value=1000"),
        ("Queue first, but evict nobody", "kubectl create priorityclass polite --value=500 --preemption-policy=Never"),
    ],
    flags=[
        *GENERATOR_FLAGS,
        Flag("description", "A note on what the class is for."),
        Flag("global-default", "Give this priority to pods that name no class.", "bool"),
        Flag(
            "preemption-policy",
            "Whether its pods may push out pods of lower priority.",
            default="PreemptLowerPriority",
            choices=("Never", "PreemptLowerPriority"),
        ),
        Flag("value", "The priority; higher goes first.", "int32"),
    ],
    aliases=["pc"],
)
