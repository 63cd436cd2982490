"""The commands that we add to bashkit's, or put in their place."""

from playground.host.call import Command
from playground.programs import absent
from playground.programs.network import tools as network
from playground.programs.terminal import background, editor, files, kubectl, minikube, node, watch
from playground.programs.terminal import help as terminal
from playground.programs.terminal.witness import witnessed
from playground.programs.utilities import clock, mended

KUBECTL_NAMES = ("kubectl", "k")

COMMANDS: dict[str, Command] = {
    **absent.ABSENT,
    **dict.fromkeys(KUBECTL_NAMES, witnessed(kubectl.kubectl)),
    **dict.fromkeys(editor.KEYS, editor.edit),
    **dict.fromkeys(network.TOOLS, network.in_terminal),
    "_history": terminal.history,
    "clear": terminal.clear,
    "date": clock.date,
    "download": files.download,
    "help": terminal.show_help,
    "jobs": background.jobs,
    "jq": mended.jq,
    "kill": background.kill,
    "ls": mended.ls,
    "minikube": minikube.minikube,
    "mktemp": files.mktemp,
    "node": node.node,
    "reset": terminal.clear,
    "sed": mended.sed,
    "sleep": clock.sleep,
    "tail": mended.tail,
    "timeout": clock.timeout,
    "watch": watch.watch,
}
