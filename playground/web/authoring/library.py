"""The published exercises, for the classes that assign them."""

from django.contrib.auth.models import User
from django.dispatch import Signal

from playground.course.lesson import Lesson
from playground.web.authoring.models import Exercise
from playground.web.learn.lessons import stored_lesson

withdrawn = Signal()
"""Sent with the `slug` of an exercise that is deleted, alone or with its owner."""


def published(slug: str) -> Lesson | None:
    digest = Exercise.objects.filter(slug=slug).values_list("published", flat=True).first()
    return stored_lesson(digest) if digest else None


def published_by(user: User) -> list[Lesson]:
    exercises = Exercise.objects.filter(owner=user, published__isnull=False).order_by("id")
    return [stored_lesson(digest) for digest in exercises.values_list("published", flat=True)]
