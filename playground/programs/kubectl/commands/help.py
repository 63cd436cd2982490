"""`kubectl help`."""

from playground.programs.kubectl import dispatch
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.errors import Unsimulated
from playground.programs.kubectl.help import help_text


def run(call: KubectlCall) -> None:
    found = dispatch.find(call.args)
    if found.command is not dispatch.ROOT and not found.command.simulated:
        raise Unsimulated(f'"{found.path}"')
    if found.command is dispatch.ROOT and call.args:
        call.err(f"Unknown help topic [{' '.join(f'`{arg}`' for arg in call.args)}]\n{help_text(found)}")
    else:
        call.out(help_text(found))


COMMAND = KubectlCommand(
    "help",
    "Show the help of any command",
    run,
    usage="[command]",
    examples=[("Read about a subcommand", "kubectl help rollout undo")],
)
