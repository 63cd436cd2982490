"""Runs a task's statements, and has it wait for the time that they take."""

import re

from playground.host.processes import spinning
from playground.host.processes.compiler import ScriptStep, compile_script
from playground.host.processes.process_host import Running
from playground.host.processes.starting import runnable
from playground.host.processes.state import WHOLE_CPU_MILLIS, Output, Task
from playground.host.processes.task_shell import StatementResult, TaskShell
from playground.host.processes.workbench import Workbench
from playground.machinery.clock import SECOND_MS

TURNS_AT_OWN_PACE = 1000
"""A task with a timer slows down after this many sleeps, until its host or the network changes."""
NETWORK_TURNS_AT_OWN_PACE = 150
SLOWING_MS = 5 * SECOND_MS
SLOWEST_PACE_MS = 600 * SECOND_MS
SHORTEST_SLEEP_MS = 100


class StatementRunner:
    """The lowest of the three layers of a `Walker`."""

    def __init__(self, running: Running, task: Task, bench: Workbench, until_ms: int) -> None:
        self.running, self.task, self._bench, self._until_ms = running, task, bench, until_ms
        if task.is_unchecked:
            task.script, task.is_unchecked = runnable(running.host, running.process, task, task.script), False
        self._steps = compile_script(task.script)
        self._shell = TaskShell(running, task, bench)
        self._now_ms = self._turns = 0
        self.has_skipped = False

    def _run(self, text: str, step: ScriptStep) -> bool:
        task, text = self.task, spinning.rewritten(text)
        if self.running.host.stand_in and step.is_simple:
            text = self._with_stand_in(text)
        is_redirected = "2>" in step.redirects + task.redirects and re.fullmatch(r"[\w.-]+", step.name)
        if is_redirected and text.startswith(step.name) and not self._shell.has_command(step.name):
            # Otherwise bashkit's own words would go into the file.
            text = f"_missing {text}"
        if task.redirects:
            text = f"{{ {text}\n}} {task.redirects}"
        task.wants_input = task.repeats = False
        result = self._shell.execute(text, self._now_ms, is_test=step.is_test or self._is_tested)
        if task.is_killed:
            return True
        if task.is_in_statement:
            task.at, task.command = task.at - 1, list(result.command)
            if task.repeats:
                self._sleep(result.takes_ms or 0)
            return False
        task.memos = {}
        return self._after(result, step)

    def _with_stand_in(self, text: str) -> str:
        """In an unknown image, a program that we do not have is taken for the image's own, if nothing follows it."""
        name, task = re.match(r"(?:\w+=\S* +)*([\w./-]+)(?: |$)", text), self.task
        if not name or name[1] in task.functions or self._shell.has_command(name[1]):
            return text
        is_last = task.is_replaced or (task.at >= len(self._steps) and not task.frames)
        stands_in = is_last and not self.running.process.guest_of
        return self.running.host.stand_in if stands_in else f"_unsimulated {name[1]}"

    def _after(self, result: StatementResult, step: ScriptStep) -> bool:
        task = self.task
        task.status = result.status
        if result.takes_ms != 0:
            task.command, task.ends_on_failure = list(result.command), self._is_strict(step)
        if result.exited:
            task.exits = True
        if result.is_busy:
            self._be_busy(forever=True)
        elif result.takes_ms:
            self._sleep(result.takes_ms)
        elif result.takes_ms is None:
            task.demand.requests = {}
        return result.takes_ms == 0

    def _sleep(self, duration_ms: int) -> None:
        task = self.task
        if task.demand.requests:
            task.demand.waited_ms += duration_ms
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
        self.task.lazy, self.task.demand.cpu_millis = "", 0 if self.task.demand.requests else WHOLE_CPU_MILLIS
        if not forever:
            self.task.turns += TURNS_AT_OWN_PACE // 4
            self._sleep(SECOND_MS)
            if self.task.own_pace_ms is not None:
                self.task.wake_ms = None

    def _failed(self, status: int, step: ScriptStep) -> StatementResult:
        return StatementResult(status, self.task.is_replaced or self._is_strict(step), 0)

    @property
    def _is_tested(self) -> bool:
        """Inside a function whose status is tested, `set -e` does not hold."""
        return any(frame.is_test for frame in self.task.frames)

    def _is_strict(self, step: ScriptStep) -> bool:
        return "-e" in self._shell.options and not (step.is_test or self._is_tested)

    def _complain(self, message: str) -> None:
        self._say(self._shell.speaker.reworded(f"bash: {message}"))

    def _say(self, line: str) -> None:
        self.running.write(Output(self._now_ms, "stderr", f"{line}\n"))
