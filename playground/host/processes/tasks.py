"""Walks the steps of a process's tasks: its script, and the scripts that it started."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import replace

from playground.host.durations import parse_duration_ms
from playground.host.processes.compiler import ScriptStep, compile_script
from playground.host.processes.launching import Script, script_for
from playground.host.processes.process_host import Running
from playground.host.processes.state import Lap, Output, Process, StartError, Task, TaskShellState
from playground.host.processes.task_shell import StatementResult, TaskShell
from playground.host.processes.workbench import Workbench
from playground.machinery.clock import SECOND_MS

STEPS_AT_ONCE = 3000
"""Past this many with no sleep, a task is taken to be busy."""
TURNS_AT_ONCE = 100
"""The same, for the turns of an endless loop."""
TURNS_KEPT = 250
"""Of a lazy loop's turns, only the last are worked out."""
TURNS_AT_OWN_PACE = 1000
"""A task with a timer slows down after this many sleeps, until its host or the network changes."""
NETWORK_TURNS_AT_OWN_PACE = 150
SLOWING_MS = 5 * SECOND_MS
SLOWEST_PACE_MS = 600 * SECOND_MS
SHORTEST_SLEEP_MS = 100
MOST_TASKS = 32
MOST_ITEMS = 10_000


def new_task(process: Process, script: Script, now_ms: int, shell: TaskShellState) -> Task:
    if script.options:
        shell = replace(shell, options=list(script.options))
    if script.arguments:
        shell = replace(shell, declarations=[shlex.join(["set", "--", *script.arguments])])
    process.count += 1
    task = Task(process.count, (script.text or "").replace("\0", ""), shell=shell, wake_ms=now_ms)
    process.tasks.append(task)
    return task


