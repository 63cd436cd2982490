"""What every program is handed, on any host."""

import logging
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass

from playground.host.bash.computing import Meter
from playground.host.bash.mending.commands import UMASK
from playground.host.bash.wording import without_guesses
from playground.host.files import Files
from playground.host.host import Host
from playground.host.program import Program, ProgramError
from playground.host.raw import as_bytes, as_text

logger = logging.getLogger(__name__)


@dataclass
class ProgramCall(ABC):
    name: str
    args: list[str]
    stdin: str
    """Like all that programs print, it has the stand-ins of `host.raw` for bytes that are not UTF-8."""
    env: dict[str, str]
    files: Files

    def __post_init__(self) -> None:
        self.stdin = without_guesses(self.stdin)
        if re.fullmatch("[0-7]{1,4}", mask := self.env.get(UMASK, "")):
            self.files.umask = int(mask, 8)

    @property
    def host(self) -> Host:
        return self.files.fs.host

    @property
    def stdin_bytes(self) -> bytes:
        return as_bytes(self.stdin)

    def out_bytes(self, content: bytes) -> None:
        self.out(as_text(content))

    @property
    def meter(self) -> Meter:
        """A task has no meter for its whole run, so each of its programs gets its own."""
        return Meter(self.host.limits)

    def redirection_failure(self, operator: str, error: OSError) -> tuple[str, int]:
        """What the shell says when it cannot open a file, and the command's status."""
        return f"bash: {error.filename}: {error.strerror}\n", 1

    @property
    @abstractmethod
    def now_ms(self) -> int: ...

    @abstractmethod
    def out(self, text: str) -> None: ...

    @abstractmethod
    def err(self, text: str) -> None: ...

    @abstractmethod
    def tip(self, text: str) -> None:
        """Say something of the playground's own beside the output, if a learner is there to read it."""

    @abstractmethod
    def pause(self, duration_ms: int | None, what: str) -> None:
        """The program takes this long, waiting for `what`. With None, it never returns."""

    @abstractmethod
    def roll(self) -> int:
        """A random number that follows the seed."""


def exit_status_of(program: Program, call: ProgramCall) -> int:
    """Run the program, and print whatever made it fail."""
    try:
        return program.run(call)
    except ProgramError as error:
        call.err(f"{call.name}: {error}\n")
        return error.status
    except OSError as error:
        call.err(f"{call.name}: {error.filename}: {error.strerror}\n")
    except Exception as error:
        logger.exception("Unexpected error in %s", [call.name, *call.args])
        call.err(f"{call.name}: internal error of the playground ({type(error).__name__})\n")
    return 1


def not_found(call: ProgramCall) -> int:
    call.err(f"bash: {call.name}: command not found\n")
    return 127


def not_simulated(call: ProgramCall) -> int:
    call.err(f"{call.name} is not simulated here\n")
    return 127
