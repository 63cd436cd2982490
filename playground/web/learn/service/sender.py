"""What a client tells the service along with a message, and what it gets back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from playground.engine.protocol import messages
from playground.engine.view import View
from playground.sandbox.outcome import Frame
from playground.web.learn.models import Attempt, JournalEntry


@dataclass(frozen=True)
class Sender:
    """The state of the client that sends a message. The defaults suit one that shows nothing."""

    focus: messages.Focus = field(default_factory=messages.Focus)
    view: View | None = None
    playing: messages.Moment | None = None
    """The frame on show of a command that waits."""
    queued: Sequence[messages.SandboxMessage] = ()
    """What it is holding back until that command has been played."""
    known: Attempt | None = None
    """The attempt's row, if it has heard of no change since it got it."""
    is_due: Callable[[Attempt], bool] = lambda attempt: True
    """Asked before a command runs, and again before it is saved."""

    def prompt(self, terminal_id: str) -> str:
        return self.view.terminal(terminal_id).prompt if self.view else ""


class NotDue(Exception):
    """The command was not saved, because `Sender.is_due` said no."""


@dataclass(frozen=True)
class SavedCommand:
    before: Attempt
    after: Attempt
    entry: JournalEntry
    frames: list[Frame]
    """Each has a `View`. There are none if the worker failed."""
    change: str | None
    """Its line in the history, if it can be undone."""


@dataclass(frozen=True)
class Applied:
    """What a message did. All of it has been saved."""

    command: SavedCommand | None = None
    """Set if the sandbox ran the message just now."""
    attempt: Attempt | None = None
    """The row afterwards, where that spares the sender a read."""
    dropped: Sequence[messages.SandboxMessage] = ()
    """Those of `Sender.queued` that must not run any more."""
    was_reset: bool = False
    notice: str = ""
    """For the sender alone, and not yet translated."""
