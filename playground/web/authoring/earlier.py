"""Copies of a draft's files, from before a change that replaced work and from when it was published."""

from django.db import transaction

from playground.course.format.bundle import LessonFiles
from playground.web.authoring.models import EarlierDraft, EarlierFile, Exercise, Occasion

MOST_EARLIER = 20


@transaction.atomic
def keep(exercise: Exercise, files: LessonFiles, occasion: Occasion) -> None:
    """Saves a copy.

    The published files stay until the next publication, and of the other copies the oldest are deleted.
    """
    others = exercise.earlier.exclude(occasion=Occasion.PUBLISHED)
    if occasion == Occasion.PUBLISHED:
        exercise.earlier.filter(occasion=occasion).update(occasion=Occasion.PUBLISHED_BEFORE)
    elif (newest := others.first()) and files_of(newest) == files:
        newest.delete()
    kept = exercise.earlier.create(occasion=occasion)
    EarlierFile.objects.bulk_create(EarlierFile(draft=kept, name=name, content=it) for name, it in files.items())
    others.filter(id__in=list(others.values_list("id", flat=True)[MOST_EARLIER:])).delete()


def published(exercise: Exercise) -> EarlierDraft | None:
    return exercise.earlier.filter(occasion=Occasion.PUBLISHED).first()


def files_of(kept: EarlierDraft) -> LessonFiles:
    return {name: bytes(content) for name, content in kept.files.order_by("name").values_list("name", "content")}
