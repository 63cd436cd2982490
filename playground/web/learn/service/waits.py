"""A command that waited is saved whole before it is played. Any tab can run it again: to play it too, or for Ctrl-C."""

from dataclasses import dataclass, replace
from uuid import UUID, uuid4

from playground.engine import tasks
from playground.engine.protocol import messages
from playground.engine.worker import WorkerError
from playground.host.output import Chunk
from playground.messages import N_
from playground.web.learn.models import Attempt, EarlierState, JournalEntry, wall_clock_ms
from playground.web.learn.service import driver, entries
from playground.web.learn.service.playback import Playback
from playground.web.learn.stored import journal, storage
from playground.web.learn.stored.database import in_database
from playground.web.learn.stored.parts import parts_at

INTERRUPTED = 130
CANCELLED = N_("This was cancelled before its turn, and did not run.")


@dataclass(frozen=True)
class _Beginning:
    attempt: Attempt
    entry: JournalEntry
    parts: dict[str, bytes]
    finished: frozenset[str]

    @property
    def command(self) -> messages.Command:
        command = messages.MESSAGE.validate_python(self.entry.input | {"id": self.entry.command_id})
        assert isinstance(command, messages.Command)
        return command


async def join(attempt: Attempt, focus: messages.Focus, *, allows_fixes: bool) -> Playback | None:
    """The rest of what another tab is playing, so that no tab shows what Ctrl-C may yet take back."""
    assert attempt.wait
    if (beginning := await in_database(_beginning, attempt.id, attempt.wait["id"])) is None:
        return None
    try:
        result = await _run_again(beginning, focus, allows_fixes, None, None)
    except WorkerError:
        return None
    seconds_left = (attempt.wait["ends_ms"] - wall_clock_ms()) / 1000
    return Playback(beginning.entry, result.outcome.frames, seconds_left=seconds_left)


async def cut_short(
    attempt_id: UUID, moment: messages.Moment, focus: messages.Focus, *, allows_fixes: bool = True
) -> bool:
    """Ctrl-C: the command counts only up to that moment. False if it is too late, as a later one has built on it."""
    if (beginning := await in_database(_beginning, attempt_id, moment.id)) is None:
        return False
    command, started_ms, stamp = beginning.command, beginning.entry.time_ms, uuid4()
    try:
        result = await _run_again(beginning, focus, allows_fixes, stamp, max(moment.time_ms, started_ms))
        shorter = entries.success(command, stamp, result)
    except WorkerError as error:
        # Then none of it counts.
        shorter = replace(entries.failure(beginning.attempt, command, "", error), stamp=stamp, ended_ms=started_ms)
    shorter = replace(shorter, parts=beginning.parts | shorter.parts, started_ms=started_ms, playing_ms=0)
    return await in_database(storage.save_instead, attempt_id, shorter)


def has_ended_by_itself(attempt_id: UUID, command_id: str) -> bool:
    return (
        JournalEntry.objects.filter(attempt_id=attempt_id, command_id=command_id).exclude(status=INTERRUPTED).exists()
    )


def cancel(attempt_id: UUID, lines: list[messages.Cancelled], prompt: str) -> bool:
    """They stay on the screen, and no tab can run them later. Returns whether any had yet to run."""
    with storage.changing(attempt_id) as attempt:
        waiting = [line for line in {it.id: it for it in lines}.values() if not journal.has_run(attempt_id, line.id)]
        for line in waiting:
            attempt.version += 1
            output = [Chunk("input", line.text, prompt), Chunk("tip", CANCELLED)]
            journal.add(attempt, line.id, {"type": "cancelled", "text": line.text}, output, attempt.now_ms)
    return bool(waiting)


def note_interrupt(attempt_id: UUID, interrupt: messages.Interrupt, prompt: str) -> None:
    """One that has cut a command short. Sent again, it must not stop a later command."""
    with storage.changing(attempt_id) as attempt:
        if not journal.has_run(attempt_id, interrupt.id):
            attempt.version += 1
            echo = [Chunk("input", f"{interrupt.typed}^C", prompt)] if interrupt.typed else []
            journal.add(attempt, interrupt.id, {"type": "cancelled", "text": interrupt.typed}, echo, attempt.now_ms)


def _beginning(attempt_id: UUID, command_id: str) -> _Beginning | None:
    attempt = Attempt.objects.get(id=attempt_id)
    state = EarlierState.objects.filter(attempt=attempt, entry__command_id=command_id).select_related("entry").first()
    if not (state and attempt.wait and attempt.wait["id"] == command_id):
        return None
    return _Beginning(attempt, state.entry, parts_at(attempt_id, state.version), frozenset(attempt.wait["finished"]))


async def _run_again(
    beginning: _Beginning, focus: messages.Focus, allows_fixes: bool, stamp: UUID | None, until_ms: int | None
) -> tasks.Result:
    viewpoint = await in_database(driver.viewpoint_of, beginning.attempt, focus)
    viewpoint = replace(viewpoint, finished=beginning.finished, allows_fixes=allows_fixes)
    arguments = viewpoint, beginning.command.as_input(), beginning.entry.command_id, stamp, until_ms
    return await driver.call_on_earlier(
        beginning.attempt, beginning.parts, beginning.entry.time_ms, tasks.run, *arguments
    )
