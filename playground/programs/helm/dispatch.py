"""Finding the command that a command line names."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module

from playground.programs.helm import flags
from playground.programs.helm.command import HelmCommand
from playground.programs.kubectl.dispatch import first_argument
from playground.programs.kubectl.flags import Flag

_COMMANDS = (
    *("create", "dependency", "env", "get", "history", "install", "lint", "list", "package", "pull", "repo"),
    *("rollback", "search", "show", "status", "template", "test", "uninstall", "upgrade", "version"),
)
_UNSIMULATED = {
    "completion": "Print a script for tab completion, which works here without it",
    "plugin": "Manage helm's plugins",
    "push": "Upload a chart to a registry",
    "registry": "Sign in to a registry",
    "verify": "Check a chart's signature",
}
ROOT = HelmCommand(
    "helm",
    "helm installs charts, which are packages of Kubernetes manifests, and keeps track of each release",
    subcommands=sorted(
        [
            *(import_module(f"{__package__}.commands.{name}").COMMAND for name in _COMMANDS),
            *(HelmCommand(name, summary) for name, summary in _UNSIMULATED.items()),
        ],
        key=lambda it: it.name,
    ),
)


@dataclass(frozen=True)
class Found:
    command: HelmCommand
    path: str
    words: list[str]
    """The command line less the words of the path."""

    @property
    def flags(self) -> list[Flag]:
        return [*flags.GLOBAL, *self.command.flags]


def find(argv: Sequence[str]) -> Found:
    found = Found(ROOT, "helm", list(argv))
    while (index := first_argument(found.words, found.flags)) is not None:
        word = found.words[index]
        if not (child := next((it for it in found.command.subcommands if word in (it.name, *it.aliases)), None)):
            break
        found = Found(child, f"{found.path} {child.name}", found.words[:index] + found.words[index + 1 :])
    return found
