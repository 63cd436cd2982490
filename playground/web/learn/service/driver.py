"""Runs an attempt's sandbox in a worker and saves the result. Nothing may be shown before it is saved."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar
from uuid import UUID, uuid4

from django.conf import settings
from django.utils.translation import get_language

from playground.course.format.lesson import Lesson
from playground.engine import tasks
from playground.engine.protocol import messages
from playground.engine.view import View
from playground.engine.worker import WorkerDied, WorkerError
from playground.sandbox.outcome import Frame
from playground.web.learn.models import Attempt, JournalEntry, wall_clock_ms
from playground.web.learn.service import entries
from playground.web.learn.stored import controls, history, storage
from playground.web.learn.stored.database import in_database
from playground.web.learn.stored.lessons import for_worker
from playground.web.learn.stored.parts import NAMES, parts_at
from playground.web.workers import shared_pool

T = TypeVar("T")
NOTE_CLOCK_EVERY_MS = 10 * 60 * 1000
"""Well within what a clock may catch up after a crash, so that an open page's never meets that bound."""
MOST_CHECKPOINTS = 60


class NotDue(Exception):
    """The command was not saved, as its caller no longer wanted that."""


@dataclass(frozen=True)
class Run:
    """A saved command. Each frame's view is a `View`."""

    command: messages.Command
    before: Attempt
    after: Attempt
    entry: JournalEntry
    frames: list[Frame]
    change: str | None


async def begin(learner_id: UUID, lesson: Lesson | None, *, afresh: bool = False) -> Attempt:
    """The learner's attempt, which is started if there is none."""
    attempt = None if afresh else await in_database(storage.find, learner_id, lesson)
    return attempt or await start(learner_id, lesson, afresh=afresh)


async def start(learner_id: UUID, lesson: Lesson | None, *, afresh: bool, reset_id: str = "") -> Attempt:
    stamp = uuid4()
    parts, clock_ms = await shared_pool().call(
        learner_id, tasks.start, for_worker(lesson), stamp, wall_clock_ms(), settings.LIMITS
    )
    return await in_database(
        storage.begin, learner_id, lesson, stamp, parts, clock_ms, afresh=afresh, reset_id=reset_id
    )


async def look(attempt_id: UUID, focus: messages.Focus, *, known: Attempt | None = None) -> tuple[Attempt, View]:
    has_lost_a_worker = False
    while True:
        attempt, viewpoint = await _current(attempt_id, focus, known)
        known = None
        try:
            view = await _call(attempt, tasks.look, viewpoint)
        except storage.Conflict:
            continue
        except WorkerDied:
            # The first death may be none of this sandbox's doing, and "try again" would invite a saved command twice.
            if has_lost_a_worker:
                raise
            has_lost_a_worker = True
            continue
        if attempt.running_ms >= NOTE_CLOCK_EVERY_MS or view.now_ms > attempt.now_ms:
            noted_clock = await in_database(controls.note_clock, attempt, view.now_ms)
            attempt.clock_ms, attempt.anchor_ms = noted_clock.clock_ms, noted_clock.anchor_ms
        noted = viewpoint.finished, (attempt.unmet_goals, attempt.mistake)
        if (view.progress.finished, storage.standing(view.progress)) != noted:
            await in_database(controls.record_progress, attempt, view.progress)
            storage.note_progress(attempt, view.progress)
        return attempt, view


def is_crowded(attempt: Attempt) -> bool:
    return shared_pool().is_crowded(attempt.learner_id)


async def peek(
    attempt: Attempt, focus: messages.Focus, *, version: int | None = None, time_ms: int | None = None
) -> View:
    """An onlooker's view, now or of an earlier state. It works on a copy, wakes no clock and records nothing."""
    while len(parts := await in_database(parts_at, attempt.id, version or attempt.version)) < len(NAMES):
        # A later save has dropped that state, so the newest is shown.
        attempt, version, time_ms = await in_database(Attempt.objects.get, id=attempt.id), None, None
    source = tasks.Source(uuid4(), attempt.now_ms if time_ms is None else time_ms, settings.LIMITS, parts)
    viewpoint = await in_database(viewpoint_of, attempt, focus)
    # Under the attempt's id, so that it neither waits for the learner nor counts against their share.
    return await shared_pool().call(attempt.id, tasks.peek, source, viewpoint)


async def ask(attempt_id: UUID, focus: messages.Focus, task: Callable[..., T], *arguments: Any) -> T:
    """Put a question that changes nothing to the sandbox as it stands."""
    while True:
        attempt, viewpoint = await in_database(_read, attempt_id, focus)
        try:
            return await _call(attempt, task, viewpoint, *arguments)
        except storage.Conflict:
            continue


