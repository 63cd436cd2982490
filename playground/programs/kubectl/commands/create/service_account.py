"""kubectl create serviceaccount"""

from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.create.generator import GENERATOR_FLAGS, new_object, submit


def run(call: KubectlCall) -> None:
    submit(call, new_object(call, "ServiceAccount"), failure="failed to create serviceaccount")


COMMAND = KubectlCommand(
    "serviceaccount",
    "Create an identity for pods",
    run,
    usage="NAME [--dry-run=server|client|none]",
    examples=[("Create a service account", "kubectl create serviceaccount robot")],
    flags=GENERATOR_FLAGS,
    aliases=["sa"],
)
