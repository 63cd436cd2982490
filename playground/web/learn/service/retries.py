"""The one loop that tries a task again: on a cache miss, after a checkpoint, and when another save came first."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TypeVar
from uuid import UUID

from django.conf import settings

from playground.engine import tasks
from playground.engine.worker import WorkerDied
from playground.web.learn.models import Attempt
from playground.web.learn.stored import controls, storage
from playground.web.learn.stored.database import in_database

T = TypeVar("T")
MOST_CHECKPOINTS = 60


async def on_newest_state(
    attempt_id: UUID,
    work: Callable[[Attempt, tasks.Source], Awaitable[T]],
    *,
    known: Attempt | None = None,
    survives_a_crash: bool = False,
) -> T:
    """Call `work` until it returns. It must change nothing before its last step, which may be a save.

    A subscriber hears of every change by others, so it may pass the row that it knows, to spare a read.
    """
    attempt = known if known and not known.is_asleep else None
    source, checkpoints = None, 0
    while True:
        attempt = attempt or await in_database(_read, attempt_id)
        source = source or tasks.Source(attempt.stamp, attempt.now_ms, settings.LIMITS, is_current=True)
        try:
            try:
                return await work(attempt, source)
            except tasks.NotCached:
                source = replace(source, parts=await in_database(storage.current_parts, attempt))
            except tasks.Checkpoint as checkpoint:
                checkpoints += 1
                source = await _save_checkpoint(attempt, source, checkpoint, is_last=checkpoints >= MOST_CHECKPOINTS)
        except (storage.StaleAttempt, WorkerDied) as error:
            if isinstance(error, WorkerDied):
                if not survives_a_crash:
                    raise
                survives_a_crash = False
            attempt, source, checkpoints = None, None, 0


def _read(attempt_id: UUID) -> Attempt:
    return controls.wake(attempt_id).with_lesson()


async def _save_checkpoint(
    attempt: Attempt, source: tasks.Source, checkpoint: tasks.Checkpoint, *, is_last: bool
) -> tasks.Source:
    """Updates `attempt` too. A slow cluster must reach the stored time. Beyond that, its clock is held back."""
    stamp, parts, reached_ms = checkpoint.args
    may_stop = reached_ms >= attempt.clock_ms or is_last
    stop_ms = reached_ms if may_stop and reached_ms < source.time_ms else None
    saved = await in_database(storage.save_checkpoint, attempt, stamp, parts, stop_ms)
    attempt.stamp, attempt.clock_ms, attempt.anchor_ms = saved.stamp, saved.clock_ms, saved.anchor_ms
    return replace(source, stamp=stamp, time_ms=stop_ms or source.time_ms, parts=None)
