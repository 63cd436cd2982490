"""The last resort: a state that no worker can bring up to date within its deadline."""

import asyncio
from dataclasses import replace
from types import SimpleNamespace
from uuid import uuid4

import pytest
from asgiref.sync import async_to_sync

from playground.engine.protocol import messages
from playground.web import workers
from playground.web.learn.access import FREE_SANDBOX
from playground.web.learn.service import starting
from playground.web.learn.sockets import tab
from tests.support.attempts import service_of
from tests.support.speed import stretched

SPINS = "kubectl run a --image=busybox -- awk 'BEGIN { for (i = 0; i < 99999; i++) for (j = 0; j < 99999; j++) n++ }'"
WAYS_OUT = {"undo": messages.Undo(type="undo", id="back"), "reset": messages.Reset(type="reset")}


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("way_out", WAYS_OUT.values(), ids=WAYS_OUT)
def test_a_state_that_cannot_be_looked_at_has_a_way_out(worker, monkeypatch, settings, way_out):
    # With the sandbox's own limits out of reach, only the worker's deadline stops the container.
    settings.LIMITS = replace(settings.LIMITS, compute_seconds=1000, shell_seconds=1000)
    pool = SimpleNamespace(call=lambda _, task, *arguments, **options: worker.run(task, arguments, stretched(1)))
    pool.is_crowded = lambda _: False
    monkeypatch.setattr(workers, "shared_pool", lambda: pool)
    sent = asyncio.Queue()

    async def read_until(words):
        while words not in await asyncio.wait_for(sent.get(), 120):
            pass

    @async_to_sync
    async def visit():
        attempt = await starting.start(uuid4(), FREE_SANDBOX)
        await service_of(attempt).apply(messages.Line(type="line", id="1", text=SPINS))
        opened = tab.Tab(service_of(attempt), attempt, "en", sent.put)
        opened.inbox.post(messages.Skip(type="skip", seconds=5))
        serving = asyncio.create_task(opened.serve())
        try:
            await read_until("press Undo or Reset")
            opened.inbox.post(way_out)
            opened.inbox.post(messages.Line(type="line", id="2", text="echo pods=$(kubectl get pods -o name | wc -l)"))
            await read_until("pods=0")
        finally:
            opened.inbox.post(tab.Notice.CLOSED)
            await serving

    visit()
