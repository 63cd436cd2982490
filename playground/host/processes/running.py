"""Starts processes, and runs those of several hosts together in the order of time."""

import re
import shlex
from collections.abc import Sequence

from playground.host.bash.stack import on_own_stack
from playground.host.processes.call import TimeLimit
from playground.host.processes.launching import NoInterpreter, Script, script_for, without_wrappers
from playground.host.processes.process_host import ProcessHost, Running
from playground.host.processes.scripts import MOST_TASKS
from playground.host.processes.starting import finish, new_task
from playground.host.processes.state import Demand, Output, Process, StartError, Task, TaskShellState
from playground.host.processes.statements import SLOWEST_PACE_MS
from playground.host.processes.tasks import Walker
from playground.host.processes.workbench import Workbench

EFFORT_IN_ONE_GO = 12_000
"""For all the tasks together. Those that are still behind then drop the time that they missed."""


def spawn(
    host: ProcessHost,
    argv: Sequence[str],
    now_ms: int,
    *,
    pid: int,
    stdin: str = "",
    holds_input: bool = False,
    interactive: bool = False,
    stand_in: str = "",
) -> Process:
    """A program that holds its input waits for more. The stand-in runs for a missing one. Raises `StartError`."""
    if not argv:
        raise StartError("no command specified")
    words = without_wrappers(host, argv)
    try:
        command = Script(shlex.join([host.find_program(words[0]) or "", *words[1:]]), interpreter="")
        script = script_for(host, words, host.working_dir, host.env.get("PATH", "")) or command
    except NoInterpreter as error:
        script = Script(f"echo {shlex.quote(str(error))} >&2; exit 1", interpreter="")
    except StartError as error:
        if len(words) < len(argv):
            script = Script(shlex.join(argv), interpreter="")
        elif stand_in and "permission denied" not in str(error):
            script = Script(stand_in, interpreter="")
        else:
            raise
    process = Process(list(argv), pid=pid)
    if script.text is not None:
        process.stdin, process.holds_input = stdin, holds_input
    elif interactive:
        process.interactive, process.cwd = True, host.working_dir
    else:
        process.holds_input = holds_input
        script = script._replace(text="read _" if holds_input else stdin)
    new_task(process, script, now_ms, TaskShellState())
    summarize(process, now_ms)
    return process


def feed(process: Process, line: str) -> None:
    """Give an interactive shell a line, in the place of whatever it was doing."""
    if process.tasks:
        main, *others = process.tasks
        main.script, main.at, main.wake_ms, main.is_unchecked, process.idle = line.replace("\0", ""), 0, 1, True, False
        main.items, main.follows, main.waits, main.waits_as, main.frames = {}, {}, [], "", []
        main.repeats, main.wants_input, main.memos, main.is_replaced = False, False, {}, False
        main.demand = Demand()
        process.tasks = [main, *(other for other in others if other.is_background)]


def give_input(process: Process, text: str, now_ms: int, *, closes: bool) -> None:
    process.stdin, process.holds_input = process.stdin + text, not closes
    for task in process.tasks:
        task.wake_ms = now_ms if task.wants_input else task.wake_ms
    summarize(process, now_ms)


def take_orphans(process: Process) -> list[Task]:
    """Those that a guest has left. An interactive shell keeps only the jobs that may still print to its terminal."""
    orphans, process.left_behind = process.left_behind, []
    if process.idle:
        orphans = [task for task in process.tasks if task.is_background and not task.waits and _is_quiet(task)]
        process.tasks = [task for task in process.tasks if task not in orphans]
    for task in orphans:
        task.argv = task.argv or process.argv
    return orphans


def _is_quiet(task: Task) -> bool:
    return ">" in task.script or not re.search(r"\b(echo|printf|date|cat|tail|wget|curl|ping)\b", task.script)


def adopt(process: Process, orphans: Sequence[Task], now_ms: int) -> None:
    """Take over what a guest has left running. Nobody reads what it prints."""
    ids = {task.id: process.count + number for number, task in enumerate(orphans, 1)}
    process.count += len(orphans)
    for task in orphans[: max(0, MOST_TASKS - len(process.tasks))]:
        task.id, task.parent, task.waits = ids[task.id], ids.get(task.parent or 0, 0), [ids[it] for it in task.waits]
        task.is_unheard = True
        process.tasks.append(task)
    summarize(process, now_ms)


