"""Undo, Redo, restarting a step and Reset take back what they say, and no more."""

import pytest

from playground.course.format.lesson import Lesson
from playground.web.learn import access
from playground.web.learn.stored import parts
from playground.web.learn.stored.database import in_database
from tests.support.attempts import offer_of
from tests.support.course import LESSONS
from tests.support.tabs import new_sandbox

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("no_worker_processes", "quick_waits")]
LESSON = LESSONS["annotations"]
FIRST, SECOND, *_ = (step.id for step in LESSON.steps)
MINE = "echo $(ls | grep '^my-')"


def button(page, name):
    return page.html.rpartition(f'id="{name}-button"')[2].partition("</button>")[0]


async def test_undo_names_its_change_and_redo_brings_it_back():
    async with new_sandbox() as sandbox:
        page = await sandbox.open()
        for text in ["touch a", "touch b", "touch c", "ls"]:
            await page.run(text)
        assert "touch c" in button(page, "undo")
        assert "disabled" in button(page, "redo")
        await page.send("undo")
        await page.send("undo")
        assert ("touch a" in button(page, "undo"), "touch b" in button(page, "redo")) == (True, True)
        seen = []
        for move in ["redo", "redo", "redo", "undo"]:
            await page.send(move)
            seen.append(await page.run("echo *"))
        assert seen == ["a b\n", "a b c\n", "a b c\n", "a b\n"]


async def test_one_redo_answers_a_step_back_over_several_changes():
    async with new_sandbox() as sandbox:
        page = await sandbox.open()
        first = await page.send("line", text="touch a")
        await page.run("touch b")
        await page.send("undo", before=first.id)
        await page.send("redo")
        assert await page.run("echo *") == "a b\n"


async def test_a_new_change_ends_redo_and_frees_its_states():
    async with new_sandbox() as sandbox:
        page = await sandbox.open()
        await page.run("touch a")
        await page.send("undo")
        await page.run("touch b")
        assert "disabled" in button(page, "redo")
        await page.send("redo")
        assert await page.run("echo *") == "b\n"
        assert await in_database((await sandbox.row()).part_set.filter(name="files").count) == 2


async def test_a_stale_undo_button_takes_back_nothing_else():
    async with new_sandbox() as sandbox:
        page = await sandbox.open()
        named = await page.send("line", text="touch a")
        await page.run("touch b")
        await page.send("undo", last=named.id)
        assert "no longer the last change" in page.html
        assert await page.run("echo *") == "a b\n"


async def test_a_skip_is_a_change_of_its_own(wall_clock):
    async with new_sandbox() as sandbox:
        page = await sandbox.open()
        await page.run("touch a")
        skip = await page.send("skip", seconds=60)
        await (await sandbox.open()).send("skip", id=skip.id, seconds=60)
        assert (page.clock_ms, "+1 min" in button(page, "undo")) == (60_000, True)
        await page.send("undo")
        assert (page.clock_ms, await page.run("echo *")) == (0, "a\n")


async def test_undo_leaves_an_editor_and_a_half_typed_heredoc_alone():
    async with new_sandbox() as sandbox:
        page = await sandbox.open()
        for text in ["touch a", "touch b", "cat <<EOF", "first line"]:
            await page.run(text)
        await page.send("undo")
        assert await page.run("EOF") == "first line\n"
        await page.run("vi note")
        await page.send("undo")
        assert page.all("editor")[-1]["file"]["name"] == "note"


async def test_a_preview_during_a_watch_shows_what_the_command_would_do():
    async with new_sandbox() as sandbox:
        page = await sandbox.open()
        await page.run("kubectl create deployment web --image=nginx --replicas=2; sleep 5; alias kd='kubectl drain'")
        await page.run("kubectl get pods -w")
        page.post("preview", text="kd node01 --ignore-daemonsets")
        await page.shows("Pods created")
        assert "Pods created: 1, placed: 0, gone: 1" in page.html
        assert 'data-type="aside" data-terminal="" data-text="kd node01' in page.html


async def test_restarting_a_step_keeps_earlier_steps_and_can_be_undone(monkeypatch):
    monkeypatch.setattr(parts, "EARLIER_STATES_KEPT", 2)
    async with new_sandbox(LESSON) as sandbox:
        page = await sandbox.open()
        await page.run("touch my-first")
        page.post("turn", step=SECOND)
        for name in "abcd":
            await page.run(f"touch my-{name}")
        for _ in range(2):
            await page.send("restart", step=SECOND)
            assert await page.run(MINE) == "my-first\n"
            await page.send("undo")
            assert await page.run(MINE) == "my-a my-b my-c my-d my-first\n"


async def test_a_glance_ahead_does_not_fix_where_a_step_starts():
    async with new_sandbox(LESSON) as sandbox:
        page = await sandbox.open()
        for step, name in [(SECOND, "early"), (FIRST, "first"), (SECOND, "wrong")]:
            page.post("turn", step=step)
            await page.run(f"touch my-{name}")
        await page.send("restart", step=SECOND)
        assert await page.run(MINE) == "my-early my-first\n"


async def test_restarting_a_step_brings_back_nothing_that_was_undone():
    async with new_sandbox(LESSON) as sandbox:
        page = await sandbox.open()
        await page.run("touch my-first")
        page.post("turn", step=SECOND)
        await page.run("touch my-second")
        await page.send("undo")
        await page.send("undo")
        await page.send("restart", step=SECOND)
        assert await page.run(MINE) == "\n"
        await page.run("touch my-third")
        await page.send("restart", step=SECOND)
        assert await page.run(MINE) == "\n"


async def test_a_reset_that_is_sent_again_erases_nothing():
    async with new_sandbox() as sandbox:
        page = await sandbox.open()
        reset = await page.send("reset")
        await page.run("touch after")
        again = await sandbox.open()
        await again.send("reset", id=reset.id)
        assert await again.run("ls") == "after\n"


async def test_reset_takes_the_newest_version_though_the_tab_is_older(monkeypatch):
    newer = Lesson.model_validate(LESSON.model_dump() | {"minutes": 99})
    async with new_sandbox(LESSON) as sandbox:
        page = await sandbox.open()
        monkeypatch.setattr(access, "offer", lambda *_: offer_of(newer))
        await page.send("reset")
        assert (await sandbox.row()).lesson.minutes == 99


async def test_a_buttons_change_is_named_in_each_tabs_language():
    async with new_sandbox() as sandbox:
        japanese, english = await sandbox.open("ja"), await sandbox.open()
        await japanese.send("skip", seconds=60)
        await english.shows("+1 min")
        assert "+1分" in button(japanese, "undo")
