"""A command that waits is saved whole, and then played. Running it again lets another tab play it, or Ctrl-C cut it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from uuid import UUID, uuid4

from django.conf import settings

from playground.engine import tasks
from playground.engine.protocol import messages
from playground.engine.worker import WorkerError
from playground.sandbox.storage.packing import joined
from playground.web import workers
from playground.web.learn.models import Attempt, EarlierState, JournalEntry, wall_clock_ms
from playground.web.learn.service import entries
from playground.web.learn.service.playback import Playback
from playground.web.learn.service.runner import Runner
from playground.web.learn.stored import storage
from playground.web.learn.stored.database import in_database
from playground.web.learn.stored.parts import parts_at


@dataclass(frozen=True)
class _Wait:
    """The attempt's last command, which waited, and the state before it."""

    attempt: Attempt
    entry: JournalEntry
    parts: dict[str, bytes]
    finished: frozenset[str]

    @property
    def command(self) -> messages.SandboxMessage:
        command = messages.MESSAGE.validate_python(self.entry.input | {"id": self.entry.command_id})
        assert isinstance(command, messages.SandboxMessage)
        return command


async def join(runner: Runner, attempt: Attempt) -> Playback | None:
    """The rest of what another tab is playing, so that no tab shows what Ctrl-C may yet take back."""
    assert attempt.wait
    if (wait := await in_database(_find_wait, attempt.id, [attempt.wait["id"]])) is None:
        return None
    try:
        result = await _run_again(runner, wait, None, None)
    except WorkerError:
        return None
    seconds_left = (attempt.wait["ends_ms"] - wall_clock_ms()) / 1000
    return Playback(wait.entry, result.outcome.frames, seconds_left=seconds_left)


async def cut_short(runner: Runner, moments: Sequence[messages.Moment]) -> bool:
    """Keep the last command only up to the first moment that names it. False if none does, or if it did not wait."""
    if (wait := await in_database(_find_wait, runner.attempt_id, [it.id for it in moments])) is None:
        return False
    command, started_ms, stamp = wait.command, wait.entry.time_ms, uuid4()
    until_ms = next(moment.time_ms for moment in moments if moment.id == command.id)
    try:
        shorter = entries.success(command, stamp, await _run_again(runner, wait, stamp, max(until_ms, started_ms)))
    except WorkerError as error:
        # Then none of it counts.
        shorter = replace(entries.failure(wait.attempt, command, "", error), stamp=stamp, ended_ms=started_ms)
    shorter = replace(shorter, parts=joined(wait.parts, shorter.parts), started_ms=started_ms, playing_ms=0)
    return await in_database(storage.save_instead, runner.attempt_id, shorter)


def _find_wait(attempt_id: UUID, command_ids: Sequence[str]) -> _Wait | None:
    attempt = Attempt.objects.get(id=attempt_id).with_lesson()
    if not (attempt.wait and attempt.wait["id"] in command_ids):
        return None
    states = EarlierState.objects.filter(attempt=attempt, entry__command_id=attempt.wait["id"])
    if (state := states.select_related("entry").first()) is None:
        return None
    return _Wait(attempt, state.entry, parts_at(attempt_id, state.version), frozenset(attempt.wait["finished"]))


async def _run_again(runner: Runner, wait: _Wait, stamp: UUID | None, until_ms: int | None) -> tasks.RunResult:
    source = tasks.Source(uuid4(), wait.entry.time_ms, settings.LIMITS, wait.parts, catch_up_seconds=math.inf)
    viewpoint = replace(runner.viewpoint(wait.attempt), finished=wait.finished)
    command = wait.command
    arguments = source, viewpoint, command.as_input(), command.id, stamp, until_ms, command.terminal
    return await workers.shared_pool().call(wait.attempt.learner_id, tasks.run, *arguments)
