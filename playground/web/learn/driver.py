"""Runs an attempt's sandbox in a worker and saves the result. Nothing may be shown before it is saved."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeVar
from uuid import UUID, uuid4

from django.conf import settings
from django.utils.translation import get_language

from playground.course.lesson import Lesson
from playground.messages import N_
from playground.sandbox.outcome import Chunk, Frame
from playground.web.learn import controls, file_messages, history, messages, storage
from playground.web.learn.database import in_database
from playground.web.learn.lessons import for_worker
from playground.web.learn.models import Attempt, JournalEntry, wall_clock_ms
from playground.web.learn.parts import NAMES, parts_at
from playground.web.workers import tasks
from playground.web.workers.pool import DeadlinePassed, WorkerError, shared_pool
from playground.web.workers.view import View
from playground.web.workers.worker import WorkerDied

T = TypeVar("T")
KILLED = 137
LONGEST_LABEL = 160
TOO_SLOW = N_("Stopped: a command may compute for %(seconds)s seconds. Nothing was changed.")
CRASHED = N_("Stopped: the command crashed, or needed more than %(mib)s MiB. Nothing was changed.")


@dataclass(frozen=True)
class Run:
    """A saved command. Each frame's view is a `View`."""

    command: messages.Command
    before: Attempt
    after: Attempt
    entry: JournalEntry
    frames: list[Frame]
    is_change: bool = False
    allows_fixes: bool = True


async def begin(learner_id: UUID, lesson: Lesson | None, *, afresh: bool = False) -> Attempt:
    """The learner's attempt, which is started if there is none."""
    attempt = None if afresh else await in_database(storage.find, learner_id, lesson)
    return attempt or await start(learner_id, lesson, afresh=afresh)


async def start(learner_id: UUID, lesson: Lesson | None, *, afresh: bool) -> Attempt:
    stamp = uuid4()
    parts, clock_ms = await shared_pool().call(
        learner_id, tasks.start, for_worker(lesson), stamp, wall_clock_ms(), settings.LIMITS
    )
    return await in_database(storage.begin, learner_id, lesson, stamp, parts, clock_ms, afresh=afresh)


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
    viewpoint = await in_database(_viewpoint, attempt, focus)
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
) -> Run | None:
    """Run and save a command, unless it has run before. Only the save finds that out, as a run alone is harmless."""
    while True:
        attempt, viewpoint = await _current(attempt_id, focus, known)
        viewpoint, stamp, known = replace(viewpoint, allows_fixes=allows_fixes), uuid4(), None
        try:
            try:
                result = await _call(attempt, tasks.run, viewpoint, command.as_input(), command.id, stamp, None)
                to_save, frames = _success(command, stamp, result), result.outcome.frames
            except WorkerError as error:
                to_save, frames = _failure(attempt, command, prompt, error), []
            after, entry = await in_database(storage.save, attempt, to_save)
        except storage.Conflict:
            continue
        except storage.AlreadyRun:
            return None
        return Run(command, attempt, after, entry, frames, to_save.change is not None, allows_fixes)


async def cut_short(finished_run: Run, time_ms: int, focus: messages.Focus) -> None:
    """Ctrl-C on a command that is still being played: run it again from the state before, up to that time."""
    before, command, stamp = finished_run.before, finished_run.command, uuid4()
    attempt, viewpoint = await in_database(_read, before.id, focus)
    parts = await in_database(parts_at, before.id, before.version)
    if attempt.version != finished_run.after.version:
        return  # Another tab has gone on from its end.
    source = tasks.Source(before.stamp, finished_run.entry.time_ms, settings.LIMITS, parts)
    viewpoint = replace(viewpoint, finished=frozenset(before.finished_steps), allows_fixes=finished_run.allows_fixes)
    result = await shared_pool().call(
        before.learner_id, tasks.run, source, viewpoint, command.as_input(), command.id, stamp, time_ms
    )
    result = replace(result, changed_parts=parts | result.changed_parts)
    with suppress(storage.Conflict):
        await in_database(storage.save_instead, attempt, _success(command, stamp, result), before)


