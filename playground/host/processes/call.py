"""What a program is handed by a task, where its output and the time that it takes are added up."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

from playground.host.call import ProgramCall
from playground.host.processes import signals
from playground.host.processes.process_host import ProcessHost, Running, visible_rows
from playground.host.processes.state import Task
from playground.host.processes.table import ProcessRow
from playground.host.processes.wording import Speaker
from playground.machinery.objects import Json

TIMED_OUT = 124
_MOST = 2**50


@dataclass
class TimeLimit:
    """What `timeout` has set."""

    deadline_ms: int
    status: int
    has_passed: bool = False

    @classmethod
    def of(cls, host: ProcessHost, deadline_ms: int, signal: str | None) -> Self:
        """busybox's `timeout` becomes the command, and so has the status that the signal leaves."""
        is_signals = host.dialect == "busybox" or signal == "KILL"
        return cls(deadline_ms, signals.status_for(signal or "TERM") if is_signals else TIMED_OUT)


@dataclass
class TaskCall(ProgramCall):
    running: Running
    task: Task
    started_ms: int
    save_files: Callable[[], None]
    """Brings the host's files up to date with what the script has written."""
    speaker: Speaker
    limits: list[TimeLimit]
    stdout: list[str] = field(default_factory=list)
    stderr: list[str] = field(default_factory=list)
    takes_ms: int | None = 0

    @property
    def host(self) -> ProcessHost:
        return self.running.host

    @property
    def now_ms(self) -> int:
        return self.started_ms

    def out(self, text: str) -> None:
        self.stdout.append(text)

    def err(self, text: str) -> None:
        self.stderr.append(text)

    def tip(self, text: str) -> None:
        """Nobody is there to read it."""

    def pause(self, duration_ms: int | None, what: str) -> None:
        self.takes_ms = None if duration_ms is None or self.takes_ms is None else self.takes_ms + duration_ms

    def use(self, cpu_millis: int, memory_bytes: int, duration_ms: int | None) -> None:
        """The program takes this long, and holds these meanwhile."""
        self.task.demand.cpu_millis, self.task.demand.memory_bytes = min(cpu_millis, _MOST), min(memory_bytes, _MOST)
        self.pause(duration_ms, "its work")

    def roll(self) -> int:
        return self.host.roll()

    def redirection_failure(self, operator: str, error: OSError) -> tuple[str, int]:
        return self.speaker.open_failure(operator, error)

    def again(self, delay_ms: int, memo: Json) -> None:
        """The statement runs again after the delay, and this program then finds the memo."""
        self.task.memos[shlex.join([self.name, *self.args])], self.task.repeats = memo, True
        self.pause(delay_ms, "its next turn")

    @property
    def memo(self) -> Json | None:
        return self.task.memos.get(shlex.join([self.name, *self.args]))

    def processes(self) -> list[ProcessRow]:
        """All that it can see, itself among them."""
        return visible_rows(self.running, self.task, [self.name, *self.args], self.now_ms)
