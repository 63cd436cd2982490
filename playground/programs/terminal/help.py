"""`help`, `clear` and `history`."""

from playground.host.program import ProgramError
from playground.messages import N_
from playground.programs.terminal.context import TerminalCall

INTRODUCTION = N_(
    "This is a bash shell beside a simulated Kubernetes 1.34 cluster. Nothing here reaches a real machine."
)
SUMMARIES = {
    "kubectl, k": N_("talk to the cluster; start with: kubectl get nodes"),
    "vi, vim, nano FILE": N_("edit a file"),
    "watch COMMAND": N_("run a command every two seconds, until Ctrl-C"),
    "curl, wget, nc -z": N_("call a node port, or a port of: kubectl port-forward ... &"),
    "jobs, kill %1": N_("list the commands that were started with &; end one"),
    "sleep SECONDS": N_("let time pass in the cluster"),
    "ssh NODE, sudo -i": N_("log into a node's machine, or become root; exit takes you back"),
    "podman, docker": N_("build and run an image, and push it to registry.playground.test"),
    "node": N_("stop, start, strain or add a node"),
    "download FILE": N_("save a file to your computer"),
    "history, clear": N_("list earlier commands; clear the screen"),
}
HABITS = N_("Pipes, heredocs, loops, variables, aliases and scripts work, as do grep, sed, awk, jq and yq.")
KEYS = N_("Tab completes, the arrow keys bring back earlier commands, and Ctrl-C stops a command.")


def explain_usage(call: TerminalCall, introduction: str, summaries: dict[str, str], *closing: str) -> int:
    """Print the help of one of the playground's own commands, in the learner's language."""
    translate, width = call.context.translate, max(map(len, summaries)) + 2
    rows = [f"  {usage:{width}}{translate(summary)}" for usage, summary in summaries.items()]
    call.out("\n".join([translate(introduction), "", *rows, "", *map(translate, closing), ""]))
    return 0


def show_help(call: TerminalCall) -> int:
    extras = {extra.usage: extra.summary for extra in call.context.extras.values()}
    return explain_usage(call, INTRODUCTION, SUMMARIES | extras, HABITS, KEYS)


def clear(call: TerminalCall) -> int:
    call.emit("clear", "")
    return 0


def history(call: TerminalCall) -> int:
    call.name = "bash: history"
    entries = list(enumerate(call.context.history, 1))
    match call.args:
        case []:
            pass
        case ["-c"]:
            call.context.history.clear()
            return 0
        case [count] if count.isdecimal() and len(count) < 10:
            entries = entries[max(0, len(entries) - int(count)) :]
        case [word] if not word.startswith("-"):
            raise ProgramError(f"{word}: numeric argument required")
        case _:
            raise ProgramError(f"{' '.join(call.args)} is not simulated here")
    call.out("".join(f"{number:5}  {command}\n" for number, command in entries))
    return 0
