import asyncio
import inspect
import time
from types import SimpleNamespace

import pytest
from asgiref.sync import async_to_sync

from playground.engine import tasks
from playground.sandbox import sandbox
from playground.web import workers
from playground.web.learn import models
from playground.web.learn.service import playback


class InProcess:
    async def call(self, _, task, *arguments, **options):
        await asyncio.sleep(0)
        return task(*arguments)

    def is_crowded(self, _):
        return False


@pytest.fixture
def no_worker_processes(monkeypatch):
    monkeypatch.setattr(workers, "shared_pool", InProcess)


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    if inspect.iscoroutinefunction(pyfuncitem.obj):
        names = inspect.signature(pyfuncitem.obj).parameters
        async_to_sync(pyfuncitem.obj)(**{name: pyfuncitem.funcargs[name] for name in names})
        return True
    return None


@pytest.fixture
def wall_clock(monkeypatch):
    """It stands, until the test adds to `seconds`."""
    clock = SimpleNamespace(seconds=int(time.time()))
    monkeypatch.setattr(models, "time", SimpleNamespace(time_ns=lambda: clock.seconds * 10**9))
    return clock


@pytest.fixture
def slow_cluster(monkeypatch):
    """On any machine, each instant of catching up costs a twentieth of a second."""
    clock = SimpleNamespace(seconds=0)
    advance_to = sandbox.Sandbox.advance_to

    def advance_slowly(self, time_ms):
        clock.seconds += 0.05 * (self.cluster.next_due_ms() == time_ms)
        advance_to(self, time_ms)

    monkeypatch.setattr(sandbox.Sandbox, "advance_to", advance_slowly)
    for module in (sandbox, tasks):
        monkeypatch.setattr(module, "time", SimpleNamespace(process_time=lambda: clock.seconds))


@pytest.fixture
def endless_waits(monkeypatch):
    """A command that waits stays at its first frame."""
    monkeypatch.setattr(playback, "gaps_between", lambda frames: [3600] * (len(frames) - 1))
    monkeypatch.setattr("playground.web.learn.service.entries.gaps_between", playback.gaps_between)


@pytest.fixture
def quick_waits(monkeypatch):
    monkeypatch.setattr(playback, "LONGEST_SECONDS", 0.05)
