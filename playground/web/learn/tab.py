"""One open workspace. It takes its messages in order, and between them keeps up with the cluster's clock."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext

from playground.insight.fixes import Fix
from playground.sandbox.outcome import Chunk
from playground.web.learn import controls, driver, history, messages, storage
from playground.web.learn.access import Offer
from playground.web.learn.database import OUTAGES, explain_outage, in_database
from playground.web.learn.inbox import Inbox, Item, Notice, take_turn
from playground.web.learn.models import Attempt, JournalEntry
from playground.web.learn.playback import Playback
from playground.web.learn.screen import Screen
from playground.web.workers import tasks
from playground.web.workers.pool import WorkerError
from playground.web.workers.view import View

TICK_SECONDS = 1.0
YIELDING_SECONDS = 0.25
MOST_YIELDS = 40
FIRST_RETRY_SECONDS = 0.5
LONGEST_RETRY_SECONDS = 4
logger = logging.getLogger(__name__)


class Tab:
    def __init__(
        self,
        attempt: Attempt,
        offer: Offer,
        language: str,
        send: Callable[[str], Awaitable[None]],
        tell_other_tabs: Callable[[], None],
    ) -> None:
        self.attempt_id = attempt.id
        self._attempt = attempt
        self._offer = offer
        self._send = send
        self._tell_other_tabs = tell_other_tabs
        self._screen = Screen(language, offer)
        self._inbox = Inbox()
        self._playback: Playback | None = None
        self._wake_at: float | None = None
        self._view: View | None = None
        self._fixes: tuple[object, tuple[Fix, ...]] = None, ()
        self._start_version = -1
        self._shown_version = 0
        self._is_current = False
        self._times_yielded = 0
        self._has_failed = False

    def post(self, item: Item) -> bool:
        return self._inbox.post(item)

    async def serve(self) -> None:
        translation.activate(self._screen.language)
        item: Item = Notice.TIME_IS_UP
        # What still waits when the socket closes was never acknowledged, so the page sends it again.
        while not self._inbox.is_closed:
            try:
                await self._keep_to_the_rate(item)
                await self._handle_through_outages(item)
                self._has_failed = False
            except Attempt.DoesNotExist:
                return
            except Exception:
                logger.exception("could not handle %s for attempt %s", type(item).__name__, self.attempt_id)
                self._recover_from(item)
            await self._flush()
            item = await self._inbox.next_item(self._wake_at, is_playing=self._playback is not None)
        with suppress(Attempt.DoesNotExist, *OUTAGES):
            await in_database(controls.rest, self.attempt_id)
        self._tell_other_tabs()

    async def _keep_to_the_rate(self, item: Item) -> None:
        if not isinstance(item, Notice) and (seconds := take_turn(self._attempt.learner_id)):
            text = gettext("That is more than %(count)s commands a minute, so they wait their turn.")
            self._screen.signal("notice", text=text % {"count": settings.COMMANDS_PER_MINUTE})
            await self._pause(seconds)

    async def _handle_through_outages(self, item: Item) -> None:
        """Trying again is safe: a command's id makes it run once."""
        seconds = 0.0
        while not self._inbox.is_closed:
            try:
                await self._handle(item)
            except OUTAGES as error:
                if seconds == FIRST_RETRY_SECONDS:
                    logger.warning("attempt %s waits for the database: %s", self.attempt_id, error)
                if seconds:  # The first failure may be no more than a connection from before a restart.
                    self._screen.signal("notice", text=explain_outage(error))
                await self._pause(seconds)
                seconds = min(2 * seconds or FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS)
            else:
                if seconds:
                    self._screen.signal("notice", text="")
                return

    async def _pause(self, seconds: float) -> None:
        await self._flush()
        await self._inbox.pause(seconds)

    def _recover_from(self, item: Item) -> None:
        """One more look brings the prompt and the clock back. If that fails too, the learner has the next move."""
        self._playback = self._wake_at = None
        if not self._has_failed:
            self._wake_in(TICK_SECONDS)
        self._has_failed = True
        self._screen.signal("notice", text=gettext("That failed on the server. Try again, or press Undo or Reset."))
        if isinstance(item, messages.Command | messages.Undo):
            self._screen.signal("acknowledged", id=item.id)

    async def _flush(self) -> None:
        if html := self._screen.flush():
            await self._send(html)

    async def _handle(self, item: Item) -> None:
        match item:
            case Notice.TIME_IS_UP if self._playback:
                await self._play(self._playback)
            case Notice.TIME_IS_UP:
                await self._tick()
            case Notice():
                self._inbox.is_behind = False
                await self._refresh()
            case messages.Interrupt() if self._playback:
                await self._interrupt(self._playback, item)
            case messages.Complete(line=line):
                completion = await driver.ask(self.attempt_id, self._screen.focus, tasks.complete, line)
                self._screen.signal(
                    "completion", line=line, kept=line[: completion.start], candidates=completion.candidates
                )
            case messages.Focus():
                self._screen.focus = item
                if item.history:
                    await self._show_history(self._attempt)
                await self._refresh()
            case messages.Preview():
                await self._show_preview(item)
            case _ if isinstance(item, messages.Control):
                await self._control(item)
            case _ if self._playback:
                self._inbox.typed_ahead.append(item)
            case _:
                await self._run(item)

    async def _tick(self) -> None:
        """On a busy server, others' commands go before a look that nobody has asked for."""
        if self._known and self._times_yielded < MOST_YIELDS and driver.is_crowded(self._attempt):
            self._times_yielded += 1
            self._wake_in(YIELDING_SECONDS)
        else:
            self._times_yielded = 0
            await self._refresh(self._known)

    async def _control(self, message: messages.Control) -> None:
        attempt, known, self._is_current = self._attempt, None, False
        match message:
            case messages.Turn():
                known = await in_database(controls.turn_to, attempt.id, message.step, message.read)
            case messages.Predict():
                await in_database(controls.predict, attempt.id, message.choice)
            case messages.Hint() if self._offer.aids.hints:
                await in_database(controls.show_hint, attempt.id)
            case messages.Pause():
                await in_database(controls.pause, attempt.id, message.paused)
            case messages.Skip():
                await in_database(controls.skip, attempt.id, message.seconds * 1000)
            case messages.Undo():
                self._drop_typed_ahead()
                # Not a fresh look: undo is also the way out of a state that cannot be looked at.
                view = self._playback.run.frames[-1].view if self._playback else self._view
                await driver.undo(attempt.id, message, self._screen.focus, is_idle=view is None or view.is_idle)
                self._screen.signal("acknowledged", id=message.id)
            case messages.Reset():
                await driver.begin(attempt.learner_id, self._offer.lesson, afresh=True)
                self._screen.focus = self._screen.focus.model_copy(update={"uid": ""})
                self._screen.signal("acknowledged", id=message.id)
                self._drop_typed_ahead()
        self._playback = self._screen.preview = None
        self._tell_other_tabs()
        await self._refresh(known)

    async def _show_preview(self, message: messages.Preview) -> None:
        screen = self._screen
        screen.preview = None
        # A fix is for the learner's own shell, whatever holds the terminal.
        is_aside = screen.is_preview_aside = message.is_fix and not (self._view and self._view.is_idle)
        if message.text.strip():
            try:
                screen.preview = await driver.ask(self.attempt_id, screen.focus, tasks.preview, message.text, is_aside)
            except WorkerError:
                screen.signal("notice", text=gettext("That command needs too much time or memory for a preview."))
        await self._refresh()

    async def _run(self, command: messages.Command) -> None:
        self._screen.preview = None
        prompt, fixes = self._view.prompt if self._view else "", self._offer.aids.fixes
        known, self._is_current = self._known, False
        run = await driver.run(self.attempt_id, command, self._screen.focus, prompt, allows_fixes=fixes, known=known)
        self._screen.signal("acknowledged", id=command.id)
        self._tell_other_tabs()
        if run is None or not run.frames:
            await self._refresh()
            return
        is_caught_up = run.before.version == self._shown_version
        await self._show_journal(run.before)
        if self._screen.focus.history or not is_caught_up:
            await self._show_history(run.after)
        elif run.is_change:
            self._screen.show_undo(can_undo=True)
        self._attempt, self._is_current, self._playback = run.after, True, Playback(run)
        self._wake_in(self._playback.seconds_to_next)
        if not self._playback.seconds_to_next:
            await self._play(self._playback)

    async def _play(self, playback: Playback) -> None:
        frame = playback.next_frame()
        self._screen.show_frame(playback.run.entry.id, frame)
        if playback.is_over:
            self._playback, self._shown_version = None, playback.run.after.version
            await self._show(frame.view)
            if len(playback.run.frames) > 1:
                self._wake_in(0)  # The clock ran on, and other tabs may have acted, while this played.
        else:
            self._screen.show(self._attempt, frame.view, is_playing=True)
            self._wake_in(playback.seconds_to_next)

    async def _interrupt(self, playback: Playback, interrupt: messages.Interrupt) -> None:
        self._playback = None
        self._drop_typed_ahead()
        await driver.cut_short(playback.run, playback.shown_ms, self._screen.focus)
        self._screen.signal("acknowledged", id=interrupt.id)
        self._tell_other_tabs()
        await self._refresh()

    def _drop_typed_ahead(self) -> None:
        while self._inbox.typed_ahead:
            self._screen.signal("acknowledged", id=self._inbox.typed_ahead.popleft().id)

    @property
    def _known(self) -> Attempt | None:
        """The attempt as last read or saved, if nothing has been heard to change it since."""
        return self._attempt if self._is_current and not self._inbox.is_behind else None

    async def _refresh(self, known: Attempt | None = None) -> None:
        self._is_current = False
        attempt, view = await driver.look(self.attempt_id, self._screen.focus, known=known)
        if self._playback:
            self._screen.show_details(view, ())
            return
        self._attempt, self._is_current = attempt, True
        if attempt.version != self._shown_version:
            self._screen.preview = None
            await self._show_journal(attempt)
            await self._show_history(attempt)
        await self._show(view)

    async def _show_history(self, attempt: Attempt) -> None:
        is_new = attempt.version == attempt.start_version
        self._screen.show_history([] if is_new else await in_database(history.changes, attempt))

    async def _show_journal(self, attempt: Attempt) -> None:
        if attempt.start_version != self._start_version:
            self._start_version = self._shown_version = attempt.start_version
            self._screen.start_over()
        if attempt.version > self._shown_version:
            entries: list[JournalEntry] = await in_database(storage.scrollback, attempt, self._shown_version)
            for entry in entries:
                self._screen.show_entry(entry.id, [Chunk(**chunk) for chunk in entry.output])
            self._shown_version = attempt.version

    async def _show(self, view: View) -> None:
        self._view = view
        self._screen.show(self._attempt, view)
        self._screen.show_details(view, await self._fixes_for(view))
        if view.is_watch_over:
            # Time passing is never saved, so a job that ended by itself needs an input to give the prompt back.
            # Every tab sends the same id, and so it runs once.
            self._inbox.typed_ahead.appendleft(
                messages.Interrupt(type="interrupt", id=f"ended-{self._attempt.version}")
            )
        self._wake_at = None
        if view.next_due_ms is not None:
            seconds = (view.next_due_ms - self._attempt.now_ms) / 1000
            if seconds <= 0 or not self._attempt.paused:
                self._wake_in(max(seconds, TICK_SECONDS))

    async def _fixes_for(self, view: View) -> tuple[Fix, ...]:
        """Proving them costs whole runs on copies, so it waits until the cluster or the pod is another."""
        if not (view.details and view.details.is_waiting and self._offer.aids.fixes):
            return ()
        occasion = self._attempt.start_version, view.revision, self._screen.focus.uid
        if occasion != self._fixes[0]:
            await self._flush()
            self._fixes = occasion, ()
            with suppress(WorkerError):  # The page does without them.
                self._fixes = occasion, await driver.ask(self.attempt_id, self._screen.focus, tasks.fixes)
        return self._fixes[1]

    def _wake_in(self, seconds: float) -> None:
        self._wake_at = asyncio.get_running_loop().time() + seconds
