import json
from uuid import UUID, uuid4

import pytest
from django.contrib.auth.models import User
from django.test import Client

from playground.web.accounts import work
from playground.web.learn import identity
from playground.web.learn.models import Attempt, Learner
from playground.web.unsaved.models import UnsavedText
from playground.web.unsaved.views import MOST_TEXTS

pytestmark = pytest.mark.django_db


class Page:
    def __init__(self):
        self.client = Client(enforce_csrf_checks=True)
        self.client.get("/en/")
        self.learner = Learner.objects.create(id=UUID(self.client.session[identity.SESSION_KEY]))
        Attempt.objects.create(learner=self.learner, stamp=uuid4(), start_ms=0, clock_ms=0)
        self.owner = identity.owner_key(self.learner.id)
        self.token = self.get().json()["csrf_token"]

    def get(self):
        return self.client.get(f"/en/sandbox/unsaved/?owner={self.owner}")

    def texts(self):
        return {text["key"]: text["text"] for text in self.get().json()["texts"]}

    def send(self, method, key, **body):
        address = f"/de/sandbox/unsaved/{key}/?owner={self.owner}"
        return self.client.generic(method, address, json.dumps(body), headers={"X-CSRFToken": self.token}).status_code

    def keep(self, key="a", **fields):
        usual = {"revision": 1, "editor_id": "e", "keys": "vim", "path": "/f", "text": "t", "base": 0, "settled_by": []}
        return self.send("PUT", key, **usual | fields)


@pytest.fixture
def page():
    return Page()


def test_a_text_comes_back_unchanged_and_only_to_its_owner(page):
    page.keep(text="a\0\r\n送")
    assert page.texts() == {"a": "a\0\r\n送"}
    stranger = Page()
    assert stranger.texts() == {}
    stranger.owner = page.owner
    assert (stranger.get().status_code, stranger.send("DELETE", "a", revision=9)) == (404, 404)


def test_a_late_request_undoes_no_later_typing(page):
    page.keep(revision=2, text="newer")
    page.keep(revision=1, text="older")
    page.send("DELETE", "a", revision=1)
    assert page.texts() == {"a": "newer"}
    page.send("DELETE", "a", revision=2)
    assert page.texts() == {}


def test_a_late_request_brings_back_no_text_that_was_saved_or_discarded(page):
    page.send("DELETE", "a", revision=2)
    page.keep(revision=2, text="late")
    assert page.texts() == {}
    page.keep(revision=3, text="typed on")
    assert page.texts() == {"a": "typed on"}
    for number in range(2 * MOST_TEXTS):
        page.send("DELETE", f"gone{number}", revision=1)
    assert (page.keep("b"), UnsavedText.objects.count()) == (204, MOST_TEXTS + 2)


def test_a_tab_whose_sign_in_has_changed_writes_nowhere(page):
    user = User.objects.create(username="next")
    Attempt.objects.create(learner=identity.learner_of(user), stamp=uuid4(), start_ms=0, clock_ms=0)
    page.client.force_login(user)
    assert page.keep() == 404
    assert not UnsavedText.objects.exists()


def test_a_write_needs_the_csrf_token(page):
    page.token = ""
    assert page.keep() == 403


def test_past_a_limit_a_text_is_refused_and_none_is_dropped(page, settings):
    assert page.keep(text="x" * (settings.LIMITS.input_bytes + 1)) == 413
    assert [page.keep(str(number)) for number in range(MOST_TEXTS + 1)] == [204] * MOST_TEXTS + [413]
    assert page.keep("0", revision=2, text="more") == 204
    assert len(page.texts()) == MOST_TEXTS


@pytest.mark.parametrize("fields", [{"path": "a\0"}, {"revision": -1}, {"text": "\ud800"}, {"keys": "emacs"}])
def test_a_malformed_text_is_refused(page, fields):
    assert page.keep(**fields) == 400


def test_texts_move_and_go_with_their_attempt(page):
    page.keep()
    account = identity.learner_of(User.objects.create(username="ada"))
    work.merge(page.learner, account)
    assert UnsavedText.objects.get().attempt.learner == account
    work.erase(account)
    assert not UnsavedText.objects.exists()
