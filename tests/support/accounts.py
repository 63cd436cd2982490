"""What the tests of accounts do over and over."""

from uuid import UUID, uuid4

from django.contrib import auth
from django.test import Client

from playground.web.learn.identity import SESSION_KEY
from playground.web.learn.models import Attempt
from playground.web.learn.stored.lessons import current_course, store
from tests.support.people import PASSWORD


def sign_up(client, name="Learner 1", password=PASSWORD, path="/en/sign-up/", **more):
    """This and `sign_in` claim the browser's work."""
    return client.post(path, {"username": name, "password1": password, "password2": password, "work": "add"} | more)


def sign_in(client=None, name="Learner 1", password=PASSWORD, address="192.0.2.1", **more):
    fields = {"username": name, "password": password, "work": "add"} | more
    return (client or Client()).post("/en/sign-in/", fields, REMOTE_ADDR=address)


def signed_in_as(client):
    return auth.get_user(client).username


def visitor_id(client):
    client.get("/en/")
    return UUID(client.session[SESSION_KEY])


def attempt(learner, slug="annotations", *, steps=0, commands=1, **fields):
    """A row as a workspace would leave it, without its sandbox."""
    fields.setdefault("finished_steps", {f"step-{number}": 1 for number in range(steps)})
    made = Attempt.objects.create(
        learner=learner,
        purpose="lesson" if slug else "sandbox",
        slug=slug,
        lesson_version_id=store(current_course().lessons[slug]) if slug else None,
        stamp=uuid4(),
        start_ms=0,
        clock_ms=0,
        **fields,
    )
    for number in range(commands):
        made.journal.create(command_id=str(number), version=0, time_ms=0, status=0, input={}, output=[])
    return made
