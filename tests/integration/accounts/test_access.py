"""Every view of accounts, as the instructor who owns things, another instructor, a class member and a stranger."""

from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import translation

from playground.web.accounts import instructors, links, urls, views, work
from playground.web.accounts.models import Link
from playground.web.teach import roster
from playground.web.teach.models import Classroom
from tests.support.accounts import attempt
from tests.support.people import account_holder, instructor, stranger

pytestmark = pytest.mark.django_db

PEOPLE = ["owner", "another instructor", "member", "member with just a name", "stranger"]
IN, TEACH, HOME, ACCOUNT = "sign-in", "teach", "course", "account"
# A status, or the page that a redirect leads to. A POST has no fields.
ANSWERS = {
    ("sign-up", "get"): [TEACH, TEACH, HOME, 200, 200],
    ("sign-up", "post"): [TEACH, TEACH, HOME, 200, 200],
    ("sign-in", "get"): [TEACH, TEACH, HOME, 200, 200],
    ("sign-in", "post"): [TEACH, TEACH, HOME, 200, 200],
    ("sign-out", "get"): [200] * 5,
    ("sign-out", "post"): [HOME] * 5,
    ("account", "get"): [200] * 5,
    ("account", "post"): [405] * 5,
    ("change-password", "get"): [200, 200, 200, IN, IN],
    ("change-password", "post"): [200, 200, 200, IN, IN],
    ("bring-back", "get"): [405] * 5,
    ("bring-back", "post"): [ACCOUNT, 404, 404, IN, IN],
    ("take-left-work", "get"): [405] * 5,
    ("take-left-work", "post"): [ACCOUNT] * 5,
    ("delete-account", "get"): [200] * 5,
    ("delete-account", "post"): [200, 200, 200, HOME, HOME],
    ("set-password", "get"): [200] * 5,
    ("set-password", "post"): [200] * 5,
    ("invitations", "get"): [200, 200, 403, IN, IN],
    ("invitations", "post"): ["invitations", "invitations", 403, IN, IN],
    ("withdraw-invitation", "get"): [405] * 5,
    ("withdraw-invitation", "post"): ["invitations", 404, 403, IN, IN],
    ("invitation", "get"): [200] * 5,
    ("invitation", "post"): [200, 200, TEACH, 200, 200],
}


@pytest.fixture
def school(settings):
    """The people, and the path of each view, with the owner's things in it."""
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    owner, member, named, earlier = instructor(), account_holder(), stranger(), stranger()
    classroom = Classroom.objects.create(owner=owner.user, name="Owner's class")
    roster.join(classroom, member.learner.id, "Learner 1")
    roster.join(classroom, named.learner.id, "Learner 2")
    attempt(owner.learner, steps=1)
    attempt(earlier.learner)
    day = timedelta(days=1)
    arguments = {
        "bring-back": [work.merge(earlier.learner, owner.learner)[0].id],
        "invitation": [links.issue(instructors.INVITATION, day, issuer=owner.user, note="Owner's note")],
        "withdraw-invitation": [Link.objects.get().pk],
        "take-left-work": [Link.objects.get().pk],
        "set-password": [links.issue(instructors.PASSWORD, day, learner=owner.learner)],
    }
    people = dict(zip(PEOPLE, [owner, instructor("teacher 2"), member, named, Client()], strict=True))
    return people, lambda name: reverse(name, args=arguments.get(name))


@pytest.fixture(autouse=True)
def in_english():
    with translation.override("en"):
        yield


def test_every_url_has_its_rows():
    assert set(ANSWERS) == {(url.name, method) for url in urls.urlpatterns for method in ("get", "post")}


@pytest.mark.parametrize("who", PEOPLE)
@pytest.mark.parametrize(("name", "method"), ANSWERS)
def test_each_view_answers_each_person_as_the_table_says(school, name, method, who):
    people, path = school
    response = getattr(people[who], method)(path(name))
    answer = response.url.partition("?")[0] if response.status_code == 302 else response.status_code
    expected = ANSWERS[name, method][PEOPLE.index(who)]
    assert answer == (expected if isinstance(expected, int) else reverse(expected))
    if who != "owner":
        assert not any(private in response.text for private in ("s note", "Annotations", "Your class"))
    if answer == 200:
        assert "no-store" in response.headers["Cache-Control"]


def test_every_post_needs_its_token_and_the_refusal_says_what_to_do(school):
    people, path = school
    people["owner"].handler.enforce_csrf_checks = True
    for url in urls.urlpatterns:
        response = people["owner"].post(path(url.name))
        assert response.status_code == 403
        assert "That form was out of date" in response.text


def test_a_learner_is_told_how_to_become_an_instructor():
    assert "ask an instructor for an invitation" in account_holder().get("/en/teach/invitations/").text


def test_only_an_instructor_has_teach_in_the_header(school):
    people, _ = school
    assert [who for who in PEOPLE if 'href="/en/teach/"' in people[who].get("/en/").text] == PEOPLE[:2]


def test_a_crash_gets_a_page_in_the_visitors_language(monkeypatch):
    monkeypatch.delattr(views, "render")
    response = Client(raise_request_exception=False).get("/ja/sign-out/")
    assert response.status_code == 500
    assert "サーバーで問題が起きました" in response.text


def test_an_unknown_host_gets_a_page_that_names_the_cause(client):
    response = client.get("/en/", headers={"host": "other.example"})
    assert response.status_code == 400
    assert "does not answer to" in response.text