async def run(
    attempt_id: UUID,
    command: messages.Command,
    focus: messages.Focus,
    prompt: str,
    *,
    allows_fixes: bool = True,
    known: Attempt | None = None,
    is_due: Callable[[Attempt], bool] = lambda attempt: True,
) -> Run | None:
    """Run and save a command, unless it has run before. Only the save finds that out, as a run alone is harmless."""
    while True:
        attempt, viewpoint = await _current(attempt_id, focus, known)
        viewpoint, stamp, known = replace(viewpoint, allows_fixes=allows_fixes), uuid4(), None
        if not is_due(attempt):
            raise NotDue
        try:
            try:
                result = await _call(attempt, tasks.run, viewpoint, command.as_input(), command.id, stamp, None)
                to_save, frames = entries.success(command, stamp, result), result.outcome.frames
            except WorkerError as error:
                to_save, frames = entries.failure(attempt, command, prompt, error), []
            if not is_due(attempt):
                raise NotDue
            after, entry = await in_database(storage.save, attempt, to_save)
        except storage.Conflict:
            continue
        except storage.AlreadyRun:
            return None
        return Run(command, attempt, after, entry, frames, to_save.change)


async def go_back(attempt_id: UUID, message: history.GoingBack, focus: messages.Focus, *, is_idle: bool) -> bool:
    """Returns whether there was anywhere to go.

    The shell is not undone. So it is taken out of a job that would look back in time, and of a folder that goes.
    """
    if (pinned := await in_database(history.pinned, attempt_id, message)) is None:
        return False
    if not is_idle:
        await run(attempt_id, messages.Interrupt(type="interrupt", everything=True), focus, "")
    await in_database(history.go_back, attempt_id, pinned)
    if await ask(attempt_id, focus, tasks.is_folder_gone):
        await run(attempt_id, messages.Line(type="line", text="cd"), focus, "")
    return True


async def call_on_earlier(
    attempt: Attempt, parts: dict[str, bytes], time_ms: int, task: Callable[..., T], *arguments: Any
) -> T:
    """On a state that the learner has been through, at exactly that time."""
    source = tasks.Source(uuid4(), time_ms, settings.LIMITS, parts, catch_up_seconds=math.inf)
    return await shared_pool().call(attempt.learner_id, task, source, *arguments)


async def _current(attempt_id: UUID, focus: messages.Focus, known: Attempt | None) -> tuple[Attempt, tasks.Viewpoint]:
    """A tab hears of every change by another, so it may go on from the row that it knows. A save still checks."""
    if known and not known.is_asleep:
        return known, viewpoint_of(known, focus)
    return await in_database(_read, attempt_id, focus)


def _read(attempt_id: UUID, focus: messages.Focus) -> tuple[Attempt, tasks.Viewpoint]:
    attempt = controls.wake(attempt_id)
    return attempt, viewpoint_of(attempt, focus)


def viewpoint_of(attempt: Attempt, focus: messages.Focus) -> tasks.Viewpoint:
    return tasks.Viewpoint(
        for_worker(attempt.lesson),
        attempt.step_id,
        frozenset(attempt.finished_steps),
        focus,
        get_language() or "en",
        settings.LOCALE_PATHS[0],
    )


async def _call(attempt: Attempt, task: Callable[..., T], *arguments: Any) -> T:
    """Catching up is saved as it goes, and `attempt` follows that.

    The time in the row is always reached. Of the time that has run on since, a slow cluster is let off the rest.
    """
    source = tasks.Source(attempt.stamp, attempt.now_ms, settings.LIMITS, is_current=True)
    checkpoints = 0
    while True:
        try:
            return await shared_pool().call(attempt.learner_id, task, source, *arguments)
        except tasks.NotCached:
            source = replace(source, parts=await in_database(storage.current_parts, attempt))
        except tasks.Checkpoint as checkpoint:
            checkpoints += 1
            stamp, parts, reached_ms = checkpoint.args
            may_stop = reached_ms >= attempt.clock_ms or checkpoints >= MOST_CHECKPOINTS
            stop_ms = reached_ms if may_stop and reached_ms < source.time_ms else None
            saved = await in_database(storage.save_checkpoint, attempt, stamp, parts, stop_ms)
            attempt.stamp, attempt.clock_ms, attempt.anchor_ms = saved.stamp, saved.clock_ms, saved.anchor_ms
            source = replace(source, stamp=stamp, time_ms=stop_ms or source.time_ms, parts=None)
