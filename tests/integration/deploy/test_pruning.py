from datetime import timedelta
from uuid import uuid4

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core.management import CommandError
from django.utils import timezone

from playground.web.accounts.models import Shelf
from playground.web.authoring.models import Exercise
from playground.web.hosting.pruning import prune
from playground.web.learn.course import current_course
from playground.web.learn.models import Attempt, Learner, LessonVersion, Part
from playground.web.learn.stored.lessons import store
from playground.web.teach.models import Classroom, Membership

pytestmark = pytest.mark.django_db


def days_ago(days):
    return timezone.now() - timedelta(days=days)


def learner(*idle_days, user=None, version=None):
    """One who came a year ago, with a sandbox for each number."""
    made = Learner.objects.create(id=uuid4(), user=user)
    Learner.objects.filter(id=made.id).update(created_at=days_ago(365))
    for days in idle_days:
        fields = {"slug": f"idle-{days}", "stamp": uuid4(), "start_ms": 0, "clock_ms": 0, "lesson_version": version}
        attempt = Attempt.objects.create(learner=made, **fields)
        Part.objects.create(attempt=attempt, name="cluster", since_version=0, data=b"")
        Attempt.objects.filter(id=attempt.id).update(updated_at=days_ago(days))
    return made


def test_only_anonymous_learners_outside_any_class_with_no_recent_sandbox_go():
    user = User.objects.create(username="teacher")
    kept = [learner(89), learner(200, 1), learner(200, user=user), learner(200), learner(200)]
    Membership.objects.create(classroom=Classroom.objects.create(owner=user), learner=kept[3], name="Learner 1")
    Shelf.objects.create(owner=user, learner=kept[4])
    kept.append(Learner.objects.create(id=uuid4()))
    for _ in range(45):
        learner(91, 200)
    prune(90, dry_run=False)
    assert set(Learner.objects.all()) == set(kept)
    assert Attempt.objects.count() == Part.objects.count() == 6


def test_expired_sessions_and_unused_lesson_versions_go():
    versions = {it: LessonVersion.objects.create(digest=it) for it in ("unused", "abandoned", "begun", "published")}
    in_course = store(current_course().lessons["annotations"])
    learner(200, version=versions["abandoned"])
    learner(1, version=versions["begun"])
    Exercise.objects.create(owner=User.objects.create(), slug="a_b", published=versions["published"])
    for key, days in {"expired": 1, "valid": -1}.items():
        Session.objects.create(session_key=key, expire_date=days_ago(days))
    prune(90, dry_run=False)
    assert set(LessonVersion.objects.values_list("digest", flat=True)) == {"begun", "published", in_course}
    assert Session.objects.get().session_key == "valid"


def test_a_dry_run_counts_what_the_real_one_deletes(capsys):
    learner(40, 50, version=LessonVersion.objects.create(digest="abandoned"))
    counts = "Anonymous learners idle for 30 days: 1\nTheir sandboxes: 2\nExpired sessions: 0\n"
    for dry_run, left in [(True, 2), (False, 0)]:
        prune(30, dry_run=dry_run)
        assert capsys.readouterr().out.startswith(f"{counts}Unused lesson versions: 1\n")
        assert Attempt.objects.count() == left


@pytest.mark.parametrize("days", [0, -1, 10**10])
def test_a_senseless_age_is_refused(days):
    with pytest.raises(CommandError, match="--days must be"):
        prune(days, dry_run=False)
