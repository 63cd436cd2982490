"""What a page says of an unmet goal, and the way out of one that had to hold throughout."""

import re

import pytest

from playground.engine import tasks
from tests.support.course import LESSONS
from tests.support.tabs import new_sandbox

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("no_worker_processes", "quick_waits")]
WAY_OUT = "Use Undo or “Restart this step” to go back"


async def goals(page):
    await page.look()
    return page.html.rpartition("<h3>Goal")[2].partition("</ul>")[0]


@pytest.mark.parametrize(("way_out", "fields"), [("undo", {}), ("restart", {"step": "task"})])
async def test_an_outage_is_told_until_it_is_taken_back(wall_clock, way_out, fields):
    async with new_sandbox(LESSONS["the-stuck-drain"]) as sandbox:
        page = await sandbox.open()
        await page.send("skip", seconds=60)
        await page.run("kubectl delete pods -l app=pay --wait=false")
        tasks._cache.clear()
        wall_clock.seconds += 30
        told = await goals(page)
        assert re.search(r"broken at 01:0\d, after <code>kubectl delete pods -l app=pay --wait=false</code>: Pod", told)
        assert WAY_OUT in told
        await page.send(way_out, **fields)
        assert WAY_OUT not in await goals(page)
        await page.run("kubectl scale deployment pay --replicas=3; kubectl drain node01 --ignore-daemonsets; sleep 9")
        assert "task" in (await sandbox.row()).finished_steps


async def test_an_outage_while_the_learner_is_idle_outlasts_the_cache(wall_clock):
    async with new_sandbox(LESSONS["the-stuck-drain"]) as sandbox:
        page = await sandbox.open()
        await page.run("node stop node01")
        assert WAY_OUT not in await goals(page)
        wall_clock.seconds += 600
        tasks._cache.clear()
        assert "stopped being ready" in await goals(page)
        await page.run("node start node01")
        tasks._cache.clear()
        assert "stopped being ready" in await goals(page)


async def test_a_later_step_is_watched_from_its_first_command_and_again_after_its_restart():
    async with new_sandbox(LESSONS["selectors-and-namespaces"]) as sandbox:
        page = await sandbox.open()
        page.post("turn", step="task")
        for _ in range(2):
            await page.run("kubectl -n games delete pod chess; kubectl -n games run chess --image=nginx")
            assert "Pod <code>games/chess</code> was deleted" in await goals(page)
            await page.send("restart", step="task")
            assert WAY_OUT not in await goals(page)


async def test_a_scripts_finding_is_the_lessons_own_text():
    async with new_sandbox(LESSONS["no-room-to-roll"]) as sandbox:
        assert "(now: a new rollout of <code>edge</code> does not finish)" in await goals(await sandbox.open())
