"""Reading and saving attempts. Each change is one transaction, so the database always holds a whole state."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connection, transaction
from django.utils import timezone

from playground.course.format.lesson import Lesson
from playground.course.grading.progress import Progress
from playground.host.output import Chunk
from playground.sandbox.storage.parts import NAMES
from playground.web.learn.models import Attempt, JournalEntry, wall_clock_ms
from playground.web.learn.stored import journal, lessons, predictions, sql
from playground.web.learn.stored.parts import add_saves, keep_earlier_state, parts_at, restore_parts

LONGEST_ERROR = 300
SCROLLBACK_ENTRIES = 300
SCROLLBACK_CHARACTERS = 500_000
_FIELDS = Attempt._meta.concrete_fields
_COLUMNS = [field.attname for field in _FIELDS]


class StaleAttempt(Exception):
    """Somebody else saved the attempt meanwhile."""


class AlreadyRun(Exception):
    """The journal has the command's id."""


@dataclass(frozen=True)
class CommandRecord:
    """A command that has run, ready to be saved."""

    id: str
    input: dict[str, Any]
    output: list[Chunk]
    status: int
    started_ms: int
    ended_ms: int
    stamp: UUID
    parts: dict[str, bytes] = field(default_factory=dict)
    change: str | None = None
    """Its line in the history, if it changed something that can be undone."""
    progress: Progress | None = None
    terminal: str = ""
    """The id of the one that shows the output."""
    playing_ms: int = 0
    """How long a page takes to play it, if it waited."""


def read(attempt_id: UUID, *, for_update: bool = False) -> Attempt:
    lock = " FOR UPDATE" if for_update and connection.features.has_select_for_update else ""
    if attempt := _select(f"id = %s{lock}", attempt_id):
        return attempt
    raise Attempt.DoesNotExist


@contextmanager
def changing(attempt_id: UUID) -> Iterator[Attempt]:
    with transaction.atomic():
        attempt = read(attempt_id, for_update=True)
        before = _values(attempt)
        yield attempt
        attempt.updated_at = timezone.now()
        # Setting a column rewrites its indexes, even to the same value. JSON may have been changed in place.
        after = _values(attempt)
        changed = {name: it for name, it in after.items() if it is not before[name] or isinstance(it, dict | list)}
        assignments = ", ".join(f"{name} = %s" for name in changed)
        sql.execute(f"UPDATE learn_attempt SET {assignments} WHERE id = %s", *changed.values(), attempt.id)


def _values(attempt: Attempt) -> dict[str, Any]:
    return {name: getattr(attempt, name) for name in _COLUMNS}


def find(learner_id: UUID, slug: str) -> Attempt | None:
    """The attempt that is in use."""
    return _select("learner_id = %s AND slug = %s ORDER BY number DESC LIMIT 1", learner_id, slug)


def _select(condition: str, *values: Any) -> Attempt | None:
    rows = sql.execute(f"SELECT {', '.join(_COLUMNS)} FROM learn_attempt WHERE {condition}", *values)
    return Attempt.from_db(DEFAULT_DB_ALIAS, _COLUMNS, list(map(sql.value_of, _FIELDS, rows[0]))) if rows else None


@transaction.atomic
def begin(
    new: Attempt,
    lesson: Lesson | None,
    stamp: UUID,
    parts: dict[str, bytes],
    clock_ms: int,
    *,
    afresh: bool,
    reset_id: str = "",
) -> Attempt:
    """Store a new sandbox. If there is an attempt with that learner, slug and number, it is kept, unless `afresh`."""
    new.stamp, new.updated_at = stamp, timezone.now()
    sql.insert("learn_learner", id=new.learner_id, created_at=new.updated_at)
    is_new = sql.insert("learn_attempt", **_values(new)) is not None
    same = {"learner_id": new.learner_id, "slug": new.slug, "number": new.number}
    attempt_id = new.id if is_new else Attempt.objects.values_list("id", flat=True).get(**same)
    if not (is_new or afresh):
        return read(attempt_id)
    with changing(attempt_id) as attempt:
        if reset_id:
            if journal.has_run(attempt.id, reset_id):
                return attempt
            attempt.version += 1
            journal.add(attempt, reset_id, {"type": "reset"}, [], attempt.now_ms)
        _start_over(attempt, lesson, stamp, clock_ms)
        if not is_new:
            # The journal stays, so that a command from before a reset does not run again after it.
            for states in (attempt.earlierstate_set, attempt.undonestate_set, attempt.stepstart_set):
                states.all().delete()
        add_saves(attempt, parts)
    return attempt


def _start_over(attempt: Attempt, lesson: Lesson | None, stamp: UUID, clock_ms: int) -> None:
    attempt.version = attempt.start_version = attempt.version + 1
    attempt.stamp, attempt.start_ms, attempt.paused = stamp, clock_ms, False
    attempt.finished_steps, attempt.predictions, attempt.hints_shown = {}, {}, {}
    attempt.revealed_steps, attempt.wait, attempt.timeline = [], None, attempt.timeline + 1
    attempt.set_clock(clock_ms)
    attempt.active_ms = wall_clock_ms()
    attempt.lesson_version_id = lessons.store(lesson) if lesson else None
    attempt.turn_to(lesson.steps[0].id if lesson else "")


