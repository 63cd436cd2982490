"""`trap` and `wait`, which work on the task itself. Each says whether the next step follows at once."""

from collections.abc import Callable, Sequence

from playground.host.processes import signals
from playground.host.processes.state import Process, Task

_LONGEST_TRAP = 16 * 1024


def trap(task: Task, args: Sequence[str], complain: Callable[[str], None], *, is_dash: bool) -> bool:
    """dash knows `TERM`, but not `SIGTERM`."""
    args = args[1:] if args[:1] == ["--"] else args
    action, words = ("-", args) if len(args) == 1 or (args and args[0].isdecimal()) else ("".join(args[:1]), args[1:])
    task.status = 0
    if not args or args[0] in ("-p", "-l"):
        complain("trap: listing is not simulated here")
        task.status = 2
        return True
    for word in words:
        if not (name := signals.name_of(word)) or (is_dash and word.upper().startswith("SIG")):
            complain(f"trap: {word}: {'is not simulated here' if word in ('ERR', 'DEBUG') else 'bad trap'}")
            task.status = 1
        elif action == "-":
            task.traps.pop(name, None)
        else:
            task.traps[name] = action[:_LONGEST_TRAP]
    return True


def wait(process: Process, task: Task, args: Sequence[str]) -> bool:
    children = [other for other in process.tasks if other.parent == task.id]
    pids = [str(pid) for arg in args if arg != "-n" for pid in [job_pid(process, task, arg) or arg]]
    awaited = [child for child in children if not pids or str(child.pid) in pids]
    task.waits, task.status = [child.id for child in awaited], task.ended.get(pids[-1], 127) if pids else 0
    task.waits_as = "" if not awaited else "any" if "-n" in args else "all"
    for child in awaited:
        child.reports = "status" if pids[-1:] == [str(child.pid)] else ""
    return not awaited


def job_pid(process: Process, task: Task, word: str) -> int | None:
    """For `%1` or `%%`."""
    jobs = [other.pid for other in process.tasks if other.parent == task.id and other.is_background]
    names = {f"%{number}": pid for number, pid in enumerate(jobs, 1)}
    return jobs[-1] if jobs and word in ("%", "%%", "%+") else names.get(word)
