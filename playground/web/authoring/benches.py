"""An author's own sandboxes for a draft. Each is an ordinary attempt, under a slug that only they are offered."""

from functools import partial
from typing import Any, Literal, get_args
from uuid import UUID

from asgiref.sync import async_to_sync
from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext

from playground.course.format.bundle import LESSON_FILE
from playground.course.format.lesson import Lesson
from playground.course.running.start import SetupError
from playground.engine.studio.capture import Bench, has_changes
from playground.engine.studio.recording import JournalInput
from playground.engine.worker import WorkerError
from playground.web.authoring.drafts import Draft, Outdated, Overtaxed, Refusal, forget_version
from playground.web.authoring.models import Exercise
from playground.web.learn.access import Offer
from playground.web.learn.models import Attempt, Purpose, stored_lesson
from playground.web.learn.service import starting, subscriptions
from playground.web.learn.stored import storage

BenchName = Literal["start", "solution", "trial"]
MOST_INPUTS = 500


def slug_of(exercise: Exercise, bench: BenchName) -> str:
    return f"{exercise.slug}_{bench}"


def own_offer(learner_id: UUID, slug: str) -> Offer | None:
    """An author may open their published exercises, and each bench that has been set up."""
    for exercise in Exercise.objects.filter(owner__learner=learner_id, owner__is_staff=True):
        if slug == exercise.slug and exercise.published_id:
            return Offer(Purpose.LESSON, stored_lesson(exercise.published_id))
        if slug in _slugs_of_benches(exercise) and (attempt := storage.find(learner_id, slug)):
            return Offer(Purpose.BENCH, attempt.lesson)
    return None


def _slugs_of_benches(exercise: Exercise) -> list[str]:
    return [slug_of(exercise, bench) for bench in get_args(BenchName)]


def find(draft: Draft, bench: BenchName) -> Attempt | None:
    return storage.find(draft.learner_id, slug_of(draft.exercise, bench))


def is_current(draft: Draft, bench: BenchName, attempt: Attempt | None) -> bool:
    """Whether the bench began with the draft's present start."""
    return attempt is not None and attempt.lesson_version_id == _start_of(draft, bench).digest


def prepare(draft: Draft, bench: BenchName, *, afresh: bool = False) -> None:
    """Bring a bench to the draft's start. One that has been worked on is left alone, unless `afresh`."""
    attempt = find(draft, bench)
    is_used = attempt and attempt.version > attempt.start_version
    if afresh or not (is_used or is_current(draft, bench, attempt)):
        begin(draft, _start_of(draft, bench))


def begin(draft: Draft, lesson: Lesson) -> None:
    before = storage.find(draft.learner_id, lesson.slug)
    try:
        async_to_sync(starting.start)(draft.learner_id, Offer(Purpose.BENCH, lesson), afresh=True)
    except SetupError as error:
        advice = gettext("The start cannot be set up. Mend its commands.")
        raise Refusal(f"{advice} {error}") from None
    except WorkerError:
        raise Overtaxed from None
    if before:
        subscriptions.reconnect(draft.learner_id)
        forget_version(before.lesson_version_id)


def work_on(draft: Draft, bench: BenchName) -> Bench:
    """What a capture is made from."""
    attempt = find(draft, bench)
    if not (attempt and is_current(draft, bench, attempt)):
        raise Refusal(gettext("The start has changed since this terminal was set up."))
    entries = attempt.journal.filter(version__gt=attempt.start_version, version__lte=attempt.version)
    rows = entries.order_by("version").values_list("command_id", "time_ms", "status", "input")
    journal = [JournalInput(*row) for row in rows[: MOST_INPUTS + 1]]
    if len(journal) > MOST_INPUTS or any(entry.input["type"] == "dropped" for entry in journal):
        raise Refusal(
            gettext("Too much was done in this terminal to capture it. Press Reset, and do only what counts.")
        )
    try:
        parts = storage.current_parts(attempt)
    except storage.StaleAttempt:
        raise Outdated from None
    return Bench(_start_of(draft, bench), attempt.start_ms, journal, parts, attempt.now_ms, settings.LIMITS)


def holds_work(draft: Draft, bench: BenchName) -> bool:
    """Whether anything but reading was done in the bench. In doubt, it was."""
    attempt = find(draft, bench)
    if not attempt or attempt.version == attempt.start_version:
        return False
    try:
        return draft.work(has_changes, work_on(draft, bench))
    except Refusal:
        return True


def clear_away(instance: Exercise, **_: Any) -> None:
    """Called when an exercise is deleted, by itself or with its owner's account."""
    slugs = [instance.slug, *_slugs_of_benches(instance)]
    attempts = Attempt.objects.filter(learner__user=instance.owner_id, slug__in=slugs)
    held = list(attempts.values_list("learner_id", "lesson_version_id"))
    attempts.delete()
    subscriptions.reconnect(*{learner_id for learner_id, _ in held})
    for digest in {instance.published_id, *(digest for _, digest in held)}:
        transaction.on_commit(partial(forget_version, digest))


def _start_of(draft: Draft, bench: BenchName) -> Lesson:
    if draft.survey.spec is None:
        raise Refusal(gettext("%(name)s has errors. Mend them under “Files” first.") % {"name": LESSON_FILE})
    return draft.survey.spec.bench(slug_of(draft.exercise, bench))
