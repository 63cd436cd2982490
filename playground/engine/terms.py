"""What a learner may use in an attempt, beyond typing commands."""

from dataclasses import dataclass
from enum import StrEnum, auto

from playground.engine.protocol import messages


class Aid(StrEnum):
    PAUSE = auto()
    SKIP = auto()
    UNDO = auto()
    REDO = auto()
    RESTART = auto()
    RESET = auto()
    PREVIEW = auto()
    HINTS = auto()
    TIPS = auto()
    WHY = auto()
    FIXES = auto()
    SOLUTIONS = auto()


class NotAllowed(Exception):
    """The message asks for an aid that the terms forbid."""


@dataclass(frozen=True)
class Terms:
    forbidden: frozenset[Aid] = frozenset()

    def allows(self, aid: Aid) -> bool:
        """The one check: for a client's messages, for what a worker adds to the output, and for what a page shows."""
        return aid not in self.forbidden

    def check(self, message: messages.ClientMessage) -> None:
        if (aid := _aid_needed_by(message)) and not self.allows(aid):
            raise NotAllowed(aid)


_AID_BY_TYPE = {
    "pause": Aid.PAUSE,
    "skip": Aid.SKIP,
    "undo": Aid.UNDO,
    "redo": Aid.REDO,
    "restart": Aid.RESTART,
    "reset": Aid.RESET,
    "preview": Aid.PREVIEW,
    "hint": Aid.HINTS,
}


def _aid_needed_by(message: messages.ClientMessage) -> Aid | None:
    """Resuming needs none, since the terms may have changed during the pause."""
    is_resuming = isinstance(message, messages.Pause) and not message.paused
    return None if is_resuming else _AID_BY_TYPE.get(message.type)
