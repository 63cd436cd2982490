"""`jobs` and `kill`. Only a port-forward outlives its `&`: any other command has ended by the next prompt."""

from playground.host.program import ProgramError
from playground.programs.jobs import Forward
from playground.programs.terminal.context import TerminalCall

FIRST_PROCESS = 4100
_ENDING_SIGNALS = ("-1", "-2", "-9", "-15", "-HUP", "-INT", "-KILL", "-TERM")


def process_of(forward: Forward) -> int:
    return FIRST_PROCESS + forward.number


def jobs(call: TerminalCall) -> int:
    if call.args not in ([], ["-l"], ["-p"]):
        raise ProgramError(f"{' '.join(call.args)} is not simulated here")
    for forward in call.context.forwards:
        process = f"{process_of(forward)}" if call.args else ""
        line = f"{_label(call, forward)} {process} {'Running':24}{forward.command} &"
        call.out(f"{process if call.args == ['-p'] else line}\n")
    return 0


def kill(call: TerminalCall) -> int:
    targets = [arg for arg in call.args if arg.replace("-SIG", "-") not in _ENDING_SIGNALS]
    if not targets:
        raise ProgramError("usage: kill [-s sigspec | -n signum | -sigspec] pid | jobspec ... or kill -l [sigspec]", 2)
    for target in targets:
        if target.startswith("-"):
            raise ProgramError(f"{target} is not simulated here")
        forward = _find(call.context.forwards, target)
        if forward is None:
            call.name = "bash: kill"
            raise ProgramError(f"{target}: no such job" if target.startswith("%") else f"({target}) - No such process")
        call.err(f"{_label(call, forward)}  {'Terminated':24}{forward.command}\n")
        call.context.forwards.remove(forward)
    return 0


def _find(forwards: list[Forward], target: str) -> Forward | None:
    named = next((each for each in forwards if target in (f"%{each.number}", str(process_of(each)))), None)
    # The number in `$!` is bashkit's own, and stands for the newest job.
    means_newest = target in ("%", "%%", "%+") or target.isdecimal()
    return named or (forwards[-1] if forwards and means_newest else None)


def _label(call: TerminalCall, forward: Forward) -> str:
    newest_first = (each.number for each in reversed(call.context.forwards))
    mark = dict(zip(newest_first, "+-", strict=False)).get(forward.number, " ")
    return f"[{forward.number}]{mark}"
