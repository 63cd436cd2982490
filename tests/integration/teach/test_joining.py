from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone, translation

from playground.web.accounts import work
from playground.web.accounts.models import Tally
from playground.web.learn.identity import SESSION_KEY
from playground.web.teach import codes, roster
from playground.web.teach.views.learners import GUESSES
from tests.support.people import account_holder, stranger


def names(school):
    return list(school.classroom.memberships.order_by("id").values_list("name", flat=True))


@pytest.mark.parametrize(
    "typed",
    [
        "CHKM-PTX3",
        "chkmptx3",
        " chkm ptx3 ",
        "ｃｈｋｍー　ＰＴＸ３",
        "снкм–ртх3",
        "https://example.org/join/CHKM-PTX3/",
    ],
)
def test_a_code_is_read_however_it_is_typed(school, client, typed):
    school.classroom.code = "CHKMPTX3"
    school.classroom.save()
    assert client.post("/en/classes/", {"code": typed}).url == "/en/join/CHKM-PTX3/"


def test_a_code_has_no_characters_that_look_alike():
    assert not set(codes.ALPHABET) & set("0OQ1IL2Z5S8BUVG")


def test_the_join_link_leads_to_the_reader_s_language(school, client):
    assert f"http://testserver/join/{school.classroom.spelled_code}/" in school.teacher.get(school.path).text
    response = client.get(school.join_path.removeprefix("/en"), headers={"Accept-Language": "ja"})
    assert response.url == school.join_path.replace("/en/", "/ja/")


def test_the_join_link_is_one_that_learners_can_reach_or_the_page_says_so(school, settings):
    assert "on this computer alone" in school.teacher.get(school.path, headers={"Host": "localhost:8000"}).text
    settings.PUBLIC_URL = "http://school.example"
    page = school.teacher.get(school.path, headers={"Host": "localhost:8000"}).text
    assert "http://school.example/join/" in page
    assert "on this computer alone" not in page


def test_the_address_on_the_projector_leads_to_the_code_field(school, client):
    assert ">testserver/classes<" in school.teacher.get(f"{school.path}projector/").text
    assert 'name="code"' in client.get("/classes", follow=True).text


def test_a_learner_is_told_what_the_instructor_sees_before_joining(school, client):
    page = client.get(school.join_path).text
    assert "your cluster, and all that you type" in page
    assert "a link that opens all your work" in page
    assert names(school) == []


def test_a_new_code_ends_the_old_one_and_keeps_the_members(school, client):
    school.admit()
    school.teacher.post(f"{school.path}code/", {"change": "renew"})
    assert "No class has this code" in client.post(school.join_path, {"name": "Learner 2"}).text
    school.classroom.refresh_from_db()
    assert client.post(f"/en/join/{school.classroom.code}/", {"name": "Learner 3"}).status_code == 302
    assert names(school) == ["Learner 1", "Learner 3"]


def test_a_closed_class_admits_nobody_new_until_it_opens_again(school, client):
    member = school.admit()
    school.teacher.post(f"{school.path}code/", {"change": "close"})
    assert "closed to new learners" in client.post(school.join_path, {"name": "Learner 2"}).text
    assert "That is me" in member.get(school.join_path).text
    school.teacher.post(f"{school.path}code/", {"change": "open"})
    school.admit("Learner 3")
    assert names(school) == ["Learner 1", "Learner 3"]


def test_a_new_code_from_a_tab_that_is_out_of_date_does_not_open_a_closed_class(school):
    for change in ("close", "renew"):
        school.teacher.post(f"{school.path}code/", {"change": change})
    assert "The class is closed" in school.teacher.get(school.path).text


def test_guessing_is_throttled_by_address_and_right_codes_do_not_count(school, client):
    for _ in range(GUESSES.tries - 1):
        GUESSES.take("127.0.0.1")
    for number in range(3):
        school.admit(f"Learner {number}")
    assert client.get("/en/join/XXXX-XXXX/").status_code == 404
    assert client.get(school.join_path).status_code == 429
    assert "Too many tries" in client.post("/en/classes/", {"code": school.classroom.code}).text
    assert Client(REMOTE_ADDR="127.0.0.2").get(school.join_path).status_code == 200
    Tally.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert client.get(school.join_path).status_code == 200


