"""`kubectl alpha`"""

from playground.programs.kubectl.command import KubectlCall, KubectlCommand


def run(call: KubectlCall) -> None:
    call.err("No alpha commands are available in this version of kubectl\n")


COMMAND = KubectlCommand("alpha", "Commands that are still experiments", run)
