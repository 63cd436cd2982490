"""Storing drafts. Their files are only ever read in a worker."""

import string
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar
from uuid import UUID

from asgiref.sync import async_to_sync
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import F
from django.utils import timezone
from django.utils.crypto import get_random_string
from django.utils.text import slugify
from django.utils.translation import get_language, gettext

from playground.course.format.bundle import LessonFiles
from playground.course.problems import LessonError
from playground.engine.studio import edits, surveys
from playground.engine.worker import WorkerError
from playground.web import workers
from playground.web.authoring import earlier
from playground.web.authoring.models import LONGEST_TITLE, DraftFile, Exercise, Occasion
from playground.web.learn.models import LessonVersion

T = TypeVar("T")
MOST_EXERCISES = 100
LONGEST_NAME = 40
DEADLINE_SECONDS = 30


class Refusal(Exception):
    """A change was refused, and nothing was saved. The message is for the author."""


class Outdated(Refusal):
    def __init__(self) -> None:
        super().__init__(gettext("Not saved: this exercise has been changed in another tab meanwhile."))


class Overtaxed(Refusal):
    def __init__(self) -> None:
        super().__init__(gettext("That needs too much time or memory. Use fewer pods, or fewer commands."))


def in_worker(learner_id: UUID, task: Callable[..., T], *arguments: Any) -> T:
    try:
        result: T = async_to_sync(workers.shared_pool().call)(
            learner_id, task, *arguments, deadline_seconds=DEADLINE_SECONDS
        )
    except LessonError as error:
        raise Refusal(str(error)) from None
    except WorkerError:
        raise Overtaxed from None
    return result


@dataclass
class Draft:
    """An exercise's files as they stood at one revision, open for its owner."""

    exercise: Exercise
    learner_id: UUID
    files: LessonFiles

    @classmethod
    def of(cls, exercise: Exercise, learner_id: UUID) -> "Draft":
        # One query, so that the revision is that of these very files.
        rows = list(exercise.files.order_by("name").values_list("name", "content", "exercise__revision"))
        exercise.revision = rows[0][2] if rows else exercise.revision
        return cls(exercise, learner_id, {name: bytes(content) for name, content, _ in rows})

    @cached_property
    def survey(self) -> surveys.Survey:
        return self.work(surveys.survey, self.files)

    def work(self, task: Callable[..., T], *arguments: Any) -> T:
        return in_worker(self.learner_id, task, *arguments)

    def require(self, revision: int) -> None:
        if revision != self.exercise.revision:
            raise Outdated

    def edit(self, edit: Callable[..., LessonFiles], *arguments: Any, keep: Occasion | None = None) -> None:
        """Save what `edit` makes of the files, unless another request has saved meanwhile.

        With `keep`, the files as they were become an earlier draft.
        """
        exercise = self.exercise
        files, title = self.work(edits.titled, get_language(), edit, self.files, *arguments)
        if files == self.files:
            return
        exercise.title = _storable(title) or exercise.title
        with transaction.atomic():
            unchanged = Exercise.objects.filter(id=exercise.id, revision=exercise.revision)
            if not unchanged.update(revision=F("revision") + 1, title=exercise.title, updated_at=timezone.now()):
                raise Outdated
            if keep:
                earlier.keep(exercise, self.files, keep)
            exercise.files.filter(
                name__in=[name for name in self.files if files.get(name) != self.files[name]]
            ).delete()
            _store(exercise, {name: content for name, content in files.items() if self.files.get(name) != content})
        exercise.revision, self.files = exercise.revision + 1, files
        vars(self).pop("survey", None)


@transaction.atomic
def create(owner: User, name: str, files: LessonFiles, title: str) -> Exercise:
    User.objects.select_for_update().get(id=owner.id)
    if owner.exercises.count() >= MOST_EXERCISES:
        message = gettext("You have %(count)s exercises, which is the most. Delete one to make room.")
        raise Refusal(message % {"count": MOST_EXERCISES})
    name = slugify(name.replace("_", "-"))[:LONGEST_NAME].strip("-") or "exercise"
    slug = f"{name}_{get_random_string(8, string.ascii_lowercase + string.digits)}"
    exercise = Exercise.objects.create(owner=owner, slug=slug, name=name, title=_storable(title) or name)
    _store(exercise, files)
    return exercise


def forget_version(digest: str | None) -> None:
    """Deletes a lesson version, unless an attempt or an exercise still needs it."""
    with suppress(IntegrityError), transaction.atomic():
        LessonVersion.objects.filter(digest=digest).delete()


def _store(exercise: Exercise, files: LessonFiles) -> None:
    DraftFile.objects.bulk_create(DraftFile(exercise=exercise, name=name, content=it) for name, it in files.items())


def _storable(title: str) -> str:
    return title[:LONGEST_TITLE].strip()
