import asyncio
import os
import signal
import time
import uuid
from contextlib import suppress

import pytest

from playground.limits import MIB
from playground.web.workers.pool import DeadlinePassed, Pool, WorkerDied

ONE, OTHER = uuid.UUID(int=0), uuid.UUID(int=1)


@pytest.fixture(scope="module")
def pool():
    with Pool(2, 512 * MIB, deadline_seconds=1) as pool:
        yield pool


@pytest.mark.parametrize(
    ("task", "error"),
    [((os.abort,), WorkerDied), ((bytearray, 2048 * MIB), WorkerDied), ((time.sleep, 60), DeadlinePassed)],
    ids=["a crash", "too much memory", "too much time"],
)
def test_a_task_that_ends_its_worker_fails_alone(pool, task, error):
    async def scenario():
        neighbour = await pool.call(OTHER, os.getpid)
        failed, meanwhile = await asyncio.gather(
            pool.call(ONE, *task), pool.call(OTHER, os.getpid), return_exceptions=True
        )
        assert isinstance(failed, error)
        assert meanwhile == neighbour
        assert await pool.call(ONE, abs, -1) == 1

    asyncio.run(scenario())


def test_a_worker_that_is_killed_while_idle_is_replaced(pool):
    async def scenario():
        os.kill(await pool.call(ONE, os.getpid), signal.SIGKILL)
        with suppress(WorkerDied):  # Its death may not have been noticed yet.
            await pool.call(ONE, abs, -1)
        assert await pool.call(ONE, abs, -1) == 1

    asyncio.run(scenario())


def test_a_sandbox_returns_to_its_worker_unless_that_is_busy(pool):
    async def scenario():
        usual = await pool.call(ONE, os.getpid)
        assert await pool.call(ONE, os.getpid) == usual
        _, stand_in = await asyncio.gather(pool.call(ONE, time.sleep, 0.1), pool.call(ONE, os.getpid))
        assert stand_in != usual

    asyncio.run(scenario())
