"""An instructor's pages hear of a learner's change, and need not wait for their next regular look."""

import asyncio

import pytest
from asgiref.sync import async_to_sync

from playground.web import workers
from playground.web.learn.course import current_course
from playground.web.learn.service import subscriptions
from playground.web.teach import live
from playground.web.teach.board import BoardSocket
from playground.web.teach.watch import WatchSocket
from tests.integration.authoring.conftest import InProcess
from tests.support.attempts import begin, message, service_of
from tests.support.waiting import await_until


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("consumer", [BoardSocket, WatchSocket])
def test_a_change_brings_the_next_look_forward_and_many_add_no_more(school, monkeypatch, consumer):
    monkeypatch.setattr(workers, "shared_pool", InProcess)
    monkeypatch.setattr(live, "POLL_SECONDS", 3600)
    member = school.admit().member
    attempt = begin(current_course().lessons[school.slug], member.learner_id)
    route = {"language": "en", "assignment_id": school.assignment.id, "member_id": member.id}
    scope = {"type": "websocket", "path": "/", "session": school.teacher.session, "url_route": {"kwargs": route}}

    @async_to_sync
    async def watch():
        socket, incoming, sent = consumer(), asyncio.Queue(), asyncio.Queue()
        incoming.put_nowait({"type": "websocket.connect"})
        serving = asyncio.create_task(socket(scope, incoming.get, sent.put))

        async def read_until(words):
            while words not in (await asyncio.wait_for(sent.get(), 60)).get("text", ""):
                pass

        await read_until("In progress")
        await service_of(attempt).apply(message("line", text="kubectl get pdos"))
        await read_until("pdos")
        await service_of(attempt).apply(message("line", text="true"))
        assert socket._early_look.when() > asyncio.get_running_loop().time() + 3000
        incoming.put_nowait({"type": "websocket.disconnect", "code": 1000})
        await serving
        await await_until(lambda: member.learner_id.hex not in subscriptions._subscribers, "it has unsubscribed")

    watch()
