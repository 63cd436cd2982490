"""Many learners at work, with and without one who runs the costliest commands in a loop."""

import asyncio
import random
import sqlite3
import time
from collections import Counter
from contextlib import AsyncExitStack, closing, suppress
from dataclasses import dataclass, field
from itertools import cycle, islice

import psutil

from playground.course.format.lesson import Lesson
from playground.limits import MIB
from tools.bench import script
from tools.bench.client import Page
from tools.bench.report import duration, percentile, say
from tools.serving import Served, serving

PACE_SECONDS = 10
PATIENCE_SECONDS = 60
OPENING_AT_ONCE = 10
# The commands that cost a worker or the web process most. Some of them run into a limit.
WORST = [
    "while :; do seq 100000 >/dev/null; done",
    "while :; do seq 100000; done",
    "touch f{1..9999}",
    "kubectl create deployment flood --image=nginx --replicas=1000000; sleep 5; kubectl get pods -o yaml",
    "kubectl create cronjob often --image=busybox --schedule='* * * * *' -- true; sleep 29d",
    "seq 100000 >a; for i in {1..600}; do kubectl create configmap a$i --from-file=a; done",
]


@dataclass
class Tally:
    seconds: list[float] = field(default_factory=list)
    errors: Counter[str] = field(default_factory=Counter)
    statuses: Counter[int] = field(default_factory=Counter)
    peak_bytes: int = 0
    cores: dict[str, float] = field(default_factory=dict)


async def crowd(learners: int, seconds: int) -> None:
    calm = await _load(learners, seconds, with_hog=False)
    median, p95, p99 = (percentile(calm.seconds, percent) for percent in (50, 95, 99))
    what = f"{learners} learners, {len(calm.seconds)} commands in {seconds} s"
    say(what, f"95% within {duration(p95)} (median {duration(median)}, 99% {duration(p99)})", p95 <= 0.15)
    turns = [calm.seconds[start : start + learners] for start in range(0, len(calm.seconds), learners)]
    say(f"The same for each {PACE_SECONDS} s, in ms", " ".join(f"{percentile(it, 95) * 1000:.0f}" for it in turns))
    say("Errors", str(dict(calm.errors) or 0), not calm.errors)
    say("All server processes, peak resident memory", f"{calm.peak_bytes // MIB} MiB", calm.peak_bytes < 1024 * MIB)
    say("Cores used", ", ".join(f"{name} {share:.2f}" for name, share in calm.cores.items()))


async def hog(learners: int, seconds: int) -> None:
    calm, beside = [await _load(learners, seconds, with_hog=with_hog) for with_hog in (False, True)]
    usual, worse = percentile(calm.seconds, 95), percentile(beside.seconds, 95)
    figure = f"95% within {duration(worse)}, against {duration(usual)} without; errors {dict(beside.errors) or 0}"
    say(f"{learners} learners beside one who loops the worst commands", figure, worse <= 2 * usual)


async def _load(learners: int, seconds: int, *, with_hog: bool) -> Tally:
    tally, dice = Tally(), random.Random(1)
    with serving() as server:
        async with AsyncExitStack() as stack:
            lessons = list(islice(cycle(script.lessons().values()), learners))
            pages = [await stack.enter_async_context(Page(server.url, path=script.path_of(it))) for it in lessons]
            for start in range(0, learners, OPENING_AT_ONCE):
                await asyncio.gather(*(page.open() for page in pages[start : start + OPENING_AT_ONCE]))
            beside = [asyncio.create_task(_watch(server, tally))]
            if with_hog:
                beside.append(asyncio.create_task(_do_the_worst(await stack.enter_async_context(Page(server.url)))))
            work = zip(pages, lessons, strict=True)
            await asyncio.gather(*(_work(*it, dice.uniform(0, PACE_SECONDS), seconds, tally) for it in work))
            for task in beside:
                task.cancel()
            for page in pages:
                tally.errors.update([*page.troubles, *["reconnected"] * (page.connections - 1)])
        _check_journal(server, tally)
    return tally


async def _work(page: Page, lesson: Lesson, delay_seconds: float, seconds: int, tally: Tally) -> None:
    """Commands are due by the clock and timed from then, so that a slow answer does not lighten the load."""
    begins_at, typed, step_id = time.perf_counter() + delay_seconds, script.typed_in(lesson), lesson.steps[0].id
    for number, it in enumerate(islice(cycle(typed), seconds // PACE_SECONDS)):
        due_at = begins_at + number * PACE_SECONDS
        if number and number % len(typed) == 0:
            await asyncio.sleep(due_at - 2 - time.perf_counter())
            await page.send(type="reset")
        elif it.step_id != step_id:
            await asyncio.sleep(due_at - 2 - time.perf_counter())
            await page.send(type="turn", step=it.step_id, read=step_id)
        step_id = it.step_id
        await asyncio.sleep(due_at - time.perf_counter())
        try:
            await asyncio.wait_for(page.run(it.text), PATIENCE_SECONDS)
        except TimeoutError:
            tally.errors["no answer"] += 1
        tally.seconds.append(time.perf_counter() - due_at)
        tally.statuses[it.status] += 1


async def _do_the_worst(page: Page) -> None:
    await page.open()
    for text in cycle(WORST):
        await page.run(text)
        await page.send(type="reset")


async def _watch(server: Served, tally: Tally) -> None:
    web, own, started = psutil.Process(server.pid), psutil.Process(), time.perf_counter()

    def computed() -> dict[str, float]:
        groups = {"web process": [web], "workers": web.children(recursive=True), "this benchmark": [own]}
        tally.peak_bytes = max(tally.peak_bytes, sum(it.memory_info().rss for it in [web, *groups["workers"]]))
        return {name: sum(sum(it.cpu_times()[:2]) for it in group) for name, group in groups.items()}

    before = computed()
    while True:
        await asyncio.sleep(1)
        with suppress(psutil.NoSuchProcess):
            elapsed = time.perf_counter() - started
            tally.cores = {name: (seconds - before[name]) / elapsed for name, seconds in computed().items()}


def _check_journal(server: Served, tally: Tally) -> None:
    """Each command must have been saved, with the exit status that its lesson expects."""
    query = "SELECT status, count(*) FROM learn_journalentry JOIN learn_attempt a ON a.id = attempt_id WHERE slug != ''"
    with closing(sqlite3.connect(server.data_dir / "playground.sqlite3")) as database:
        saved = Counter(dict(database.execute(f"{query} GROUP BY status")))
    if missing := (tally.statuses - saved).total():
        tally.errors["not saved, or with another exit status"] = missing
