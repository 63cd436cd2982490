"""What the terminal's programs are handed, beside their host. They touch nothing else."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, Protocol

from playground.cluster.client import Client
from playground.cluster.client.machines import MachineAccess
from playground.host.bash.computing import Meter
from playground.host.bash.shell_state import ShellState
from playground.host.output import Stream
from playground.host.shell_call import ShellCall, ShellContext
from playground.programs.background_jobs import Background
from playground.programs.jobs import Forward, Job, Suspended

LONGEST_COMMAND = 160


class CommandClock(Protocol):
    @property
    def meter(self) -> Meter: ...

    @property
    def has_deadline(self) -> bool:
        """Whether a `timeout` is running."""

    def wait(self, done: Callable[[], bool], *, timeout_ms: int | None, what: str) -> bool:
        """Move the virtual clock until `done()` holds, and return False if the timeout comes first."""

    def timeout(self, duration_ms: int) -> AbstractContextManager[int]:
        """Waits inside end with `TimedOut` at the deadline, which is yielded."""


class Login(NamedTuple):
    """A shell that `ssh`, `sudo` or `su` has started, and that takes the terminal."""

    shell: ShellState
    farewell: str
    """Printed when it ends."""
    is_interactive: bool = True
    """Otherwise it ends with its one command, such as an editor."""
    kubectl: Suspended | None = None
    """The one that has come here from a pod, and is resumed with the shell's status."""


class Ports(Protocol):
    """The port-forwards of all terminals, in the foreground and the background."""

    @property
    def forwards(self) -> list[Forward]: ...

    def note_connection(self, forward: Forward, port: int, is_lost: bool) -> None: ...


class HelpLine(Protocol):
    @property
    def usage(self) -> str: ...

    @property
    def summary(self) -> str: ...


class TerminalContext(ShellContext, Protocol):
    command_id: str
    history: list[str]
    job: Job | None
    """Set by the program that becomes the foreground job."""
    background: Background
    job_pid: int | None
    """Of the background job that the program runs in."""
    logins: list[Login]
    has_other_terminals: bool
    has_terminal: bool

    @property
    def translate(self) -> Callable[[str], str]:
        """For what the playground's own programs say of themselves. Real programs' output is never translated."""

    @property
    def ports(self) -> Ports: ...

    def passing_jobs_output(self, take: Callable[[Stream, str], None]) -> AbstractContextManager[None]:
        """Inside the block, what the terminal's background jobs print goes there."""

    @property
    def waiter(self) -> CommandClock: ...

    @property
    def extras(self) -> Mapping[str, HelpLine]:
        """The programs that a layer above has brought along, by name."""

    @property
    def faults(self) -> Sequence[str]:
        """Those that a node can report."""

    def client(self, field_manager: str, command: str) -> Client:
        """An administrator's client, whose writes are put down to this command line."""

    def run_in(self, call: ShellCall[Any], state: ShellState, script: str, farewell: str = "") -> int:
        """Run a script with the call's input and output, in a shell that may be another user's or machine's."""

    def machines(self, command: str) -> AbstractContextManager[MachineAccess]:
        """What is switched inside the block is put down to this command line, and takes effect at its end."""


TerminalCall = ShellCall[TerminalContext]


def command_line(call: TerminalCall) -> str:
    """As the log of writes shows it."""
    text = " ".join(shlex.join([call.name, *call.args]).split())
    return text if len(text) <= LONGEST_COMMAND else f"{text[: LONGEST_COMMAND - 1]}…"
