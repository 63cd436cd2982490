"""A process as data, so that it goes on after a save and a load."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from playground.machinery.objects import Json

KILLED = 137
WHOLE_CPU_MILLIS = 1000
_REQUESTS_REMEMBERED = 64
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
class Frame:
    """Where a task goes on after a trap, a function or a sourced file."""

    script: str
    at: int
    items: dict[str, list[str]] = field(default_factory=dict)
    status: int | None = None
    """From before a trap, which does not change it."""
    exits: bool = False
    restore: str = ""
    """What brings back the arguments and the local variables."""
    is_test: bool = False


@dataclass(slots=True)
class Demand:
    """What a task asks of its machine and of servers, until it next does something."""

    cpu_millis: int = 0
    memory_bytes: int = 0
    requests: dict[str, int] = field(default_factory=dict)
    """By address and port, how many it has sent lately."""
    waited_ms: int = 0
    """How long it meant to sleep meanwhile, whatever pace it was really held to."""

    def count_request(self, target: str) -> None:
        if sum(self.requests.values()) >= _REQUESTS_REMEMBERED:
            self.requests = {it: count // 2 for it, count in self.requests.items() if count > 1}
            self.waited_ms //= 2
        self.requests[target] = self.requests.get(target, 0) + 1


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
    pid: int = 1
    shell_pid: int = 1
    """Its `$$`, which a subshell inherits."""
    interpreter: str = "sh"
    """Or `bash`. Empty for a command that no shell runs."""
    name: str = "sh"
    is_file: bool = False
    argv: list[str] = field(default_factory=list)
    """Empty for the process's own."""
    is_background: bool = False
    is_unheard: bool = False
    """Whoever started it has gone, and its output with them."""
    is_unchecked: bool = False
    """Its script has not been checked for syntax errors yet."""
    redirects: str = ""
    """For all its commands."""
    umask: int = 0o022
    command: list[str] = field(default_factory=list)
    """The program that it waits for."""
    is_replaced: bool = False
    """That program has taken the shell's place, as after `exec`."""
    ends_on_failure: bool = False
    """Of that program."""
    wants_input: bool = False
    repeats: bool = False
    """That program has asked for its statement to be run again."""
    memos: dict[str, Json] = field(default_factory=dict)
    waits_as: Literal["", "all", "any"] = ""
    """In the command `wait`, which a trap interrupts."""
    last_job: int = 0
    ended: dict[str, int] = field(default_factory=dict)
    """By their pids, the statuses of its last background tasks."""
    traps: dict[str, str] = field(default_factory=dict)
    pending: list[str] = field(default_factory=list)
    """The signals whose traps are still to run."""
    is_killed: bool = False
    notice: str = ""
    """What it will say of a command that a signal ended."""
    functions: dict[str, str] = field(default_factory=dict)
    """The bodies of those that take time, which bashkit cannot run."""
    frames: list[Frame] = field(default_factory=list)
    demand: Demand = field(default_factory=Demand)

    @property
    def is_in_statement(self) -> bool:
        """Whether it will run the same one again."""
        return bool(self.follows or self.wants_input or self.repeats)

    @property
    def command_pid(self) -> int:
        return self.pid if self.is_replaced else self.pid + 1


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
    pid: int = 1
    holds_input: bool = False
    """More may follow `stdin`, so a program that reads it waits."""
    left_behind: list[Task] = field(default_factory=list)
    """The background tasks of a guest that has ended, for its host to take over."""

    def new_pid(self) -> int:
        """They leave room between them for the commands that a task runs."""
        self.count += 1
        return self.pid if self.count == 1 else self.pid + 3 * self.count

    @property
    def is_lazy(self) -> bool:
        return self.wake_ms != self.due_ms
