from datetime import UTC, datetime

import pytest
from django.test import Client

from playground.web.accounts import work
from playground.web.accounts.models import Shelf
from playground.web.learn.models import Attempt, Learner
from playground.web.teach import roster
from playground.web.teach.models import Classroom
from tests.support.accounts import attempt, sign_in, sign_up, visitor_id
from tests.support.people import account_holder, instructor, stranger

pytestmark = pytest.mark.django_db
JANUARY, MARCH = datetime(2026, 1, 1, tzinfo=UTC), datetime(2026, 3, 1, tzinfo=UTC)


def in_use(client):
    return set(client.learner.attempt_set.all())


def test_signing_up_keeps_the_progress_and_brings_it_to_another_device():
    first, second = stranger(), Client()
    attempt(first.learner, completed_at=JANUARY)
    sign_up(first)
    sign_in(second)
    for client in (first, second):
        assert "Lessons completed: 1 of" in client.get("/en/").text


def test_signing_in_adds_the_browsers_work_and_classes():
    owner, browser = account_holder(), stranger()
    attempts = {attempt(owner.learner), attempt(browser.learner, "")}
    roster.join(Classroom.objects.create(owner=instructor().user, name="Class A"), browser.learner.id, "学習者")
    page = browser.get("/en/sign-in/").text
    assert "The free sandbox" in page
    assert "“Class A”, as “学習者”" in page
    sign_in(browser)
    assert in_use(owner) == attempts
    assert owner.learner.memberships.get().name == "学習者"
    assert not Learner.objects.filter(pk=browser.learner.pk).exists()
    assert "now part of your account" in browser.get("/en/").text


@pytest.mark.parametrize("better_one_arrives", [True, False])
@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ({"completed_at": JANUARY}, {"steps": 2, "active_ms": 9}),
        ({"steps": 2}, {"steps": 1, "active_ms": 9}),
        ({"active_ms": 9}, {"active_ms": 1}),
    ],
    ids=["completed", "more steps", "more recent"],
)
def test_the_attempt_that_is_further_on_is_used_and_the_other_set_aside(better, worse, better_one_arrives):
    owner, browser = account_holder(), stranger()
    ahead, behind = (browser, owner) if better_one_arrives else (owner, browser)
    kept, aside = attempt(ahead.learner, **better), attempt(behind.learner, **worse)
    sign_in(browser)
    assert in_use(owner) == {kept}
    assert list(work.set_aside_for(owner.user)) == [aside]
    assert "You had two attempts at: Annotations." in browser.get("/en/").text


def test_a_lesson_that_was_only_opened_gives_way_without_a_word():
    owner, browser = account_holder(), stranger()
    attempt(owner.learner, commands=0, active_ms=9)
    begun = attempt(browser.learner, active_ms=1)
    sign_in(browser)
    assert list(Attempt.objects.all()) == [begun]
    assert "two attempts" not in browser.get("/en/").text


def test_the_first_completion_and_the_hints_used_carry_over():
    owner, browser = account_holder(), stranger()
    attempt(owner.learner, completed_at=JANUARY, hints_used=3)
    attempt(browser.learner, completed_at=MARCH, steps=2)
    sign_in(browser)
    (kept,) = in_use(owner)
    assert (len(kept.finished_steps), kept.completed_at, kept.hints_used) == (2, JANUARY, 3)


def test_an_attempt_that_was_set_aside_can_be_switched_to_and_from():
    owner, browser = account_holder(), stranger()
    kept, aside = attempt(owner.learner, steps=2, completed_at=JANUARY), attempt(browser.learner)
    sign_in(browser)
    for wanted, other in [(aside, kept), (kept, aside)]:
        address = f"/en/account/set-aside/{wanted.id}/"
        assert address in owner.get("/en/account/").text
        owner.post(address)
        assert in_use(owner) == {wanted}
        assert list(work.set_aside_for(owner.user)) == [other]
        assert "Lessons completed: 1 of" in owner.get("/en/").text
    assert (Shelf.objects.count(), Learner.objects.count()) == (1, 2)


@pytest.mark.parametrize("arrive", [sign_in, sign_up])
def test_somebody_elses_work_on_a_shared_computer_can_be_left_out(arrive):
    if arrive is sign_in:
        account_holder()
    browser = stranger()
    theirs = attempt(browser.learner)
    assert arrive(browser, work="leave").status_code == 302
    assert Attempt.objects.get(learner__user=None) == theirs
    browser.post("/en/sign-out/")
    assert visitor_id(browser) != browser.learner.id


def test_merging_twice_or_from_an_account_changes_nothing():
    owner, other, browser = account_holder(), account_holder("Learner 2"), stranger()
    moved, others = attempt(browser.learner), attempt(other.learner, "")
    for source in (browser, browser, other):
        work.merge(source.learner, owner.learner)
    assert (in_use(owner), in_use(other)) == ({moved}, {others})
