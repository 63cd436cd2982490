import itertools
import logging

import pytest

from playground.cluster.cluster import Cluster
from playground.sandbox.inputs import Line
from playground.sandbox.runtime import simulated
from playground.sandbox.sandbox import Sandbox
from playground.sandbox.storage.packing import joined
from tests.support.speed import unhurried_limits


class Learner:
    """Saves and reopens the sandbox around every input, as a server may."""

    def __init__(self, seed=0, files=None, runs_containers=False, **limits):
        self.limits = unhurried_limits(**limits)
        cluster = Cluster.new(seed=seed, limits=self.limits, runtime=simulated() if runs_containers else None)
        self.sandbox = Sandbox.new(cluster, files or {})
        self.parts = {}
        self._ids = itertools.count()

    @property
    def now_ms(self):
        return self.sandbox.cluster.now_ms

    def do(self, action, **options):
        action = Line(action) if isinstance(action, str) else action
        outcome = self.sandbox.run(self.now_ms, action, f"command-{next(self._ids)}", **options)
        self.parts = joined(self.parts, self.sandbox.dump_changes())
        self.reopen()
        return outcome

    def out(self, *actions):
        """What the last of the inputs printed."""
        outcome = [self.do(action) for action in actions][-1]
        return "".join(chunk.text for chunk in outcome.chunks if chunk.stream in ("stdout", "stderr"))

    def reopen(self):
        now_ms = self.now_ms
        self.sandbox = Sandbox.load(self.parts, self.limits)
        self.sandbox.advance_to(now_ms)

    def let_pass(self, duration_ms):
        self.sandbox.advance_to(self.now_ms + duration_ms)


@pytest.fixture
def new_learner():
    return Learner


@pytest.fixture
def learner():
    return Learner()


@pytest.fixture(autouse=True)
def no_internal_errors(caplog):
    yield
    assert [record.exc_text for record in caplog.get_records("call") if record.levelno >= logging.ERROR] == []
