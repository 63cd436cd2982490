"""What a command of ours is handed."""

from collections.abc import Callable
from dataclasses import dataclass, field

from playground.host.bash.syntax import Head
from playground.host.files import Files
from playground.host.output import Chunk, Printed, Stream
from playground.host.stops import LimitReached, format_size
from playground.limits import MIB
from playground.messages import N_
from playground.sandbox.context import InputContext

PIPE_BYTES = 16 * MIB
"""The limit on output is for the screen, and this one for what goes into a pipe or a file."""
NEEDS_TERMINAL = N_("A command that holds the terminal must be typed at the prompt, first in its pipeline.")


@dataclass
class ShellCall:
    context: InputContext
    name: str
    args: list[str]
    stdin: str
    env: dict[str, str]
    files: Files
    foreground: Callable[["ShellCall"], Head | None]
    spawn: Callable[["ShellCall", str], int]
    """Runs a script in a child shell, with this call's input, output, environment and files."""
    printed: list[Printed] = field(default_factory=list)
    stdout_length: int = 0

    def emit(self, stream: Stream, text: str) -> None:
        self.printed.append(Printed(self.context.cluster.now_ms, Chunk(stream, text)))

    def out(self, text: str) -> None:
        """A command prints as it goes, so this is also where a long one is stopped."""
        self.context.meter.check()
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
            raise ProgramError(
                f"{what} inside a loop, a script, another command or the background is not simulated here"
            )
        return head


class ProgramError(Exception):
    """Printed after the command's name."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status


Command = Callable[[ShellCall], int]
