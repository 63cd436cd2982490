"""What a command of ours is handed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from playground.cluster.cluster import Cluster
from playground.host.computing import Meter
from playground.host.files import Files
from playground.host.stops import LimitReached, format_size
from playground.host.syntax import Head
from playground.limits import MIB
from playground.machinery.dice import Dice
from playground.messages import N_
from playground.sandbox.outcome import Chunk, Stream
from playground.sandbox.terminal.jobs import Forward, Job
from playground.sandbox.terminal.recorder import Printed
from playground.sandbox.terminal.waiting import Waiter

PIPE_BYTES = 16 * MIB
"""The limit on output is for the screen, and this one for what goes into a pipe or a file."""
NEEDS_TERMINAL = N_("A command that holds the terminal must be typed at the prompt, first in its pipeline.")


@dataclass
class Run:
    """What all the commands of one input share."""

    cluster: Cluster
    command_id: str
    waiter: Waiter
    dice: Dice
    """The shell's own, so that a `$RANDOM` changes nothing in the cluster."""
    history: list[str]
    job: Job | None = None
    """Set by the command that becomes the foreground job."""
    extras: "Extras" = field(default_factory=dict)
    forwards: list[Forward] = field(default_factory=list)
    has_terminal: bool = False
    translate: Callable[[str], str] = str
    """For what the playground's own commands say of themselves. Real programs' output is never translated."""

    @property
    def meter(self) -> Meter:
        return self.waiter.meter


@dataclass
class Call:
    run: Run
    name: str
    args: list[str]
    stdin: str
    env: dict[str, str]
    files: Files
    foreground: Callable[["Call"], Head | None]
    spawn: Callable[["Call", str], int]
    """Runs a script in a child shell, with this call's input, output, environment and files."""
    printed: list[Printed] = field(default_factory=list)
    stdout_length: int = 0

    def emit(self, stream: Stream, text: str) -> None:
        self.printed.append(Printed(self.run.cluster.now_ms, Chunk(stream, valid_text(text))))

    def out(self, text: str) -> None:
        """A command prints as it goes, so this is also where a long one is stopped."""
        self.run.meter.check()
        self.stdout_length += len(text)
        if self.stdout_length > PIPE_BYTES:
            raise LimitReached(f"{format_size(PIPE_BYTES)} of output from one program")
        self.emit("stdout", text)

    def err(self, text: str) -> None:
        self.emit("stderr", text)

    def tip(self, text: str) -> None:
        self.emit("tip", text)

    def take_terminal(self, what: str) -> Head:
        """Where this call stands in its statement, if it may become the foreground job."""
        head = self.foreground(self)
        if head is None:
            self.tip(NEEDS_TERMINAL)
            raise CommandError(
                f"{what} inside a loop, a script, another command or the background is not simulated here"
            )
        return head


class CommandError(Exception):
    """Printed after the command's name."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status


Command = Callable[[Call], int]


@dataclass(frozen=True)
class Extra:
    """A command that a layer above the sandbox brings along."""

    command: Command
    usage: str
    summary: str
    """With the usage, its line in `help`."""
    candidates: Callable[[list[str], Cluster, str], list[str]]
    """For Tab: what can follow these arguments, given the cluster and kubectl's current namespace."""


Extras = Mapping[str, Extra]


def valid_text(text: str) -> str:
    """Without lone surrogates, which JSON and YAML can carry but UTF-8 cannot."""
    return text.encode(errors="replace").decode()


def text_of(printed: list[Printed], *streams: Stream) -> str:
    return "".join(chunk.text for _, chunk in printed if chunk.stream in streams)
