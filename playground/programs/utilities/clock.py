"""`sleep` and `timeout`, on the virtual clock."""

import shlex
from datetime import UTC, datetime

from playground.host.durations import parse_duration_ms
from playground.host.processes.call import TaskCall
from playground.host.program import ProgramError
from playground.host.stops import DeadlinePassed
from playground.machinery.clock import SECOND_MS
from playground.programs.options import parse_options
from playground.programs.terminal.context import TerminalCall
from playground.programs.utilities.system import busybox_banner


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


def busybox_sleep(call: TaskCall) -> int:
    if not call.args and call.host.dialect == "busybox":
        call.err(f"{busybox_banner(call)}\nUsage: sleep [N]...\n")
        return 1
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