class Walker:
    """Moves one task forward, until it has to wait."""

    def __init__(self, running: Running, task: Task, bench: Workbench, until_ms: int) -> None:
        self.running, self.task, self._bench, self._until_ms = running, task, bench, until_ms
        self._steps = compile_script(task.script)
        self._shell = TaskShell(running, task, bench)
        self._now_ms = self._turns = 0
        self.has_skipped = False

    def close(self) -> None:
        """Only a task with more to do needs its variables."""
        task, process = self.task, self.running.process
        if process.interactive or task.at < len(self._steps) or task.on_exit is not None:
            task.shell = self._shell.state()
        self._shell.close()

    def has_news(self) -> bool:
        """Whether a file that the task follows has changed its size."""
        return any(self._shell.size_of(path) != size for path, size in self.task.follows.items())

    def walk(self, now_ms: int) -> None:
        task, self._now_ms, self._turns = self.task, now_ms, 0
        task.wake_ms = task.own_pace_ms = None
        self.running.process.busy = False
        for _ in range(STEPS_AT_ONCE):
            if task.exits or task.at >= len(self._steps):
                self._finish()
                return
            step = self._steps[task.at]
            task.at += 1
            if not self._take(step):
                return
            if self._bench.is_overtime:
                break
        self._be_busy(forever=False)

    def _take(self, step: ScriptStep) -> bool:
        """Whether the next step follows at once."""
        task = self.task
        match step.op:
            case "run":
                return self._run(step.text, step)
            case "call":
                return self._call(step)
            case "fork" | "subshell":
                child = self._start(Script(step.text), self._shell.state())
                task.status = 0
                return step.op == "fork" or self._wait_for(child, step)
            case "for":
                words = self._shell.execute(step.text, self._now_ms, is_test=True).words or []
                task.items[str(task.at)], task.status = words[:MOST_ITEMS][::-1], 0
            case "next" if items := task.items[str(task.at - 1)]:
                self._shell.execute(f"{step.text}={shlex.quote(items.pop())}", self._now_ms, is_test=True)
            case "not" | "ok":
                task.status = int(step.op == "not" and not task.status)
            case "again":
                task.at = step.target
                return self._turn(step)
            case "if_ok" | "if_failed" if (step.op == "if_ok") == bool(task.status):
                pass
            case _:
                task.at = step.target
        return True

    def _run(self, text: str, step: ScriptStep) -> bool:
        task = self.task
        if self.running.host.stand_in and not self.running.process.guest_of:
            text = self._with_stand_in(text)
        result = self._shell.execute(text, self._now_ms, is_test=step.is_test)
        if task.follows:
            task.at -= 1
            return False
        return self._after(result)

    def _with_stand_in(self, text: str) -> str:
        """In an unknown image, a program that we do not have is taken for the image's own."""
        name = re.match(r"(?:exec +)?([\w./-]+)(?: |$)", text)
        return self.running.host.stand_in if name and not self._shell.has_command(name[1]) else text

    def _after(self, result: StatementResult) -> bool:
        task = self.task
        task.status = result.status
        if result.exited:
            task.exits = True
        if result.is_busy:
            self._be_busy(forever=True)
        elif result.takes_ms:
            self._sleep(result.takes_ms)
        return result.takes_ms == 0

    def _sleep(self, duration_ms: int) -> None:
        task = self.task
        if not task.lazy:
            duration_ms = max(duration_ms, SHORTEST_SLEEP_MS)
            task.turns += 1
            uses_network = self.running.host.watches_network
            extra_turns = task.turns - (NETWORK_TURNS_AT_OWN_PACE if uses_network else TURNS_AT_OWN_PACE)
            if extra_turns > 0 and not self.running.process.guest_of:
                task.own_pace_ms = self._now_ms + duration_ms
                duration_ms = max(duration_ms, min(extra_turns * SLOWING_MS, SLOWEST_PACE_MS))
        task.wake_ms = self._now_ms + duration_ms

    def _be_busy(self, *, forever: bool) -> None:
        self.running.process.busy = True
        self.task.lazy = ""
        if not forever:
            self.task.turns += TURNS_AT_OWN_PACE // 4
            self._sleep(SECOND_MS)
            if self.task.own_pace_ms is not None:
                self.task.wake_ms = None

    def _turn(self, step: ScriptStep) -> bool:
        task = self.task
        if not step.endless:
            return True
        self._turns += 1
        if self._turns == TURNS_AT_ONCE:
            self._be_busy(forever=True)
            return False
        may_fail = "-e" in self._shell.options and step.endless == "reading"
        if step.endless != "open" and not may_fail and not self.running.process.guest_of:
            task.lazy = step.endless
            return self._skip_ahead()
        return True

    def _skip_ahead(self) -> bool:
        """Leave out all but the last turns. Variables that count keep counting."""
        task, counters = self.task, self._shell.counters()
        last = task.lap or Lap(self._now_ms)
        period_ms = self._now_ms - last.ms
        gains = {name: value - last.counters[name] for name, value in counters.items() if name in last.counters}
        gains = {name: gain for name, gain in gains.items() if gain}
        laps = last.laps + 1
        task.lap = Lap(self._now_ms, counters, gains, min(laps, 3))
        turns = (self._until_ms - self._now_ms) // period_ms - TURNS_KEPT if period_ms and laps >= 3 else 0
        if turns <= 0:
            return True
        steady = {name: counters[name] + gain * turns for name, gain in gains.items() if last.gains.get(name) == gain}
        self._shell.execute(
            "; ".join([":", *(f"{name}={value}" for name, value in steady.items())]), self._now_ms, is_test=True
        )
        task.wake_ms = self._now_ms + turns * period_ms
        task.lap.ms, task.lap.counters = task.wake_ms, counters | steady
        self.has_skipped = True
        return False

    def _call(self, step: ScriptStep) -> bool:
        """A command that may start a script, which then becomes a task of its own."""
        task, host = self.task, self.running.host
        result = self._shell.execute(step.text, self._now_ms, is_test=step.is_test)
        words = result.words or []
        if replaces := words[:1] == ["exec"] and len(words) > 1:
            words = words[1:]
        match words:
            case [] | ["exec"]:
                return self._after(result)
            case ["trap", *rest]:
                return self._trap(rest)
            case ["wait", *_]:
                task.waits = [other.id for other in self.running.process.tasks if other.parent == task.id]
                task.status = 0
                return not task.waits
        self._bench.save()
        limit_ms = parse_duration_ms(words[1]) if words[0] == "timeout" and len(words) > 2 else None
        cwd = self._shell.cwd()
        try:
            script = Script(shlex.join(words[2:])) if limit_ms else script_for(host, words, cwd)
        except StartError:
            script = None
        if script is None:
            prefix = "".join(f"{name}={shlex.quote(value)} " for name, value in self._shell.added(result.env or {}))
            goes_on = self._run(prefix + shlex.join([host.find_program(words[0]) or words[0], *words[1:]]), step)
        else:
            child = self._start(script, TaskShellState(cwd, dict(sorted((result.env or {}).items()))))
            if child and limit_ms:
                child.deadline_ms = self._now_ms + limit_ms
            goes_on = self._wait_for(child, step)
        if replaces and not task.follows:
            task.exits = True
        return goes_on

    def _trap(self, args: Sequence[str]) -> bool:
        signals = {name.upper().removeprefix("SIG") for name in args[1:]}
        if signals & {"TERM", "15"} and args[0]:
            self.running.process.handles_term = True
        if signals & {"EXIT", "0"} and args[0] != "-":
            self.task.on_exit = args[0]
        self.task.status = 0
        return True

    def _start(self, script: Script, shell: TaskShellState) -> Task | None:
        process = self.running.process
        if len(process.tasks) >= MOST_TASKS:
            self.running.write(Output(self._now_ms, "stderr", "sh: can't fork: Resource temporarily unavailable\n"))
            return None
        child = new_task(process, script, self._now_ms, shell)
        child.parent, child.deadline_ms, child.lazy = self.task.id, self.task.deadline_ms, self.task.lazy
        return child

    def _wait_for(self, child: Task | None, step: ScriptStep) -> bool:
        if child is None:
            self.task.status = 2
            return True
        self.task.waits = [child.id]
        child.reports = "fatal" if "-e" in self._shell.options and not step.is_test else "status"
        return False

    def _finish(self) -> None:
        if (on_exit := self.task.on_exit) is not None:
            self.task.on_exit = None
            self._shell.execute(on_exit, self._now_ms, is_test=True)
        self.task.at = len(self._steps)
        finish(self.running.process, self.task, self._now_ms)


def finish(process: Process, task: Task, now_ms: int) -> None:
    """Take the task away, and wake the one that waits for it. The first takes the process with it."""
    if task.parent is None:
        if process.interactive and not task.exits:
            process.idle = True
        else:
            process.exit, process.tasks = task.status, []
        return
    process.tasks = [other for other in process.tasks if other is not task]
    for parent in process.tasks:
        if task.id in parent.waits:
            parent.waits.remove(task.id)
            if task.reports:
                parent.status = task.status
                if task.status and task.reports == "fatal":
                    parent.exits = True
            if not parent.waits:
                parent.wake_ms = now_ms
