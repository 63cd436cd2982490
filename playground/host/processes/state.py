"""A process as data, so that it goes on after a save and a load."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

KILLED = 137
Reach = Literal["", "printing", "reading", "local", "open"]
"""The most that an endless loop's commands do. `open` reaches beyond the host."""


class StartError(Exception):
    """The program cannot be executed."""


class Output(NamedTuple):
    time_ms: int
    stream: Literal["stdout", "stderr"]
    text: str


@dataclass(slots=True)
class TaskShellState:
    """A `ShellState` that leaves out the folder and the environment while they are the host's."""

    cwd: str | None = None
    env: dict[str, str] | None = None
    options: list[str] = field(default_factory=list)
    aliases: dict[str, str] = field(default_factory=dict)
    declarations: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Lap:
    """The last turn of a lazy loop, from which later turns are worked out."""

    ms: int
    counters: dict[str, int] = field(default_factory=dict)
    gains: dict[str, int] = field(default_factory=dict)
    laps: int = 0


@dataclass(slots=True)
class Task:
    """One running script. It waits for a time (`wake_ms`), other tasks (`waits`) or files (`follows`)."""

    id: int
    script: str
    at: int = 0
    """The next of the script's steps."""
    status: int = 0
    shell: TaskShellState = field(default_factory=TaskShellState)
    parent: int | None = None
    reports: Literal["", "status", "fatal"] = ""
    """Whether the parent takes over the status, and whether a failure ends the parent too."""
    wake_ms: int | None = None
    waits: list[int] = field(default_factory=list)
    follows: dict[str, int] = field(default_factory=dict)
    """By path, the size that `tail -f` last saw."""
    deadline_ms: int | None = None
    items: dict[str, list[str]] = field(default_factory=dict)
    """By the step of each `for`, the words still to come, last first."""
    lazy: Reach = ""
    """Set in an endless loop that stays on its host. It then has no timer, and is caught up when somebody looks."""
    lap: Lap | None = None
    turns: int = 0
    own_pace_ms: int | None = None
    """When it would wake, had it not been slowed down."""
    rolls: int = 0
    exits: bool = False
    on_exit: str | None = None


@dataclass(slots=True)
class Process:
    """A command with the scripts that it started. The first task is the command's own."""

    argv: list[str]
    tasks: list[Task] = field(default_factory=list)
    count: int = 0
    """Of the tasks ever started."""
    stdin: str = ""
    exit: int | None = None
    interactive: bool = False
    idle: bool = False
    """An interactive shell waits for a line."""
    cwd: str = ""
    """Of an interactive shell."""
    guest_of: str = ""
    """For a process started from outside, as by `kubectl exec`: the start of the host that it belongs to."""
    wake_ms: int | None = None
    """When it next does anything."""
    due_ms: int | None = None
    """When it next does anything that cannot be worked out later."""
    restless: bool = False
    """Files change before `due_ms`."""
    busy: bool = False
    handles_term: bool = False

    @property
    def is_lazy(self) -> bool:
        return self.wake_ms != self.due_ms
