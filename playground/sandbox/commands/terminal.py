"""`help`, `clear` and `history`."""

from playground.sandbox.call import Call, CommandError

HELP = """\
This is a bash shell beside a simulated Kubernetes 1.34 cluster. Nothing here reaches a real machine.

  kubectl, k          talk to the cluster; start with: kubectl get nodes
  vi, vim, nano FILE  edit a file
  watch COMMAND       run a command every two seconds, until Ctrl-C
  curl, wget, nc -z   call a node port, or a port of: kubectl port-forward ... &
  jobs, kill %1       list the port-forwards in the background; end one
  sleep SECONDS       let time pass in the cluster
  node                stop, start, strain or add a node
  download FILE       save a file to your computer
  history, clear      list earlier commands; clear the screen
{extras}
Pipes, heredocs, loops, variables, aliases and scripts work, as do grep, sed, awk, jq, yq and the usual file tools.
Tab completes, the arrow keys bring back earlier commands, and Ctrl-C stops a command.
"""


def show_help(call: Call) -> int:
    extras = "".join(f"  {extra.usage:20}{extra.summary}\n" for extra in call.run.extras.values())
    call.out(HELP.format(extras=extras))
    return 0


def clear(call: Call) -> int:
    call.emit("clear", "")
    return 0


def history(call: Call) -> int:
    call.name = "bash: history"
    entries = list(enumerate(call.run.history, 1))
    match call.args:
        case []:
            pass
        case ["-c"]:
            call.run.history.clear()
            return 0
        case [count] if count.isdecimal() and len(count) < 10:
            entries = entries[max(0, len(entries) - int(count)) :]
        case [word] if not word.startswith("-"):
            raise CommandError(f"{word}: numeric argument required")
        case _:
            raise CommandError(f"{' '.join(call.args)} is not simulated here")
    call.out("".join(f"{number:5}  {command}\n" for number, command in entries))
    return 0
