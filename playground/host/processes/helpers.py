"""The commands that `dialects` puts into a task's statements. Nobody types them."""

import codecs
import errno
import re

from playground.host.call import not_simulated
from playground.host.durations import parse_duration_ms
from playground.host.permissions import failure
from playground.host.processes import signals
from playground.host.processes.call import TaskCall, TimeLimit
from playground.host.program import Program, ProgramError

_TAKE_A_SCRIPT = re.compile(r"[ef]?grep|sed|awk|jq")
_ESCAPE = re.compile(r"\\(?:0[0-7]{0,3}|[abfnrtv\\])")


def _give_input(call: TaskCall) -> int:
    """Prints what the command that it is given would take of the process's standard input."""
    process, (name, *args) = call.running.process, call.args
    if not _reads(call, name, args):
        return 0
    if process.holds_input and not process.stdin:
        call.task.wants_input = True
        call.pause(None, "input")
    line, newline, rest = process.stdin.partition("\n") if name == "read" else (process.stdin, "", "")
    call.out(line + newline)
    process.stdin = rest
    return 0


def _reads(call: TaskCall, name: str, args: list[str]) -> bool:
    operands = [arg for arg in args if not arg.startswith("-")][bool(_TAKE_A_SCRIPT.fullmatch(name)) :]
    if "-" in args or "@-" in args or "/dev/stdin" in args or name in ("tee", "tr", "xargs", "read"):
        return True
    if name in ("nc", "telnet", "tar"):
        return not call.running.process.holds_input
    if name == "dd":
        return not any(arg.startswith("if=") for arg in args)
    is_path = (it.startswith("/") or call.files.exists(it) or name == "cat" for it in operands if len(it) > 1)
    return name not in ("kubectl", "curl", "diff", "cmp") and not any(is_path) and not (name[-2:] == "sh" and args)


def _time_limit(call: TaskCall, words: list[str]) -> TimeLimit:
    """From `timeout`'s options and duration."""
    call.name, signal = "timeout", re.search(r"(?:-s ?|--signal[= ])(\w+)", " ".join(words))
    if (duration_ms := parse_duration_ms(words[-1])) is None:
        is_busybox = call.host.dialect == "busybox"
        raise ProgramError(f"invalid {'number' if is_busybox else 'time interval'} '{words[-1]}'", 125)
    return TimeLimit.of(call.host, call.now_ms + duration_ms, signals.name_of(signal[1] if signal else "TERM"))


def _limit(call: TaskCall) -> int:
    call.limits.append(TimeLimit(0, 0))
    call.limits[-1] = _time_limit(call, call.args)
    return 0


def _unlimit(call: TaskCall) -> int:
    limit = call.limits.pop()
    return limit.status if limit.has_passed else int(call.args[0])


def _umask(call: TaskCall) -> int:
    if call.args:
        call.task.umask = int(call.args[0], 8) & 0o777
    else:
        call.out(f"{call.task.umask:04o}\n")
    return 0


def _enter(call: TaskCall) -> int:
    try:
        if call.files.status(call.args[0]).file_type != "directory":
            raise failure(errno.ENOTDIR, "")
        if not call.files.may(call.args[0], "x"):
            raise failure(errno.EACCES, "")
    except OSError as error:
        call.err(f"bash: cd: {call.args[0]}: {error.strerror}\n")
        return 1
    return 0


def _missing(call: TaskCall) -> int:
    call.err(f"bash: {call.args[0]}: command not found\n")
    return 127


def _unsimulated(call: TaskCall) -> int:
    call.name = call.args[0]
    return not_simulated(call)


def _dash_echo(call: TaskCall) -> int:
    """It knows only `-n`, and always reads escapes."""
    has_end = call.args[:1] != ["-n"]
    text, stop, _ = " ".join(call.args[not has_end :]).partition("\\c")
    text = _ESCAPE.sub(lambda it: codecs.decode(re.sub(r"^\\0(?=.)", r"\\", it[0]), "unicode_escape"), text)
    call.out(text + "\n" * (has_end and not stop))
    return 0


HELPERS = {
    "_input": Program(_give_input),
    "_limit": Program(_limit),
    "_unlimit": Program(_unlimit),
    "_umask": Program(_umask),
    "_enter": Program(_enter),
    "_missing": Program(_missing),
    "_unsimulated": Program(_unsimulated),
    "_dash_echo": Program(_dash_echo),
}
