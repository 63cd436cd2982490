"""Running a helm command line."""

from playground.machinery.dice import Dice
from playground.machinery.errors import StatusError
from playground.machinery.go.golang import quote
from playground.programs.helm import dispatch
from playground.programs.helm.command import HelmCall
from playground.programs.helm.errors import HelmError, Refused
from playground.programs.helm.help import help_text, usage_line
from playground.programs.helm.tips import tip_for
from playground.programs.kubectl import klog
from playground.programs.kubectl.context import Context
from playground.programs.kubectl.dispatch import first_argument, resembles
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import parse

_WAITS = {"true": "watcher", "false": "hookOnly"}
_ABOUT_RELEASES = (
    "get",
    "history",
    "install",
    "list",
    "rollback",
    "status",
    "template",
    "test",
    "uninstall",
    "upgrade",
)
"""They come last among suggestions."""
_SUGGEST_FOR = {"remove": "uninstall", "rm": "uninstall"}


def run(argv: list[str], context: Context, dice: Dice) -> int:
    """Run `helm` with these arguments, and return its exit status."""
    client = context.client
    client.request = client.request._replace(field_manager="helm")
    failure = ""
    try:
        _execute([*argv[1:], "--help"] if argv[:1] == ["help"] else argv, context, dice)
    except (HelmError, Refused, KubectlError, StatusError) as error:
        failure = f"Error: {error}\n"
    except RecursionError:
        failure = "Error: exceeded the playground's limit on the nesting of values\n"
    for warning in client.take_warnings():
        context.err(klog.line("I", client.now_ms, "warnings.go:107", quote(f"Warning: {warning}")))
    if failure:
        context.err(failure)
        if tip := tip_for(failure):
            context.tip(tip)
    return int(bool(failure))


def _execute(argv: list[str], context: Context, dice: Dice) -> None:
    found = dispatch.find(argv)
    command = found.command
    if command is dispatch.ROOT and (index := first_argument(found.words, found.flags)) is not None:
        raise _unknown_command(found.words[index])
    if not command.run and not command.subcommands:
        raise Refused(f'"{found.path}" is not simulated here')
    flags, args, _ = parse(found.words, found.flags)
    call = HelmCall(context, flags, args, dice)
    if flags["help"] or not command.run:
        call.out(help_text(found))
        return
    _check_flags(call)
    _check_count(found, len(args))
    command.run(call)


def _unknown_command(word: str) -> HelmError:
    names = sorted((each.name for each in dispatch.ROOT.subcommands), key=lambda name: name in _ABOUT_RELEASES)
    similar = "".join(f"\t{name}\n" for name in names if resembles(word, name) or _SUGGEST_FOR.get(word) == name)
    suggestion = similar and f"\n\nDid you mean this?\n{similar}"
    return HelmError(f"unknown command {quote(word)} for \"helm\"{suggestion}\nRun 'helm --help' for usage.")


def _check_flags(call: HelmCall) -> None:
    flags = call.flags
    for flag, text in flags.uses:
        if flag.deprecated:
            call.err(f"Flag --{flag.name} has been deprecated, {flag.deprecated}\n")
        if not flag.simulated and flags[flag.name] != flag.initial:
            raise Refused(f"the flag --{flag.name} is not simulated here")
        if flag.name == "output" and text not in flag.choices:
            raise HelmError(f'invalid argument {quote(text)} for "-o, --output" flag: invalid format type')
        if flag.name == "wait" and text in _WAITS:
            flags.values["wait"] = _WAITS[text]
            call.log(
                "WARN", f"--wait={text} is deprecated (boolean value) and can be replaced with --wait={_WAITS[text]}"
            )
        elif flag.name == "wait" and text not in flag.choices:
            problem = f"invalid wait input {quote(text)}. Valid inputs are watcher, hookOnly, and legacy"
            raise HelmError(f'invalid argument {quote(text)} for "--wait" flag: {problem}')
    if (flags.get("rollback-on-failure") or flags.get("atomic")) and flags["wait"] == "hookOnly":
        flags.values["wait"] = "watcher"
    if call.context.env.get("HELM_DRIVER", "") not in ("", "secret", "secrets"):
        raise Refused("a HELM_DRIVER other than secret is not simulated here")


def _check_count(found: dispatch.Found, count: int) -> None:
    fewest, most = found.command.counts
    if count >= fewest and (most is None or count <= most):
        return
    number, bound = (
        (fewest, "" if most == fewest else "at least ")
        if count < fewest
        else (most, "" if most == fewest else "at most ")
    )
    verb = "accepts" if bound == "at most " else "requires"
    rule = f"{verb} {bound}{number} argument{'' if number == 1 else 's'}" if number else "accepts no arguments"
    raise HelmError(f"{quote(found.path)} {rule}\n\nUsage:  {usage_line(found)}")
