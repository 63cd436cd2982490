"""One thing that is wrong."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from playground.messages import N_, Message

WRONG = N_("What is wrong")
LAST_LINES = N_("The last lines of its log")


class Trouble(NamedTuple):
    sentences: tuple[Message, ...]
    report: str = ""
    """In the words of whatever failed."""
    log: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    """On a machine, the starts of the paths that the failing service or component reads."""


def trouble_lines(troubles: Sequence[Trouble], say: Callable[[Message], str]) -> Iterator[str]:
    """For the terminal."""
    for trouble in troubles:
        yield f"  {' '.join(map(say, trouble.sentences))}"
        yield from (f"    {line}" for line in trouble.report.splitlines())
        if trouble.log:
            yield f"  {say(Message(LAST_LINES))}:"
            yield from (f"    {line}" for line in trouble.log)
