"""An instructor's exercises, as the other apps see them."""

from typing import Any

from django.contrib.auth.models import User
from django.utils.translation import gettext

from playground.course.format.lesson import Lesson
from playground.web.authoring.models import Exercise
from playground.web.learn.models import Learner, stored_lesson


def published(slug: str) -> Lesson | None:
    digest = Exercise.objects.filter(slug=slug).values_list("published", flat=True).first()
    return stored_lesson(digest) if digest else None


def published_by(user: User) -> list[Lesson]:
    exercises = Exercise.objects.filter(owner=user, published__isnull=False).order_by("id")
    return [stored_lesson(digest) for digest in exercises.values_list("published", flat=True)]


def kept_for(learner: Learner, **_: Any) -> list[str]:
    titles = Exercise.objects.filter(owner__learner=learner).order_by("id").values_list("title", flat=True)
    return [gettext("Your exercise “%(title)s”") % {"title": title} for title in titles]
