"""An entry in a host's table of programs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Program:
    run: Callable[..., int]
    """Takes the call that the host's shell makes, and returns the exit status."""
    is_plain: bool = False
    """Typed often and with plain words, so that it pays to call it without an interpreter."""
    is_called_by_path: bool = False
    """As in `/bin/sleep`, which would otherwise be bashkit's own and really sleep."""
    interleaves: bool = False
    """Under `2>&1`, its stdout and stderr stay in the order in which it wrote them."""
    uses_network: bool = False
    is_repeatable: bool = False
    """It depends only on its input and the files, and changes nothing else, so a background job may run it again."""
    is_absent: bool = False
    """It only says that it is not here, so `which` does not find it."""


Programs = Mapping[str, Program]


class ProgramError(Exception):
    """Printed after the program's name."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status
