"""A tab whose workers fail."""

import asyncio
import itertools

import pytest
from asgiref.sync import async_to_sync
from django.db import OperationalError

from playground.engine import tasks
from playground.engine.protocol import messages
from playground.engine.worker import WorkerDied, WorkerTimedOut
from playground.web.learn.service.attempts import AttemptService
from playground.web.learn.sockets import tab, viewer
from playground.web.learn.stored import storage
from tests.support.attempts import begin, run, service_of

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("no_worker_processes")]


@async_to_sync
async def page_until(words, attempt, *posted):
    """All that a new tab sends, up to these words."""
    sent, html = asyncio.Queue(), ""
    opened = tab.Tab(service_of(attempt), attempt, "en", sent.put)
    for item in posted:
        opened.inbox.post(item)
    serving = asyncio.create_task(opened.serve())
    try:
        while words not in html:
            html += await asyncio.wait_for(sent.get(), 20)
    finally:
        opened.inbox.post(tab.Notice.CLOSED)
        await serving
    return html


@pytest.mark.parametrize(("deaths", "is_told"), [(1, False), (2, True)])
def test_the_prompt_arrives_though_workers_die_during_a_look(monkeypatch, deaths, is_told):
    def look(*arguments):
        if next(looks) < deaths:
            raise WorkerDied
        return real_look(*arguments)

    real_look, looks = tasks.look, itertools.count()
    monkeypatch.setattr(tasks, "look", look)
    assert ("That failed" in page_until("~ $", begin())) == is_told


def test_a_pod_is_inspected_though_its_fixes_take_too_long(monkeypatch):
    def too_slow(*_):
        raise WorkerTimedOut

    monkeypatch.setattr(tasks, "fixes", too_slow)
    attempt = begin()
    done = run(attempt, "kubectl cordon node01 node02; kubectl run web --image=nginx")
    uid = next(pod.uid for pod in done.frames[-1].view.diagram.pods if pod.name == "web")
    assert "That failed" not in page_until("Pod <code>web</code>", attempt, messages.Focus(uid=uid))


def test_undo_during_a_wait_closes_the_editor_that_was_to_follow():
    attempt = begin()
    line = messages.Line(type="line", id="1", text="sleep 60; sleep 60; vi note")
    page_until("as they were before", attempt, line, messages.Undo(type="undo", id="2"))
    _, view = async_to_sync(service_of(attempt).look)(messages.Focus())
    assert view.terminal().is_idle


@pytest.mark.parametrize("is_saved", [False, True], ids=["before the commit", "after it"])
def test_a_command_outlasts_a_database_outage_and_runs_once(monkeypatch, is_saved):
    real_save, failures = storage.save, [OperationalError(), OperationalError()]

    def save(*arguments):
        if not failures:
            return real_save(*arguments)
        if is_saved and len(failures) == 1:
            real_save(*arguments)
        raise failures.pop()

    monkeypatch.setattr(storage, "save", save)
    attempt = begin()
    texts = ["echo once >> note", "echo lines=$(wc -l < note) the' 'end"]
    html = page_until(
        "the end", attempt, *(messages.Line(type="line", id=str(n), text=it) for n, it in enumerate(texts))
    )
    assert "cannot reach its database" in html
    assert "lines=1 " in html


def test_a_tick_gives_way_on_a_crowded_server_but_comes_in_the_end(monkeypatch):
    asked = []
    monkeypatch.setattr(AttemptService, "is_crowded", property(lambda service: asked.append(service) or True))
    monkeypatch.setattr(viewer, "YIELDING_SECONDS", 0)
    attempt = begin()
    page_until("Running", attempt, messages.Line(type="line", id="1", text="kubectl run web --image=nginx"))
    assert len(asked) >= viewer.MOST_YIELDS
