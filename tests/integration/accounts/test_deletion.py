import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.test import Client

from playground.web.accounts.models import Link
from playground.web.authoring.models import Exercise
from playground.web.learn.models import Attempt, Learner
from playground.web.teach import roster
from playground.web.teach.models import Classroom
from tests.support.accounts import attempt, sign_in, sign_up, signed_in_as, visitor_id
from tests.support.people import PASSWORD, account_holder, instructor, stranger

pytestmark = pytest.mark.django_db
DELETE = "/en/account/delete/"


def tables_with_rows():
    return {model.__name__ for model in apps.get_models() if model.objects.exists()} - {"ContentType", "Permission"}


def test_an_account_goes_with_all_its_work_once_the_password_is_given():
    owner, browser = account_holder(), stranger()
    attempt(owner.learner, steps=1)
    attempt(browser.learner)
    sign_in(browser)
    page = owner.get(DELETE).text
    assert "The account Learner 1" in page
    assert "Progress in 1 lesson" in page
    assert "not your password" in owner.post(DELETE, {"password": "wrong"}).text
    assert Attempt.objects.count() == 2

    assert "Your data is deleted" in owner.post(DELETE, {"password": PASSWORD}, follow=True).text
    assert tables_with_rows() == {"LessonVersion", "Session", "Tally"}
    assert signed_in_as(owner) == signed_in_as(browser) == ""
    assert sign_up(Client()).status_code == 302


def test_the_other_browsers_of_a_deleted_account_become_separate_strangers():
    owner, home, school = account_holder(), Client(), Client()
    for browser in (home, school):
        sign_in(browser)
        browser.get("/en/")
    owner.post(DELETE, {"password": PASSWORD})
    assert visitor_id(home) != visitor_id(school)


def test_a_learner_with_just_a_name_deletes_their_data_and_nobody_elses():
    classroom = Classroom.objects.create(owner=instructor().user, name="Class A")
    leaving, staying = stranger(), stranger()
    for client, name in [(leaving, "Learner 1"), (staying, "Learner 2")]:
        attempt(client.learner)
        roster.join(classroom, client.learner.id, name)
    assert "“Class A”, as “Learner 1”" in leaving.get(DELETE).text
    leaving.post(DELETE)
    assert Attempt.objects.get().learner == classroom.memberships.get().learner == staying.learner
    assert visitor_id(leaving) != leaving.learner.id


def test_a_visitor_with_nothing_stored_can_delete_it_twice(client):
    assert [client.post(DELETE).url for _ in range(2)] == ["/en/", "/en/"]
    assert not Learner.objects.exists()


def test_an_instructor_takes_classes_and_exercises_along_but_not_the_learners_work():
    teacher, member = instructor(), account_holder()
    roster.join(Classroom.objects.create(owner=teacher.user, name="Class A"), member.learner.id, "Learner 1")
    exercise = Exercise.objects.create(owner=teacher.user, slug="mine_12345678", title="Mine")
    theirs = attempt(member.learner)
    Attempt.objects.update(slug=exercise.slug)
    teacher.post("/en/teach/invitations/")
    page = teacher.get(DELETE).text
    assert "Your class “Class A”" in page
    assert "Your exercise “Mine”" in page

    teacher.post(DELETE, {"password": PASSWORD})
    assert not any(model.objects.exists() for model in (Classroom, Exercise, Link))
    assert (User.objects.get(), Attempt.objects.get()) == (member.user, theirs)
    assert member.get("/en/").status_code == member.get("/en/account/").status_code == 200
