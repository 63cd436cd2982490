"""A tab's queue of messages, and their rate limit."""

import asyncio
from collections import deque
from contextlib import suppress
from enum import Enum, auto
from functools import cache
from uuid import UUID

from django.conf import settings

from playground.engine.protocol import messages
from playground.rates import Allowance

BACKLOG = 200


class Notice(Enum):
    CHANGED_ELSEWHERE = auto()
    TIME_IS_UP = auto()
    CLOSED = auto()


Item = messages.ClientMessage | Notice


class Inbox:
    def __init__(self) -> None:
        self._items: asyncio.Queue[Item] = asyncio.Queue()
        self._closed = asyncio.Event()
        self.typed_ahead: deque[messages.SandboxMessage] = deque()
        self.cancelled: set[str] = set()
        """The lines that a queued Ctrl-C cancels. They are ahead of it in the queue, and must not run."""
        self.is_behind = False
        """Another tab has changed the attempt, and this one has not looked since."""

    @property
    def is_closed(self) -> bool:
        return self._closed.is_set()

    def post(self, item: Item) -> bool:
        """Queue an item, unless the page is flooding us."""
        if not isinstance(item, Notice) and self._items.qsize() + len(self.typed_ahead) >= BACKLOG:
            return False
        if item is Notice.CHANGED_ELSEWHERE:
            if self.is_behind:
                return True  # One look catches up with any number of changes.
            self.is_behind = True
        if isinstance(item, messages.Interrupt):
            self.cancelled |= {line.id for line in item.cancels}
        if item is Notice.CLOSED:
            self._closed.set()
        self._items.put_nowait(item)
        return True

    async def next_item(self, wake_at: float | None, *, is_playing: bool) -> Item:
        if self.typed_ahead and not is_playing:
            return self.typed_ahead.popleft()
        try:
            async with asyncio.timeout_at(wake_at):
                return await self._items.get()
        except TimeoutError:
            return Notice.TIME_IS_UP

    async def pause(self, seconds: float) -> None:
        """Ends early if the socket closes."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._closed.wait(), seconds)


def take_turn(learner_id: UUID) -> float:
    """Returns the seconds to wait. Input over the limit is delayed, since a later command may depend on it."""
    seconds = _inputs().seconds_to_wait(learner_id)
    _inputs().spend(learner_id)
    return seconds


@cache
def _inputs() -> Allowance:
    """By learner and not by address, which a whole class may share."""
    return Allowance(settings.COMMANDS_PER_MINUTE, 60)
