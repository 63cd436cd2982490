"""The choice of subcommand."""

from playground.cluster.client.machines import MachineAccess
from playground.machinery.errors import StatusError
from playground.programs.cobra import Command, choose, unsimulated_flags
from playground.programs.kubeadm import certs, information, init, join, reset, tokens, upgrade
from playground.programs.kubeadm.call import KubeadmCall, KubeadmError
from playground.programs.kubectl.flags import Flag, FlagError
from playground.programs.machine.common import with_machines
from playground.programs.terminal.context import TerminalCall

ROOT: Command[KubeadmCall] = Command(
    "kubeadm",
    "Sets up, joins, upgrades and resets the machines of a cluster.",
    flags=[Flag("v", "The log level. It makes no difference here.", "int32", "v"), *unsimulated_flags(valued="rootfs")],
    subcommands=[
        *(certs.COMMAND, information.CONFIG_COMMAND, init.COMMAND, join.COMMAND, information.KUBECONFIG),
        *(reset.COMMAND, tokens.COMMAND, upgrade.COMMAND, information.VERSION),
        *(Command(name, "") for name in ("alpha", "completion")),
    ],
)


@with_machines
def kubeadm(call: TerminalCall, machines: MachineAccess) -> int:
    try:
        chosen = choose(ROOT, call.args)
        if chosen.command.run and not chosen.flags["help"]:
            return chosen.command.run(KubeadmCall(call, machines, chosen.flags, chosen.args)) or 0
        call.out(chosen.help)
        if chosen.flags["help"] or chosen.command is ROOT:
            return 0
        raise KubeadmError("\nerror: subcommand is required")
    except (KubeadmError, FlagError, StatusError) as error:
        call.err(f"error: {error}\nTo see the stack trace of this error execute with --v=5 or higher\n")
        return 1
