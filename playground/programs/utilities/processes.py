"""`ps`, `kill` and their relatives, as a container has them."""

import re
from collections.abc import Sequence

from playground.host.processes import signals
from playground.host.processes.builtins import job_pid
from playground.host.processes.call import TaskCall
from playground.host.processes.table import ProcessRow
from playground.host.program import ProgramError
from playground.programs.options import parse_options
from playground.programs.utilities.failures import is_busybox, missing_operand

_COLUMNS = {
    "pid": ("PID", ">5"),
    "ppid": ("PPID", ">5"),
    "user": ("USER", "<8"),
    "time": ("TIME", ">5"),
    "stat": ("STAT", "<4"),
    "comm": ("COMMAND", "<16"),
    "args": ("COMMAND", ""),
}
_STOPPING = ("STOP", "TSTP", "TTIN", "TTOU")


def ps(call: TaskCall) -> int:
    """busybox's, which lists everything whatever the options."""
    call.args = [re.sub(r"^-?[aAefuxw]*(?=o|$)", "-", arg) if at == 0 else arg for at, arg in enumerate(call.args)]
    options, _ = parse_options(call, "aAefuxwo:", {})
    names = [name.partition("=")[0] for name in options.get("o", "pid,user,time,args").split(",")]
    if unknown := [name for name in names if name not in _COLUMNS]:
        raise ProgramError(f"the column '{unknown[0]}' is not simulated here")
    accounts, lines = call.files.accounts(), []
    lines.append([f"{_COLUMNS[name][0]:{_COLUMNS[name][1].replace('>', '<')}}" for name in names])
    for row in call.processes():
        user = (accounts.user_name(row.uid) or str(row.uid))[:8]
        cells = {"pid": row.pid, "ppid": row.parent, "user": user, "time": "0:00", "comm": row.name}
        cells |= {"args": row.command, "stat": "R" if row.pid == call.task.command_pid else "S"}
        lines.append([f"{cells[name]:{_COLUMNS[name][1]}}" for name in names])
    call.out("".join(" ".join(line).rstrip() + "\n" for line in lines))
    return 0


def pidof(call: TaskCall) -> int:
    options, names = parse_options(call, "sx", {})
    pids = [str(row.pid) for row in reversed(_others(call)) if row.name in (name[:15] for name in names)]
    call.out(" ".join(pids[: 1 if "s" in options else None]) + "\n" if pids else "")
    return int(not pids)


def pgrep(call: TaskCall) -> int:
    """Also `pkill`."""
    name = _take_signal(call) if call.name == "pkill" else "EXIT"
    options, patterns = parse_options(call, "aflnox", {})
    if len(patterns) != 1:
        raise missing_operand(call, "[-flanox] PATTERN")
    if len(patterns[0]) > 100 or re.search(r"\)[*+{]|(\.\*.*){4}", patterns[0]):
        raise ProgramError("such a pattern is not simulated here", 2)
    try:
        pattern = re.compile(f"^(?:{patterns[0]})$" if "x" in options else patterns[0])
    except re.error:
        raise ProgramError(f"bad regex '{patterns[0]}'", 2) from None
    rows = [row for row in _others(call) if pattern.search(row.command[:1000] if "f" in options else row.name)]
    rows = rows[-1:] if "n" in options else rows[:1] if "o" in options else rows
    for row in rows:
        if call.name == "pgrep":
            shown = row.command if "a" in options or {"f", "l"} <= options.keys() else row.name
            call.out(f"{row.pid} {shown}\n" if {"a", "l"} & options.keys() else f"{row.pid}\n")
        else:
            _send(call, row, name)
    return int(not rows)


def killall(call: TaskCall) -> int:
    name, status = _take_signal(call), 0
    for program in call.args:
        rows = [row for row in _others(call) if row.name == program[:15]]
        for row in rows:
            if failure := _send(call, row, name):
                call.err(f"killall: can't kill pid {row.pid}: {failure}\n")
                status = 1
        if not rows:
            call.err(f"killall: {program}: no process killed\n")
            status = 1
    return status


def kill(call: TaskCall) -> int:
    speaker, status = call.speaker, 0
    if call.args == ["-l"]:
        call.out("".join(f"{number:2}) {name}\n" for number, name in enumerate(signals.NAMES) if number))
        return 0
    if call.task.interpreter:
        call.name = "sh" if speaker.dialect == "ash" else f"{speaker.prefix}kill"
    name = _take_signal(call)
    if not call.args:
        raise ProgramError("you need to specify whom to kill")
    for word in call.args:
        if word.startswith("-") or word == "0":
            raise ProgramError("a group of processes is not simulated here")
        pid = int(word[:10]) if word.isdecimal() else job_pid(call.running.process, call.task, word)
        if pid is None:
            raise ProgramError(f"invalid number '{word}'" if is_busybox(call) else f"Illegal number: {word}")
        row = next((row for row in call.processes() if row.pid == pid), None)
        if failure := _send(call, row, name) if row else "No such process":
            shapes = {"ash": f"can't kill pid {pid}: {failure}", "dash": f"{failure}\n", "bash": f"({pid}) - {failure}"}
            call.err(f"{call.name}: {shapes[speaker.dialect]}\n")
            status = 1
    return status


def _others(call: TaskCall) -> Sequence[ProcessRow]:
    return [row for row in call.processes() if row.pid != call.task.command_pid]


def _take_signal(call: TaskCall) -> str:
    """Takes it out of the arguments."""
    word, first = "TERM", "".join(call.args[:1])
    if first == "-s" and call.args[1:]:
        word, call.args = call.args[1], call.args[2:]
    elif re.fullmatch(r"-(\d+|[A-Z]\w*|(?!fx|xf)\w{3,})", first):
        word, call.args = first[1:], call.args[1:]
    if not (name := signals.name_of(word)):
        raise ProgramError(f"bad signal name '{word}'")
    if name in _STOPPING:
        raise ProgramError("stopping a process is not simulated here")
    return name


def _send(call: TaskCall, row: ProcessRow, name: str) -> str:
    """Why it failed, if it did."""
    if row.uid != call.host.user.uid and not call.host.user.can("KILL"):
        return "Operation not permitted"
    if name != "EXIT":
        call.save_files()
        row.signal(name)
    return ""