def hurry(process: Process, now_ms: int) -> None:
    """Something around it has changed, so a loop that was slowed down goes back to its own pace."""
    for task in process.tasks:
        if task.own_pace_ms is not None:
            task.wake_ms, task.own_pace_ms = max(now_ms, task.own_pace_ms), None
        task.turns = 0
    summarize(process, now_ms)


def run(processes: Sequence[Running], now_ms: int) -> None:
    """Do all that is due up to this time."""
    if _next(processes, now_ms) or any(_has_grown(it.host, task) for it in processes for task in it.process.tasks):
        on_own_stack(lambda: _Round(processes, now_ms).run())


class _Round:
    def __init__(self, processes: Sequence[Running], now_ms: int) -> None:
        self._processes, self._now_ms = processes, now_ms
        self._bench = Workbench(processes[0].host.limits)
        self._walkers: dict[int, Walker] = {}

    def run(self) -> None:
        self._follow(min(self._now_ms, found[0] if (found := _next(self._processes, self._now_ms)) else self._now_ms))
        while found := _next(self._processes, self._now_ms):
            time_ms, running, task = found
            if task.deadline_ms is not None and task.deadline_ms <= time_ms:
                task.status, task.is_killed = TimeLimit.of(running.host, time_ms, "TERM").status, True
                running.host.stop_servers(task.command_pid)
                finish(running.process, task, time_ms)
            elif self._bench.effort > EFFORT_IN_ONE_GO or self._bench.is_overtime:
                task.wake_ms = self._now_ms + (1 if task.lazy else SLOWEST_PACE_MS)
            else:
                self._walk(running, task, time_ms)
                self._follow(time_ms)
        for walker in self._walkers.values():
            walker.close()
        self._bench.save()
        if self._bench.is_full:
            for running in self._processes:
                running.write(Output(self._now_ms, "stderr", "sh: write error: No space left on device\n"))
        for running in self._processes:
            summarize(running.process, self._now_ms)

    def _walker(self, running: Running, task: Task) -> Walker:
        if id(task) not in self._walkers:
            heard = running._replace(write=lambda output: None) if task.is_unheard else running
            self._walkers[id(task)] = Walker(heard, task, self._bench, self._now_ms)
        return self._walkers[id(task)]

    def _walk(self, running: Running, task: Task, time_ms: int) -> None:
        walker = self._walker(running, task)
        walker.walk(time_ms)
        if walker.has_skipped:
            walker.has_skipped = False
            # As after a rotation, what is left of a log has no gap.
            for other in self._processes:
                if other is running or any(each.follows for each in other.process.tasks):
                    other.host.clear_log()

    def _follow(self, time_ms: int) -> None:
        for running in self._processes:
            for task in list(running.process.tasks):
                if task.follows and self._walker(running, task).has_news():
                    self._walk(running, task, time_ms)


def _wake_ms(task: Task) -> int | None:
    return min(filter(None, (task.wake_ms, task.deadline_ms)), default=None)


def _next(processes: Sequence[Running], now_ms: int) -> tuple[int, Running, Task] | None:
    """The task that is due first. Only a lazy one can run in the past."""
    due = [
        (wake_ms if task.lazy else now_ms, running, task)
        for running in processes
        for task in running.process.tasks
        if (wake_ms := _wake_ms(task)) and wake_ms <= now_ms
    ]
    return min(due, key=lambda found: found[0], default=None)


def _has_grown(host: ProcessHost, task: Task) -> bool:
    return any(len(host.read(path) or b"") != size for path, size in task.follows.items())


def summarize(process: Process, now_ms: int) -> None:
    tasks = process.tasks
    timed = [task.deadline_ms if task.lazy else _wake_ms(task) for task in tasks]
    process.wake_ms = min(filter(None, map(_wake_ms, tasks)), default=None)
    process.due_ms = min(filter(None, timed), default=None) if tasks else now_ms
    process.restless = any(task.lazy == "local" for task in tasks)
    if tasks and process.interactive:
        process.cwd = tasks[0].shell.cwd or process.cwd
