"""Whoever comes next at a browser takes the anonymous learner's work only by saying so, and loses them nothing."""

import re
from datetime import timedelta

import pytest
from django.test import Client

from playground.web.accounts import instructors, left_work, links
from playground.web.learn.models import Attempt
from tests.support.accounts import attempt, sign_in, visitor_id
from tests.support.people import PASSWORD, account_holder

DAY = timedelta(days=1)
NEW_ACCOUNT = {"username": "Next", "password1": PASSWORD, "password2": PASSWORD}


def signing_in(school, other_school):
    account_holder("Next")
    return "/en/sign-in/", {"username": "Next", "password": PASSWORD, "shared": "on"}


def signing_up(school, other_school):
    return "/en/sign-up/", NEW_ACCOUNT


def an_invitation(school, other_school):
    return f"/en/invitation/{links.issue(instructors.INVITATION, DAY, issuer=school.teacher.user)}/", NEW_ACCOUNT


def a_password_link(school, other_school):
    token = links.issue(instructors.PASSWORD, DAY, learner=account_holder("Next").learner)
    return f"/en/set-password/{token}/", {"new_password1": PASSWORD, "new_password2": PASSWORD}


def a_recovery_link(school, other_school):
    return school.recovery_link(school.admit("Next").member), {}


def joining_another_class(school, other_school):
    return other_school.join_path, {"name": "Next", "work": "leave"}


def joining_the_same_class(school, other_school):
    return school.join_path, {"as_somebody_else": ""}


@pytest.fixture
def browser(school):
    client = school.admit("Earlier")
    client.work = attempt(client.learner)
    return client


def offers(browser):
    return re.findall(r"/en/account/left-work/\d+/", browser.get("/en/account/").text)


@pytest.mark.parametrize(
    "way",
    [
        signing_in,
        signing_up,
        an_invitation,
        a_password_link,
        a_recovery_link,
        joining_another_class,
        joining_the_same_class,
    ],
)
def test_the_next_person_takes_nothing_and_the_earlier_one_gets_back_in(school, other_school, browser, way):
    path, fields = way(school, other_school)
    chosen = dict(re.findall(r'name="(work)" value="(\w+)"[^>]* checked', browser.get(path).text))
    assert browser.post(path, chosen | fields).status_code == 302
    assert "“Earlier”" not in browser.get("/en/classes/").text
    assert Attempt.objects.get(learner=browser.learner, learner__user=None) == browser.work

    del browser.cookies["playground_session"]  # The browser closes.
    for page in ("/en/", "/en/classes/", "/en/sign-in/", school.join_path):
        assert "Worked on this browser before" in browser.get(page).text
    browser.post(*offers(browser))
    assert visitor_id(browser) == browser.learner.id
    assert "You are in this class as “Earlier”" in browser.get("/en/classes/").text
    assert offers(browser) == []


def test_joining_waits_for_an_answer(other_school, browser):
    assert "checked" not in browser.get(other_school.join_path).text
    assert "errorlist" in browser.post(other_school.join_path, {"name": "Next"}).text
    assert not other_school.classroom.memberships.exists()
    assert other_school.admit("Earlier", browser).member.learner == browser.learner


def test_two_learners_take_turns_at_one_browser(school, browser):
    browser.post(school.join_path, {"as_somebody_else": ""})
    school.admit("Next", browser)
    for name in ("Earlier", "Next", "Earlier"):
        browser.post(*offers(browser))
        assert f"You are in this class as “{name}”" in browser.get("/en/classes/").text


def test_one_s_own_work_that_was_left_out_can_be_added_later(browser):
    owner = account_holder()
    sign_in(browser, work="leave")
    assert "stays on this browser" in browser.get("/en/").text
    browser.post(*offers(browser))
    assert owner.learner.attempt_set.get() == browser.work
    assert owner.learner.memberships.get().name == "Earlier"


def test_no_other_browser_can_take_it_and_a_recovery_link_shuts_this_one_out(school, browser):
    browser.post(school.join_path, {"as_somebody_else": ""})
    [offer], other = offers(browser), Client()
    other.cookies[left_work.COOKIE] = "nonsense..é"
    other.post(offer)
    assert visitor_id(other) != browser.learner.id
    other.post(school.recovery_link(browser.member))
    assert offers(browser) == []
