"""A cancelled statement never runs, wherever and whenever Ctrl-C reaches the server."""

import pytest

from playground.engine import tasks
from playground.engine.worker import WorkerDied
from tests.support.course import LESSONS
from tests.support.tabs import new_sandbox

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("no_worker_processes", "endless_waits")]
KEEP = "kubectl create configmap keep"
DOOM = "date; sleep 30; kubectl delete cm keep"
STILL_THERE = "configmap/keep\n"
CHECK = "kubectl get cm keep -o name"


async def ctrl_c(page, **fields):
    await page.send("interrupt", playing=page.playing, **fields)


@pytest.mark.usefixtures("slow_cluster")
async def test_on_a_cluster_that_has_been_busy_since_its_last_save(wall_clock):
    async with new_sandbox() as sandbox:
        page = await sandbox.open()
        await page.run(f"{KEEP}; kubectl run web --image=nginx --port=80 --expose")
        await page.run("kubectl run poll --image=busybox -- sh -c 'while true; do wget -qO- web; sleep 1; done'")
        for _ in range(12):
            wall_clock.seconds += 10
            await page.look()
        before = page.clock_ms
        await page.send("line", text=DOOM)
        await ctrl_c(page)
        assert page.clock_ms == before >= 120_000
        assert await page.run(f"echo $?; {CHECK}") == f"130\n{STILL_THERE}"


async def test_what_was_shown_before_it_stands():
    async with new_sandbox() as sandbox:
        page = await sandbox.open()
        line = await page.send("line", text="touch a; sleep 5; touch b; sleep 5; touch c")
        await page.send("interrupt", playing={"id": line.id, "time_ms": page.playing["time_ms"] + 5000})
        assert await page.run("echo *") == "a b\n"


@pytest.mark.parametrize("seconds_offline", [0, 100_000], ids=["while it is played", "long after"])
async def test_after_a_dropped_socket(wall_clock, seconds_offline):
    async with new_sandbox() as sandbox:
        page = await sandbox.open()
        await page.run(KEEP)
        await page.send("line", text=DOOM)
        await page.close()
        wall_clock.seconds += seconds_offline
        again = await sandbox.open()
        await again.send("interrupt", playing=page.playing)
        assert await again.run(CHECK) == STILL_THERE


async def test_when_the_page_never_heard_that_the_line_had_arrived(wall_clock):
    async with new_sandbox() as sandbox:
        page = await sandbox.open()
        await page.run(KEEP)
        line = await page.send("line", text=DOOM)
        await page.close()
        wall_clock.seconds += 100_000
        again = await sandbox.open()
        await again.send("interrupt", cancels=[{"id": line.id, "text": DOOM}])
        assert await again.run(CHECK) == STILL_THERE


async def test_a_second_tab_plays_along_and_can_stop_it():
    async with new_sandbox() as sandbox:
        first, second = await sandbox.open(), await sandbox.open()
        await first.run(KEEP)
        await first.send("line", text=DOOM)
        await second.until(lambda: second.playing)
        await ctrl_c(second)
        await first.until(lambda: not first.playing)
        assert await first.run(CHECK) == STILL_THERE
        assert "deleted" not in first.html + second.html


async def test_a_second_tab_cannot_build_on_what_is_still_played():
    async with new_sandbox() as sandbox:
        first, second = await sandbox.open(), await sandbox.open()
        await first.run(KEEP)
        first.post("line", text=DOOM)
        second.post("line", text="echo second' 'tab")
        await first.until(lambda: first.playing)
        await ctrl_c(first)
        await first.shows("second tab")
        assert await first.run(CHECK) == STILL_THERE


@pytest.mark.parametrize("is_typed_ahead", [False, True])
async def test_a_line_that_waited_its_turn_stays_on_the_screen_and_never_runs(is_typed_ahead):
    async with new_sandbox() as sandbox:
        page = await sandbox.open()
        await page.run(KEEP)
        if is_typed_ahead:
            await page.send("line", text="sleep 30")
        line = page.post("line", text="kubectl delete cm keep")
        await ctrl_c(page, cancels=[{"id": line.id, "text": line.text}], typed="half a li")
        again = await sandbox.open()
        await again.send("line", id=line.id, text=line.text)
        assert await again.run(CHECK) == STILL_THERE
        assert all(text in again.html for text in (line.text, "did not run", "half a li^C"))


async def test_a_line_that_is_still_computing_is_not_saved(monkeypatch):
    async with new_sandbox() as sandbox:
        page, real_run = await sandbox.open(), tasks.run
        await page.run(KEEP)

        def run_and_hear_ctrl_c(*arguments):
            monkeypatch.setattr(tasks, "run", real_run)
            page.post("interrupt", cancels=[{"id": "doomed", "text": "kubectl delete cm keep"}])
            return real_run(*arguments)

        monkeypatch.setattr(tasks, "run", run_and_hear_ctrl_c)
        page.post("line", id="doomed", text="kubectl delete cm keep")
        await page.shows("^C")
        assert await page.run(CHECK) == STILL_THERE


async def test_though_the_worker_dies_over_it(monkeypatch):
    async with new_sandbox() as sandbox:
        page, real_run = await sandbox.open(), tasks.run
        await page.run(KEEP)
        await page.send("line", text=DOOM)

        def die(*_):
            monkeypatch.setattr(tasks, "run", real_run)
            raise WorkerDied

        monkeypatch.setattr(tasks, "run", die)
        await ctrl_c(page)
        assert await page.run(CHECK) == STILL_THERE


async def test_sent_again_it_stops_nothing_later():
    async with new_sandbox() as sandbox:
        page = await sandbox.open()
        await page.send("line", text="sleep 30")
        first = await page.send("interrupt", playing=page.playing)
        await page.send("line", text="kubectl get pods -w")
        again = await sandbox.open()
        await again.send("interrupt", id=first.id, playing=first.playing)
        assert not again.all("terminals")[-1]["terminals"][0]["is_idle"]


async def test_one_that_comes_too_late_says_so(wall_clock):
    async with new_sandbox() as sandbox:
        page = await sandbox.open()
        await page.send("line", text="sleep 30")
        await page.close()
        wall_clock.seconds += 100_000
        other = await sandbox.open()
        await other.run("touch later")
        await other.send("interrupt", playing=page.playing)
        assert "too late" in other.html
        assert await other.run("ls") == "later\n"


async def test_an_upload_behind_the_wait_is_not_cancelled():
    async with new_sandbox() as sandbox:
        page = await sandbox.open()
        await page.send("line", text="sleep 30")
        page.post("upload", name="kept", content="eAo=")
        await ctrl_c(page)
        assert await page.run("cat kept") == "x\n"


@pytest.mark.parametrize(
    "control", [{"type": "hint"}, {"type": "pause", "paused": True}, {"type": "turn", "step": ""}, {"type": "focus"}]
)
async def test_the_pages_buttons_leave_the_wait_running_and_earn_no_tick(control):
    async with new_sandbox(LESSONS["taints-and-tolerations"]) as sandbox:
        page = await sandbox.open()
        await page.send("line", text="sleep 60; kubectl taint node node01 app=fronend:NoSchedule")
        page.post(**control)
        await page.look()
        assert page.playing
        await ctrl_c(page)
        assert "node/node01 tainted" not in page.html
        assert (await sandbox.row()).finished_steps == {}
