"""`kubectl options`."""

from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.help import flag_list
from playground.programs.kubectl.shared_flags import GLOBAL_FLAGS


def run(call: KubectlCall) -> None:
    call.out(f"The following options can be passed to any command:\n\n{flag_list(GLOBAL_FLAGS)}\n")


COMMAND = KubectlCommand("options", "List the flags that every command takes", run)
