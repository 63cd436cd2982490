import asyncio
import os
import signal
import time
import uuid
from contextlib import suppress

import pytest

from playground.engine import pool as pools
from playground.engine import worker as workers
from playground.engine.pool import Pool
from playground.engine.worker import Worker, WorkerDied, WorkerTimedOut
from playground.limits import MIB
from playground.rates import Allowance
from tests.support.waiting import await_until


def learner(worker):
    """A new one, whose sandboxes go to that worker."""
    return uuid.UUID(int=uuid.uuid4().int // 2 * 2 + worker)


@pytest.fixture(scope="module")
def pool():
    with Pool(2, 512 * MIB, deadline_seconds=60) as pool:
        pool.wait_until_ready()
        yield pool


@pytest.fixture
def pipe(tmp_path):
    """A task that reads it lasts until the test writes to it."""
    os.mkfifo(tmp_path / "pipe")
    return tmp_path / "pipe"


@pytest.fixture(autouse=True)
def no_standing_in(monkeypatch):
    """Or a busy machine would send a task to another worker than the test expects."""
    monkeypatch.setattr(pools, "PATIENCE_SECONDS", 600)


@pytest.mark.parametrize(
    ("task", "error"),
    [
        ((os.abort,), WorkerDied),
        ((bytearray, 2048 * MIB), WorkerDied),
        ((sum, range(10**12)), WorkerTimedOut),
        ((signal.pause,), WorkerTimedOut),
    ],
    ids=["a crash", "too much memory", "too much computing", "a hang"],
)
def test_a_task_that_ends_its_worker_fails_alone(pool, task, error):
    async def scenario():
        one, other = learner(0), learner(1)
        neighbour = await pool.call(other, os.getpid)
        failed, meanwhile = await asyncio.gather(
            pool.call(one, *task, deadline_seconds=0.2 if error is WorkerTimedOut else None),
            pool.call(other, os.getpid),
            return_exceptions=True,
        )
        assert isinstance(failed, error)
        assert meanwhile == neighbour
        assert await pool.call(one, abs, -1) == 1

    asyncio.run(scenario())


def test_a_worker_that_is_killed_while_idle_is_replaced(pool):
    async def scenario():
        one = learner(0)
        os.kill(await pool.call(one, os.getpid), signal.SIGKILL)
        with suppress(WorkerDied):  # Its death may not have been noticed yet.
            await pool.call(one, abs, -1)
        assert await pool.call(one, abs, -1) == 1

    asyncio.run(scenario())


def test_a_worker_that_dies_while_it_answers_holds_nobody_up(pool):
    answer_that_kills = "type('Answer', (), {'__reduce__': lambda _: __import__('os').abort()})()"

    async def scenario():
        one = learner(0)
        with pytest.raises(WorkerDied):
            await pool.call(one, eval, answer_that_kills)
        assert await pool.call(one, abs, -1) == 1

    asyncio.run(scenario())


def test_a_sandbox_returns_to_its_worker_unless_a_long_task_holds_that_up(pool, monkeypatch, pipe):
    async def scenario():
        one, neighbour = learner(0), learner(0)
        usual = await pool.call(one, os.getpid)
        assert await pool.call(neighbour, os.getpid) == usual
        monkeypatch.setattr(pools, "PATIENCE_SECONDS", 0)
        long_task = asyncio.create_task(pool.call(one, pipe.read_bytes))
        stand_in = await asyncio.create_task(pool.call(neighbour, os.getpid))
        await asyncio.to_thread(pipe.write_bytes, b"")
        await long_task
        assert stand_in != usual

    asyncio.run(scenario())


def test_one_learner_never_holds_two_workers(pool, monkeypatch, pipe):
    monkeypatch.setattr(pools, "PATIENCE_SECONDS", 0)

    async def scenario():
        one = learner(0)
        usual = await pool.call(one, os.getpid)
        first, later, neighbour = (
            asyncio.create_task(pool.call(*call))
            for call in [(one, pipe.read_bytes), (one, os.getpid), (learner(0), os.getpid)]
        )
        # The other worker has stood in for one who asked last.
        stand_in, has_overtaken = await neighbour, later.done()
        await asyncio.to_thread(pipe.write_bytes, b"")
        await first
        assert stand_in != usual
        assert (has_overtaken, await later) == (False, usual)

    asyncio.run(scenario())


def test_whoever_computes_more_than_a_fair_share_gets_the_lowest_priority(pool, monkeypatch):
    monkeypatch.setattr(pool, "_computing", Allowance(0.2, 60))

    async def scenario():
        greedy = learner(0)
        with pytest.raises(WorkerTimedOut):
            await pool.call(greedy, sum, range(10**12), deadline_seconds=0.5)
        assert await pool.call(greedy, os.nice, 0) == 19
        assert await pool.call(learner(0), os.nice, 0) < 19

    asyncio.run(scenario())


def test_waiting_is_not_computing(pool, monkeypatch):
    """The task sleeps for longer than its deadline. A busy machine must not bring the wall clock's bound into it."""
    monkeypatch.setattr(workers, "WALL_CLOCK_FACTOR", 1000)
    assert asyncio.run(pool.call(learner(0), time.sleep, 0.2, deadline_seconds=0.1)) is None


def test_the_time_that_a_worker_takes_to_start_is_not_its_first_tasks():
    async def scenario(worker):
        first = asyncio.create_task(worker.run(abs, (-1,), 10))
        await asyncio.sleep(0)  # No wait: it lets the task take its first step.
        loop = asyncio.get_running_loop()
        clock = loop.time
        loop.time = lambda: clock() + 60
        assert await first == 1

    with Worker(512 * MIB) as worker:
        asyncio.run(scenario(worker))


def test_a_worker_is_crowded_while_others_wait_for_it(pool, pipe):
    async def scenario():
        calls = [asyncio.create_task(pool.call(learner(0), task)) for task in (pipe.read_bytes, os.getpid)]
        await await_until(lambda: pool.is_crowded(learner(0)), "the second task waits")
        is_other_crowded = pool.is_crowded(learner(1))
        await asyncio.to_thread(pipe.write_bytes, b"")
        await asyncio.gather(*calls)
        assert not is_other_crowded
        assert not pool.is_crowded(learner(0))

    asyncio.run(scenario())
