"""`kube-playground prune`: deletes old anonymous work, expired sessions and unused lesson versions."""

from datetime import timedelta
from itertools import islice

from django.contrib.sessions.models import Session
from django.core.management import CommandError
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from playground.web.authoring.models import Exercise
from playground.web.learn.course import current_course
from playground.web.learn.models import Attempt, Learner, LessonVersion

# Running servers wait for each transaction, on SQLite.
LEARNERS_AT_ONCE = 20
MOST_DAYS = 36_500


def prune(days: int, *, dry_run: bool) -> None:
    if not 1 <= days <= MOST_DAYS:
        raise CommandError(f"--days must be from 1 to {MOST_DAYS}")
    abandoned = _abandoned_learners(days)
    sessions = Session.objects.filter(expire_date__lt=timezone.now())
    versions = _unused_versions(Attempt.objects.exclude(learner__in=abandoned))
    counts = {
        f"Anonymous learners idle for {days} days": abandoned.count(),
        "Their sandboxes": Attempt.objects.filter(learner__in=abandoned).count(),
        "Expired sessions": sessions.count(),
        "Unused lesson versions": versions.count(),
    }
    if not dry_run:
        ids = iter(list(abandoned.values_list("id", flat=True)))
        while batch := list(islice(ids, LEARNERS_AT_ONCE)):
            with transaction.atomic():
                abandoned.filter(id__in=batch).delete()
        sessions.delete()
        with transaction.atomic():
            _unused_versions(Attempt.objects.all()).delete()
    for name, count in counts.items():
        print(f"{name}: {count}")
    print("This was a dry run: nothing was deleted." if dry_run else "All of these were deleted.")


def _abandoned_learners(days: int) -> QuerySet[Learner]:
    since = timezone.now() - timedelta(days=days)
    recent = Attempt.objects.filter(learner=OuterRef("id"), updated_at__gte=since)
    return Learner.objects.filter(~Exists(recent), created_at__lt=since, user=None, shelf=None, memberships=None)


def _unused_versions(attempts: QuerySet[Attempt]) -> QuerySet[LessonVersion]:
    return LessonVersion.objects.filter(
        ~Exists(attempts.filter(lesson_version=OuterRef("digest"))),
        ~Exists(Exercise.objects.filter(published=OuterRef("digest"))),
    ).exclude(digest__in=[lesson.digest for lesson in current_course().lessons.values()])