async def undo(attempt_id: UUID, message: messages.Undo, focus: messages.Focus, *, is_idle: bool) -> None:
    """The shell is not undone. So it is taken out of a job that would look back in time, and of a folder that goes."""
    state_id = await in_database(history.change_to_undo, attempt_id, message)
    if state_id is None:
        return
    if not is_idle:
        await run(attempt_id, messages.Interrupt(type="interrupt", id=uuid4().hex, everything=True), focus, "")
    await in_database(history.undo, attempt_id, state_id, message.id)
    if await ask(attempt_id, focus, tasks.is_folder_gone):
        await run(attempt_id, messages.Line(type="line", id=uuid4().hex, text="cd"), focus, "")


async def _current(attempt_id: UUID, focus: messages.Focus, known: Attempt | None) -> tuple[Attempt, tasks.Viewpoint]:
    """A tab hears of every change by another, so it may go on from the row that it knows. A save still checks."""
    if known and not known.is_asleep:
        return known, _viewpoint(known, focus)
    return await in_database(_read, attempt_id, focus)


def _read(attempt_id: UUID, focus: messages.Focus) -> tuple[Attempt, tasks.Viewpoint]:
    attempt = controls.wake(attempt_id)
    return attempt, _viewpoint(attempt, focus)


def _viewpoint(attempt: Attempt, focus: messages.Focus) -> tasks.Viewpoint:
    return tasks.Viewpoint(
        for_worker(attempt.lesson),
        attempt.step_id,
        frozenset(attempt.finished_steps),
        focus,
        get_language() or "en",
        settings.LOCALE_PATHS[0],
    )


async def _call(attempt: Attempt, task: Callable[..., T], *arguments: Any) -> T:
    source = tasks.Source(attempt.stamp, attempt.now_ms, settings.LIMITS)
    try:
        return await shared_pool().call(attempt.learner_id, task, source, *arguments)
    except tasks.NotCached:
        source = replace(source, parts=await in_database(storage.current_parts, attempt))
    return await shared_pool().call(attempt.learner_id, task, source, *arguments)


def _success(command: messages.Command, stamp: UUID, result: tasks.Result) -> storage.Command:
    last = result.outcome.frames[-1]
    is_change = result.changed_cluster or "files" in result.changed_parts or last.time_ms > result.started_ms
    return storage.Command(
        id=command.id,
        input=command.model_dump(mode="json", exclude={"id"}),
        output=list(result.outcome.chunks),
        status=result.outcome.status,
        started_ms=result.started_ms,
        ended_ms=last.time_ms,
        stamp=stamp,
        parts=result.changed_parts,
        change=_label(command, result) if is_change else None,
        progress=last.view.progress,
    )


def _label(command: messages.Command, result: tasks.Result) -> str:
    """A change is named by its input, and a heredoc's last line or an editor's save by the command that began it."""
    match command:
        case file_messages.Upload(name=name):
            text = f"↑ {name}"
        case messages.Aside(text=text):
            pass
        case _:
            text = "".join(result.outcome.frames[-1].view.history[-1:]).strip()
            if isinstance(command, messages.Line) and text in command.text:
                text = command.text
    first, _, rest = text.strip().partition("\n")
    return first[:LONGEST_LABEL] + (" …" if rest or len(first) > LONGEST_LABEL else "")


def _failure(attempt: Attempt, command: messages.Command, prompt: str, error: WorkerError) -> storage.Command:
    values = {"seconds": str(settings.LIMITS.compute_seconds), "mib": str(settings.WORKER_MEMORY_MIB)}
    tip = Chunk("tip", TOO_SLOW if isinstance(error, DeadlinePassed) else CRASHED, values=values)
    echo = [Chunk("input", command.text, prompt)] if isinstance(command, messages.Line) else []
    return storage.Command(
        id=command.id,
        input=command.model_dump(mode="json", exclude={"id"}),
        output=[*echo, tip],
        status=KILLED,
        started_ms=attempt.now_ms,
        ended_ms=attempt.now_ms,
        stamp=attempt.stamp,
    )
