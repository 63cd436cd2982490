"""Work in a real worker process. Past the cap on memory or on processor time it dies, and the test fails."""

import asyncio
from pathlib import Path
from uuid import uuid4

from playground.engine import tasks
from playground.engine.protocol.messages import Focus
from playground.engine.terms import Terms
from playground.engine.worker import Worker
from playground.limits import MIB
from playground.sandbox.inputs import Line
from playground.sandbox.storage.packing import joined
from tests.support.speed import ample, unhurried_limits

CAP_SECONDS = 4
VIEWPOINT = tasks.Viewpoint(None, "", frozenset(), Focus(), "en", Path(), Terms())


def capped_worker():
    return Worker(512 * MIB)


def call(worker, task, *arguments, seconds=CAP_SECONDS):
    return asyncio.run(worker.run(task, arguments, ample(seconds)))


class CappedLearner:
    """A free sandbox, which the worker loads from its saved parts for every input."""

    def __init__(self, worker, **limits):
        self.worker, self.limits = worker, unhurried_limits(**limits)
        self.parts, self.now_ms = call(worker, tasks.start, None, uuid4(), 1_767_225_600_000, self.limits, True)

    def do(self, action, seconds=CAP_SECONDS):
        action = Line(action) if isinstance(action, str) else action
        arguments = self._source(), VIEWPOINT, action, uuid4().hex, uuid4(), None
        result = call(self.worker, tasks.run, *arguments, seconds=seconds)
        self.parts = joined(self.parts, result.changed_parts)
        self.now_ms = result.outcome.frames[-1].time_ms
        return result.outcome

    def out(self, action, seconds=CAP_SECONDS):
        outcome = self.do(action, seconds)
        return outcome.stdout + outcome.stderr

    def look_after(self, seconds):
        self.now_ms += seconds * 1000
        return call(self.worker, tasks.look, self._source(), VIEWPOINT)

    def is_usable(self):
        return self.out("kubectl get node node01 -o name") == "node/node01\n"

    def _source(self):
        return tasks.Source(uuid4(), self.now_ms, self.limits, self.parts)
