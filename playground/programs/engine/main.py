"""Running a command line of podman or docker."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from playground.machinery.errors import StatusError
from playground.machinery.objects import Json
from playground.programs.engine import archives, build, containers, images, inspecting, run, transfers
from playground.programs.engine.call import EngineCall, EngineCommand, EngineError, report, unsimulated
from playground.programs.kubectl.context import Context, Suspend
from playground.programs.kubectl.flags import Flag, FlagError, parse
from playground.programs.kubectl.printers.tabwriter import format_table

Commands = dict[str, EngineCommand]
_VERSIONS = {"docker": "Docker version 28.4.0", "podman": "podman version 5.6.1"}
_HELP = Flag("help", "Show this help.", "bool")
_OF_IMAGES = build.COMMANDS | images.COMMANDS | transfers.COMMANDS | archives.COMMANDS
_OF_CONTAINERS = run.COMMANDS | containers.COMMANDS
COMMANDS = _OF_IMAGES | _OF_CONTAINERS | {"inspect": inspecting.command_for("")}
GROUPS: dict[str, Commands] = {
    "image": {name: _OF_IMAGES[name] for name in ("build", "history", "load", "pull", "push", "save", "tag")}
    | dict.fromkeys(("ls", "list"), COMMANDS["images"])
    | {"rm": COMMANDS["rmi"], "prune": images.PRUNE, "inspect": inspecting.command_for("image")},
    "container": _OF_CONTAINERS
    | dict.fromkeys(("ls", "list"), COMMANDS["ps"])
    | {"inspect": inspecting.command_for("container")},
    "buildx": build.COMMANDS,
}


class Found(NamedTuple):
    path: str
    commands: Commands
    """Those among which the next word chooses, while there is no `command`."""
    command: EngineCommand | None
    words: list[str]


def find(name: str, words: Sequence[str]) -> Found:
    commands, rest = COMMANDS, list(words)
    if rest and rest[0] in GROUPS:
        name, commands = f"{name} {rest[0]}", GROUPS[rest.pop(0)]
    if rest and rest[0] in commands:
        return Found(f"{name} {rest[0]}", {}, commands[rest[0]], rest[1:])
    return Found(name, commands, None, rest)


def flags_of(name: str, command: EngineCommand) -> list[Flag]:
    return [flag for flag in (*command.flags, _HELP) if name == "podman" or "podman only" not in flag.help]


def run_line(name: str, argv: list[str], context: Context) -> int:
    if argv in (["--version"], ["-v"], ["version"]):
        context.out(f"{_VERSIONS[name]}\n")
        return 0
    argv = [*argv[1:], "--help"] if argv[:1] == ["help"] else argv
    return _execute(name, argv, context, lambda command, call: command.run(call))


def resume(state: Json, text: str | None, context: Context) -> int:
    """Go on with a command that raised `Suspend` with this state."""

    def go_on(command: EngineCommand, call: EngineCall) -> int:
        assert command.resume
        return command.resume(call, state["command"], text)

    return _execute(state["engine"], state["argv"], context, go_on)


def _execute(
    name: str, argv: list[str], context: Context, action: Callable[[EngineCommand, EngineCall], int | None]
) -> int:
    found = find(name, argv)
    try:
        if not (command := found.command):
            if found.words not in ([], ["--help"], ["-h"]):
                raise unsimulated(f'"{found.path} {found.words[0]}"')
            context.out(_overview(found))
            return 0
        call = _read(name, found, command, context)
        if call.flags["help"]:
            context.out(_usage(name, found.path, command))
            return 0
        return action(command, call) or 0
    except Suspend as suspension:
        suspension.state = {"engine": name, "argv": argv, "command": suspension.state}
        raise
    except (EngineError, StatusError) as error:
        return report(name, context, error if isinstance(error, EngineError) else EngineError(str(error)))


def _read(name: str, found: Found, command: EngineCommand, context: Context) -> EngineCall:
    declared, advice = flags_of(name, command), f"See '{found.path} --help'."
    try:
        flags, args, _ = parse(_with_dash(found.words, declared) if command.takes_command else found.words, declared)
    except FlagError as error:
        doubt = ", or it is not simulated here" if str(error).startswith("unknown") else ""
        raise EngineError(f"{error}{doubt}\n{advice}", status=125) from None
    flags.declared |= {flag.name: flag for flag in command.flags}
    if not flags["help"] and not command.least <= len(args) <= (len(args) if command.most is None else command.most):
        bound, count = ("at least", command.least) if len(args) < command.least else ("at most", command.most)
        amount = f"{bound} {count} argument{'s' * (count != 1)}"
        raise EngineError(f"docker: '{found.path}' requires {amount}\n{advice}", f"`{found.path}` takes {amount}")
    return EngineCall(name, context, flags, args)


def _with_dash(words: list[str], declared: Sequence[Flag]) -> list[str]:
    """With `--` before the first operand, after which no flag is the engine's."""
    with_value = {spelling for flag in declared if not flag.implied for spelling in (flag.name, flag.short) if spelling}
    at = 0
    while at < len(words) and (word := words[at]).startswith("-") and word not in ("-", "--"):
        valued = word[2:] if word.startswith("--") else word[1:].lstrip("".join(set(word) - with_value))
        at += 2 if valued in with_value else 1
    return words if at >= len(words) or words[at] == "--" else [*words[:at], "--", *words[at:]]


def _overview(found: Found) -> str:
    rows = [(f"  {name}", command.summary) for name, command in sorted(found.commands.items())]
    return f"Usage:  {found.path} COMMAND\n\nThe commands that are simulated:\n{format_table(rows)}"


def _usage(name: str, path: str, command: EngineCommand) -> str:
    rows = [(f"  {f'-{it.short},' if it.short else '   '} --{it.name}", it.help) for it in flags_of(name, command)]
    return f"Usage:  {path} [OPTIONS] {command.usage}\n\n{command.summary}\n\nOptions:\n{format_table(rows)}"
