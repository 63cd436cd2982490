from datetime import timedelta

import pytest
from django.contrib.auth import get_user
from django.test import Client
from django.utils import timezone

from playground.web.accounts.models import Link
from playground.web.accounts.roles import make_instructor
from playground.web.teach.models import Membership
from tests.support.accounts import attempt, sign_in, sign_up
from tests.support.people import account_holder, stranger

NEW_PASSWORD = {"new_password1": "nine loud nodes", "new_password2": "nine loud nodes"}


def is_in(client):
    return "You are in this class" in client.get("/en/classes/").text


def assert_no_link(school, reason):
    member = school.classroom.memberships.get()
    assert reason in school.teacher.get(f"/en/teach/learners/{member.id}/").text
    assert school.teacher.post(f"/en/teach/learners/{member.id}/").status_code == 403


def assert_dead(link):
    assert Client().get(link).status_code == Client().post(link, NEW_PASSWORD).status_code == 404


def test_a_link_brings_back_the_work_once_and_opening_it_does_not_use_it(school, client):
    lost = school.admit()
    school.attempt(lost.learner, completed_at=timezone.now())
    link = school.recovery_link(lost.member)
    for _ in range(2):
        assert "Learner 1" in client.get(link).text
    assert not is_in(client)
    assert "state-done" in client.post(link, follow=True).text
    assert_dead(link)


def test_a_link_s_page_lists_what_the_browser_would_leave_and_else_gives_no_warning(school, client):
    link = school.recovery_link(school.admit().member)
    assert "holds work" not in client.get(link).text
    again = school.admit()
    attempt(again.learner)
    page = again.get(link).text
    assert "Progress in 1 lesson" in page
    assert "as “Learner 1 (2)”" in page


def test_a_learner_without_their_cookie_is_told_the_way_back(school, client):
    assert "recovery link" in client.get(school.join_path).text
    assert "recovery link" in client.get("/en/lessons/own_1/").text
    assert "recovery link" not in client.get("/en/nosuch/").text


def test_a_link_expires_and_a_new_one_replaces_it(school):
    member = school.admit().member
    first, second = school.recovery_link(member), school.recovery_link(member)
    assert_dead(first)
    assert Link.objects.get().expires_at <= timezone.now() + timedelta(hours=24)
    Link.objects.update(expires_at=timezone.now())
    assert_dead(second)


def test_reloading_or_sending_the_form_again_keeps_the_link_that_was_handed_out(school):
    member = school.admit().member
    path, first = f"/en/teach/learners/{member.id}/", school.recovery_link(member)
    assert first.removeprefix("/en") in school.teacher.get(path).text
    assert first.removeprefix("/en") in school.teacher.post(path, follow=True).text
    replacing = {"replace": Link.objects.get().pk}
    school.teacher.post(path, replacing)
    second = Link.objects.get()
    school.teacher.post(path, replacing)
    assert Link.objects.get() == second
    assert_dead(first)


def test_another_browser_hears_of_a_link_but_cannot_show_it(school, client):
    member = school.admit().member
    link = school.recovery_link(member)
    client.force_login(school.teacher.user)
    page = client.post(f"/en/teach/learners/{member.id}/", follow=True).text
    assert "have not used yet" in page
    assert "/recover/" not in page
    assert Client().post(link).status_code == 302
    assert "Make a recovery link" in school.teacher.get(f"/en/teach/learners/{member.id}/").text


def test_a_learner_who_joined_by_name_and_then_signed_up_gets_a_new_password(school, client):
    old = school.admit()
    sign_up(old)
    link = school.recovery_link(old.member)
    assert "Your user name is “Learner 1”" in client.get(link).text
    assert "errorlist" in client.post(link, {"new_password1": "short", "new_password2": "short"}).text
    client.post(link, NEW_PASSWORD)
    assert is_in(client)
    assert not is_in(old)
    sign_in(old, password=NEW_PASSWORD["new_password1"])
    assert is_in(old)


def test_a_link_made_before_the_sign_up_asks_for_a_password_too(school, client):
    old = school.admit()
    link = school.recovery_link(old.member)
    sign_up(old)
    assert client.post(link).status_code == 200
    assert not is_in(client)


