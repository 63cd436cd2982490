"""`kubectl completion`. The terminal completes kubectl by itself, so the script has nothing to do."""

from playground.machinery.go.golang import quote
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.errors import Unsimulated


def run(call: KubectlCall) -> None:
    if not call.args:
        raise call.usage_error("Shell not specified.")
    if len(call.args) > 1:
        raise call.usage_error("Too many arguments. Expected only the shell type.")
    shell = call.args[0]
    if shell in ("fish", "powershell", "zsh"):
        raise Unsimulated(f"completion for {shell}")
    if shell != "bash":
        raise call.usage_error(f"Unsupported shell type {quote(shell)}.")
    call.out("# Tab already completes kubectl in this terminal.\n__start_kubectl() { :; }\n")


COMMAND = KubectlCommand(
    "completion",
    "Print the script that lets a shell complete kubectl",
    run,
    usage="SHELL",
    description="Print the script that lets a shell complete kubectl. Here Tab works without it.",
    examples=[("Turn completion on in a real bash", "source <(kubectl completion bash)")],
)
