"""One open workspace. It obeys the page's messages in order, and between them lets its viewer keep up."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext

from playground.engine import tasks
from playground.engine.protocol import messages
from playground.engine.protocol.once import RunsOnce
from playground.engine.worker import WorkerError
from playground.web.learn import access
from playground.web.learn.models import Attempt
from playground.web.learn.panes.screen import Screen
from playground.web.learn.service import driver, waits
from playground.web.learn.sockets.inbox import Inbox, Item, Notice, take_turn
from playground.web.learn.sockets.viewer import TICK_SECONDS, Viewer
from playground.web.learn.stored import controls, history, journal
from playground.web.learn.stored.database import OUTAGES, explain_outage, in_database

FIRST_RETRY_SECONDS = 0.5
LONGEST_RETRY_SECONDS = 4
logger = logging.getLogger(__name__)


class Tab:
    def __init__(
        self,
        attempt: Attempt,
        offer: access.Offer,
        language: str,
        send: Callable[[str], Awaitable[None]],
        tell_other_tabs: Callable[[], None],
    ) -> None:
        self.attempt_id = attempt.id
        self._send = send
        self._tell_other_tabs = tell_other_tabs
        self._screen = Screen(language, offer)
        self._inbox = Inbox()
        self._viewer = Viewer(attempt, self._screen, self._inbox, self._flush)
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
            item = await self._inbox.next_item(self._viewer.wake_at, is_playing=self._viewer.playback is not None)
        with suppress(Attempt.DoesNotExist, *OUTAGES):
            await in_database(controls.rest, self.attempt_id)
        self._tell_other_tabs()

    async def _keep_to_the_rate(self, item: Item) -> None:
        if not isinstance(item, Notice) and (seconds := take_turn(self._viewer.attempt.learner_id)):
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
        self._viewer.playback = self._viewer.wake_at = None
        if not self._has_failed:
            self._viewer.wake_in(TICK_SECONDS)
        self._has_failed = True
        self._screen.signal("notice", text=gettext("That failed on the server. Try again, or press Undo or Reset."))
        if isinstance(item, RunsOnce):
            self._screen.signal("returned", message=item.model_dump(mode="json", include={"id", "type", "text"}))
            self._acknowledge(item)

    async def _flush(self) -> None:
        if html := self._screen.flush():
            await self._send(html)

    def _acknowledge(self, message: RunsOnce) -> None:
        self._screen.signal("acknowledged", id=message.id)

    async def _handle(self, item: Item) -> None:
        viewer = self._viewer
        match item:
            case Notice.TIME_IS_UP:
                await viewer.tick()
            case Notice():
                self._inbox.is_behind = False
                await viewer.refresh()
            case messages.Interrupt():
                await self._interrupt(item)
            case messages.Complete(line=line):
                completion = await driver.ask(self.attempt_id, self._screen.focus, tasks.complete, line)
                self._screen.signal(
                    "completion", line=line, kept=line[: completion.start], candidates=completion.candidates
                )
            case messages.Focus():
                self._screen.focus = item
                if item.history:
                    await viewer.show_history()
                await viewer.refresh()
            case messages.Preview():
                await self._show_preview(item)
            case messages.Undo() | messages.Redo() | messages.Restart():
                await self._go_back(item)
            case messages.Reset():
                await self._reset(item)
            case _ if isinstance(item, messages.Control):
                await self._control(item)
            case _ if viewer.playback:
                self._inbox.typed_ahead.append(item)
            case _:
                await self._run(item)

    async def _control(self, message: messages.Control) -> None:
        known = None
        match message:
            case messages.Turn():
                known = await in_database(controls.turn_to, self.attempt_id, message.step, message.read)
            case messages.Predict():
                await in_database(controls.predict, self.attempt_id, message.choice)
            case messages.Reveal():
                await in_database(controls.reveal, self.attempt_id, message.step)
            case messages.Hint() if self._screen.offer.aids.hints:
                await in_database(controls.show_hint, self.attempt_id)
            case messages.Pause():
                await in_database(controls.pause, self.attempt_id, message.paused)
        await self._show_change(known)

    async def _show_change(self, known: Attempt | None = None) -> None:
        self._screen.preview = None
        self._tell_other_tabs()
        await self._viewer.refresh(known)

    async def _show_preview(self, message: messages.Preview) -> None:
        screen, view = self._screen, self._viewer.view
        screen.preview = None
        # Only a pod's shell and incomplete input would take a typed line. A fix is for the learner's own shell.
        takes_line = view and view.editor is None and view.watch_output is None and not message.is_fix
        is_aside = screen.is_preview_aside = not (view is None or view.is_idle or takes_line)
        if message.text.strip():
            try:
                screen.preview = await driver.ask(self.attempt_id, screen.focus, tasks.preview, message.text, is_aside)
            except WorkerError:
                screen.signal("notice", text=gettext("That command needs too much time or memory for a preview."))
        await self._viewer.refresh()

    async def _run(self, command: messages.Command) -> None:
        viewer, screen = self._viewer, self._screen
        screen.preview = None

        def is_due(attempt: Attempt) -> bool:
            return command.id not in self._inbox.cancelled and not viewer.must_join(attempt)

        known, fixes = viewer.take_known(), screen.offer.aids.fixes
        try:
            run = await driver.run(
                self.attempt_id, command, screen.focus, self._prompt, allows_fixes=fixes, known=known, is_due=is_due
            )
        except driver.NotDue:
            if command.id not in self._inbox.cancelled:
                await viewer.refresh()
                self._inbox.typed_ahead.appendleft(command)
            return
        self._acknowledge(command)
        self._tell_other_tabs()
        await (viewer.show_run(run) if run and run.frames else viewer.refresh())

    @property
    def _prompt(self) -> str:
        return self._viewer.view.prompt if self._viewer.view else ""

    async def _interrupt(self, interrupt: messages.Interrupt) -> None:
        """The page names what it was showing and what it had sent, as the server may have gone further since."""
        named = [interrupt.playing] if interrupt.playing else []
        moments = [*named, *(messages.Moment(id=line.id) for line in interrupt.cancels), *self._moment_on_show()]
        if not moments or await in_database(journal.has_run, self.attempt_id, interrupt.id):
            await self._run(interrupt)
            return
        is_cut = await self._cut_short(moments)
        if interrupt.playing:
            await self._say_if_too_late(interrupt.playing)
        await self._cancel_waiting_lines(interrupt.cancels)
        self._inbox.cancelled -= {line.id for line in interrupt.cancels}
        if is_cut:
            await in_database(waits.note_interrupt, self.attempt_id, interrupt, self._prompt)
            self._acknowledge(interrupt)
        await self._show_change()
        if not is_cut:
            await self._run(interrupt)

    async def _say_if_too_late(self, moment: messages.Moment) -> None:
        if await in_database(waits.has_ended_by_itself, self.attempt_id, moment.id):
            text = gettext("Ctrl-C came too late: the command had ended. History can take it back.")
            self._screen.signal("notice", text=text)

    def _moment_on_show(self) -> list[messages.Moment]:
        playback = self._viewer.playback
        return [messages.Moment(id=playback.entry.command_id, time_ms=playback.shown.time_ms)] if playback else []

    async def _cut_short(self, moments: list[messages.Moment]) -> bool:
        """Only the last command can be."""
        wait = (await in_database(Attempt.objects.get, id=self.attempt_id)).wait
        moment = next((moment for moment in moments if wait and moment.id == wait["id"]), None)
        focus, fixes = self._screen.focus, self._screen.offer.aids.fixes
        return moment is not None and await waits.cut_short(self.attempt_id, moment, focus, allows_fixes=fixes)

    async def _cancel_waiting_lines(self, named: Sequence[messages.Cancelled] = ()) -> None:
        """Saves and uploads keep their turn."""
        typed = [it for it in self._inbox.typed_ahead if isinstance(it, messages.Line | messages.Aside)]
        if lines := [*named, *(messages.Cancelled(id=it.id, text=it.text) for it in typed)]:
            await in_database(waits.cancel, self.attempt_id, lines, self._prompt)
        for line in typed:
            self._inbox.typed_ahead.remove(line)
            self._acknowledge(line)

    async def _go_back(self, message: history.GoingBack) -> None:
        # Not a fresh look: this is also the way out of a state that cannot be looked at.
        view, moments = self._viewer.view, self._moment_on_show()
        is_idle = not moments and (view is None or view.is_idle)
        try:
            pinned = await in_database(history.pinned, self.attempt_id, message) if moments else None
            if pinned:
                await self._cut_short(moments)
                await self._cancel_waiting_lines()
            has_moved = await driver.go_back(self.attempt_id, message, self._screen.focus, is_idle=is_idle)
            if isinstance(message, messages.Restart) and not has_moved:
                self._screen.signal("notice", text=gettext("This step is still as it began."))
        except history.Overtaken:
            self._screen.signal("notice", text=gettext("Nothing was undone, as that is no longer the last change."))
        self._acknowledge(message)
        await self._show_change()

    async def _reset(self, message: messages.Reset) -> None:
        """On the lesson's newest version, which may be newer than this tab."""
        attempt, screen = self._viewer.attempt, self._screen
        if not await in_database(journal.has_run, attempt.id, message.id):
            offer = await in_database(access.offer, attempt.learner_id, attempt.slug)
            screen.offer = offer or screen.offer
            await self._cancel_waiting_lines()
            await driver.start(attempt.learner_id, screen.offer.lesson, afresh=True, reset_id=message.id)
            screen.focus = screen.focus.model_copy(update={"uid": "", "address": ""})
            while self._inbox.typed_ahead:
                self._acknowledge(self._inbox.typed_ahead.popleft())
        self._acknowledge(message)
        await self._show_change()
