"""What is assigned, and the terms that it sets for a learner's workspace."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import get_language

from playground.course.lesson import Lesson
from playground.web.authoring import library
from playground.web.learn import presence
from playground.web.learn.access import Aids, Terms
from playground.web.learn.course import current_course
from playground.web.learn.lessons import page_of
from playground.web.teach.models import Assignment, Membership


def assigned_lesson(assignment: Assignment) -> Lesson | None:
    """None if it has gone from the course since."""
    return current_course().lessons.get(assignment.slug) or library.published(assignment.slug)


def title_of(assignment: Assignment) -> str:
    lesson = assigned_lesson(assignment)
    return page_of(lesson, get_language() or "en").title if lesson else assignment.slug


def assigned_exercise(learner_id: UUID, slug: str) -> Lesson | None:
    return library.published(slug) if _assigned(learner_id, slug).exists() else None


def terms(learner_id: UUID, slug: str) -> list[Terms]:
    return [
        Terms(
            it.classroom.name,
            f"{reverse('classes')}#class-{it.classroom_id}",
            it.due_at,
            Aids(it.hints, it.fixes, it.solutions),
        )
        for it in _assigned(learner_id, slug).select_related("classroom")
    ]


def announce_terms(instance: Assignment, **_: Any) -> None:
    """Workspaces that are open on the lesson take up its new terms."""
    members = Membership.objects.filter(classroom_id=instance.classroom_id, learner__attempt__slug=instance.slug)
    presence.reconnect(*members.values_list("learner_id", flat=True))


def announce_membership(instance: Membership, **_: Any) -> None:
    presence.reconnect(instance.learner_id)


def withdraw(slug: str, **_: Any) -> None:
    Assignment.objects.filter(slug=slug).delete()


def _assigned(learner_id: UUID, slug: str) -> QuerySet[Assignment]:
    return Assignment.objects.filter(slug=slug, classroom__memberships__learner_id=learner_id)
