"""Checking a draft as `check-lessons` would, and publishing what was checked."""

from typing import NamedTuple

from django.db import transaction

from playground.course import review
from playground.course.lesson import Lesson
from playground.web.authoring.drafts import Draft, Outdated, forget_version
from playground.web.authoring.models import Exercise
from playground.web.authoring.work import surveys
from playground.web.authoring.work.surveys import Placed
from playground.web.learn.lessons import store


class Report(NamedTuple):
    lesson: Lesson | None
    problems: list[Placed]
    warnings: list[Placed]


def check(draft: Draft) -> Report:
    slug, files = draft.exercise.slug, draft.files
    shown, problems = draft.work(surveys.preview, slug, files, "en")
    if problems or shown is None:
        return Report(None, problems, [])
    findings = review.merge([draft.work(job) for job in draft.work(review.plan, slug, files)])
    problems, warnings = (draft.work(surveys.placed, files, it) for it in (findings.problems, findings.warnings))
    return Report(shown[0], problems, warnings)


def publish(draft: Draft, lesson: Lesson) -> None:
    """Refused if the draft has changed while it was being checked."""
    exercise = draft.exercise
    with transaction.atomic():
        unchanged = Exercise.objects.filter(id=exercise.id, revision=exercise.revision)
        if not unchanged.update(published=store(lesson), published_revision=exercise.revision):
            raise Outdated
    forget_version(exercise.published_id)
