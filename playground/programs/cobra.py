"""A tree of subcommands with flags, as kubeadm and etcdctl have."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from playground.machinery.go.golang import quote
from playground.programs.kubectl.flags import Flag, FlagError, Flags, parse

Call = TypeVar("Call")
_HELP = Flag("help", "Show this help.", "bool", "h")


@dataclass(frozen=True)
class Command(Generic[Call]):
    name: str
    summary: str
    run: Callable[[Call], int | None] | None = None
    """One with neither this nor subcommands is not simulated."""
    flags: Sequence[Flag] = ()
    """Its subcommands have them too."""
    subcommands: "Sequence[Command[Call]]" = ()
    usage: str = ""
    aliases: Sequence[str] = ()


class Chosen(NamedTuple, Generic[Call]):
    command: Command[Call]
    path: str
    flags: Flags
    args: list[str]

    @property
    def help(self) -> str:
        command, flags = self.command, sorted(self.flags.declared.values(), key=lambda flag: flag.name)
        usage = " ".join(filter(None, (self.path, command.usage or "[command]" * bool(command.subcommands), "[flags]")))
        lines = [command.summary, "", "Usage:", f"  {usage}", ""]
        if listed := [it for it in command.subcommands if it.run or it.subcommands]:
            lines += ["Available Commands:", *_aligned([(it.name, it.summary) for it in listed]), ""]
        names = [
            (f"-{it.short}, --{it.name}" if it.short else f"    --{it.name}", it.help) for it in flags if it.simulated
        ]
        return "\n".join([*lines, "Flags:", *_aligned(names), ""])


def choose(root: Command[Call], words: Sequence[str]) -> Chosen[Call]:
    """Flags may stand before a subcommand's name. Raises `FlagError`."""
    command, path, declared, rest, at = root, root.name, [_HELP, *root.flags], list(words), 0
    if rest[:1] == ["help"]:
        rest = [*rest[1:], "--help"]
    while at < len(rest) and command.subcommands and rest[at] != "--":
        word = rest[at]
        if word.startswith("-"):
            is_switch = any(flag.implied and word in (f"--{flag.name}", f"-{flag.short}") for flag in declared)
            at += 1 if is_switch or "=" in word or (word[1:2] != "-" and len(word) > 2) else 2
        elif found := next((it for it in command.subcommands if word in (it.name, *it.aliases)), None):
            command, path = found, f"{path} {found.name}"
            declared += found.flags
            del rest[at]
        elif command.run:
            break
        else:
            raise FlagError(f"unknown command {quote(word)} for {quote(path)}")
    if not command.run and not command.subcommands:
        raise FlagError(f"{path} is not simulated here")
    flags, args, _ = parse(rest, declared)
    if refused := next(
        (flag for flag, _ in flags.uses if not flag.simulated and flags[flag.name] != flag.initial), None
    ):
        raise FlagError(f"the flag --{refused.name} is not simulated here")
    return Chosen(command, path, flags, args)


def unsimulated_flags(switches: str = "", valued: str = "") -> list[Flag]:
    return [
        *(Flag(name, "", "bool", simulated=False) for name in switches.split()),
        *(Flag(name, "", simulated=False) for name in valued.split()),
    ]


def _aligned(pairs: list[tuple[str, str]]) -> list[str]:
    width = max(len(name) for name, _ in pairs)
    return [f"  {name:{width}}  {text}".rstrip() for name, text in pairs]
