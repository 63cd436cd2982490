"""The work queue and the timers that run the controllers."""

import heapq
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from operator import attrgetter

from playground.cluster.apiserver.reader import Reader
from playground.cluster.apiserver.request import Cause, Request
from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.machinery.errors import StatusError
from playground.machinery.objects import Json

Work = tuple[str, str]
"""A controller's name and one of its keys."""
_REFUSED_RETRY_MS = 10_000
"""After an admission policy or a webhook has refused a controller's write."""


@cache
def _watching(controllers: tuple[type[Controller], ...]) -> dict[str, list[str]]:
    """By kind, the names of the controllers to tell: first those that name it, then those that watch `*`."""
    named: dict[str, list[str]] = defaultdict(list, {"*": [], "Event": []})
    for controller in controllers:
        for kind in controller.watches:
            named[kind].append(controller.name)
    return {kind: names if kind in ("*", "Event") else names + named["*"] for kind, names in named.items()}


class Manager:
    def __init__(self, api: Reader, controllers: Sequence[Controller]) -> None:
        self._store = api.store
        self._clock = api.clock
        self._patience_seconds = api.limits.compute_seconds / 2
        self._rounds = 0
        self.controllers = {controller.name: controller for controller in controllers}
        self._watching = _watching(tuple(map(type, controllers)))
        self._queue: dict[Work, Cause] = {}
        self._timers: dict[Work, tuple[int, Cause]] = {}
        self._held: dict[Work, Cause] = {}
        """The work of the controllers that rest."""
        self.resting: frozenset[str] = frozenset()
        self._due: list[tuple[int, Work]] = []
        self._store.watchers.append(self._enqueue)

    @property
    def revision(self) -> int:
        """Rises whenever the timers or a controller's memory may have changed without a write."""
        self.settle()
        return self._rounds + sum(map(attrgetter("revision"), self.controllers.values()))

    def settle(self) -> None:
        """Reconcile until the queue is empty. No time passes.

        After seconds of computing, the rest is put off to the next millisecond. That gives up determinism, but
        a single instant that outlasts a worker's deadline would shut the learner out for good.
        """
        if not self._queue:
            return
        self._rounds += 1
        give_up_seconds = time.process_time() + self._patience_seconds
        while self._queue:
            work = next(iter(self._queue))
            cause = self._queue.pop(work)
            if work[0] in self.resting:
                self._held.setdefault(work, cause)
                self.controllers[work[0]].put_off()
                continue
            self._set_timer(work, self._reconcile(*work, cause), cause)
            if time.process_time() > give_up_seconds:
                self._put_off_the_rest()

    def wake(self, controller: str, key: str) -> None:
        """Queue work for something that happened outside the API."""
        self._queue.setdefault((controller, key), self.controllers[controller].api.request.cause)

    def rest(self, names: Iterable[str]) -> None:
        """Keep these controllers' work for later, and let all others catch up on theirs."""
        self.resting = frozenset(names)
        for work in [work for work in self._held if work[0] not in self.resting]:
            self._queue.setdefault(work, self._held.pop(work))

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
            "held": [[*work, cause] for work, cause in self._held.items()],
            "memory": {name: controller.memory for name, controller in self.controllers.items() if controller.memory},
        }

    def load(self, data: Json) -> None:
        for name, key, due_ms, cause in data["timers"]:
            self._set_timer((name, key), due_ms, cause)
        self._held = {(name, key): cause for name, key, cause in data["held"]}
        for name, memory in data["memory"].items():
            self.controllers[name].load(memory)

    def _reconcile(self, name: str, key: str, cause: Cause) -> int | None:
        controller = self.controllers[name]
        api = controller.api
        usual, api.request = api.request, Request(name, cause)
        try:
            return controller.reconcile(key)
        except StatusError as error:
            if not error.is_configured:
                raise
            return self._clock.now_ms + _REFUSED_RETRY_MS
        finally:
            api.request = usual

    def _put_off_the_rest(self) -> None:
        for name in dict.fromkeys(name for name, _ in self._queue):
            self.controllers[name].put_off()
        for work, cause in self._queue.items():
            self._set_timer(work, self._clock.now_ms + 1, cause)
        self._queue.clear()

    def _enqueue(self, change: Change) -> None:
        for name in self._watching.get(change.kind, self._watching["*"]):
            for key in self.controllers[name].keys(change):
                self._queue.setdefault((name, key), change.revision)

    def _set_timer(self, work: Work, due_ms: int | None, cause: Cause) -> None:
        if due_ms is None:
            self._timers.pop(work, None)
            return
        due_ms = max(due_ms, self._clock.now_ms + 1)
        # An unchanged timer keeps the cause that first set it.
        if work not in self._timers or self._timers[work][0] != due_ms:
            self._timers[work] = due_ms, cause
            heapq.heappush(self._due, (due_ms, work))
