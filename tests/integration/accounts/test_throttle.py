from dataclasses import replace
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db.models import F
from django.test import Client, RequestFactory

from playground.web.accounts import arrival, devices, guesses
from playground.web.accounts.models import Tally
from playground.web.accounts.throttle import address_of
from tests.support.accounts import sign_in, sign_up
from tests.support.people import PASSWORD, account_holder

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def cheap_hashes(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


def guess(times, **how):
    return [sign_in(password="wrong", **how).status_code for _ in range(times)]


def ten_minutes_pass():
    Tally.objects.update(expires_at=F("expires_at") - timedelta(minutes=10))


@pytest.mark.parametrize("exists", [True, False])
def test_after_eight_wrong_passwords_even_the_right_one_waits(exists):
    if exists:
        account_holder()
    assert guess(4) + guess(5, name="LEARNER 1") == [200] * 8 + [429]
    assert "Try again in 10 minutes" in sign_in().text


def test_the_wait_ends_however_long_the_guessing_goes_on():
    account_holder()
    guess(8)
    until = set(Tally.objects.values_list("expires_at"))
    guess(5)
    assert set(Tally.objects.values_list("expires_at")) == until
    ten_minutes_pass()
    assert sign_in().status_code == 302


def test_one_address_cannot_lock_a_name_for_the_others():
    account_holder()
    guess(guesses.BY_NAME.tries + 1)
    assert sign_in(address="192.0.2.2").status_code == 302


def test_guesses_from_many_addresses_lock_the_name_but_not_its_owners_browser():
    own = Client()
    sign_up(own)
    own.post("/en/sign-out/")
    for number in range(1, 6):
        assert guess(8, address=f"192.0.2.{number}") == [200] * 8
    assert sign_in(address="192.0.2.99").status_code == 429
    assert sign_in(own).status_code == 302


def test_a_browser_that_knows_one_account_gains_nothing_against_another():
    account_holder("teacher")
    prankster = Client()
    sign_up(prankster)
    prankster.post("/en/sign-out/")
    guess(8, name="teacher")
    assert sign_in(prankster, "teacher").status_code == 429


def test_a_shared_computer_is_known_to_each_account_until_its_password_changes(client):
    for name in ("Learner 1", "Learner 2"):
        sign_up(client, name)
        client.post("/en/sign-out/")
        guess(8, name=name)
    changed = User.objects.get(username="Learner 2")
    changed.set_password(PASSWORD)
    changed.save()
    assert sign_in(client, "Learner 2").status_code == 429
    assert sign_in(client, "Learner 1").status_code == 302


def test_the_owners_browser_has_a_limit_of_its_own(client):
    sign_up(client)
    client.post("/en/sign-out/")
    assert guess(9, client=client) == [200] * 8 + [429]


@pytest.mark.parametrize("cookie", ["", "...", "a-b.c", "é-é", "a" * 3000])
def test_a_damaged_cookie_is_replaced(client, cookie):
    account_holder()
    client.cookies[devices.COOKIE] = cookie
    assert sign_in(client).status_code == 302
    client.post("/en/sign-out/")
    guess(8)
    assert sign_in(client).status_code == 302


@pytest.mark.parametrize("path", ["/en/account/password/", "/en/account/delete/"])
def test_a_browser_left_signed_in_is_no_place_to_guess(path):
    client = account_holder()
    client.get("/en/sign-in/")
    assert devices.COOKIE not in client.cookies
    assert [client.post(path, {"password": "wrong"}).status_code for _ in range(9)] == [200] * 8 + [429]


def test_a_class_behind_one_address_signs_up_mistypes_and_signs_in():
    for name in (f"Learner {number}" for number in range(40)):
        assert sign_up(Client(), name).status_code == 302
        assert guess(2, name=name) == [200, 200]
        assert sign_in(name=name).status_code == 302


def test_only_wrong_passwords_count_against_an_address(monkeypatch):
    monkeypatch.setattr(guesses, "BY_ADDRESS", replace(guesses.BY_ADDRESS, tries=3))
    account_holder()
    assert {sign_in().status_code for _ in range(10)} == {302}
    assert [sign_in(name=name).status_code for name in "abcd"] == [200, 200, 200, 429]


def test_sign_ups_from_one_address_are_limited(monkeypatch):
    monkeypatch.setattr(arrival, "SIGN_UPS", replace(arrival.SIGN_UPS, tries=2))
    assert [sign_up(Client(), name).status_code for name in "abc"] == [302, 302, 429]
    assert User.objects.count() == 2


def test_old_tallies_are_swept(django_capture_on_commit_callbacks):
    guess(1)
    ten_minutes_pass()
    with django_capture_on_commit_callbacks(execute=True):
        arrival.SIGN_UPS.take("192.0.2.1")
    assert Tally.objects.count() == 1


@pytest.mark.parametrize(
    ("address", "key"),
    [("192.0.2.1", "192.0.2.1"), ("::ffff:192.0.2.1", "192.0.2.1"), ("2001:db8::1:2", "2001:db8::/64"), ("", "")],
)
def test_an_ipv6_network_counts_as_one_address(address, key):
    assert address_of(RequestFactory().get("/", REMOTE_ADDR=address)) == key
