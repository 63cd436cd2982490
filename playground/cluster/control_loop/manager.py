"""Controllers, and the work queue and timers that run them."""

import heapq
import time
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import ClassVar

from playground.cluster.apiserver.server import ApiServer
from playground.cluster.apiserver.store import Cause, Change
from playground.machinery.objects import Json

Work = tuple[str, str]
"""A controller's name and one of its keys."""


class Controller(ABC):
    """Brings one key at a time to its wanted state, through the API's verbs alone.

    What it must remember and cannot read from the API goes into `memory`, which is saved with the cluster.
    Any other attribute must be derivable: saving and loading at any point changes nothing.
    """

    name: ClassVar[str]
    watches: ClassVar[tuple[str, ...]]
    """The kinds whose changes `keys` is told of; `*` stands for all but Event."""

    def __init__(self, api: ApiServer) -> None:
        self.api = api
        self.memory: Json = {}

    @abstractmethod
    def keys(self, change: Change) -> Iterable[str]:
        """The keys to reconcile after a change. Called during the write, so it must not write."""

    @abstractmethod
    def reconcile(self, key: str) -> int | None:
        """Do the work, and return the time at which to look again, which replaces the key's earlier timer."""

    def put_off(self) -> None:
        """Queued work must wait for the next millisecond, so what only attributes hold of it goes into `memory`."""
        return


class Manager:
    def __init__(self, api: ApiServer, controllers: Sequence[Controller]) -> None:
        self._store = api.store
        self._clock = api.clock
        self._patience_seconds = api.limits.compute_seconds / 2
        self.controllers = {controller.name: controller for controller in controllers}
        self._watching: dict[str, list[Controller]] = defaultdict(list)
        for controller in controllers:
            for kind in controller.watches:
                self._watching[kind].append(controller)
        self._queue: dict[Work, Cause] = {}
        self._timers: dict[Work, tuple[int, Cause]] = {}
        self._due: list[tuple[int, Work]] = []
        self._store.watchers.append(self._enqueue)

    def settle(self) -> None:
        """Reconcile until the queue is empty. No time passes.

        After seconds of computing, the rest is put off to the next millisecond. That gives up determinism, but
        a single instant that outlasts a worker's deadline would shut the learner out for good.
        """
        if not self._queue:
            return
        give_up_seconds = time.process_time() + self._patience_seconds
        store = self._store
        outside = store.actor, store.cause, store.command
        while self._queue:
            work = next(iter(self._queue))
            cause = self._queue.pop(work)
            store.actor, store.cause, store.command = work[0], cause, ""
            self._set_timer(work, self.controllers[work[0]].reconcile(work[1]), cause)
            if time.process_time() > give_up_seconds:
                self._put_off_the_rest()
        store.actor, store.cause, store.command = outside

    def wake(self, controller: str, key: str) -> None:
        """Queue work for something that happened outside the API."""
        self._queue.setdefault((controller, key), self._store.cause)

    def next_due_ms(self) -> int | None:
        while self._due:
            due_ms, work = self._due[0]
            if work in self._timers and self._timers[work][0] == due_ms:
                return due_ms
            heapq.heappop(self._due)
        return None

    def advance_to(self, time_ms: int) -> None:
        self.settle()
        while (due_ms := self.next_due_ms()) is not None and due_ms <= time_ms:
            self._clock.now_ms = due_ms
            while self.next_due_ms() == due_ms:
                _, work = heapq.heappop(self._due)
                self._queue[work] = self._timers.pop(work)[1]
            self.settle()
        self._clock.now_ms = max(self._clock.now_ms, time_ms)

    def dump(self) -> Json:
        self.settle()
        return {
            "timers": [[*work, *timer] for work, timer in sorted(self._timers.items())],
            "memory": {name: controller.memory for name, controller in self.controllers.items() if controller.memory},
        }

    def load(self, data: Json) -> None:
        for name, key, due_ms, cause in data["timers"]:
            self._set_timer((name, key), due_ms, cause)
        for name, memory in data["memory"].items():
            self.controllers[name].memory = memory

    def _put_off_the_rest(self) -> None:
        for name in dict.fromkeys(name for name, _ in self._queue):
            self.controllers[name].put_off()
        for work, cause in self._queue.items():
            self._set_timer(work, self._clock.now_ms + 1, cause)
        self._queue.clear()

    def _enqueue(self, change: Change) -> None:
        everyone = self._watching["*"] if change.kind != "Event" else []
        for controller in (*self._watching[change.kind], *everyone):
            for key in controller.keys(change):
                self._queue.setdefault((controller.name, key), change.revision)

    def _set_timer(self, work: Work, due_ms: int | None, cause: Cause) -> None:
        if due_ms is None:
            self._timers.pop(work, None)
            return
        due_ms = max(due_ms, self._clock.now_ms + 1)
        # An unchanged timer keeps the cause that first set it.
        if work not in self._timers or self._timers[work][0] != due_ms:
            self._timers[work] = due_ms, cause
            heapq.heappush(self._due, (due_ms, work))
