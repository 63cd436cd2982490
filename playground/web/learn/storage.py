"""Reading and saving attempts. Each change is one transaction, so the database always holds a whole state."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from playground.course.lesson import Lesson
from playground.course.progress import Progress
from playground.messages import N_
from playground.sandbox.outcome import Chunk
from playground.web.learn import lessons
from playground.web.learn.models import (
    Attempt,
    EarlierState,
    JournalEntry,
    Learner,
    Part,
    wall_clock_ms,
)

EARLIER_STATES_KEPT = 50
JOURNAL_ENTRIES_KEPT = 2000
LARGE_ENTRY_CHARACTERS = 16_000
LARGE_ENTRIES_KEPT = 20
NOT_KEPT = N_("This long input or output is no longer kept.")
LONGEST_ERROR = 300
SCROLLBACK_ENTRIES = 300
SCROLLBACK_CHARACTERS = 500_000


class Conflict(Exception):
    """Somebody else saved the attempt meanwhile."""


class AlreadyRun(Exception):
    """The journal has the command's id."""


@dataclass(frozen=True)
class Command:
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


@contextmanager
def changing(attempt_id: UUID) -> Iterator[Attempt]:
    with transaction.atomic():
        attempt = Attempt.objects.select_for_update().get(id=attempt_id)
        yield attempt
        attempt.save()


def find(learner_id: UUID, lesson: Lesson | None) -> Attempt | None:
    try:
        return Attempt.objects.get(learner_id=learner_id, slug=lesson.slug if lesson else "")
    except Attempt.DoesNotExist:
        return None


@transaction.atomic
def begin(
    learner_id: UUID, lesson: Lesson | None, stamp: UUID, parts: dict[str, bytes], clock_ms: int, *, afresh: bool
) -> Attempt:
    """Store a new sandbox. One that exists already is kept, unless `afresh`."""
    Learner.objects.get_or_create(id=learner_id)
    attempt, is_new = Attempt.objects.select_for_update().get_or_create(
        learner_id=learner_id,
        slug=lesson.slug if lesson else "",
        defaults={"stamp": stamp, "start_ms": clock_ms, "clock_ms": clock_ms},
    )
    if not (is_new or afresh):
        return attempt
    # The journal stays, so that a command from before a reset does not run again after it.
    attempt.earlierstate_set.all().delete()
    attempt.version = attempt.start_version = attempt.version + 1
    attempt.stamp, attempt.start_ms, attempt.paused = stamp, clock_ms, False
    attempt.finished_steps, attempt.predictions, attempt.hints_shown = {}, {}, {}
    attempt.set_clock(clock_ms)
    attempt.active_ms = wall_clock_ms()
    attempt.lesson_version_id = lessons.store(lesson) if lesson else None
    attempt.turn_to(lesson.steps[0].id if lesson else "")
    attempt.save()
    replace_parts(attempt, parts)
    return attempt


def parts_at(attempt_id: UUID, version: int) -> dict[str, bytes]:
    standing = Q(since_version__lte=version) & (Q(until_version=None) | Q(until_version__gt=version))
    return {part.name: bytes(part.data) for part in Part.objects.filter(standing, attempt_id=attempt_id)}


def current_parts(attempt: Attempt) -> dict[str, bytes]:
    parts = parts_at(attempt.id, attempt.version)
    # A later save may have dropped some of them just before they were read.
    if not Attempt.objects.filter(id=attempt.id, version=attempt.version).exists():
        raise Conflict
    return parts


def save(base: Attempt, command: Command) -> tuple[Attempt, JournalEntry]:
    """Save a command that ran on `base`."""
    with changing(base.id) as attempt:
        if attempt.version != base.version:
            raise Conflict
        _advance(attempt, command)
        try:
            entry = attempt.journal.create(command_id=command.id, **_entry_fields(attempt, command))
        except IntegrityError:
            raise AlreadyRun from None
        if command.change is not None:
            label = _storable(command.change)
            EarlierState.objects.create(attempt=attempt, entry=entry, version=base.version, label=label)
            surplus = attempt.earlierstate_set.order_by("-version")[EARLIER_STATES_KEPT:]
            EarlierState.objects.filter(id__in=surplus.values("id")).delete()
        _trim_journal(attempt, entry)
        replace_parts(attempt, command.parts)
    return attempt, entry


