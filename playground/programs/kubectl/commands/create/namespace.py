"""kubectl create namespace"""

from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.create.generator import GENERATOR_FLAGS, new_object, submit


def run(call: KubectlCall) -> None:
    submit(call, new_object(call, "Namespace"))


COMMAND = KubectlCommand(
    "namespace",
    "Create a namespace",
    run,
    usage="NAME [--dry-run=server|client|none]",
    examples=[("Create the namespace shop", "kubectl create namespace shop")],
    flags=GENERATOR_FLAGS,
    aliases=["ns"],
)
