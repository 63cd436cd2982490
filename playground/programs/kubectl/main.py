"""Running a kubectl command line."""

from collections.abc import Callable

from playground.machinery.objects import Json
from playground.programs.kubectl import dispatch
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.context import Context, Suspend
from playground.programs.kubectl.errors import FAILURES, Fatal, KubectlError, Unsimulated, render
from playground.programs.kubectl.flags import FlagError, parse
from playground.programs.kubectl.help import help_text


def run(argv: list[str], context: Context) -> int:
    """Run `kubectl` with these arguments, and return its exit status."""
    return _execute(argv, context, _start)


def resume(state: Json, text: str | None, context: Context) -> int:
    """Go on with a command that raised `Suspend` with this state."""

    def go_on(found: dispatch.Found, call: KubectlCall) -> int | None:
        assert found.command.resume
        return found.command.resume(call, state["command"], text)

    return _execute(state["argv"], context, go_on)


def _execute(argv: list[str], context: Context, action: Callable[[dispatch.Found, KubectlCall], int | None]) -> int:
    try:
        found = dispatch.find(argv)
        call = _read(found, context)
        try:
            status = action(found, call) or 0
        finally:
            call.flush_warnings()
        if (count := len(call.warnings)) and call.flags["warnings-as-errors"]:
            raise KubectlError(f"{count} warning{'s' if count > 1 else ''} received")
    except Suspend as suspension:
        suspension.state = {"argv": argv, "command": suspension.state}
        raise
    except FAILURES as error:
        if text := render(error):
            context.err(text)
        return error.status if isinstance(error, Fatal) else 1
    return status


def _read(found: dispatch.Found, context: Context) -> KubectlCall:
    if found.command is not dispatch.ROOT and not found.command.simulated:
        raise Unsimulated(f'"{found.path}"')
    if found.command is dispatch.ROOT and (index := dispatch.first_argument(found.words, found.flags)) is not None:
        raise dispatch.unknown_verb(found.words, found.words[index])
    try:
        flags, args, dash = parse(found.words, found.flags)
    except FlagError as error:
        raise KubectlError(f"{error}\nSee '{found.path} --help' for usage.") from None
    call = KubectlCall(context, found.path, flags, args, dash)
    call.name_manager()
    return call


def _start(found: dispatch.Found, call: KubectlCall) -> int | None:
    command = found.command
    for flag, _ in call.flags.uses:
        if flag.deprecated:
            call.err(f"Flag --{flag.name} has been deprecated, {flag.deprecated}\n")
    if call.flags["help"] or command is dispatch.ROOT:
        call.out(help_text(found))
        return 0
    for flag, _ in call.flags.uses:
        if not flag.simulated and call.flags[flag.name] != flag.initial:
            raise Unsimulated(f"the flag --{flag.name}")
    if command.run:
        return command.run(call)
    if call.args:
        raise call.usage_error(f'unknown command "{" ".join(call.args)}"')
    call.err(help_text(found))
    return 1
