"""Every route of the studio, as the exercise's owner, another instructor, a member of the class and a stranger."""

import re
from uuid import uuid4

import pytest
from django.test import Client
from django.urls import URLResolver, reverse
from websockets.exceptions import InvalidStatus

from playground.course.format.bundle import example_files
from playground.web.authoring import urls
from playground.web.authoring.models import Exercise
from playground.web.learn import access
from tests.support.author import SHELF, text_of, zipped
from tests.support.classes import Class, socket
from tests.support.people import Visitor, account_holder, instructor, stranger

# What the owner gets for GET and for POST.
OF_ONE_EXERCISE = {
    "exercise": (302, 405),
    "exercise-start": (200, 302),
    "exercise-solution": (200, 302),
    "exercise-goals": (200, 200),
    "exercise-bench-file": (302, 405),
    "exercise-text": (200, 200),
    "exercise-files": (200, 200),
    "exercise-remove-file": (405, 302),
    "exercise-publish": (200, 302),
    "exercise-trial": (405, 302),
    "exercise-download": (200, 405),
    "exercise-upload": (405, 302),
    "exercise-earlier": (200, 405),
    "exercise-earlier-draft": (200, 302),
    "exercise-delete": (200, 302),
}


def names_of(patterns):
    for pattern in patterns:
        yield from names_of(pattern.url_patterns) if isinstance(pattern, URLResolver) else [pattern.name]


@pytest.fixture
def others(author):
    """The member's class has the exercise assigned."""
    author.finish().publish()
    classroom = author.client.post("/en/teach/", {"name": "Class 1"}, follow=True)
    author.client.post(f"{classroom.request['PATH_INFO']}assign/", {"slugs": author.slug})
    code = re.search(r'id="code">([\w-]+)<', text_of(classroom))[1]
    member = account_holder()
    member.post(f"/en/join/{code}/", {"name": "Learner 1"})
    return {"instructor": instructor("another teacher"), "member": member, "stranger": stranger()}


def test_every_route_has_a_row():
    assert sorted(names_of(urls.urlpatterns)) == sorted(["exercises", *OF_ONE_EXERCISE])


def test_the_list_is_for_instructors_and_shows_only_their_own(author, others):
    assert author.slug in text_of(author.client.get(SHELF))
    assert author.slug not in text_of(others["instructor"].get(SHELF))
    new = {"action": "new", "title": "Mine", "language": "en"}
    for name, status in {"member": 403, "stranger": 302}.items():
        assert others[name].get(SHELF).status_code == others[name].post(SHELF, new).status_code == status
    assert Exercise.objects.count() == 1


@pytest.mark.parametrize("route", OF_ONE_EXERCISE)
def test_an_exercise_exists_only_for_its_owner(author, others, route):
    more = {"exercise-bench-file": ["start"], "exercise-earlier-draft": [author.exercise.earlier.get().id]}
    path = reverse(route, args=[author.slug, *more.get(route, ())])
    revision = author.exercise.revision

    refusals = {"instructor": (404, 404), "member": (403, 403), "stranger": (302, 302)}

    def statuses(client):
        fields = {"revision": revision, "action": "mend", "script": "true", "name": "en.md"}
        return client.get(path).status_code, client.post(path, fields | {"zip": zipped(example_files())}).status_code

    assert {name: statuses(client) for name, client in others.items()} == refusals
    assert others["stranger"].get(path).url == f"/en/sign-in/?next={path}"
    forged = Client(enforce_csrf_checks=True)
    forged.force_login(author.client.user)
    assert forged.post(path, {"revision": revision}).status_code == 403
    assert author.exercise.revision == revision
    assert statuses(author.client) == OF_ONE_EXERCISE[route]


def test_benches_are_the_owners_and_the_exercise_is_also_the_classs(author, others):
    author.post("try/")
    everybody = others | {"owner": author.client}
    for suffix in ("", "_start", "_solution", "_trial"):
        slug, allowed = author.slug + suffix, {"owner"} if suffix else {"owner", "member"}
        pages = {name: client.get(f"/en/lessons/{slug}/").status_code for name, client in everybody.items()}
        assert pages == {name: 200 if name in allowed else 404 for name in everybody}
        assert {name for name, client in everybody.items() if access.offer(client.learner.id, slug)} == allowed


def test_a_draft_cannot_be_opened_as_a_lesson_even_by_its_owner(author):
    assert author.client.get(f"/en/lessons/{author.slug}/").status_code == 404


def test_the_sockets_admit_the_same_people_as_the_pages(server):
    owner, other = (Visitor(server).become_instructor(f"teacher {uuid4().hex[:8]}") for _ in range(2))
    everybody = {"owner": owner, "instructor": other, "member": Visitor(server), "stranger": Visitor(server)}
    owner.post(SHELF, action="new", title="Sockets", language="en")
    slug = owner.url.split("/")[-3]
    owner.get(f"{SHELF}{slug}/solution/")
    owner.post(f"{SHELF}{slug}/try/")
    owner.post(f"{SHELF}{slug}/publish/", revision=1, anyway=1)
    classroom = Class(owner)
    classroom.assign(slug)
    classroom.admit(everybody["member"])

    def is_admitted(visitor, suffix):
        try:
            with socket(visitor, f"/en/lessons/{slug}{suffix}/") as opened:
                return bool(opened.first)
        except InvalidStatus:
            return False

    for suffix in ("", "_start", "_solution", "_trial"):
        admitted = {name for name, visitor in everybody.items() if is_admitted(visitor, suffix)}
        assert admitted == ({"owner"} if suffix else {"owner", "member"})
