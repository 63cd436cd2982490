"""What a program is handed by a `Shell`, where it prints as it goes and moves the clock when it waits."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar

from playground.host.bash.computing import Meter
from playground.host.bash.syntax import Head
from playground.host.call import ProgramCall
from playground.host.output import Chunk, Printed, Stream
from playground.host.program import Program, ProgramError
from playground.host.stops import LimitReached, format_size
from playground.limits import MIB
from playground.machinery.dice import Dice
from playground.messages import N_

PIPE_BYTES = 16 * MIB
"""The limit on output is for the screen, and this one for what goes into a pipe or a file."""
NEEDS_TERMINAL = N_("A command that holds the terminal must be typed at the prompt, first in its pipeline.")


class ShellContext(Protocol):
    """What a shell needs of whoever runs it."""

    @property
    def now_ms(self) -> int: ...

    @property
    def meter(self) -> Meter: ...

    @property
    def dice(self) -> Dice: ...

    @property
    def job(self) -> object | None:
        """Once a program has become the foreground job, the rest of its statement does not run."""

    def pause(self, duration_ms: int | None, what: str) -> None: ...

    def run(self, program: Program, call: "ShellCall[Any]") -> int:
        """Every call of a program passes through here."""


Context_co = TypeVar("Context_co", bound=ShellContext, covariant=True)


@dataclass
class ShellCall(ProgramCall, Generic[Context_co]):
    context: Context_co
    foreground: Callable[["ShellCall[Any]"], Head | None]
    spawn: Callable[["ShellCall[Any]", str], int]
    """Runs a script in a child shell, with this call's input, output, environment and files."""
    printed: list[Printed] = field(default_factory=list)
    stdout_length: int = 0
    answers: list[str] = field(default_factory=list)
    """What has been typed in reply to the program's questions."""
    depth: int = 0
    """How many programs, such as `timeout` or `sudo`, it runs inside."""
    is_in_plain_pipeline: Callable[[], bool] = bool
    """Whether its statement holds nothing that would run after it."""

    @property
    def now_ms(self) -> int:
        return self.context.now_ms

    @property
    def meter(self) -> Meter:
        return self.context.meter

    def emit(self, stream: Stream, text: str) -> None:
        self.printed.append(Printed(self.context.now_ms, Chunk(stream, text)))

    def out(self, text: str) -> None:
        """This is also where a long-running program is stopped."""
        self.context.meter.check()
        self.stdout_length += len(text)
        if self.stdout_length > PIPE_BYTES:
            raise LimitReached(f"{format_size(PIPE_BYTES)} of output from one program")
        self.emit("stdout", text)

    def err(self, text: str) -> None:
        self.emit("stderr", text)

    def tip(self, text: str) -> None:
        self.emit("tip", text)

    def pause(self, duration_ms: int | None, what: str) -> None:
        self.context.pause(duration_ms, what)

    def roll(self) -> int:
        return self.context.dice.below(2**31)

    def take_terminal(self, what: str) -> Head:
        """Where this call stands in its statement, if it may become the foreground job."""
        head = self.foreground(self)
        if head is None:
            self.tip(NEEDS_TERMINAL)
            raise ProgramError(
                f"{what} inside a loop, a script, another command or the background is not simulated here"
            )
        return head
