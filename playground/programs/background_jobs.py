"""A command that was started with `&`. All of it is data, so that it goes on after a save and a load."""

from dataclasses import dataclass, field, replace
from typing import Self

from playground.host.bash.shell_state import ShellState
from playground.machinery.objects import Json

FIRST_PID = 4101


@dataclass
class Script:
    """The job's own text, or that of a subshell or a script which it has entered."""

    text: str
    shell: ShellState
    at: int = 0
    """The next of its steps."""
    items: dict[str, list[str]] = field(default_factory=dict)
    """By the step of each `for`, the words still to come, last first."""


@dataclass
class RecordedCall:
    """What a program has done in an unfinished statement."""

    key: int
    """A checksum of its words and input."""
    printed: list[list[str]] = field(default_factory=list)
    """Pairs of a stream and a text."""
    status: int | None = None
    """None while it has more to do."""
    ends_ms: int | None = None
    """When it returns that status. None if it never does."""
    kubectl: Json | None = None
    """The state of a kubectl command that can be resumed."""
    is_forward: bool = False


@dataclass
class Unfinished:
    """A statement that waits. bashkit cannot pause, so it is run again, and its programs answer from the record."""

    started_ms: int
    calls: list[RecordedCall] = field(default_factory=list)
    shown: dict[str, int] = field(default_factory=dict)
    """By stream, how much of its output has been shown."""
    files: dict[str, list[str | None]] = field(default_factory=dict)
    """For each file that it has written: the text before it began, if any, and as its last run left it."""


@dataclass
class BackgroundJob:
    number: int
    """As in `%1`. A job that no shell knows any more has 0."""
    pid: int
    owner: str
    """The shell that started it, as `PID/SHLVL` with the id of its job, if any; then that job's owner."""
    command: str
    command_id: str
    """Of the input that started it."""
    scripts: list[Script]
    wake_ms: int | None
    revision: int | None = None
    """If it waits for the cluster: that at its last look."""
    unfinished: Unfinished | None = None
    status: int | None = None
    """Once it has ended."""
    waits: int = 0
    rolls: int = 0

    def end(self, status: int) -> None:
        self.status, self.scripts, self.unfinished, self.wake_ms, self.revision = status, [], None, None, None

    @classmethod
    def load(cls, data: Json) -> Self:
        scripts = [Script(**it | {"shell": ShellState(**it["shell"])}) for it in data["scripts"]]
        if unfinished := data["unfinished"]:
            unfinished = Unfinished(**unfinished | {"calls": [RecordedCall(**it) for it in unfinished["calls"]]})
        return replace(cls(**data), scripts=scripts, unfinished=unfinished)


@dataclass
class Background:
    """The jobs of one terminal."""

    jobs: list[BackgroundJob] = field(default_factory=list)
    next_pid: int = FIRST_PID
    unshown: list[list[str]] = field(default_factory=list)
    """What they have printed between inputs, as pairs of a stream and a text."""

    @property
    def running(self) -> list[BackgroundJob]:
        return [job for job in self.jobs if job.status is None]

    @classmethod
    def load(cls, data: Json) -> Self:
        return replace(cls(**data), jobs=[BackgroundJob.load(job) for job in data["jobs"]])
