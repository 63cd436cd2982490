"""An author's own sandboxes for a draft. Each is an ordinary attempt, under a slug that only they are offered."""

from functools import partial
from typing import Any, Literal, get_args
from uuid import UUID

from asgiref.sync import async_to_sync
from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext

from playground.course.format.bundle import LESSON_FILE
from playground.course.format.lesson import Lesson, is_bench
from playground.course.running.start import SetupError
from playground.engine.studio.capture import Bench, has_changes
from playground.engine.studio.recording import Entry
from playground.engine.worker import WorkerError
from playground.web.authoring.drafts import Draft, Outdated, Overtaxed, Refusal, forget_version
from playground.web.authoring.models import Exercise
from playground.web.learn.models import Attempt, stored_lesson
from playground.web.learn.service import driver, presence
from playground.web.learn.stored import storage

Purpose = Literal["start", "solution", "trial"]
MOST_INPUTS = 500


def slug_of(exercise: Exercise, purpose: Purpose) -> str:
    return f"{exercise.slug}_{purpose}"


def own_lesson(learner_id: UUID, slug: str) -> Lesson | None:
    """Gives an author their published exercise, and the lesson of each of its benches."""
    if "_" not in slug:
        return None
    own = Exercise.objects.filter(owner__learner=learner_id, owner__is_staff=True)
    if not is_bench(slug):
        digest = own.filter(slug=slug).values_list("published", flat=True).first()
        return stored_lesson(digest) if digest else None
    attempt = Attempt.objects.filter(learner_id=learner_id, slug=slug).first()
    return attempt.lesson if attempt and own.filter(slug=slug.rpartition("_")[0]).exists() else None


def find(draft: Draft, purpose: Purpose) -> Attempt | None:
    return Attempt.objects.filter(learner_id=draft.learner_id, slug=slug_of(draft.exercise, purpose)).first()


def is_current(draft: Draft, purpose: Purpose, attempt: Attempt | None) -> bool:
    """Whether the bench began with the draft's present start."""
    return attempt is not None and attempt.lesson_version_id == _start_of(draft, purpose).digest


def prepare(draft: Draft, purpose: Purpose, *, afresh: bool = False) -> None:
    """Bring a bench to the draft's start. One that has been worked on is left alone, unless `afresh`."""
    attempt = find(draft, purpose)
    is_used = attempt and attempt.version > attempt.start_version
    if afresh or not (is_used or is_current(draft, purpose, attempt)):
        begin(draft, _start_of(draft, purpose))


def begin(draft: Draft, lesson: Lesson) -> None:
    before = Attempt.objects.filter(learner_id=draft.learner_id, slug=lesson.slug).first()
    try:
        async_to_sync(driver.begin)(draft.learner_id, lesson, afresh=True)
    except SetupError as error:
        advice = gettext("The start cannot be set up. Mend its commands.")
        raise Refusal(f"{advice} {error}") from None
    except WorkerError:
        raise Overtaxed from None
    if before:
        presence.reconnect(draft.learner_id)
        forget_version(before.lesson_version_id)


def work_on(draft: Draft, purpose: Purpose) -> Bench:
    """What a capture is made from."""
    attempt = find(draft, purpose)
    if not (attempt and is_current(draft, purpose, attempt)):
        raise Refusal(gettext("The start has changed since this terminal was set up."))
    entries = attempt.journal.filter(version__gt=attempt.start_version, version__lte=attempt.version)
    rows = entries.order_by("version").values_list("command_id", "time_ms", "status", "input")
    journal = [Entry(*row) for row in rows[: MOST_INPUTS + 1]]
    if len(journal) > MOST_INPUTS or any(entry.input["type"] == "dropped" for entry in journal):
        raise Refusal(
            gettext("Too much was done in this terminal to capture it. Press Reset, and do only what counts.")
        )
    try:
        parts = storage.current_parts(attempt)
    except storage.Conflict:
        raise Outdated from None
    return Bench(_start_of(draft, purpose), attempt.start_ms, journal, parts, attempt.now_ms, settings.LIMITS)


def holds_work(draft: Draft, purpose: Purpose) -> bool:
    """Whether anything but reading was done in the bench. In doubt, it was."""
    attempt = find(draft, purpose)
    if not attempt or attempt.version == attempt.start_version:
        return False
    try:
        return draft.work(has_changes, work_on(draft, purpose))
    except Refusal:
        return True


def clear_away(instance: Exercise, **_: Any) -> None:
    """Called when an exercise is deleted, by itself or with its owner's account."""
    slugs = [instance.slug, *(slug_of(instance, purpose) for purpose in get_args(Purpose))]
    attempts = Attempt.objects.filter(learner__user=instance.owner_id, slug__in=slugs)
    held = list(attempts.values_list("learner_id", "lesson_version_id"))
    attempts.delete()
    presence.reconnect(*{learner_id for learner_id, _ in held})
    for digest in {instance.published_id, *(digest for _, digest in held)}:
        transaction.on_commit(partial(forget_version, digest))


def _start_of(draft: Draft, purpose: Purpose) -> Lesson:
    if draft.survey.spec is None:
        raise Refusal(gettext("%(name)s has errors. Mend them under “Files” first.") % {"name": LESSON_FILE})
    return draft.survey.spec.bench(slug_of(draft.exercise, purpose))
