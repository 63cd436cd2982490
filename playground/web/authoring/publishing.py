"""Checking a draft as `check-lessons` would, and publishing what was checked."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from django.conf import settings
from django.db import transaction

from playground.course.checking import review
from playground.course.format.lesson import Lesson, TextPart
from playground.engine.studio import surveys
from playground.engine.studio.cheats import CheatReport, with_remedies
from playground.engine.studio.surveys import Placed
from playground.web.authoring import earlier
from playground.web.authoring.drafts import Draft, Outdated, Overtaxed, forget_version
from playground.web.authoring.models import Exercise, Occasion
from playground.web.learn.models import Attempt
from playground.web.learn.service import subscriptions
from playground.web.learn.stored.lessons import store


class PublishingReport(NamedTuple):
    lesson: Lesson | None
    problems: list[Placed]
    warnings: Sequence[Placed] = ()
    has_no_goals: bool = False
    without_task_text: Sequence[str] = ()
    cheats: Sequence[CheatReport] = ()
    unchecked: Sequence[str] = ()
    """What the check had no time for."""

    @property
    def has_warnings(self) -> bool:
        return bool(self.warnings or self.has_no_goals or self.without_task_text or self.unchecked)

    @property
    def has_doubts(self) -> bool:
        """The author may publish in spite of these."""
        return self.has_warnings or bool(self.cheats)


def check(draft: Draft) -> PublishingReport:
    slug, files = draft.exercise.slug, draft.files
    shown, problems = draft.work(surveys.preview, slug, files, "en")
    if problems or shown is None:
        return PublishingReport(None, problems)
    results = [draft.work(job) for job in draft.work(review.plan, slug, files)]
    findings = review.merge(results)
    problems, warnings = (draft.work(surveys.placed, files, it) for it in (findings.problems, findings.warnings))
    lesson = shown[0]
    has_no_goals = not any(step.goals for step in lesson.steps)
    cheats = [] if problems else _cheats(draft, lesson, findings.holes)
    # Skip the first job's notes, which are about missing translations: an exercise needs only one language.
    unchecked = review.merge(results[1:]).notes
    return PublishingReport(lesson, problems, warnings, has_no_goals, _without_task_text(lesson), cheats, unchecked)


def publish(draft: Draft, lesson: Lesson) -> None:
    """Refused if the draft has changed while it was being checked."""
    exercise = draft.exercise
    with transaction.atomic():
        unchanged = Exercise.objects.filter(id=exercise.id, revision=exercise.revision)
        if not unchanged.update(published=store(lesson), published_revision=exercise.revision):
            raise Outdated
        earlier.keep(exercise, draft.files, Occasion.PUBLISHED)
    forget_version(exercise.published_id)
    subscriptions.reconnect(*Attempt.objects.filter(slug=exercise.slug).values_list("learner_id", flat=True))


def note_if_published(draft: Draft) -> None:
    """A draft that is back at the published files has nothing to publish."""
    exercise = draft.exercise
    if (kept := earlier.published(exercise)) and earlier.files_of(kept) == draft.files:
        unchanged = Exercise.objects.filter(id=exercise.id, revision=exercise.revision, published=exercise.published_id)
        unchanged.update(published_revision=exercise.revision)


def _cheats(draft: Draft, lesson: Lesson, holes: Sequence[review.Hole]) -> list[CheatReport]:
    spec = draft.survey.spec if holes else None
    if spec and spec.task:
        with suppress(Overtaxed):  # The cheats are still shown, without remedies.
            return draft.work(with_remedies, lesson, holes, draft.work(surveys.goal_choices, spec, settings.LIMITS))
    return [CheatReport(hole) for hole in holes]


def _without_task_text(lesson: Lesson) -> list[str]:
    """The languages in which a step has goals, and not a word about what to do."""
    tasks = [step.id for step in lesson.steps if step.goals]
    return [
        language
        for language, text in lesson.texts.items()
        if not all(any(part.kind == "prose" for part in _before_debrief(text.steps[name].parts)) for name in tasks)
    ]


def _before_debrief(parts: list[TextPart]) -> Iterator[TextPart]:
    return takewhile(lambda part: part.kind != "debrief", parts)
