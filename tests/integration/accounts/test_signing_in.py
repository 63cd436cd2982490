from urllib.parse import urlencode

import pytest
from django.conf import settings
from django.contrib.auth.models import User
from django.test import Client

from playground.web.accounts import names
from tests.support.accounts import sign_in, sign_up, signed_in_as, visitor_id
from tests.support.people import PASSWORD, account_holder, instructor

pytestmark = pytest.mark.django_db
NEW = "eight loud nodes"


@pytest.mark.parametrize("name", ["Learner 1", "学習者", "학습자", "Учащийся", "शिक्षार्थी", "ผู้เรียน", "دانش‌آموز", "ﷺ"])
def test_a_name_in_any_script_signs_up_and_in(client, name):
    assert sign_up(client, name).status_code == 302
    elsewhere = Client()
    sign_in(elsewhere, name)
    assert signed_in_as(elsewhere) == signed_in_as(client) == names.tidy(name)


@pytest.mark.parametrize(
    ("name", "variant"),
    [
        ("Учащийся", "УЧАЩИИ\u0306СЯ"),
        ("Learner 1", " ｌｅａｒｎｅｒ\u3000 １ "),
        ("Straße", "STRASSE"),
        ("ab", "a\u200db"),
    ],
)
def test_case_width_and_spacing_do_not_make_another_name(client, name, variant):
    account_holder(name)
    assert "That name is taken" in sign_up(client, variant).text
    sign_in(client, variant)
    assert signed_in_as(client) == name


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        (" ", "required"),
        ("a\0b", "Null characters"),
        ("<b>", "Use letters or digits"),
        ("a\u202eb", "Use letters or digits"),
        ("...", "Use letters or digits"),
        ("a" * 61, "up to 60 characters"),
        ("ﷺ" * 10, "up to 60 characters"),
        ("a" * 5000, "at most 256"),
    ],
    ids=lambda value: ascii(value[:10]),
)
def test_a_bad_name_is_refused_with_the_reason(client, name, reason):
    assert reason in sign_up(client, name).text
    assert not User.objects.exists()
    assert sign_in(client, name).status_code == 200


@pytest.mark.parametrize(
    ("password", "reason"),
    [
        ("a pod", "too short"),
        ("password123", "too common"),
        ("8305718264", "entirely numeric"),
        ("Learner 12", "too similar"),
        ("seven\0pods", "Null characters"),
        ("pod " * 100, "at most 256"),
    ],
    ids=lambda value: ascii(value[:10]),
)
def test_a_weak_password_is_refused_and_the_name_stays_typed(client, password, reason):
    page = sign_up(client, password=password).text
    assert reason in page
    assert 'value="Learner 1"' in page
    assert not User.objects.exists()


def test_the_two_passwords_must_agree(client):
    assert "didn’t match" in sign_up(client, password2=NEW).text


def test_a_form_is_read_as_utf8_whatever_charset_it_names(client):
    """In UTF-7, `+2AA-` is a lone surrogate."""
    fields = {"username": "Learner 1"} | dict.fromkeys(["password1", "password2"], "seven +2AA- pods")
    parts = [f'--x\r\nContent-Disposition: form-data; name="{key}"\r\n\r\n{text}\r\n' for key, text in fields.items()]
    body = "".join([*parts, "--x--"])
    content_type = "multipart/form-data; boundary=x; charset=utf-7"
    assert client.generic("POST", "/en/sign-up/?next=/%2B2AA-", body, content_type).url == "/+2AA-"
    assert names.find_user("Learner 1").check_password("seven +2AA- pods")


def test_a_name_taken_a_moment_ago_is_an_error_in_the_form(client, monkeypatch):
    account_holder()
    monkeypatch.setattr(names, "find_user", lambda _: None)
    assert "That name is taken" in sign_up(client, "learner 1").text


def test_a_wrong_password_and_an_unknown_name_look_alike(client):
    account_holder()
    for response in (sign_in(client, password=NEW), sign_in(client, "Learner 2")):
        assert "do not match" in response.text
    assert signed_in_as(client) == ""


def test_signing_in_changes_the_session_key(client):
    account_holder()
    visitor_id(client)
    before = client.session.session_key
    sign_in(client)
    assert client.session.session_key != before
    assert not client.session.exists(before)


def test_on_a_shared_computer_the_cookie_ends_with_the_browser():
    account_holder()
    assert sign_in(shared="on").cookies[settings.SESSION_COOKIE_NAME]["max-age"] == ""
    assert sign_in().cookies[settings.SESSION_COOKIE_NAME]["max-age"] == settings.SESSION_COOKIE_AGE


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [
        ("/ja/sandbox/?a=1", "/ja/sandbox/?a=1"),
        ("/en/\r\nX: y", "/en/%0D%0AX:%20y"),
        ("/\\example.com", "/%5Cexample.com"),
        *((address, "/en/") for address in ["https://example.com/", "//example.com", "javascript:1", "sign-out", ""]),
        pytest.param("/" + "あ" * 2000, "/en/", id="too long"),
    ],
)
def test_next_leads_only_to_this_site(client, wanted, reached):
    assert sign_up(client, path=f"/en/sign-up/?{urlencode({'next': wanted})}").url == reached
    assert client.get("/en/sign-in/", {"next": wanted}).url == reached


def test_next_outlasts_a_change_of_form_or_language(client):
    page = client.get("/en/sign-in/?next=/en/sandbox/").text
    assert 'href="/en/sign-up/?next=%2Fen%2Fsandbox%2F"' in page
    assert 'href="/ja/sign-in/?next=%2Fen%2Fsandbox%2F"' in page


def test_an_instructor_lands_on_teach():
    instructor()
    assert sign_in(name="teacher").url == "/en/teach/"


def test_signing_out_takes_a_post_and_leaves_a_new_visitor():
    client = account_holder()
    client.get("/en/sign-out/")
    assert signed_in_as(client) == "Learner 1"
    client.post("/en/sign-out/")
    assert signed_in_as(client) == ""
    assert visitor_id(client) != client.learner.id


def test_a_new_password_ends_every_other_session():
    client, elsewhere = account_holder(), Client()
    sign_in(elsewhere)
    fields = {"new_password1": NEW, "new_password2": NEW}
    assert "not your password" in client.post("/en/account/password/", fields | {"password": NEW}).text
    assert signed_in_as(elsewhere) == "Learner 1"
    client.post("/en/account/password/", fields | {"password": PASSWORD})
    assert (signed_in_as(client), signed_in_as(elsewhere)) == ("Learner 1", "")
    assert (sign_in().status_code, sign_in(password=NEW).status_code) == (200, 302)
