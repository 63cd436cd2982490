import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.auth.hashers import Argon2PasswordHasher, check_password, make_password
from django.db import connection
from django.test import Client

from playground.web.accounts import hashing
from tests.support.accounts import sign_in, sign_up
from tests.support.people import PASSWORD


def test_one_password_is_hashed_at_a_time(monkeypatch):
    stored, running, most = make_password(PASSWORD), [], []

    def slow(*_):
        running.append(None)
        time.sleep(0.01)
        most.append(len(running))
        running.pop()

    monkeypatch.setattr(Argon2PasswordHasher, "verify", slow)
    monkeypatch.setattr(Argon2PasswordHasher, "encode", slow)
    with ThreadPoolExecutor(8) as threads:
        for _ in range(4):
            threads.submit(check_password, PASSWORD, stored)
            threads.submit(make_password, PASSWORD)
    assert most == [1] * 8


@pytest.mark.django_db(transaction=True)
def test_no_transaction_waits_for_a_hash(monkeypatch, client):
    """SQLite has one writer at a time, so every learner's command would wait as well."""
    turn, in_transaction = hashing._turn, []
    monkeypatch.setattr(hashing, "_turn", lambda: in_transaction.append(connection.in_atomic_block) or turn())
    sign_up(Client())
    sign_in(name="Learner 2")
    sign_in(client)
    client.post("/en/account/password/", dict.fromkeys(["password", "new_password1", "new_password2"], PASSWORD))
    client.post("/en/account/delete/", {"password": PASSWORD})
    assert in_transaction == [False] * 6
