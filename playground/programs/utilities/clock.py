"""`sleep`, `timeout` and `date`, on the virtual clock."""

import re
import shlex
from datetime import UTC, datetime

from playground.host.durations import parse_duration_ms
from playground.host.processes.call import TaskCall
from playground.host.program import ProgramError
from playground.host.stops import DeadlinePassed
from playground.machinery.clock import SECOND_MS
from playground.programs.options import parse_options
from playground.programs.terminal.context import TerminalCall
from playground.programs.utilities.built_in import run_built_in, run_built_in_for_task

_UNIT_SECONDS = {"s": 1, "sec": 1, "second": 1, "m": 60, "min": 60, "minute": 60, "h": 3600, "hour": 3600}
_UNIT_SECONDS |= {"d": 86_400, "day": 86_400, "week": 604_800}
_OFFSET = re.compile(r"([+-]?) ?(\d{1,9}) ?(second|sec|minute|min|hour|day|week)s?\b( ago)?")
_DAYS = {"": 0, "now": 0, "today": 0, "yesterday": -1, "tomorrow": 1}
_DATE_SHAPES = {"": "%a %b %e %H:%M:%S UTC %Y", "-Iseconds": "%Y-%m-%dT%H:%M:%S+00:00", "-I": "%Y-%m-%d"}
_PLAIN_SHAPE = re.compile(r"\+(?:[^%\0]|%[aAbBdeFHjmMSsTYyZz])*")


def format_date(time_ms: int) -> str:
    return datetime.fromtimestamp(time_ms // SECOND_MS, UTC).ctime()


def sleep(call: TerminalCall) -> int:
    if not call.args:
        raise ProgramError("missing operand\nTry 'sleep --help' for more information.")
    total_ms: int | None = 0
    for text in call.args:
        duration_ms = parse_duration_ms(text)
        if duration_ms is None and text not in ("inf", "infinity"):
            raise ProgramError(f"invalid time interval ‘{text}’\nTry 'sleep --help' for more information.")
        total_ms = None if total_ms is None or duration_ms is None else total_ms + duration_ms
    call.pause(total_ms, "the end of the sleep")
    return 0


def timeout(call: TerminalCall) -> int:
    long = {"signal=": "s", "kill-after=": "k", "foreground": "f", "preserve-status": "p"}
    options, operands = parse_options(call, "s:k:", long, anywhere=False)
    if len(operands) < 2:
        call.err("Try 'timeout --help' for more information.\n")
        return 125
    duration_ms, script = parse_duration_ms(operands[0]), shlex.join(operands[1:])
    if duration_ms is None:
        raise ProgramError(f"invalid time interval ‘{operands[0]}’\nTry 'timeout --help' for more information.", 125)
    if not duration_ms:
        return call.spawn(call, script)
    with call.context.waiter.timeout(duration_ms) as deadline_ms:
        try:
            return call.spawn(call, script)
        except DeadlinePassed as stop:
            if stop.deadline_ms != deadline_ms:
                raise
    if options.get("s") in ("9", "KILL", "SIGKILL"):
        return 137
    return 143 if "p" in options else 124


def date(call: TerminalCall) -> int:
    """bashkit's `date` does the formatting, and is always told which moment."""
    moment, rest, args = "", [], iter(call.args)
    for arg in args:
        if arg in ("-d", "--date", "-ud"):
            moment = next(args, "")
        elif arg.startswith(("-d", "--date=")):
            moment = arg.removeprefix("--date=").removeprefix("-d")
        else:
            rest.append(arg)
    moment = _absolute_moment(moment, call.now_ms // SECOND_MS)
    return run_built_in(call, ["date", "-d", moment, *rest])


def busybox_sleep(call: TaskCall) -> int:
    if not call.args:
        raise ProgramError("missing operand")
    for text in call.args:
        duration_ms = parse_duration_ms(text)
        if duration_ms is None and text not in ("inf", "infinity"):
            raise ProgramError(f"invalid number '{text}'")
        call.pause(duration_ms, "the end of the sleep")
    return 0


def misplaced_timeout(call: TaskCall) -> int:
    """A task runs `timeout` itself, except inside a pipeline or a substitution, or with a redirection."""
    raise ProgramError("in this position it is not simulated here", 125)


def busybox_date(call: TaskCall) -> int:
    """The common shapes are formatted here, since a loop's log asks for hundreds at once."""
    seconds, args = call.now_ms // SECOND_MS, [arg for arg in call.args if arg != "-u"]
    given = " ".join(args)
    shape = given[1:] if len(args) == 1 and _PLAIN_SHAPE.fullmatch(given) else _DATE_SHAPES.get(given)
    if shape is not None:
        call.out(datetime.fromtimestamp(seconds, UTC).strftime(shape.replace("%s", str(seconds))) + "\n")
        return 0
    at = args.index("-d") if "-d" in args else len(args)
    moment = _absolute_moment("".join(args[at + 1 : at + 2]), seconds)
    return run_built_in_for_task(call, ["date", "-d", moment, *args[:at], *args[at + 2 :]])


def _absolute_moment(moment: str, now_seconds: int) -> str:
    base = _OFFSET.sub("", moment).strip()
    if base not in _DAYS:
        return moment
    seconds = now_seconds + _DAYS[base] * _UNIT_SECONDS["day"]
    for sign, count, unit, ago in _OFFSET.findall(moment):
        seconds += int(sign + count) * _UNIT_SECONDS[unit] * (-1 if ago else 1)
    return f"@{seconds}"
