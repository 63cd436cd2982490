"""Tab completion of a helm command line."""

from collections.abc import Iterable

from playground.machinery.dice import Dice
from playground.machinery.errors import StatusError
from playground.machinery.objects import labels_of, name_of
from playground.programs.helm import dispatch
from playground.programs.helm.command import Argument, HelmCall
from playground.programs.helm.errors import HelmError
from playground.programs.helm.repositories.addresses import BUILT_IN_ADDRESS
from playground.programs.helm.repositories.local import Repositories
from playground.programs.kubectl.context import Context
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag, parse

_FILE_FLAGS = ("values", "kubeconfig", "destination", "output-dir", "untardir")


def complete(words: list[str], context: Context) -> list[str] | None:
    """What the last of helm's arguments may become, or None if it is a file's name."""
    *before, typed = words or [""]
    try:
        candidates = _candidates(dispatch.find(before), typed, context)
        return None if candidates is None else sorted({each for each in candidates if each.startswith(typed)})
    except (HelmError, KubectlError, StatusError):
        return []


def _candidates(found: dispatch.Found, typed: str, context: Context) -> Iterable[str] | None:
    spellings = {f"--{flag.name}": flag for flag in found.flags} | {
        f"-{it.short}": it for it in found.flags if it.short
    }
    awaiting = spellings.get(found.words[-1]) if found.words else None
    awaiting = None if awaiting and awaiting.implied else awaiting
    flags, args, _ = parse(found.words[:-1] if awaiting else found.words, found.flags)
    call, command = HelmCall(context, flags, args, Dice(0)), found.command
    if awaiting:
        return _values(call, awaiting)
    spelling, equals, _ = typed.partition("=")
    if equals and spelling in spellings:
        return [f"{spelling}={value}" for value in _values(call, spellings[spelling]) or ()]
    if typed.startswith("-"):
        return [each for each, flag in spellings.items() if flag.simulated and not flag.deprecated and not flag.hidden]
    if command.subcommands:
        return [each.name for each in command.subcommands if (each.run or each.subcommands) and not args]
    return _arguments(call, command.arguments[len(args)], typed) if len(args) < len(command.arguments) else []


def _values(call: HelmCall, flag: Flag) -> Iterable[str] | None:
    if flag.name == "namespace":
        return map(name_of, call.client.list("Namespace"))
    return None if flag.name in _FILE_FLAGS else flag.choices


def _arguments(call: HelmCall, wanted: Argument, typed: str) -> Iterable[str] | None:
    repositories = Repositories(call)
    match wanted:
        case "release":
            secrets = call.client.list("Secret", call.namespace, label_selector="owner=helm,name")
            return [labels_of(secret)["name"] for secret in secrets]
        case "repository":
            return repositories.addresses()
        case "address":
            return [BUILT_IN_ADDRESS]
        case "chart":
            charts = (f"{each}/{name}" for each in repositories.addresses() for name in repositories.index(each))
            return [each for each in charts if typed and each.startswith(typed)] or None
    return None if wanted == "file" else []
