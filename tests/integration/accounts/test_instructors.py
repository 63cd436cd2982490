import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.db.models import F
from django.test import Client

from playground.web.accounts import instructors, links
from playground.web.accounts.command import add_instructor, reset_password
from playground.web.accounts.models import Link
from playground.web.learn.models import Attempt
from tests.support.accounts import attempt, sign_in, sign_up, signed_in_as
from tests.support.people import account_holder, instructor, stranger

pytestmark = pytest.mark.django_db
NEW = {"new_password1": "eight loud nodes", "new_password2": "eight loud nodes"}


@pytest.fixture
def command(capsys):
    def command(name="teacher", url="", run=add_instructor):
        run(name, url)
        command.printed = capsys.readouterr().out
        return re.search(r"/en/set-password/\w+/", command.printed)[0]

    return command


def invite(teacher, note=""):
    page = teacher.post("/en/teach/invitations/", {"note": note}, follow=True).text
    return "/en" + re.search(r"/invitation/\w+/", page)[0]


def teaching():
    return set(User.objects.filter(is_staff=True).values_list("username", flat=True))


def test_the_command_makes_an_instructor_whose_link_sets_the_password_once(command):
    link, browser = command("講師"), stranger()
    tried_before = attempt(browser.learner)
    assert not User.objects.get().has_usable_password()
    assert Client().head(link).status_code == Client().get(link).status_code == 200
    assert "too short" in browser.post(link, dict.fromkeys(NEW, "pod")).text
    assert browser.post(link, NEW | {"work": "add"}).url == "/en/teach/"
    assert teaching() == {signed_in_as(browser)} == {"講師"}
    assert Attempt.objects.get(learner__user__username="講師") == tried_before
    assert Client().post(link, NEW).status_code == 404


def test_the_command_promotes_an_account_and_says_so(command):
    account_holder()
    command("learner 1")
    assert "Learner 1, who signed up on" in command.printed
    assert teaching() == {"Learner 1"}
    assert sign_in().status_code == 302


def test_the_command_lets_a_locked_out_instructor_back_in_and_shuts_out_the_rest(command, client):
    intruder = instructor()
    invitation = invite(intruder)
    assert [sign_in(name="teacher", password="wrong").status_code for _ in range(9)][-1] == 429
    earlier, link = command(), command()
    assert client.get(earlier).status_code == 404
    client.post(link, NEW)
    assert (signed_in_as(client), signed_in_as(intruder)) == ("teacher", "")
    assert Client().get(invitation).status_code == 404


def test_a_learners_password_is_reset_without_promoting_them(command, client):
    account_holder()
    assert client.post(command("learner 1", run=reset_password), NEW).url == "/en/"
    assert (signed_in_as(client), teaching()) == ("Learner 1", set())
    with pytest.raises(CommandError, match="no account has the name Learner 2"):
        command("Learner 2", run=reset_password)


def test_the_link_is_at_the_servers_address(command, settings):
    assert f"http://127.0.0.1:8000{command()}" in command.printed
    settings.PUBLIC_URL = "https://playground.example.org"
    assert f"https://playground.example.org{command()}" in command.printed
    assert f"http://192.0.2.1:81{command(url='http://192.0.2.1:81/')}" in command.printed


@pytest.mark.parametrize("name", ["", "a/b", "a\udcffb", "a" * 61], ids=ascii)
def test_the_command_refuses_a_bad_name(command, name):
    with pytest.raises(CommandError, match="cannot use that name"):
        command(name)


def test_an_invitation_outlives_previews_and_bad_forms_and_works_once(client):
    link = invite(instructor())
    assert Client().head(link).status_code == 200
    assert "teacher invites you" in Client().get(link).text
    assert "That name is taken" in sign_up(client, "teacher", path=link).text
    assert sign_up(client, "teacher 2", path=link).url == "/en/teach/"
    assert sign_up(Client(), "teacher 3", path=link).status_code == 404
    assert teaching() == {"teacher", "teacher 2"}


def test_an_invitation_opens_in_its_readers_language(client):
    link = invite(instructor()).removeprefix("/en")
    assert client.get(link, headers={"accept-language": "ko"}).url == f"/ko{link}"


def test_an_account_accepts_an_invitation_which_an_instructor_cannot_use_up():
    teacher, holder = instructor(), account_holder()
    link = invite(teacher)
    assert "instructor already" in teacher.post(link).text
    holder.get(link)
    assert teaching() == {"teacher"}
    holder.post(link)
    assert teaching() == {"teacher", "Learner 1"}


def test_an_invitation_expires_after_a_week():
    link = invite(instructor())
    for days, status in [(6, 200), (1, 404)]:
        Link.objects.update(expires_at=F("expires_at") - timedelta(days=days))
        assert Client().get(link).status_code == status


def test_an_invitation_is_listed_for_its_issuer_alone_and_can_be_withdrawn():
    teacher = instructor()
    link = invite(teacher, "<i>for room 2")
    assert "&lt;i&gt;for room 2" in teacher.get("/en/teach/invitations/").text
    assert "for room 2" not in instructor("teacher 2").get("/en/teach/invitations/").text
    teacher.post(f"/en/teach/invitations/{Link.objects.get().pk}/withdraw/")
    assert "This link no longer works" in Client().get(link).text
    assert teacher.post(f"/en/teach/invitations/{10**30}/withdraw/").status_code == 404


def test_reloading_shows_an_invitation_again_and_makes_no_other():
    teacher, elsewhere = instructor(), Client()
    assert teacher.post("/en/teach/invitations/").url == "/en/teach/invitations/"
    first, second = (re.findall(r"/invitation/\w+/", teacher.get("/en/teach/invitations/").text) for _ in range(2))
    assert first == second
    assert Client().get(f"/en{first[0]}").status_code == 200
    elsewhere.force_login(teacher.user)
    assert "/invitation/" not in elsewhere.get("/en/teach/invitations/").text
    assert Link.objects.count() == 1


def test_a_token_is_not_stored_and_serves_one_purpose():
    teacher = instructor()
    token = invite(teacher).split("/")[-2]
    assert token not in str([list(Link.objects.values()), dict(teacher.session)])
    assert links.find(instructors.PASSWORD, token) is None


def test_of_two_who_found_a_link_only_one_uses_it():
    token = links.issue("test", timedelta(hours=1))
    assert [links.use(link) for link in [links.find("test", token), links.find("test", token)]] == [True, False]


def test_open_invitations_and_their_notes_are_limited(monkeypatch):
    monkeypatch.setattr(instructors, "MAX_INVITATIONS", 1)
    teacher = instructor()
    for note, reason in [("a\0", "Null characters"), ("a" * 101, "at most 100"), ("", "Copy"), ("", "Withdraw one")]:
        assert reason in teacher.post("/en/teach/invitations/", {"note": note}, follow=True).text
    assert Link.objects.count() == 1
