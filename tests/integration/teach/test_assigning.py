from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from playground.engine.terms import Aid
from playground.web.authoring.models import Exercise
from playground.web.learn import access
from playground.web.learn.course import current_course
from playground.web.learn.service import subscriptions
from playground.web.learn.stored.lessons import store
from tests.support.people import stranger


def exercise(owner, slug, *, is_published=True):
    lesson = current_course().lessons["first-steps"]
    digest = store(type(lesson).model_validate(lesson.model_dump() | {"slug": slug})) if is_published else None
    return Exercise.objects.create(owner=owner, slug=slug, title="Exercise", published_id=digest)


def assign(school, *slugs, **terms):
    return school.teacher.post(f"{school.path}assign/", {"slugs": slugs} | terms)


def test_lessons_and_exercises_are_assigned_several_at_once_and_only_once(school):
    exercise(school.teacher.user, "own_1")
    for _ in range(2):
        assign(school, "own_1", "first-steps", hints="on")
    assert list(school.classroom.assignments.values_list("slug", "hints", "fixes", "solutions", "due_at"))[1:] == [
        ("own_1", True, False, False, None),
        ("first-steps", True, False, False, None),
    ]


@pytest.mark.parametrize("slug", ["draft_1", "foreign_1", "nosuch", "\0"])
def test_a_draft_or_somebody_else_s_exercise_cannot_be_assigned(school, other_school, slug):
    exercise(school.teacher.user, "draft_1", is_published=False)
    exercise(other_school.teacher.user, "foreign_1")
    assert assign(school, "first-steps", slug).status_code == 200
    assert school.classroom.assignments.count() == 1


def test_an_exercise_opens_for_the_members_of_a_class_that_has_it(school, other_school):
    own, member = exercise(school.teacher.user, "own_1"), school.admit()
    assert member.get("/en/lessons/own_1/").status_code == 404
    assign(school, "own_1")
    assert member.get("/en/lessons/own_1/").status_code == 200
    for outsider in (stranger(), other_school.admit(), other_school.teacher):
        assert outsider.get("/en/lessons/own_1/").status_code == 404
    own.delete()
    assert school.classroom.assignments.count() == 1
    assert member.get("/en/lessons/own_1/").status_code == 404


@pytest.mark.parametrize(
    ("typed", "zone", "utc"),
    [
        ("2030-01-10T17:00", "Asia/Tokyo", (2030, 1, 10, 8, 0)),
        ("2030-01-10T17:00", "Europe/Berlin", (2030, 1, 10, 16, 0)),
        ("2030-07-10T17:00", "Europe/Berlin", (2030, 7, 10, 15, 0)),
        ("2030-07-10T17:00", "Asia/Calcutta", (2030, 7, 10, 11, 30)),
        ("2030-07-10T17:00", "UTC", (2030, 7, 10, 17, 0)),
    ],
)
def test_a_due_date_is_typed_in_the_instructor_s_zone(school, typed, zone, utc):
    assign(school, "first-steps", due_at=typed, zone=zone)
    due_at = datetime(*utc, tzinfo=UTC)
    assert school.classroom.assignments.last().due_at == due_at
    assert f'<time datetime="{due_at.isoformat()}"' in school.admit().get("/en/classes/").text


@pytest.mark.parametrize(
    ("typed", "zone"),
    [
        ("soon", "UTC"),
        ("0001-01-01T00:00", "Asia/Tokyo"),
        ("9999-12-31T23:59", "America/Lima"),
        ("2030-03-31T02:30", "Europe/Berlin"),
        ("2030-01-10T17:00", "Nowhere"),
        ("2030-01-10T17:00", "../\0"),
    ],
)
def test_a_due_date_that_names_no_moment_is_refused_and_nothing_typed_is_lost(school, typed, zone):
    page = assign(school, "first-steps", due_at=typed, zone=zone).text
    assert "errorlist" in page
    assert f'value="{typed}"' in page
    assert 'value="first-steps" checked' in page
    assert school.classroom.assignments.count() == 1


def test_changed_terms_reach_the_learners_who_have_the_lesson_open(school, monkeypatch):
    working, _ = school.admit(), school.admit("Learner 2")
    school.attempt(working.learner)
    told = []
    monkeypatch.setattr(subscriptions, "reconnect", lambda *ids: told.extend(ids))
    school.teacher.post(f"/en/teach/assignments/{school.assignment.id}/terms/", {"fixes": "on"})
    assert told == [working.learner.id]
    assert access.offer(working.learner.id, school.slug).terms.forbidden == {Aid.HINTS, Aid.SOLUTIONS}
    assert access.offer(stranger().learner.id, school.slug).terms.forbidden == set()


@pytest.mark.parametrize(
    ("due_in_hours", "fields", "state"),
    [
        (1, None, "Not started"),
        (1, {}, "In progress"),
        (-1, None, "Overdue"),
        (-1, {}, "Overdue"),
        (-1, {"completed_at": -2}, "Done"),
        (-2, {"completed_at": -1}, "Done late"),
    ],
)
def test_a_learner_s_page_shows_each_assignment_s_state(school, due_in_hours, fields, state):
    client, now = school.admit(), timezone.now()
    school.classroom.assignments.update(due_at=now + timedelta(hours=due_in_hours))
    if fields is not None:
        school.attempt(client.learner, **{name: now + timedelta(hours=hours) for name, hours in fields.items()})
    assert f">{state}</span>" in client.get("/en/classes/").text


def test_a_lesson_that_has_left_the_course_breaks_no_page(school):
    gone, client = school.classroom.assignments.create(slug="gone"), school.admit()
    assert "No longer available" in school.teacher.get(school.path).text
    assert "gone" not in client.get("/en/classes/").text
    for path in (f"/en/teach/assignments/{gone.id}/", f"{school.path}results.csv"):
        assert school.teacher.get(path).status_code == 200
