"""Expendable worker processes, each with a memory cap and a deadline."""

import asyncio
import multiprocessing
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, wait
from functools import cache, partial
from typing import Any, Self, TypeVar
from uuid import UUID

from django.conf import settings
from pebble import ProcessExpired, ProcessPool

from playground.limits import MIB
from playground.web.workers import tasks

T = TypeVar("T")


class WorkerError(Exception):
    """The task has no result, and has changed nothing."""


class DeadlinePassed(WorkerError):
    pass


class WorkerDied(WorkerError):
    pass


class Pool:
    def __init__(self, size: int, memory_bytes: int, deadline_seconds: float) -> None:
        spawn: Any = multiprocessing.get_context("spawn")
        # A pool of one for each worker, so that a sandbox can go back to the process that has it cached.
        self._new_worker = partial(
            ProcessPool, 1, initializer=tasks.prepare_process, initargs=[memory_bytes], context=spawn
        )
        self._workers = [self._new_worker() for _ in range(size)]
        self._idle = set(range(size))
        self._vacancy = asyncio.Semaphore(size)
        self._deadline_seconds = deadline_seconds

    def __enter__(self) -> Self:
        # A pool starts its process on the first task.
        wait([worker.submit(int, None) for worker in self._workers])
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.stop()  # type: ignore[no-untyped-call]
        for worker in self._workers:
            worker.join()

    async def call(self, sandbox_id: UUID, task: Callable[..., T], *arguments: Any) -> T:
        async with self._vacancy:
            usual = sandbox_id.int % len(self._workers)
            index = usual if usual in self._idle else min(self._idle)
            self._idle.remove(index)
            try:
                worker = await self._living_worker(index)
                result: T = await asyncio.wrap_future(worker.submit(task, self._deadline_seconds, *arguments))
            except TimeoutError as error:
                raise DeadlinePassed from error
            except (ProcessExpired, BrokenExecutor, MemoryError) as error:
                raise WorkerDied from error
            finally:
                self._idle.add(index)
            return result

    async def _living_worker(self, index: int) -> ProcessPool:
        """pebble replaces a process that dies at work, but gives up on a pool whose process dies while idle."""
        worker = self._workers[index]
        if not worker.active:
            self._workers[index] = self._new_worker()
            await asyncio.to_thread(worker.join)
        return self._workers[index]


@cache
def shared_pool() -> Pool:
    deadline_seconds = settings.LIMITS.compute_seconds + tasks.CATCH_UP_SECONDS + 1
    return Pool(settings.WORKERS, settings.WORKER_MEMORY_MIB * MIB, deadline_seconds)
