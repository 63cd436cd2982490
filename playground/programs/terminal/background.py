"""`&`, `jobs`, `kill`, `wait` and `disown`. `sandbox.terminal.background` runs the jobs."""

import re
from collections.abc import Sequence
from dataclasses import replace

from playground.host.bash import shell_state
from playground.host.bash.syntax import MERGED
from playground.host.output import OUTPUT
from playground.host.program import ProgramError
from playground.host.stops import LimitReached
from playground.programs.background_jobs import Background, BackgroundJob, Script
from playground.programs.terminal.context import TerminalCall

MAX_JOBS = 50
MAX_GENERATIONS = 3
ENDED_JOBS_KEPT = 50
AT_THE_PROMPT = "/1"
"""The name of the terminal's own shell."""
_SIGNALS = {"HUP": 1, "INT": 2, "QUIT": 3, "KILL": 9, "TERM": 15}
_STATES = {None: "Running", 0: "Done", 129: "Hangup", 130: "Interrupt", 131: "Quit", 137: "Killed", 143: "Terminated"}


def fork(call: TerminalCall) -> int:
    """Starts a job with the state of the shell that calls it, and prints its process id."""
    command, variables, functions, aliases, options, *arguments = call.args
    command = command.replace(f"{MERGED}=1 ", "")
    context, background = call.context, call.context.background
    state = shell_state.of_subshell(call.files.cwd, call.env, variables, functions, aliases, options, arguments)
    state = replace(state, machine=call.host.name, uid=call.host.user.uid)
    if len(background.running) == MAX_JOBS:
        raise LimitReached(f"{MAX_JOBS} jobs in the background")
    if _shell(call).count("/") > MAX_GENERATIONS:
        raise LimitReached(f"{MAX_GENERATIONS} jobs that start one another")
    ended = [job for job in background.jobs if job.status is not None]
    for job in ended[:-ENDED_JOBS_KEPT]:
        background.jobs.remove(job)
    number, pid, owner = 1 + max((job.number for job in _own(call)), default=0), background.next_pid, _shell(call)
    background.next_pid += 1
    scripts = [Script(command, state)]
    background.jobs.append(BackgroundJob(number, pid, owner, command, context.command_id, scripts, call.now_ms))
    if context.has_terminal and owner == AT_THE_PROMPT:
        call.err(f"[{number}] {pid}\n")
    call.out(f"{pid}\n")
    return 0


def jobs(call: TerminalCall) -> int:
    letters, own = "".join(arg[1:] for arg in call.args if arg.startswith("-")), _own(call)
    if set(letters) - set("lpr"):
        raise ProgramError(f"-{letters} is not simulated here")
    for job in [_find(call, arg) for arg in call.args if not arg.startswith("-")] or own:
        if job and not ("r" in letters and job.status is not None):
            call.out(f"{job.pid}\n" if "p" in letters else _line(job, own, shows_pid="l" in letters))
    for job in own:
        job.number *= job.status is None
    return 0


def kill(call: TerminalCall) -> int:
    call.name, args, name = "bash: kill", list(call.args), "TERM"
    if args and args[0].startswith("-"):
        name = args.pop(0)[1:]
        name = (args.pop(0) if name in ("s", "n") and args else name).upper().removeprefix("SIG")
    signal = int(name) if re.fullmatch("[0-9]{1,2}", name) else _SIGNALS.get(name)
    if signal not in (0, *_SIGNALS.values()):
        raise ProgramError(f"-{name} is not simulated here")
    if not args:
        call.name = "kill"
        raise ProgramError("usage: kill [-s sigspec | -n signum | -sigspec] pid | jobspec ... or kill -l [sigspec]", 2)
    status = 0
    for target in args:
        if not (job := _find(call, target)) or job.status is not None:
            problem = f"{target}: no such job" if target.startswith("%") else f"({target}) - No such process"
            call.err(f"bash: kill: {problem}\n")
            status = 1
        elif signal:
            _end(call.context.background, job, 128 + signal, with_children=target.startswith("%"))
    return status


def wait(call: TerminalCall) -> int:
    context, status = call.context, 0
    targets = [arg for arg in call.args if not arg.startswith("-")]
    awaited = [] if targets else _own(call)
    for target in targets:
        if job := _find(call, target):
            awaited.append(job)
        else:
            problem = f"{target}: no such job" if target[0] == "%" else f"pid {target} is not a child of this shell"
            call.err(f"bash: wait: {problem}\n")
            status = 127
    enough = any if "-n" in call.args and awaited else all
    # What they print meanwhile goes where this command's output does, which is most often where theirs would.
    with context.passing_jobs_output(lambda stream, text: call.emit(stream, text) if stream in OUTPUT else None):
        context.waiter.wait(
            lambda: enough(job.status is not None for job in awaited), timeout_ms=None, what="the jobs to end"
        )
    ended = [job for job in awaited if job.status is not None][: 1 if enough is any else None]
    for job in ended:
        job.number *= context.has_terminal and job.owner == AT_THE_PROMPT
    return status or ((ended[-1].status or 0) if ended and call.args else 0)


def disown(call: TerminalCall) -> int:
    targets = [arg for arg in call.args if not arg.startswith("-")] or ["%+"]
    for job in _own(call) if "-a" in call.args else [_find(call, target) for target in targets]:
        if not job:
            raise ProgramError("no such job")
        job.number = 0
    return 0


def notices(background: Background) -> str:
    """What bash says before its prompt, of the jobs that have ended. It then forgets their numbers."""
    own = [job for job in background.jobs if job.number and job.owner == AT_THE_PROMPT]
    text = "".join(_line(job, own) for job in own if job.status is not None)
    for job in own:
        job.number *= job.status is None
    return text


def _end(background: Background, job: BackgroundJob, status: int, *, with_children: bool) -> None:
    job.end(status)
    for other in background.running:
        if with_children and other.owner.startswith(f"{job.pid}/"):
            _end(background, other, status, with_children=True)


def _shell(call: TerminalCall) -> str:
    context, level = call.context, call.env.get("SHLVL", "1").replace("/", "")
    around = next((job.owner for job in context.background.jobs if job.pid == context.job_pid), "")
    return f"{context.job_pid or ''}/{level}{around and ' ' + around}"


def _own(call: TerminalCall) -> list[BackgroundJob]:
    return [job for job in call.context.background.jobs if job.number and job.owner == _shell(call)]


def _find(call: TerminalCall, target: str) -> BackgroundJob | None:
    if not target.startswith("%"):
        return next((job for job in call.context.background.jobs if str(job.pid) == target), None)
    own, name = _own(call), target[1:]
    if name in ("", "%", "+", "-"):
        return own[-2 if name == "-" and len(own) > 1 else -1] if own else None
    if name.isdecimal():
        return next((job for job in own if str(job.number) == name), None)
    return next((it for it in own if (name[1:] in it.command if name[0] == "?" else it.command.startswith(name))), None)


def _line(job: BackgroundJob, own: Sequence[BackgroundJob], *, shows_pid: bool = False) -> str:
    mark = "+" if own[-1:] == [job] else "-" if own[-2:-1] == [job] else " "
    state, pid = _STATES.get(job.status, f"Exit {job.status}"), f" {job.pid}" if shows_pid else ""
    return f"[{job.number}]{mark} {pid} {state:24}{job.command}{' &' * (job.status is None)}\n"
