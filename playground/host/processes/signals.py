"""What a signal does to a shell, and to the command that it is running."""

from playground.host.processes.state import Process, Task

NAMES = (
    "EXIT", "HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1", "SEGV", "USR2", "PIPE", "ALRM",
    "TERM", "STKFLT", "CHLD", "CONT", "STOP", "TSTP", "TTIN", "TTOU", "URG", "XCPU", "XFSZ", "VTALRM", "PROF", "WINCH",
    "POLL", "PWR", "SYS",
)  # fmt: skip
"""By their numbers. The first is only for traps, and for `kill -0`."""
HARMLESS = frozenset(("EXIT", "CHLD", "CONT", "URG", "WINCH"))
INIT_PID = 1
_NOTICES = {
    "HUP": "Hangup",
    "KILL": "Killed",
    "TERM": "Terminated",
    "USR1": "User defined signal 1",
    "USR2": "User defined signal 2",
    "ALRM": "Alarm clock",
    "QUIT": "Quit",
    "ABRT": "Aborted",
    "SEGV": "Segmentation fault",
}
_NOTICE_BY_STATUS = {128 + NAMES.index(name): notice for name, notice in _NOTICES.items()}


def name_of(word: str) -> str | None:
    """For `15`, `term` or `SIGTERM`."""
    if word.isdecimal():
        return NAMES[int(word)] if len(word) < 3 and int(word) < len(NAMES) else None
    return name if (name := word.upper().removeprefix("SIG")) in NAMES else None


def status_for(name: str) -> int:
    return 128 + NAMES.index(name)


def notice_for(status: int) -> str:
    """What a shell says of a child that a signal ended."""
    return _NOTICE_BY_STATUS.get(status, "")


def signal_task(process: Process, task: Task, name: str, now_ms: int) -> None:
    """A trap waits for the command that is running. Process 1 gets only the signals that it handles."""
    trap = task.traps.get(name) if name not in ("KILL", "EXIT") else None
    is_shielded = task.is_background and name in ("INT", "QUIT")
    if trap and not task.is_replaced:
        if name not in task.pending:
            task.pending.append(name)
        if task.waits_as:
            for child in process.tasks:
                child.reports = "" if child.id in task.waits else child.reports
            task.waits, task.waits_as, task.status, task.wake_ms = [], "", status_for(name), now_ms
        elif task.wake_ms is None and not (task.waits or task.command or task.follows):
            task.wake_ms = now_ms
        task.lazy, task.lap = "", None
    elif trap != "" and name not in HARMLESS and task.pid != INIT_PID and not is_shielded:
        end_task(task, status_for(name), now_ms)


def end_task(task: Task, status: int, now_ms: int) -> None:
    """At once, with no trap."""
    task.is_killed, task.traps, task.pending, task.frames, task.waits = True, {}, [], [], []
    task.exits = True
    _wake(task, status, now_ms)


def signal_command(task: Task, name: str, now_ms: int) -> None:
    if name not in HARMLESS and (name == "KILL" or task.traps.get(name) != ""):
        end_command(task, status_for(name), now_ms)


def end_command(task: Task, status: int, now_ms: int) -> None:
    """The task goes on after it, unless the command had taken its place."""
    task.at += task.is_in_statement
    task.notice = "" if task.is_replaced else notice_for(status)
    task.exits |= task.is_replaced or (bool(status) and task.ends_on_failure)
    _wake(task, status, now_ms)


def _wake(task: Task, status: int, now_ms: int) -> None:
    task.status, task.wake_ms, task.own_pace_ms, task.lazy, task.lap = status, now_ms, None, "", None
    task.follows, task.wants_input, task.repeats, task.memos = {}, False, False, {}
