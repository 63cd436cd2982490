"""The service needs no page. Each client's changes reach the others, and all obey the attempt's terms."""

import asyncio

import pytest

from playground.engine.protocol.messages import Focus
from playground.engine.terms import Aid, NotAllowed, Terms
from playground.web.learn import access
from playground.web.learn.models import Attempt
from playground.web.learn.service.attempts import AttemptService
from playground.web.learn.stored import storage
from playground.web.learn.stored.database import in_database
from tests.support.attempts import apply, begin, message, run, service_of
from tests.support.course import LESSONS
from tests.support.tabs import new_sandbox

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("no_worker_processes", "quick_waits")]
LESSON = LESSONS["taints-and-tolerations"]


def printed(command, stream="stdout"):
    return "".join(chunk["text"] for chunk in command.entry.output if chunk["stream"] == stream)


def test_a_sandbox_runs_with_no_page_open(wall_clock):
    attempt = begin()
    run(attempt, "kubectl run web --image=nginx")
    wall_clock.seconds += 30
    assert "Running" in printed(run(attempt, "kubectl get pods"))
    apply(attempt, "undo")
    assert printed(run(attempt, "kubectl get pods -o name")) == ""


async def test_an_open_tab_sees_what_a_client_without_a_socket_applies():
    async with new_sandbox() as sandbox:
        page, service = await sandbox.open(), service_of(await sandbox.row())
        await service.apply(message("line", text="kubectl run web --image=nginx"))
        await page.shows("pod/web created")
        await page.shows('data-pod="web"')
        await service.apply(message("undo"))
        await page.shows("as they were before")
        assert await page.run("kubectl get pods -o name") == ""


async def test_clients_that_write_at_once_each_run_once():
    async with new_sandbox() as sandbox:
        attempt = await sandbox.row()
        lines = [message("line", text=f"echo {number} >> log") for number in range(4)]
        applied = await asyncio.gather(*(service_of(attempt).apply(line) for line in lines * 2))
        assert sorted(it.command.entry.command_id for it in applied if it.command) == sorted(it.id for it in lines)
        assert await (await sandbox.open()).run("sort log") == "0\n1\n2\n3\n"


def test_a_learner_has_several_attempts_at_one_lesson_and_the_last_is_in_use():
    first = begin(LESSON)
    second = begin(LESSON, first.learner_id, number=2)
    run(first, "touch my-first")
    run(second, "touch my-second")
    assert storage.find(first.learner_id, LESSON.slug).id == second.id != first.id
    apply(first, "reset")
    assert [printed(run(it, "ls | grep ^my-[fs]")) for it in (first, second)] == ["", "my-second\n"]


@pytest.fixture
def forbid(monkeypatch):
    def forbid(aids):
        assigned = access.AssignedBy("Class", "/", Terms(frozenset(aids)))
        monkeypatch.setattr(access, "TERM_SOURCES", [lambda *_: [assigned]])

    return forbid


async def service_on_its_terms(sandbox):
    """At the lesson's task, with one change that stands and one that was undone."""
    attempt = await sandbox.row()
    free = service_of(attempt)
    await free.apply(message("turn", step="task"))
    for text in ["touch my-a", "touch my-b"]:
        await free.apply(message("line", text=text))
    await free.apply(message("undo"))
    return AttemptService(attempt, await in_database(access.offer, attempt.learner_id, attempt.slug))


def stored_rows():
    return [{**row, "updated_at": None} for row in Attempt.objects.values()]


BUTTONS = {
    Aid.PAUSE: message("pause", paused=True),
    Aid.SKIP: message("skip", seconds=60),
    Aid.UNDO: message("undo"),
    Aid.REDO: message("redo"),
    Aid.RESTART: message("restart", step="task"),
    Aid.RESET: message("reset"),
    Aid.HINTS: message("hint"),
}


@pytest.mark.parametrize("aid", BUTTONS)
async def test_a_button_changes_nothing_if_forbidden_and_works_if_only_the_others_are(forbid, aid):
    async with new_sandbox(LESSON) as sandbox:
        forbid({aid})
        service = await service_on_its_terms(sandbox)
        before = await in_database(stored_rows)
        with pytest.raises(NotAllowed):
            await service.apply(BUTTONS[aid])
        assert await in_database(stored_rows) == before

        forbid(set(Aid) - {aid})
        service.offer = await in_database(access.offer, sandbox.learner_id, LESSON.slug)
        await service.apply(BUTTONS[aid])
        assert await in_database(stored_rows) != before


async def test_a_preview_is_refused_only_if_forbidden(forbid):
    preview = message("preview", text="kubectl run web --image=nginx")
    async with new_sandbox(LESSON) as sandbox:
        forbid({Aid.PREVIEW})
        with pytest.raises(NotAllowed):
            await (await service_on_its_terms(sandbox)).preview(preview, Focus(), is_aside=False)
        forbid(set(Aid) - {Aid.PREVIEW})
        shown = await (await service_on_its_terms(sandbox)).preview(preview, Focus(), is_aside=False)
        assert "web" in [pod.name for pod in shown.diagram.pods]


@pytest.mark.parametrize("is_allowed", [True, False])
@pytest.mark.parametrize(
    ("aid", "text", "stream"),
    [(Aid.TIPS, "kubectl get pod wbe", "tip"), (Aid.WHY, "why pod web", "stdout")],
    ids=["tips", "why"],
)
async def test_help_in_the_terminal_comes_only_if_allowed(forbid, aid, text, stream, is_allowed):
    forbid(set(Aid) - {aid} if is_allowed else {aid})
    async with new_sandbox(LESSON) as sandbox:
        service = await service_on_its_terms(sandbox)
        await service.apply(message("line", text="kubectl run web --image=nginx"))
        applied = await service.apply(message("line", text=text))
        assert bool(printed(applied.command, stream)) == is_allowed


async def test_a_page_is_told_of_a_refusal_and_can_resume_a_pause_from_before(forbid):
    async with new_sandbox(LESSON) as sandbox:
        await service_of(await sandbox.row()).apply(message("pause", paused=True))
        forbid(Aid)
        page = await sandbox.open()
        await page.run("touch my-own")
        await page.send("undo")
        assert "That is turned off here." in page.html
        page.post("pause", paused=False)
        assert await page.run("ls my-own") == "my-own\n"
        assert not (await sandbox.row()).paused