def test_an_instructor_who_tries_their_link_does_not_use_it_up(school):
    learner = school.admit()
    link = school.recovery_link(learner.member)
    assert "You made this link" in school.teacher.post(link).text
    assert is_in(learner)
    assert Client().post(link).status_code == 302


def test_there_is_none_for_an_account_that_existed_before_joining(school):
    holder = account_holder()
    assert "cannot let you back in" in holder.get(school.join_path).text
    school.admit(client=holder)
    assert_no_link(school, "made outside your class")


def test_there_is_none_for_a_learner_who_had_worked_before_joining(school):
    client = stranger()
    attempt(client.learner)
    school.admit(client=client)
    assert_no_link(school, "had worked here before")
    sign_up(client)
    assert_no_link(school, "had worked here before")


def test_a_lesson_that_was_only_opened_is_no_earlier_work(school):
    client = stranger()
    school.attempt(client.learner)
    assert school.recovery_link(school.admit(client=client).member)


def test_a_promotion_to_instructor_ends_a_link_that_is_out(school):
    client = school.admit()
    sign_up(client)
    link = school.recovery_link(client.member)
    make_instructor(get_user(client))
    assert_dead(link)
    assert_no_link(school, "an instructor&#x27;s account")


def test_joining_another_instructor_s_class_ends_it_for_both_and_for_good(school, other_school):
    client = school.admit()
    link = school.recovery_link(client.member)
    other_school.admit(client=client)
    assert_dead(link)
    assert_no_link(other_school, "another instructor")
    client.post(f"/en/classes/{other_school.classroom.id}/leave/")
    assert_no_link(school, "another instructor")


def test_a_second_class_of_the_same_instructor_changes_nothing(school):
    client = school.admit()
    attempt(client.learner)
    second = school.teacher.user.classrooms.create(name="Class 2")
    client.post(f"/en/join/{second.code}/", {"name": "Learner 1", "work": "add"})
    page = Client().post(school.recovery_link(second.memberships.get()), follow=True).text
    assert "Class 1" in page
    assert "Class 2" in page


def test_signing_in_to_an_older_account_keeps_the_place_and_ends_the_link(school):
    older, client = account_holder("older"), school.admit()
    link = school.recovery_link(client.member)
    sign_in(client, "older")
    assert is_in(older)
    assert_dead(link)
    assert_no_link(school, "made outside your class")


def test_signing_in_on_a_second_device_keeps_one_place_and_its_link(school):
    first = school.admit()
    sign_up(first)
    sign_in(school.admit("Learner 1"))
    assert Membership.objects.get() == first.member
    assert school.recovery_link(first.member)


def test_adding_work_from_before_the_class_to_the_account_ends_the_link(school):
    at_home = stranger()
    attempt(at_home.learner)
    sign_up(school.admit())
    sign_in(at_home)
    assert_no_link(school, "had worked here before")


def test_a_removed_member_s_link_stays_dead_when_they_join_again(school):
    client = school.admit()
    link = school.recovery_link(client.member)
    school.teacher.post(f"/en/teach/learners/{client.member.id}/remove/")
    assert_dead(link)
    school.admit(client=client)
    assert_dead(link)


@pytest.mark.parametrize("has_account", [False, True])
def test_a_session_that_came_by_a_link_cannot_follow_the_learner_elsewhere(school, other_school, has_account):
    learner, onlooker = school.admit(), Client()
    if has_account:
        sign_up(learner)
    onlooker.post(school.recovery_link(learner.member), NEW_PASSWORD)
    assert not is_in(learner), "the two never hold the work together"

    learner.post(school.recovery_link(learner.member), NEW_PASSWORD)
    other_school.admit("Elsewhere", learner)
    assert "Elsewhere" in learner.get("/en/classes/").text
    assert not is_in(onlooker)


def test_a_learner_who_came_back_by_a_link_keeps_their_work_when_the_class_ends(school, client):
    lost = school.admit()
    school.attempt(lost.learner, completed_at=timezone.now())
    client.post(school.recovery_link(lost.member))
    school.teacher.post(f"{school.path}delete/")
    assert "Lessons completed: 1 of" in client.get("/en/").text
