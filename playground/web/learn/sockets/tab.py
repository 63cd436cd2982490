"""One open workspace. It passes the page's messages to the service in order, and has its viewer show the results."""

import logging
from collections.abc import Awaitable, Callable

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext

from playground.engine.protocol import messages
from playground.engine.protocol.once import RunsOnce
from playground.engine.terms import NotAllowed
from playground.web.learn.models import Attempt
from playground.web.learn.panes.screen import Screen
from playground.web.learn.service.attempts import AttemptService
from playground.web.learn.service.sender import NotDue
from playground.web.learn.sockets.inbox import Inbox, Item, Notice, take_turn
from playground.web.learn.sockets.viewer import TICK_SECONDS, Viewer
from playground.web.learn.stored.database import OUTAGES, explain_outage

FIRST_RETRY_SECONDS = 0.5
LONGEST_RETRY_SECONDS = 4
logger = logging.getLogger(__name__)


class Tab:
    def __init__(
        self, service: AttemptService, attempt: Attempt, language: str, send: Callable[[str], Awaitable[None]]
    ) -> None:
        self.service = service
        self.inbox = Inbox()
        self._screen = Screen(language, service.offer)
        self._viewer = Viewer(service, attempt, self._screen, self.inbox, send)
        self._has_failed = False

    async def serve(self) -> None:
        translation.activate(self._screen.language)
        item: Item = Notice.TIME_IS_UP
        # What still waits when the socket closes was never acknowledged, so the page sends it again.
        while not self.inbox.is_closed:
            try:
                await self._keep_to_the_rate(item)
                await self._handle_through_outages(item)
                self._has_failed = False
            except Attempt.DoesNotExist:
                return
            except NotAllowed:
                self._screen.signal("notice", text=gettext("That is turned off here."))
                self._acknowledge(item)
            except Exception:
                logger.exception("could not handle %s for attempt %s", type(item).__name__, self.service.attempt_id)
                self._recover_from(item)
            await self._viewer.flush()
            item = await self.inbox.next_item(self._viewer.wake_at, is_playing=self._viewer.playback is not None)
        await self.service.leave()

    async def _keep_to_the_rate(self, item: Item) -> None:
        if not isinstance(item, Notice) and (seconds := take_turn(self.service.learner_id)):
            text = gettext("That is more than %(count)s commands a minute, so they wait their turn.")
            self._screen.signal("notice", text=text % {"count": settings.COMMANDS_PER_MINUTE})
            await self._pause(seconds)

    async def _handle_through_outages(self, item: Item) -> None:
        """Waits for a database that is away. A command's id makes it safe to send again."""
        seconds = 0.0
        while not self.inbox.is_closed:
            try:
                await self._handle(item)
            except OUTAGES as error:
                if seconds:  # The first failure may be no more than a connection from before a restart.
                    self._screen.signal("notice", text=explain_outage(error))
                await self._pause(seconds)
                seconds = min(2 * seconds or FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS)
            else:
                if seconds:
                    self._screen.signal("notice", text="")
                return

    async def _pause(self, seconds: float) -> None:
        await self._viewer.flush()
        await self.inbox.pause(seconds)

    def _recover_from(self, item: Item) -> None:
        """One more look brings the prompt and the clock back. If that fails too, the tab waits for the learner."""
        self._viewer.playback = self._viewer.wake_at = None
        if not self._has_failed:
            self._viewer.wake_in(TICK_SECONDS)
        self._has_failed = True
        self._screen.signal("notice", text=gettext("That failed on the server. Try again, or press Undo or Reset."))
        if isinstance(item, RunsOnce):
            self._screen.signal(
                "returned", message=item.model_dump(mode="json", include={"id", "type", "text", "terminal"})
            )
        self._acknowledge(item)

    def _acknowledge(self, item: Item) -> None:
        if isinstance(item, RunsOnce):
            self._screen.signal("acknowledged", id=item.id)

    async def _handle(self, item: Item) -> None:
        viewer = self._viewer
        match item:
            case Notice.TIME_IS_UP:
                await viewer.tick()
            case Notice():
                self.inbox.is_behind = False
                await viewer.refresh()
            case messages.Complete():
                await viewer.show_completion(item)
            case messages.Focus():
                await viewer.show_focus(item)
            case messages.Preview():
                await viewer.show_preview(item)
            case messages.Interrupt() if not viewer.playback or viewer.playback.entry.terminal == item.terminal:
                await self._apply(item)
                self.inbox.cancelled -= {line.id for line in item.cancels}
            case _ if viewer.playback and isinstance(item, messages.SandboxMessage):
                self.inbox.typed_ahead.append(item)
            case _:
                await self._apply(item)

    async def _apply(self, message: messages.ChangeMessage) -> None:
        try:
            applied = await self.service.apply(message, self._viewer.sender_of(message))
        except NotDue:
            assert isinstance(message, messages.SandboxMessage)
            if message.id not in self.inbox.cancelled:  # It waits behind a command that another tab is playing.
                await self._viewer.refresh()
                self.inbox.typed_ahead.appendleft(message)
            return
        for dropped in applied.dropped:
            self.inbox.typed_ahead.remove(dropped)
            self._acknowledge(dropped)
        self._acknowledge(message)
        await self._viewer.show_applied(applied)
