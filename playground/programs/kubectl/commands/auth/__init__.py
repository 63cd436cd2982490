"""`kubectl auth`."""

from playground.programs.kubectl.command import KubectlCommand
from playground.programs.kubectl.commands.auth import can_i, reconcile, whoami

COMMAND = KubectlCommand(
    "auth",
    "Ask who you are and what you may do",
    usage="[flags]",
    subcommands=[can_i.COMMAND, reconcile.COMMAND, whoami.COMMAND],
)
