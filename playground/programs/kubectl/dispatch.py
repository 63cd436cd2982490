"""Finding the command that a command line names, as cobra does: flags may stand before and between its words."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.machinery.go.golang import quote
from playground.programs.kubectl import verbs
from playground.programs.kubectl.command import KubectlCommand
from playground.programs.kubectl.errors import Fatal, KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.shared_flags import GLOBAL_FLAGS

ROOT = KubectlCommand("kubectl", "kubectl shows and changes the objects in a Kubernetes cluster", usage="[flags]")
_SUGGEST_FOR = {"list": ("get", "wait"), "ps": ("get", "wait"), "rm": ("delete",)}
_SUGGESTION_DISTANCE = 2


@dataclass(frozen=True)
class Found:
    command: KubectlCommand
    path: str
    words: list[str]
    """The command line less the words of the path."""

    @property
    def flags(self) -> list[Flag]:
        return [*GLOBAL_FLAGS, *self.command.flags]


def find(argv: Sequence[str]) -> Found:
    found = Found(ROOT, "kubectl", list(argv))
    while (index := first_argument(found.words, found.flags)) is not None and (
        child := _child(found.command, found.words[index])
    ):
        found = Found(child, f"{found.path} {child.name}", found.words[:index] + found.words[index + 1 :])
    return found


def first_argument(words: Sequence[str], flags: list[Flag]) -> int | None:
    """The place of the first word that is no flag or flag's value. An unknown flag is taken to have a value."""
    rest = enumerate(words)
    for index, word in rest:
        if word == "--":
            break
        if word and not word.startswith("-"):
            return index
        if "=" not in word and (word.startswith("--") or len(word) == 2) and not _stands_alone(word, flags):
            next(rest, None)
    return None


def _stands_alone(word: str, flags: list[Flag]) -> bool:
    return any(flag.implied and flag.name != "help" and word in (f"--{flag.name}", f"-{flag.short}") for flag in flags)


def _child(parent: KubectlCommand, word: str) -> KubectlCommand | None:
    if parent is ROOT:
        return verbs.load(word) if word in verbs.VERBS else None
    return next((each for each in parent.subcommands if word == each.name or word in each.aliases), None)


def unknown_verb(argv: Sequence[str], word: str) -> KubectlError:
    # kubectl first takes it for the name of a plugin.
    if argv[0].startswith("-"):
        return Fatal(f"Error: flags cannot be placed before plugin name: {argv[0]}")
    similar = [verb for verb in verbs.VERBS if resembles(word, verb) or verb in _SUGGEST_FOR.get(word.lower(), ())]
    listed = "".join(f"\t{verb}\n" for verb in similar if verb not in ("alpha", "help"))
    suggestion = f"\n\nDid you mean this?\n{listed}" if listed else ""
    return KubectlError(f'unknown command {quote(word)} for "kubectl"{suggestion}')


def resembles(typed: str, name: str) -> bool:
    typed = typed.lower()
    if abs(len(typed) - len(name)) > _SUGGESTION_DISTANCE:
        return name.startswith(typed)
    distances = list(range(len(name) + 1))
    for row, letter in enumerate(typed, 1):
        above, distances = distances, [row]
        for column, other in enumerate(name):
            distances.append(min(above[column + 1] + 1, distances[column] + 1, above[column] + (letter != other)))
    return distances[-1] <= _SUGGESTION_DISTANCE or name.startswith(typed)
