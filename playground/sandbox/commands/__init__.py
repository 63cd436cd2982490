"""The commands that we add to bashkit's, or put in their place."""

from playground.sandbox.call import Command
from playground.sandbox.commands import (
    absent,
    background,
    clock,
    editor,
    files,
    kubectl,
    mended,
    minikube,
    network,
    node,
    terminal,
    watch,
)
from playground.sandbox.commands.witness import signed, witnessed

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
    "node": signed(node.node),
    "reset": terminal.clear,
    "sed": mended.sed,
    "sleep": clock.sleep,
    "tail": mended.tail,
    "timeout": clock.timeout,
    "watch": watch.watch,
}
