"""Assigns tasks to workers, so that one learner's heavy work does not delay the others."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, Self, TypeVar, cast
from uuid import UUID
from weakref import WeakValueDictionary

from playground.engine.worker import Worker, result_of
from playground.rates import Allowance

T = TypeVar("T")
PATIENCE_SECONDS = 0.1
# Seconds of computing in FAIR_SHARE_SECONDS. An ordinary command takes a few milliseconds.
FAIR_SHARE = 2.0
FAIR_SHARE_SECONDS = 40


class Pool:
    """A learner has one task at a time, on the worker that caches their sandboxes unless a long task holds that up.

    A learner who exceeds `FAIR_SHARE` is moved to the background worker, which runs at the lowest priority.
    """

    def __init__(self, size: int, memory_bytes: int, deadline_seconds: float) -> None:
        self._usual = [Worker(memory_bytes) for _ in range(size)]
        self._background = Worker(memory_bytes, is_background=True)
        self._idle = [*self._usual, self._background]
        self._held_up: set[Worker] = set()
        self._waiting: dict[Worker, deque[asyncio.Future[Worker]]] = {worker: deque() for worker in self._idle}
        self._turns: WeakValueDictionary[UUID, asyncio.Lock] = WeakValueDictionary()
        self._computing = Allowance(FAIR_SHARE, FAIR_SHARE_SECONDS)
        self._deadline_seconds = deadline_seconds
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        for worker in self._idle:
            self._stack.enter_context(worker)
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def wait_until_ready(self) -> None:
        """For before there is an event loop."""
        for worker in self._usual:
            worker.wait_until_ready()

    async def call(
        self, learner_id: UUID, task: Callable[..., T], *arguments: Any, deadline_seconds: float | None = None
    ) -> T:
        seconds = deadline_seconds or self._deadline_seconds
        # If the caller is cancelled, the worker stays taken until its task ends.
        return cast(T, result_of(await asyncio.shield(self._ask(learner_id, task, arguments, seconds))))

    async def _ask(
        self, learner_id: UUID, task: Callable[..., Any], arguments: tuple[Any, ...], seconds: float
    ) -> bytearray:
        async with self._turns.setdefault(learner_id, asyncio.Lock()):
            worker = await self._get_worker(learner_id)
            timer = asyncio.get_running_loop().call_later(PATIENCE_SECONDS, self._mark_held_up, worker)
            try:
                return await worker.ask(task, arguments, seconds)
            finally:
                timer.cancel()
                self._computing.spend(learner_id, worker.last_cost_seconds)
                self._held_up.discard(worker)
                self._idle.append(worker)
                self._dispatch()

    def is_crowded(self, learner_id: UUID) -> bool:
        """Whether others are waiting already for the learner's worker."""
        return bool(self._waiting[self._own_worker(learner_id)])

    def _own_worker(self, learner_id: UUID) -> Worker:
        is_greedy = self._computing.seconds_to_wait(learner_id, 0) > 0
        return self._background if is_greedy else self._usual[learner_id.int % len(self._usual)]

    def _get_worker(self, learner_id: UUID) -> asyncio.Future[Worker]:
        ticket = asyncio.get_running_loop().create_future()
        self._waiting[self._own_worker(learner_id)].append(ticket)
        self._dispatch()
        return ticket

    def _mark_held_up(self, worker: Worker) -> None:
        if worker is not self._background:
            self._held_up.add(worker)
            self._dispatch()

    def _dispatch(self) -> None:
        """Only a worker whose own queue is empty takes a busy one's tasks, because it has to load their sandboxes."""
        for worker in list(self._idle):
            others = self._held_up if worker is not self._background else ()
            if queue := next(filter(None, (self._waiting[it] for it in (worker, *others))), None):
                self._idle.remove(worker)
                queue.popleft().set_result(worker)
