from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.http import HttpResponse
from django.test import Client

from playground.web.accounts import hashing
from tests.support.accounts import sign_in, sign_up
from tests.support.people import PASSWORD


def test_forms_take_turns_and_pages_do_not_wait_for_them(rf):
    seen = []

    @hashing.in_turn
    def view(request):
        seen.append((request.method, hashing._turn.locked()))
        return HttpResponse()

    with ThreadPoolExecutor(8) as threads, hashing._turn:
        for _ in range(7):
            threads.submit(view, rf.post("/"))
        threads.submit(view, rf.get("/")).result(60)
        assert [method for method, _ in seen] == ["GET"]
    assert seen[1:] == [("POST", True)] * 7


@pytest.mark.django_db(transaction=True)
def test_each_hash_is_made_in_turn_and_outside_any_transaction(monkeypatch, client):
    """SQLite has one writer at a time, so every learner's command would wait for a hash inside one."""
    seen = []

    def watch(name):
        real = getattr(hashing.LightArgon2, name)

        def watched(*arguments):
            seen.append((hashing._turn.locked(), connection.in_atomic_block))
            return real(*arguments)

        monkeypatch.setattr(hashing.LightArgon2, name, watched)

    watch("encode")
    watch("verify")
    sign_up(Client())
    sign_in(name="Learner 2")
    sign_in(client)
    client.post("/en/account/password/", dict.fromkeys(["password", "new_password1", "new_password2"], PASSWORD))
    client.post("/en/account/delete/", {"password": PASSWORD})
    assert seen == [(True, False)] * 6
