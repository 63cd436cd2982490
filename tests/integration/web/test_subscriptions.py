"""Two servers' relays on one layer that can lose messages."""

import asyncio
import uuid

import pytest
from channels.layers import InMemoryChannelLayer

from playground.web.learn.service import subscriptions
from tests.support.waiting import await_until

LEARNER, ATTEMPT = uuid.uuid4(), uuid.uuid4()


class Layer(InMemoryChannelLayer):
    is_away = False

    async def group_send(self, group, message):
        if self.is_away and message["news"]:
            self.is_away = False
            raise ConnectionError
        await super().group_send(group, message)


class Workspace:
    def __init__(self):
        self.heard = asyncio.Queue()

    def attempt_changed(self, attempt_id):
        self.heard.put_nowait(attempt_id)

    def reconnect(self):
        self.heard.put_nowait("reconnect")


@pytest.mark.parametrize(("is_away", "heard"), [(False, ATTEMPT.hex), (True, "reconnect")], ids=["sent", "lost"])
def test_news_from_another_server_arrives_or_is_made_up_for(monkeypatch, is_away, heard):
    monkeypatch.setattr(subscriptions, "HEARTBEAT_SECONDS", 0.01)

    async def scenario():
        layer, workspace = Layer(), Workspace()
        here, there = subscriptions._Relay(layer), subscriptions._Relay(layer)
        with subscriptions.subscribed(LEARNER, workspace):
            await await_until(lambda: here._heard, "one has heard the other")
            layer.is_away = is_away
            there.post(LEARNER.hex, ATTEMPT.hex)
            return await asyncio.wait_for(workspace.heard.get(), 20)

    assert asyncio.run(scenario()) == heard


def test_a_change_reaches_the_learners_other_tabs_alone():
    own, other, strangers = Workspace(), Workspace(), Workspace()
    with (
        subscriptions.subscribed(LEARNER, own),
        subscriptions.subscribed(LEARNER, other),
        subscriptions.subscribed(ATTEMPT, strangers),
    ):
        subscriptions.announce_change(LEARNER, ATTEMPT, own)
    assert [it.heard.qsize() for it in (own, other, strangers)] == [0, 1, 0]
    assert not subscriptions._subscribers
