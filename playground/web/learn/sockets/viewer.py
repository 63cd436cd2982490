"""Keeps one page in step with its attempt: with other tabs' changes, with the clock, and with a command that waits."""

import asyncio
from collections.abc import Awaitable, Callable

from django.utils.translation import gettext

from playground.engine.protocol import messages
from playground.engine.protocol.once import RunsOnce
from playground.engine.view import View
from playground.engine.worker import WorkerError
from playground.host.output import Chunk
from playground.insight.fixes import Fix
from playground.web.learn.models import NOTE_CLOCK_EVERY_MS, Attempt
from playground.web.learn.panes.screen import Screen
from playground.web.learn.service.attempts import AttemptService
from playground.web.learn.service.playback import Playback
from playground.web.learn.service.sender import Applied, SavedCommand, Sender
from playground.web.learn.sockets.inbox import Inbox
from playground.web.learn.stored import history, storage
from playground.web.learn.stored.database import in_database

TICK_SECONDS = 1.0
YIELDING_SECONDS = 0.25
MOST_YIELDS = 40


class Viewer:
    def __init__(
        self,
        service: AttemptService,
        attempt: Attempt,
        screen: Screen,
        inbox: Inbox,
        send: Callable[[str], Awaitable[None]],
    ) -> None:
        self._service = service
        self.attempt = attempt
        self.view: View | None = None
        self.playback: Playback | None = None
        self.wake_at: float | None = None
        self._screen = screen
        self._inbox = inbox
        self._send = send
        self._fixes: tuple[object, tuple[Fix, ...]] = None, ()
        self._start_version = -1
        self._shown_version = 0
        self._played_id = ""
        self._is_current = False
        self._times_yielded = 0

    async def flush(self) -> None:
        if html := self._screen.flush():
            await self._send(html)

    def sender_of(self, message: messages.ChangeMessage) -> Sender:
        def is_due(attempt: Attempt) -> bool:
            is_cancelled = isinstance(message, RunsOnce) and message.id in self._inbox.cancelled
            return not (is_cancelled or self._must_join(attempt))

        playback, queued = self.playback, tuple(self._inbox.typed_ahead)
        playing = messages.Moment(id=playback.entry.command_id, time_ms=playback.shown.time_ms) if playback else None
        return Sender(self._screen.focus, self.view, playing, queued, self._take_known(), is_due)

    def _take_known(self) -> Attempt | None:
        """The attempt's row if it is up to date. It then counts as outdated, since the caller may change it."""
        is_known, self._is_current = self._is_current and not self._inbox.is_behind, False
        return self.attempt if is_known else None

    def _must_join(self, attempt: Attempt) -> bool:
        """Whether a command is being played that this page has not seen."""
        return attempt.playing_id not in ("", self._played_id)

    def wake_in(self, seconds: float) -> None:
        self.wake_at = asyncio.get_running_loop().time() + seconds

    async def tick(self) -> None:
        """On a busy server, a look that only the clock asks for lets other learners' commands go first."""
        if self.playback:
            await self._play(self.playback)
        elif self._is_current and self._times_yielded < MOST_YIELDS and self._service.is_crowded:
            self._times_yielded += 1
            self.wake_in(YIELDING_SECONDS)
        else:
            self._times_yielded = 0
            await self.refresh(self._take_known())

    async def refresh(self, known: Attempt | None = None) -> None:
        self._is_current = False
        attempt, view = await self._service.look(self._screen.focus, known)
        self.attempt = attempt
        if self.playback and attempt.wait and attempt.wait["id"] == self.playback.entry.command_id:
            self._screen.show(attempt, self.playback.shown.view, playing=self.playback)
            self._screen.show_details(view, ())
            return
        self.playback = None
        if attempt.version != self._shown_version:
            self._screen.preview = None
            if self._must_join(attempt) and await self._join(attempt):
                return
            await self._show_journal(attempt.version, view)
            await self._show_history()
        self._is_current, self._played_id = True, attempt.wait["id"] if attempt.wait else ""
        await self._show(view)

    async def show_applied(self, applied: Applied) -> None:
        screen = self._screen
        screen.preview, screen.offer = None, self._service.offer
        if applied.was_reset:
            screen.focus = screen.focus.model_copy(update={"uid": "", "address": ""})
        if applied.notice:
            screen.signal("notice", text=gettext(applied.notice))
        if applied.command and applied.command.frames:
            await self._show_command(applied.command)
        else:
            await self.refresh(applied.attempt)

    async def show_focus(self, focus: messages.Focus) -> None:
        self._screen.focus = focus
        if focus.history:
            await self._show_history()
        await self.refresh()

    async def show_completion(self, message: messages.Complete) -> None:
        line, found = message.line, await self._service.complete(message, self._screen.focus)
        self._screen.signal(
            "completion", terminal=message.terminal, line=line, kept=line[: found.start], candidates=found.candidates
        )

    async def show_preview(self, message: messages.Preview) -> None:
        screen, terminal = self._screen, self.view.terminal(message.terminal) if self.view else None
        screen.preview, screen.preview_terminal = None, message.terminal
        # A fix is for the learner's own shell, and not for a pod's or for incomplete input.
        is_aside = screen.is_preview_aside = not (
            terminal is None or terminal.is_idle or (terminal.takes_lines and not message.is_fix)
        )
        if message.text.strip():
            try:
                screen.preview = await self._service.preview(message, screen.focus, is_aside=is_aside)
            except WorkerError:
                screen.signal("notice", text=gettext("That command needs too much time or memory for a preview."))
        await self.refresh()

    async def _show_command(self, run: SavedCommand) -> None:
        is_caught_up = run.before.version == self._shown_version
        self.attempt, self._is_current = run.after, True
        await self._show_journal(run.before.version, run.frames[0].view)
        if self._screen.focus.history or not is_caught_up:
            await self._show_history()
        elif run.change is not None:
            self._screen.show_undo(history.HistoryItem(run.entry.command_id, 0, run.change), "")
        await self._play(Playback(run.entry, run.frames))

    async def _show_history(self) -> None:
        is_new = self.attempt.version == self.attempt.start_version
        self._screen.show_history(history.History() if is_new else await in_database(history.history_of, self.attempt))

    async def _join(self, attempt: Attempt) -> bool:
        playback = await self._service.join(attempt, self._screen.focus)
        if playback:
            await self._show_journal(playback.entry.version - 1, playback.shown.view)
            await self._show_history()
            await self._play(playback)
        return playback is not None

    async def _play(self, playback: Playback) -> None:
        """Print the frames that are due, and draw the last of them."""
        self.playback, self._played_id = playback, playback.entry.command_id
        is_first = True
        while not playback.is_over and (is_first or not playback.seconds_to_next):
            self._screen.show_frame(playback.entry, playback.next_frame(), is_own=playback.is_own)
            is_first = False
        if playback.is_over:
            self.playback, self._shown_version = None, playback.entry.version
            await self._show(playback.shown.view)
            if self.attempt.wait:
                self.wake_in(0)  # The clock ran on while this played.
        else:
            self._screen.show(self.attempt, playback.shown.view, playing=playback)
            self.wake_in(playback.seconds_to_next)

    async def _show_journal(self, version: int, view: View) -> None:
        if self.attempt.start_version != self._start_version:
            self._start_version = self._shown_version = self.attempt.start_version
            self._screen.start_over()
        self._screen.terminals.arrange(view)
        if version > self._shown_version:
            for terminal_id, pane in self._screen.terminals.by_id.items():
                unseen = await in_database(storage.scrollback, self.attempt, self._shown_version, version, terminal_id)
                for entry in unseen:
                    pane.scrollback.show_entry(entry.id, [Chunk(**chunk) for chunk in entry.output])
            self._shown_version = version

    async def _show(self, view: View) -> None:
        self.view, attempt = view, self.attempt
        self._screen.show(attempt, view)
        self._screen.show_details(view, await self._fixes_for(view))
        for terminal_id in [key for key, terminal in view.terminals.items() if terminal.is_watch_over][:1]:
            # Time passing is no input, so a job that ended by itself needs one to give the prompt back.
            # Every tab sends the same id, and so it runs once.
            ended = messages.Interrupt(type="interrupt", id=f"ended-{attempt.version}", terminal=terminal_id)
            self._inbox.typed_ahead.appendleft(ended)
        seconds = NOTE_CLOCK_EVERY_MS / 1000
        if view.next_due_ms is not None and (view.next_due_ms <= attempt.now_ms or not attempt.paused):
            seconds = min(seconds, (view.next_due_ms - attempt.now_ms) / 1000)
        self.wake_in(max(seconds, TICK_SECONDS))

    async def _fixes_for(self, view: View) -> tuple[Fix, ...]:
        """Each fix is tested on a copy, so they are kept until the cluster or the selected pod changes."""
        if not (view.details and view.details.is_waiting):
            return ()
        occasion = self.attempt.timeline, view.revision, self._screen.focus
        if occasion != self._fixes[0]:
            await self.flush()
            self._fixes = occasion, ()
            self._fixes = occasion, await self._service.fixes(self._screen.focus)
        return self._fixes[1]