@pytest.mark.parametrize("code", ["%00", "x" * 5000, "%ED%A0%80", "-"])
def test_nonsense_for_a_code_finds_no_class(school, client, code):
    assert client.get(f"/en/join/{code}/").status_code == 404


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("学習者", "学習者"),
        ("  Учащийся \t\r\n 1 ", "Учащийся 1"),
        ("\u1112\u1161\u11a8", "학"),
        ("دانش\u200cآموز", "دانش\u200cآموز"),
        ("Lear\0ner\u202e\u200b", "Learner"),
        ("<b>&", "<b>&"),
    ],
)
def test_a_name_may_be_in_any_script(school, typed, kept):
    assert school.admit(typed).member.name == kept
    assert "<b>" not in school.teacher.get(school.path).text


@pytest.mark.parametrize("typed", ["", " \u3000", "\u200b\u200d", "\u3164", "\0", "x" * 61])
def test_a_blank_or_overlong_name_is_refused(school, client, typed):
    assert "errorlist" in client.post(school.join_path, {"name": typed}).text
    assert names(school) == []


def test_typing_somebody_s_name_makes_a_namesake_and_never_enters_their_work(school):
    first = school.admit("Learner")
    school.attempt(first.learner, completed_at=timezone.now())
    second = school.admit("ＬＥＡＲＮＥＲ")
    school.admit("Learner (2)")
    assert names(school) == ["Learner", "ＬＥＡＲＮＥＲ (2)", "Learner (2) (2)"]
    page = second.get("/en/classes/").text
    assert "has that name already" in page
    assert "Not started" in page
    assert "state-done" in first.get("/en/classes/").text


def test_a_double_click_joins_once(school):
    assert "in the class as “Learner 1”" in school.admit().post(school.join_path, {"name": "Learner 1"}).text
    assert names(school) == ["Learner 1"]


def test_the_next_person_at_a_shared_computer_can_start_as_somebody_new(school):
    client = school.admit()
    assert "This browser is in the class as “Learner 1”" in client.get(school.join_path).text
    client.post(school.join_path, {"as_somebody_else": ""})
    school.admit("Learner 2", client)
    assert names(school) == ["Learner 1", "Learner 2"]
    assert client.session[SESSION_KEY] != str(client.learner.id)


def test_a_full_class_says_so(school, monkeypatch):
    monkeypatch.setattr(roster, "MOST_MEMBERS", 1)
    school.admit()
    assert "This class is full" in stranger().post(school.join_path, {"name": "Learner 2"}).text


@pytest.mark.parametrize("how", ["leaving", "removal", "deleting the class"])
def test_a_learner_who_is_no_longer_a_member_keeps_their_work(school, how):
    client = school.admit()
    attempt = school.attempt(client.learner)
    who, path = {
        "leaving": (client, f"/en/classes/{school.classroom.id}/leave/"),
        "removal": (school.teacher, f"/en/teach/learners/{client.member.id}/remove/"),
        "deleting the class": (school.teacher, f"{school.path}delete/"),
    }[how]
    who.post(path)
    assert "Class 1" not in client.get("/en/classes/").text
    assert list(client.learner.attempt_set.all()) == [attempt]


def test_a_class_is_created_and_renamed(school):
    path = school.teacher.post("/en/teach/", {"name": "クラス 2"}).url
    assert "クラス 2" in school.teacher.get("/en/teach/").text
    school.teacher.post(f"{path}rename/", {"name": "Класс 2"})
    assert "Класс 2" in school.teacher.get(path).text
    assert "x" * 101 in school.teacher.post(f"{path}rename/", {"name": "x" * 101}).text


def test_an_id_too_large_for_the_database_is_not_found(school):
    assert school.teacher.get(f"/en/teach/classes/{10**30}/").status_code == 404
    assert school.teacher.get(f"/en/classes/{10**30}/leave/").status_code == 404
    assert school.teacher.get(f"/en/teach/assignments/{school.assignment.id}/learners/{10**30}/").status_code == 404


def test_deleting_an_account_names_and_removes_its_places_and_classes(school):
    leaving, staying = school.admit("Learner 1", account_holder()), school.admit("Learner 2")
    attempt = school.attempt(staying.learner)
    assert work.listed(leaving.learner) == ["Your place in the class “Class 1”, as “Learner 1”"]
    assert work.listed(school.teacher.learner) == ["Your class “Class 1”"]
    work.erase(leaving.learner)
    assert names(school) == ["Learner 2"]
    work.erase(school.teacher.learner)
    assert not staying.learner.memberships.exists()
    assert list(staying.learner.attempt_set.all()) == [attempt]


def test_the_buttons_that_lead_into_a_class_do_not_borrow_the_course_s_word_for_resuming(school, client):
    for path in ("/en/classes/", school.recovery_link(school.admit().member)):
        with translation.override("en"):  # A request leaves its language active.
            assert "続きから" not in client.get(path.replace("/en/", "/ja/")).text
