"""Reading and saving attempts. Each change is one transaction, so the database always holds a whole state."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from playground.course.lesson import Lesson
from playground.sandbox.outcome import Chunk
from playground.web.learn.lessons import stored_lesson
from playground.web.learn.models import (
    Attempt,
    EarlierState,
    JournalEntry,
    Learner,
    LessonVersion,
    Part,
    wall_clock_ms,
)

EARLIER_STATES_KEPT = 50
JOURNAL_ENTRIES_KEPT = 2000
SCROLLBACK_ENTRIES = 300
SCROLLBACK_CHARACTERS = 500_000


class Conflict(Exception):
    """Somebody else saved the attempt meanwhile."""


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
    finished_steps: frozenset[str] = frozenset()


@contextmanager
def changing(attempt_id: UUID) -> Iterator[Attempt]:
    with transaction.atomic():
        attempt = Attempt.objects.select_for_update().get(id=attempt_id)
        yield attempt
        attempt.save()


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
    attempt.journal.all().delete()
    attempt.version = attempt.start_version = attempt.version + 1
    attempt.stamp, attempt.start_ms, attempt.paused = stamp, clock_ms, False
    attempt.finished_steps, attempt.predictions, attempt.hints_shown = {}, {}, {}
    attempt.set_clock(clock_ms)
    if lesson:
        content = {"content": lesson.model_dump_json()}
        attempt.lesson_version, _ = LessonVersion.objects.get_or_create(digest=lesson.digest, defaults=content)
        attempt.step_id = lesson.steps[0].id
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
    """Save a command that ran on `base`. Saving an id again, as Ctrl-C does, replaces what it printed."""
    with changing(base.id) as attempt:
        if attempt.version != base.version:
            raise Conflict
        attempt.version += 1
        attempt.stamp = command.stamp
        attempt.set_clock(command.ended_ms)
        finish_steps(attempt, command.finished_steps)
        entry, is_new = attempt.journal.update_or_create(
            command_id=command.id,
            defaults={
                "version": attempt.version,
                "time_ms": command.started_ms,
                "status": command.status,
                "input": command.input,
                "output": [chunk._asdict() for chunk in command.output],
            },
        )
        if is_new and command.change is not None:
            EarlierState.objects.create(attempt=attempt, entry=entry, version=base.version, label=command.change)
            surplus = attempt.earlierstate_set.order_by("-version")[EARLIER_STATES_KEPT:]
            EarlierState.objects.filter(id__in=surplus.values("id")).delete()
        attempt.journal.filter(version__lte=attempt.version - JOURNAL_ENTRIES_KEPT).only("id").delete()
        replace_parts(attempt, command.parts)
    return attempt, entry


@transaction.atomic
def save_instead(base: Attempt, command: Command, before: Attempt) -> None:
    """Save a command again as Ctrl-C left it. Steps that only the rest of it finished were never earned."""
    Attempt.objects.filter(id=base.id).update(finished_steps=before.finished_steps, completed_at=before.completed_at)
    save(base, command)


def finish_steps(attempt: Attempt, step_ids: Iterable[str]) -> None:
    if attempt.lesson_version_id is None:
        return
    attempt.finished_steps = dict.fromkeys(sorted(step_ids), wall_clock_ms()) | attempt.finished_steps
    steps = stored_lesson(attempt.lesson_version_id).steps
    if attempt.completed_at is None and all(step.id in attempt.finished_steps for step in steps):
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
