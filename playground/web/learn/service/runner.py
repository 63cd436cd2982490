"""Runs tasks on an attempt's newest state in a worker, and saves what they change."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar
from uuid import UUID, uuid4

from django.conf import settings
from django.utils.translation import get_language

from playground.engine import tasks
from playground.engine.protocol import messages
from playground.engine.terms import Terms
from playground.engine.view import View
from playground.engine.worker import WorkerError
from playground.web import workers
from playground.web.learn.models import NOTE_CLOCK_EVERY_MS, Attempt
from playground.web.learn.service import entries
from playground.web.learn.service.retries import on_newest_state
from playground.web.learn.service.sender import NotDue, SavedCommand, Sender
from playground.web.learn.stored import controls, storage
from playground.web.learn.stored.database import in_database
from playground.web.learn.stored.lessons import for_worker

T = TypeVar("T")


@dataclass(frozen=True)
class Runner:
    attempt_id: UUID
    terms: Terms
    focus: messages.Focus

    def viewpoint(self, attempt: Attempt) -> tasks.Viewpoint:
        return tasks.Viewpoint(
            for_worker(attempt.lesson),
            attempt.step_id,
            frozenset(attempt.finished_steps),
            self.focus,
            get_language() or "en",
            settings.LOCALE_PATHS[0],
            self.terms,
        )

    async def ask(self, task: Callable[..., T], *arguments: Any) -> T:
        """For a task that changes nothing."""
        return await on_newest_state(
            self.attempt_id, lambda attempt, source: self._call(attempt, source, task, *arguments)
        )

    async def look(self, known: Attempt | None = None) -> tuple[Attempt, View]:
        """The sandbox as it is now. The time that it has reached and the goals that it meets are saved."""

        async def work(attempt: Attempt, source: tasks.Source) -> tuple[Attempt, View]:
            return attempt, await self._call(attempt, source, tasks.look)

        # One crash may have another cause, and "try again" would make the learner repeat a command that was saved.
        attempt, view = await on_newest_state(self.attempt_id, work, known=known, survives_a_crash=True)
        if attempt.running_ms >= NOTE_CLOCK_EVERY_MS or view.now_ms > attempt.now_ms:
            saved = await in_database(controls.note_clock, attempt, view.now_ms)
            attempt.clock_ms, attempt.anchor_ms = saved.clock_ms, saved.anchor_ms
        stored = frozenset(attempt.finished_steps), (attempt.unmet_goals, attempt.mistake)
        if (view.progress.finished, storage.standing(view.progress)) != stored:
            await in_database(controls.record_progress, attempt, view.progress)
            storage.note_progress(attempt, view.progress)
        return attempt, view

    async def run(self, command: messages.SandboxMessage, sender: Sender) -> SavedCommand | None:
        """None if it has run before. Only the save checks that, since a run that is not saved has no effect."""

        async def work(attempt: Attempt, source: tasks.Source) -> SavedCommand:
            if not sender.is_due(attempt):
                raise NotDue
            stamp = uuid4()
            try:
                arguments = command.as_input(), command.id, stamp, None, command.terminal
                result = await self._call(attempt, source, tasks.run, *arguments)
                record, frames = entries.success(command, stamp, result), result.outcome.frames
            except WorkerError as error:
                record, frames = entries.failure(attempt, command, sender.prompt(command.terminal), error), []
            if not sender.is_due(attempt):
                raise NotDue
            after, entry = await in_database(storage.save, attempt, record)
            return SavedCommand(attempt, after, entry, frames, record.change)

        try:
            return await on_newest_state(self.attempt_id, work, known=sender.known)
        except storage.AlreadyRun:
            return None

    async def _call(self, attempt: Attempt, source: tasks.Source, task: Callable[..., T], *arguments: Any) -> T:
        return await workers.shared_pool().call(attempt.learner_id, task, source, self.viewpoint(attempt), *arguments)