def current_parts(attempt: Attempt) -> dict[str, bytes]:
    parts = parts_at(attempt.id, attempt.version)
    if len(parts) < len(NAMES):
        raise StaleAttempt
    return parts


def save_checkpoint(base: Attempt, stamp: UUID, parts: dict[str, bytes], clock_ms: int | None) -> Attempt:
    """The same version at a later time, so that nobody has to catch up with that time again."""
    with changing(base.id) as attempt:
        _check_unchanged(attempt, base)
        attempt.stamp = stamp
        if clock_ms is not None:
            attempt.set_clock(clock_ms)
        add_saves(attempt, parts)
    return attempt


def _check_unchanged(attempt: Attempt, base: Attempt) -> None:
    if (attempt.version, attempt.stamp) != (base.version, base.stamp):
        raise StaleAttempt


def save(base: Attempt, command: CommandRecord) -> tuple[Attempt, JournalEntry]:
    """Save a command that ran on `base`."""
    with changing(base.id) as attempt:
        _check_unchanged(attempt, base)
        _advance(attempt, command)
        fields = {"attempt_id": attempt.id, "command_id": command.id, "created_at": timezone.now()}
        fields |= _entry_fields(attempt, command)
        if (entry_id := sql.insert("learn_journalentry", **fields)) is None:
            raise AlreadyRun
        entry = JournalEntry(id=entry_id, **fields)
        if command.change is not None:
            keep_earlier_state(attempt, entry, base.version, journal.storable(command.change))
        journal.trim(attempt, entry)
        add_saves(attempt, command.parts)
    return attempt, entry


def save_instead(attempt_id: UUID, command: CommandRecord) -> bool:
    """Replace the last command by the part of it before Ctrl-C. Steps that only the rest finished are reopened."""
    with changing(attempt_id) as attempt:
        wait = attempt.wait
        if not (wait and wait["id"] == command.id):
            return False
        for step in attempt.lesson.steps if attempt.lesson else ():
            if step.goals and step.id not in wait["finished"]:
                attempt.finished_steps.pop(step.id, None)
        if not wait["was_complete"]:
            attempt.completed_at = None
        attempt.timeline += 1
        _advance(attempt, command)
        attempt.journal.filter(command_id=command.id).update(**_entry_fields(attempt, command))
        restore_parts(attempt, command.parts)
    return True


def _advance(attempt: Attempt, command: CommandRecord) -> None:
    attempt.version += 1
    attempt.stamp, attempt.active_ms = command.stamp, wall_clock_ms()
    attempt.set_clock(command.ended_ms)
    attempt.wait = _wait(attempt, command) if command.playing_ms else None
    if command.input.get("type") == "line" and predictions.is_revealed_by(attempt, command.input["text"]):
        attempt.revealed_steps.append(attempt.step_id)
    errors = "".join(chunk.text for chunk in command.output if chunk.stream == "stderr") if command.status else ""
    attempt.last_error = journal.storable(errors.strip().partition("\n")[0][:LONGEST_ERROR])
    if command.progress:
        note_progress(attempt, command.progress)


def _wait(attempt: Attempt, command: CommandRecord) -> dict[str, Any]:
    before = {"finished": list(attempt.finished_steps), "was_complete": attempt.completed_at is not None}
    return {"id": command.id, "ends_ms": wall_clock_ms() + command.playing_ms} | before


def _entry_fields(attempt: Attempt, command: CommandRecord) -> dict[str, Any]:
    when = {"version": attempt.version, "time_ms": command.started_ms, "terminal": command.terminal}
    how = {"status": command.status, "step_id": attempt.step_id, "unmet_goals": attempt.unmet_goals}
    return when | how | journal.content(command.input, command.output)


def standing(progress: Progress) -> tuple[list[str], str]:
    """The unmet goals and the mistake, as an attempt holds them."""
    return [goal_id for goal_id, verdict in progress.verdicts.items() if not verdict.met], progress.mistake or ""


def note_progress(attempt: Attempt, progress: Progress) -> None:
    attempt.unmet_goals, attempt.mistake = standing(progress)
    finish_steps(attempt, progress.finished)


def finish_steps(attempt: Attempt, step_ids: Iterable[str]) -> None:
    if (lesson := attempt.lesson) is None:
        return
    attempt.finished_steps = dict.fromkeys(sorted(step_ids), wall_clock_ms()) | attempt.finished_steps
    if attempt.completed_at is None and all(step.id in attempt.finished_steps for step in lesson.steps):
        attempt.completed_at = timezone.now()


def scrollback(
    attempt: Attempt, after_version: int, version: int | None = None, terminal: str | None = None
) -> list[JournalEntry]:
    """The newest entries of one terminal or of all since a version, oldest first, as far as a page can hold them."""
    entries: list[JournalEntry] = []
    characters = 0
    unseen = attempt.journal.filter(version__gt=after_version, version__lte=version or attempt.version).defer("input")
    if terminal is not None:
        unseen = unseen.filter(terminal=terminal)
    for entry in unseen.order_by("-version")[:SCROLLBACK_ENTRIES].iterator(chunk_size=20):
        entries.append(entry)
        characters += sum(len(chunk["text"]) for chunk in entry.output)
        if characters > SCROLLBACK_CHARACTERS or any(chunk["stream"] == "clear" for chunk in entry.output):
            break
    return entries[::-1]
