"""What a program is handed by a task, where its output and the time that it takes are added up."""

from collections.abc import Callable
from dataclasses import dataclass, field

from playground.host.call import ProgramCall
from playground.host.processes.process_host import ProcessHost, Running
from playground.host.processes.state import Task


@dataclass
class TaskCall(ProgramCall):
    running: Running
    task: Task
    started_ms: int
    save_files: Callable[[], None]
    """Brings the host's files up to date with what the script has written."""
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

    def roll(self) -> int:
        return self.host.roll()