def save_instead(base: Attempt, command: Command, before: Attempt) -> None:
    """Save a command again as Ctrl-C left it. Steps that only the rest of it finished were never earned."""
    with changing(base.id) as attempt:
        if attempt.version != base.version:
            raise Conflict
        attempt.finished_steps, attempt.completed_at = before.finished_steps, before.completed_at
        _advance(attempt, command)
        attempt.journal.filter(command_id=command.id).update(**_entry_fields(attempt, command))
        replace_parts(attempt, command.parts)


def _advance(attempt: Attempt, command: Command) -> None:
    attempt.version += 1
    attempt.stamp, attempt.active_ms = command.stamp, wall_clock_ms()
    attempt.set_clock(command.ended_ms)
    errors = "".join(chunk.text for chunk in command.output if chunk.stream == "stderr") if command.status else ""
    attempt.last_error = _storable(errors.strip().partition("\n")[0][:LONGEST_ERROR])
    if command.progress:
        note_progress(attempt, command.progress)


def _entry_fields(attempt: Attempt, command: Command) -> dict[str, Any]:
    texts = [*(chunk.text for chunk in command.output), *map(str, command.input.values())]
    return {
        "version": attempt.version,
        "time_ms": command.started_ms,
        "status": command.status,
        "input": _storable(command.input),
        "output": [_storable(chunk._asdict()) for chunk in command.output],
        "is_large": sum(map(len, texts)) > LARGE_ENTRY_CHARACTERS,
    }


def _storable(value: Any) -> Any:
    """PostgreSQL takes neither NUL nor half a character."""
    if isinstance(value, dict):
        return {key: _storable(item) for key, item in value.items()}
    return value.replace("\0", "\ufffd").encode(errors="replace").decode() if isinstance(value, str) else value


def _trim_journal(attempt: Attempt, newest: JournalEntry) -> None:
    if attempt.version > JOURNAL_ENTRIES_KEPT:
        attempt.journal.filter(version__lte=attempt.version - JOURNAL_ENTRIES_KEPT).only("id").delete()
    if newest.is_large:
        surplus = attempt.journal.filter(is_large=True).order_by("-version")[LARGE_ENTRIES_KEPT:]
        emptied = {"input": {"type": "dropped"}, "output": [Chunk("tip", NOT_KEPT)._asdict()], "is_large": False}
        JournalEntry.objects.filter(id__in=surplus.values("id")).update(**emptied)


def standing(progress: Progress) -> tuple[list[str], str]:
    """The unmet goals and the mistake, as an attempt holds them."""
    return [goal_id for goal_id, verdict in progress.verdicts.items() if not verdict.met], progress.mistake or ""


def note_progress(attempt: Attempt, progress: Progress) -> None:
    attempt.unmet_goals, attempt.mistake = standing(progress)
    finish_steps(attempt, progress.finished)


def finish_steps(attempt: Attempt, step_ids: Iterable[str]) -> None:
    if (lesson := lessons.lesson_of(attempt)) is None:
        return
    attempt.finished_steps = dict.fromkeys(sorted(step_ids), wall_clock_ms()) | attempt.finished_steps
    if attempt.completed_at is None and all(step.id in attempt.finished_steps for step in lesson.steps):
        attempt.completed_at = timezone.now()


def scrollback(attempt: Attempt, after_version: int) -> list[JournalEntry]:
    """The newest entries since a version, oldest first, as far as a page can hold them."""
    entries: list[JournalEntry] = []
    characters = 0
    unseen = attempt.journal.filter(version__gt=after_version, version__lte=attempt.version).defer("input")
    for entry in unseen.order_by("-version")[:SCROLLBACK_ENTRIES].iterator(chunk_size=20):
        entries.append(entry)
        characters += sum(len(chunk["text"]) for chunk in entry.output)
        if characters > SCROLLBACK_CHARACTERS or any(chunk["stream"] == "clear" for chunk in entry.output):
            break
    return entries[::-1]


def replace_parts(attempt: Attempt, parts: dict[str, bytes]) -> None:
    attempt.part_set.filter(name__in=parts, until_version=None).update(until_version=attempt.version)
    Part.objects.bulk_create(
        Part(attempt=attempt, name=name, since_version=attempt.version, data=data) for name, data in parts.items()
    )
    needing = attempt.earlierstate_set.filter(
        version__gte=OuterRef("since_version"), version__lt=OuterRef("until_version")
    )
    attempt.part_set.filter(~Exists(needing), until_version__isnull=False).delete()
