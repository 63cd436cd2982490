import asyncio
import os
import signal
import time
import uuid
from contextlib import suppress

import pytest

from playground.engine import pool as pools
from playground.engine.pool import Pool
from playground.engine.worker import DeadlinePassed, Worker, WorkerDied
from playground.limits import MIB
from playground.rates import Allowance


def learner(worker):
    """A new one, whose sandboxes go to that worker."""
    return uuid.UUID(int=uuid.uuid4().int // 2 * 2 + worker)


@pytest.fixture(scope="module")
def pool():
    with Pool(2, 512 * MIB, deadline_seconds=60) as pool:
        yield pool


@pytest.fixture(autouse=True)
def no_standing_in(monkeypatch):
    """Or a busy machine would send a task to another worker than the test expects."""
    monkeypatch.setattr(pools, "PATIENCE_SECONDS", 600)


@pytest.mark.parametrize(
    ("task", "error"),
    [
        ((os.abort,), WorkerDied),
        ((bytearray, 2048 * MIB), WorkerDied),
        ((sum, range(10**12)), DeadlinePassed),
        ((time.sleep, 60), DeadlinePassed),
    ],
    ids=["a crash", "too much memory", "too much computing", "a hang"],
)
def test_a_task_that_ends_its_worker_fails_alone(pool, task, error):
    async def scenario():
        one, other = learner(0), learner(1)
        neighbour = await pool.call(other, os.getpid)
        failed, meanwhile = await asyncio.gather(
            pool.call(one, *task, deadline_seconds=0.2 if error is DeadlinePassed else None),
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


def test_a_sandbox_returns_to_its_worker_unless_a_long_task_holds_that_up(pool, monkeypatch, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")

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


def test_one_learner_never_holds_two_workers(pool, monkeypatch):
    monkeypatch.setattr(pools, "PATIENCE_SECONDS", 0)

    async def scenario():
        one = learner(0)
        usual = await pool.call(one, os.getpid)
        _, later = await asyncio.gather(pool.call(one, time.sleep, 0.3), pool.call(one, os.getpid))
        assert later == usual

    asyncio.run(scenario())


def test_whoever_computes_more_than_a_fair_share_gets_the_lowest_priority(pool, monkeypatch):
    monkeypatch.setattr(pool, "_computing", Allowance(0.2, 60))

    async def scenario():
        greedy = learner(0)
        with pytest.raises(DeadlinePassed):
            await pool.call(greedy, sum, range(10**12), deadline_seconds=0.5)
        assert await pool.call(greedy, os.nice, 0) == 19
        assert await pool.call(learner(0), os.nice, 0) < 19

    asyncio.run(scenario())


def test_waiting_is_not_computing(pool):
    assert asyncio.run(pool.call(learner(0), time.sleep, 1.2, deadline_seconds=1)) is None


def test_the_time_that_a_worker_takes_to_start_is_not_its_first_tasks():
    async def scenario(worker):
        first = asyncio.create_task(worker.run(abs, (-1,), 10))
        await asyncio.sleep(0)
        loop = asyncio.get_running_loop()
        clock = loop.time
        loop.time = lambda: clock() + 60
        assert await first == 1

    with Worker(512 * MIB) as worker:
        asyncio.run(scenario(worker))


def test_a_worker_is_crowded_while_others_wait_for_it(pool):
    async def scenario():
        calls = [asyncio.create_task(pool.call(learner(0), time.sleep, 0.02)) for _ in range(2)]
        for _ in range(3):
            await asyncio.sleep(0)
        assert (pool.is_crowded(learner(0)), pool.is_crowded(learner(1))) == (True, False)
        await asyncio.gather(*calls)
        assert not pool.is_crowded(learner(0))

    asyncio.run(scenario())
