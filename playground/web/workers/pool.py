"""Who gets which worker, so that one learner's heavy work does not hold up the others."""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache
from typing import Any, NamedTuple, Self, TypeVar
from uuid import UUID

from django.conf import settings

from playground.limits import MIB
from playground.web.rates import Allowance
from playground.web.workers import tasks
from playground.web.workers.worker import DeadlinePassed, Worker, WorkerDied, WorkerError

__all__ = ["DeadlinePassed", "Pool", "WorkerDied", "WorkerError", "shared_pool"]

T = TypeVar("T")
PATIENCE_SECONDS = 0.05
# An ordinary command takes a few thousandths of this.
FAIR_SHARE = 2.0
FAIR_SHARE_SECONDS = 40


class _Ticket(NamedTuple):
    learner_id: UUID
    worker: asyncio.Future[Worker]


class Pool:
    """A learner has one task at a time, on the worker that caches their sandboxes unless a long task holds that up.

    One who has computed more than a fair share goes to a further worker, which gets only the time that is left over.
    """

    def __init__(self, size: int, memory_bytes: int, deadline_seconds: float) -> None:
        self._usual = [Worker(memory_bytes) for _ in range(size)]
        self._background = Worker(memory_bytes, is_background=True)
        self._idle = [*self._usual, self._background]
        self._held_up: set[Worker] = set()
        self._waiting: list[_Ticket] = []
        self._at_work: set[UUID] = set()
        self._computing = Allowance(FAIR_SHARE, FAIR_SHARE_SECONDS)
        self._deadline_seconds = deadline_seconds
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        for worker in self._idle:
            self._stack.enter_context(worker)
        for worker in self._usual:
            worker.wait_until_ready()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    async def call(
        self, learner_id: UUID, task: Callable[..., T], *arguments: Any, deadline_seconds: float | None = None
    ) -> T:
        # A caller that is cancelled must not hand on a worker that is still at work.
        return await asyncio.shield(self._call(learner_id, task, arguments, deadline_seconds or self._deadline_seconds))

    async def _call(self, learner_id: UUID, task: Callable[..., T], arguments: tuple[Any, ...], seconds: float) -> T:
        loop = asyncio.get_running_loop()
        ticket = _Ticket(learner_id, loop.create_future())
        self._waiting.append(ticket)
        self._dispatch()
        worker = await ticket.worker
        timer = loop.call_later(PATIENCE_SECONDS, self._give_up_on, worker)
        try:
            return await worker.run(task, arguments, seconds)
        finally:
            timer.cancel()
            self._computing.spend(learner_id, worker.last_cost_seconds)
            self._held_up.discard(worker)
            self._at_work.remove(learner_id)
            self._idle.append(worker)
            self._dispatch()

    def _give_up_on(self, worker: Worker) -> None:
        self._held_up.add(worker)
        self._dispatch()

    def _dispatch(self) -> None:
        for ticket in list(self._waiting):
            if ticket.learner_id not in self._at_work and (worker := self._idle_worker_for(ticket.learner_id)):
                self._waiting.remove(ticket)
                self._idle.remove(worker)
                self._at_work.add(ticket.learner_id)
                ticket.worker.set_result(worker)
            if not self._idle:
                return

    def _idle_worker_for(self, learner_id: UUID) -> Worker | None:
        if self._computing.seconds_to_wait(learner_id, 0):
            return self._background if self._background in self._idle else None
        usual = self._usual[learner_id.int % len(self._usual)]
        if usual in self._held_up:
            return next((worker for worker in self._usual if worker in self._idle), None)
        return usual if usual in self._idle else None


@cache
def shared_pool() -> Pool:
    deadline_seconds = settings.LIMITS.compute_seconds + tasks.CATCH_UP_SECONDS + 1
    return Pool(settings.WORKERS, settings.WORKER_MEMORY_MIB * MIB, deadline_seconds)
