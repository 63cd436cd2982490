"""Walks the steps of a process's tasks: its script, and the scripts that it started."""

import shlex

from playground.host.processes.compiler import ScriptStep
from playground.host.processes.scripts import ScriptRunner
from playground.host.processes.starting import finish
from playground.host.processes.state import Demand, Lap

STEPS_AT_ONCE = 3000
"""Past this many with no sleep, a task is taken to be busy."""
TURNS_AT_ONCE = 100
"""The same, for the turns of an endless loop."""
TURNS_KEPT = 250
"""Of a lazy loop's turns, only the last are worked out."""
MOST_ITEMS = 10_000
_BUILTINS = frozenset(("cd", "echo", "exit", "kill", "printf", "read", "return", "trap", "wait", "eval", ".", "source"))


class Walker(ScriptRunner):
    """Moves one task forward, until it has to wait."""

    def close(self) -> None:
        """Only a task with more to do needs its variables."""
        task, process = self.task, self.running.process
        if process.interactive or task.at < len(self._steps) or task.traps or task.frames:
            task.shell = self._shell.state()
        self._shell.close()

    def has_news(self) -> bool:
        """Whether a file that the task follows has changed its size."""
        return any(self._shell.size_of(path) != size for path, size in self.task.follows.items())

    def walk(self, now_ms: int) -> None:
        task, self._now_ms, self._turns = self.task, now_ms, 0
        task.wake_ms = task.own_pace_ms = None
        self.running.process.busy = False
        if not task.is_in_statement:
            self._end_command()
        for _ in range(STEPS_AT_ONCE):
            if not self._has_next_step():
                task.at = len(self._steps)
                finish(self.running.process, task, self._now_ms)
                return
            step = self._steps[task.at]
            task.at += 1
            self._shell.speaker = self._shell.speaker._replace(line=step.line)
            if not self._take(step):
                return
            if self._bench.is_overtime:
                break
        self._be_busy(forever=False)

    def _end_command(self) -> None:
        task = self.task
        if task.command:
            self.running.host.stop_servers(task.command_pid)
        if task.notice and not task.is_replaced:
            self._say(task.notice)
        task.exits |= task.is_replaced and bool(task.command)
        task.command, task.notice, task.ends_on_failure = [], "", False
        task.demand.cpu_millis = task.demand.memory_bytes = 0

    def _has_next_step(self) -> bool:
        """Traps that are due come first, and what has ended goes back to its caller."""
        task = self.task
        while True:
            in_trap = any(frame.status is not None for frame in task.frames)
            if task.pending and not (task.exits or task.is_in_statement or in_trap):
                self._run_trap(task.pending.pop(0))
            elif not task.exits and task.at < len(self._steps):
                return True
            elif task.frames and not task.exits:
                self._leave()
            elif task.traps.get("EXIT") and (task.exits or not self._is_at_prompt):
                task.frames = []
                self._run_trap("EXIT")
            else:
                return False

    @property
    def _is_at_prompt(self) -> bool:
        return self.running.process.interactive and self.task.parent is None

    def _is_last_command(self, step: ScriptStep) -> bool:
        """A shell lets that one take its place, except for Debian's dash and in a script's file."""
        task = self.task
        if not step.is_simple or task.at < len(self._steps) or task.frames or any(task.traps.values()):
            return False
        is_copy = not task.interpreter or task.pid != task.shell_pid
        return is_copy or not (task.is_file or self._is_at_prompt or self._shell.speaker.dialect == "dash")

    def _take(self, step: ScriptStep) -> bool:
        """Whether the next step follows at once."""
        task = self.task
        match step.op:
            case "run" | "call":
                return self._command(step)
            case "fork" | "subshell":
                return self._fork(step)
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

    def _command(self, step: ScriptStep) -> bool:
        task = self.task
        task.is_replaced |= self._is_last_command(step) and step.name not in _BUILTINS
        if step.defines:
            task.functions[step.defines[0]] = step.defines[1]
        if step.name == "return" and task.frames and task.frames[-1].status is None:
            words = self._shell.execute(step.words, self._now_ms, is_test=True).words or []
            task.status, task.at = (
                int(words[1][:9]) % 256 if words[1:] and words[1].isdecimal() else task.status,
                len(self._steps),
            )
            return True
        if step.may_start_script or step.name in task.functions or self._is_script_on_path(step.name):
            return self._call(step)
        return self._run(step.text, step)

    def _is_script_on_path(self, name: str) -> bool:
        host = self.running.host
        return bool(name) and name not in host.installed and host.entry(f"/usr/local/bin/{name}") is not None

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
            task.lazy, task.demand = step.endless, Demand()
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
