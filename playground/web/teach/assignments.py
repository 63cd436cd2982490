"""What is assigned, and the terms that it sets for a learner's workspace."""

from typing import Any
from uuid import UUID

from django.urls import reverse
from django.utils.translation import get_language

from playground.course.format.lesson import Lesson
from playground.engine.terms import Aid, Terms
from playground.web.authoring import library
from playground.web.authoring.models import Exercise
from playground.web.learn.access import AssignedBy, Offer
from playground.web.learn.course import current_course
from playground.web.learn.models import Purpose
from playground.web.learn.service import subscriptions
from playground.web.learn.stored import sql
from playground.web.learn.stored.lessons import page_of
from playground.web.teach.models import Assignment, Membership


def assigned_lesson(assignment: Assignment) -> Lesson | None:
    """None if it has gone from the course since."""
    return current_course().lessons.get(assignment.slug) or library.published(assignment.slug)


def title_of(assignment: Assignment) -> str:
    lesson = assigned_lesson(assignment)
    return page_of(lesson, get_language() or "en").title if lesson else assignment.slug


def assigned_exercise(learner_id: UUID, slug: str) -> Offer | None:
    lesson = library.published(slug) if assigned_by(learner_id, slug) else None
    return Offer(Purpose.LESSON, lesson) if lesson else None


def assigned_by(learner_id: UUID, slug: str) -> list[AssignedBy]:
    """In plain SQL, because every lesson's page and socket runs this query."""
    assigned = """SELECT c.id, c.name, a.hints, a.fixes, a.solutions FROM teach_membership m
        JOIN teach_classroom c ON c.id = m.classroom_id JOIN teach_assignment a ON a.classroom_id = c.id
        WHERE m.learner_id = %s AND a.slug = %s ORDER BY a.id"""
    return [
        AssignedBy(name, f"{reverse('classes')}#class-{class_id}", _terms(*aids))
        for class_id, name, *aids in sql.execute(assigned, learner_id, slug)
    ]


def _terms(hints: bool, fixes: bool, solutions: bool) -> Terms:
    allowed = {Aid.HINTS: hints, Aid.FIXES: fixes, Aid.SOLUTIONS: solutions}
    return Terms(frozenset(aid for aid, is_allowed in allowed.items() if not is_allowed))


def announce_terms(instance: Assignment, **_: Any) -> None:
    """Workspaces that are open on the lesson take up its new terms."""
    members = Membership.objects.filter(classroom_id=instance.classroom_id, learner__attempt__slug=instance.slug)
    subscriptions.reconnect(*members.values_list("learner_id", flat=True))


def announce_membership(instance: Membership, **_: Any) -> None:
    subscriptions.reconnect(instance.learner_id)


def withdraw(instance: Exercise, **_: Any) -> None:
    Assignment.objects.filter(slug=instance.slug).delete()
