"""The clock never goes back by itself, however costly the cluster and however long the idleness."""

import pytest
from django.db.models import F

from playground.engine import tasks
from playground.web.learn.models import MAX_CATCH_UP_MS, NOTE_CLOCK_EVERY_MS, Attempt, JournalEntry
from playground.web.learn.stored.database import in_database
from tests.support.tabs import new_sandbox

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.usefixtures("no_worker_processes", "slow_cluster", "quick_waits"),
]
BUSY = (
    "kubectl create cronjob tick --image=busybox --schedule='* * * * *' -- true; "
    "kubectl run crash --image=busybox -- false"
)
MINUTE_MS = 60_000


async def idle(page, wall_clock, minutes):
    for _ in range(minutes):
        wall_clock.seconds += 60
        await page.look()


async def test_undo_after_idle_time_goes_back_only_to_before_the_change(wall_clock):
    async with new_sandbox() as sandbox:
        page = await sandbox.open()
        await page.run(BUSY)
        await idle(page, wall_clock, 30)
        before = page.clock_ms
        assert before >= 30 * MINUTE_MS
        await page.run("kubectl create configmap mistake")
        await page.send("undo")
        assert page.clock_ms == before


@pytest.mark.parametrize("is_crash", [False, True])
async def test_a_restart_after_idle_time_keeps_the_clock(wall_clock, is_crash):
    async with new_sandbox() as sandbox:
        page = await sandbox.open()
        await page.run(BUSY)
        await idle(page, wall_clock, 30)
        jobs = await page.run("kubectl get jobs -o name")
        await idle(page, wall_clock, 7)
        if not is_crash:
            await page.close()
        tasks._cache.clear()
        reopened = await sandbox.open()
        assert reopened.clock_ms == page.clock_ms >= 37 * MINUTE_MS
        assert await reopened.run("kubectl get jobs -o name") != jobs


async def test_saving_time_ages_neither_the_scrollback_nor_the_history(wall_clock):
    async with new_sandbox() as sandbox:
        page = await sandbox.open()
        await page.run(BUSY)
        before = await sandbox.row()
        await idle(page, wall_clock, 10)
        after = await sandbox.row()
        assert after.stamp != before.stamp
        assert after.version == before.version
        assert await in_database(JournalEntry.objects.count) == 1
        assert await in_database(after.earlierstate_set.count) == 1
        assert await in_database(after.part_set.filter(since_version=F("until_version")).count) == 0


async def test_a_quiet_cluster_is_not_saved_as_time_passes(wall_clock):
    async with new_sandbox() as sandbox:
        page = await sandbox.open()
        await page.run("kubectl run web --image=nginx")
        before = await sandbox.row()
        await idle(page, wall_clock, 5)
        assert (await sandbox.row()).stamp == before.stamp
        tasks._cache.clear()
        assert "Running" in await page.run("kubectl get pods")


async def test_an_open_page_keeps_its_clock_for_hours_though_nothing_is_due(wall_clock):
    async with new_sandbox() as sandbox:
        page = await sandbox.open()
        start_ms = page.clock_ms
        assert page.tab._viewer.wake_at is not None
        for _ in range(18):
            wall_clock.seconds += NOTE_CLOCK_EVERY_MS // 1000
            await page.look()
        await page.run("true")
        assert page.clock_ms - start_ms == 180 * MINUTE_MS


async def test_after_a_crash_the_clock_catches_up_by_an_hour_at_most(wall_clock):
    async with new_sandbox() as sandbox:
        wall_clock.seconds += 86_400
        page = await sandbox.open()
        assert page.clock_ms == MAX_CATCH_UP_MS
        wall_clock.seconds += 5
        await page.look()
        assert page.clock_ms == MAX_CATCH_UP_MS + 5000


async def test_a_cluster_slower_than_the_wall_clock_slows_its_own(wall_clock):
    async with new_sandbox() as sandbox:
        page = await sandbox.open()
        await page.run(BUSY)
        for text in ["true", "touch a", "true"]:
            wall_clock.seconds += 3000
            await page.look()
            await page.run(text)
        readings = [reading["elapsed_ms"] for reading in page.all("clock")]
        assert readings == sorted(readings)
        assert 0 < page.clock_ms < 3000_000


async def test_a_state_saved_long_before_its_clock_is_brought_all_the_way(wall_clock):
    """As the first release left them."""
    async with new_sandbox() as sandbox:
        page = await sandbox.open()
        await page.run(BUSY)
        await page.close()
        row = await sandbox.row()
        await in_database(Attempt.objects.update, clock_ms=row.start_ms + 60 * MINUTE_MS)
        assert (await sandbox.open()).clock_ms == 60 * MINUTE_MS


async def test_a_wall_clock_that_is_put_back_leaves_the_clusters_alone(wall_clock):
    async with new_sandbox() as sandbox:
        page = await sandbox.open()
        await idle(page, wall_clock, 2)
        wall_clock.seconds -= 90
        await page.look()
        tasks._cache.clear()
        await page.look()
        assert page.clock_ms == 2 * MINUTE_MS


async def test_a_skip_that_is_cut_short_says_how_far_it_got(wall_clock):
    async with new_sandbox() as sandbox:
        page = await sandbox.open()
        await page.run("for n in $(seq 30); do kubectl run c$n --image=busybox -- sleep $n; done")
        before = page.clock_ms
        await page.send("skip", seconds=600)
        assert f"moved on by only {(page.clock_ms - before) // 1000} s" in page.html
