"""A class and its instructor's own exercise: new versions, and deleting."""

import html
import re

import pytest

from playground.web import workers
from playground.web.authoring.library import published
from playground.web.learn.models import Attempt
from playground.web.learn.service import subscriptions
from playground.web.teach.board import Board
from tests.integration.authoring.conftest import InProcess
from tests.support.accounts import attempt
from tests.support.author import Author


@pytest.fixture
def author(transactional_db, school, monkeypatch):
    """With a published exercise and its `assignment`."""
    monkeypatch.setattr(workers, "shared_pool", InProcess)
    author = Author(school.teacher).finish()
    author.publish()
    author.assignment = school.classroom.assignments.create(slug=author.slug)
    return author


def begin(client, author):
    begun = attempt(client.learner)
    Attempt.objects.filter(id=begun.id).update(slug=author.slug, lesson_version=published(author.slug).digest)
    return client


def test_after_a_republish_everybody_sees_who_is_on_which_version(school, author, monkeypatch):
    early, told = begin(school.admit("Early"), author), []
    older = f"Older version {published(author.slug).digest[:6]}"
    board, arguments = Board(), (school.teacher.user, author.assignment.id, "en")
    assert "lder version" not in board.news(*arguments)
    author.post("text/", body="Run three of them.")
    monkeypatch.setattr(subscriptions, "reconnect", lambda *ids: told.extend(ids))
    author.publish()
    assert told == [early.learner.id]
    late = begin(school.admit("Late"), author)
    school.admit("Never")

    news = board.news(*arguments)
    assert re.findall(rf"<bdi>(\w+)</bdi></a> <span[^>]*>{older}", news) == ["Early"]
    assert "On an older version: 1" in news
    rows = [row.split(",") for row in school.teacher.get(f"{school.path}results.csv").text.splitlines()]
    versions = {row[0]: (row[4], row[-1]) for row in rows if row[1] == "Three replicas"}
    assert versions == {"Early": ("1", older), "Late": ("1", "Newest"), "Never": ("1", "")}
    for client in (early, late):
        assert (older in school.teacher.get(f"/en/teach/learners/{client.member.id}/").text) is (client is early)
        assert ("There is a newer version" in client.get("/en/classes/").text) is (client is early)


def test_each_page_that_deletes_results_names_them_and_offers_them_first(school, other_school, author):
    idle, download = school.admit("Idle"), f'action="{school.path}results.csv"'
    pages = [f"{author.path}delete/", f"{school.path}delete/", "/en/account/delete/"]
    assert not any(download in school.teacher.get(path).text for path in pages)
    learner = begin(school.admit(), author)
    school.attempt(learner.learner)
    other_school.attempt(other_school.admit().learner)
    for path in [*pages, f"/en/teach/learners/{learner.member.id}/remove/"]:
        page = html.unescape(school.teacher.get(path).text)
        listed = re.findall(r"<li><bdi>(.*?)</bdi> <span[^>]*>\(begun: 1, done: 0\)", page)
        assert listed == ["Taints and tolerations", "Three replicas"][path == pages[0] :]
        assert page.count(download) == page.count("results.csv") == 1
    assert download not in school.teacher.get(f"/en/teach/learners/{idle.member.id}/remove/").text
