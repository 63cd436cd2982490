"""`kubectl alpha`"""

from playground.programs.kubectl.command import Call, Command


def run(call: Call) -> None:
    call.err("No alpha commands are available in this version of kubectl\n")


COMMAND = Command("alpha", "Commands that are still experiments", run)
