"""Tells subscribers of changes to a learner's attempts: on this server, and through the channel layer on others.

A server has one channel, however many sockets it holds, so the layer can fail without taking a socket down.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Set
from contextlib import contextmanager, suppress
from contextvars import Context
from functools import cache
from typing import Any, Protocol
from uuid import UUID, uuid4

from asgiref.sync import async_to_sync
from channels.layers import InMemoryChannelLayer, get_channel_layer
from django.db import transaction

GROUP = "servers"
HEARTBEAT_SECONDS = 1
BATCH_SECONDS = 0.05
EVERY_ATTEMPT = "reconnect"
logger = logging.getLogger(__name__)


class Subscriber(Protocol):
    def attempt_changed(self, attempt_id: str) -> None:
        """A change has been saved. The id is in hex."""

    def reconnect(self) -> None:
        """What it may open or use may have changed, or it has missed news."""


_subscribers: defaultdict[str, set[Subscriber]] = defaultdict(set)


@contextmanager
def subscribed(learner_id: UUID, subscriber: Subscriber) -> Iterator[Set[Subscriber]]:
    """Yields all of the learner's subscribers on this server."""
    _relay()
    own = _subscribers[learner_id.hex]
    own.add(subscriber)
    try:
        yield own
    finally:
        own.remove(subscriber)
        if not own:
            del _subscribers[learner_id.hex]


def announce_change(learner_id: UUID, attempt_id: UUID, by: Subscriber | None) -> None:
    _announce(learner_id.hex, attempt_id.hex, by)


def reconnect(*learner_ids: UUID) -> None:
    """After the commit, these learners' clients reconnect, and so get new terms or are refused."""

    async def announce() -> None:
        for learner_id in learner_ids:
            _announce(learner_id.hex, EVERY_ATTEMPT)

    transaction.on_commit(lambda: async_to_sync(announce)())


def _announce(learner_id: str, news: str, by: Subscriber | None = None) -> None:
    _deliver(learner_id, news, by)
    if relay := _relay():
        relay.post(learner_id, news)


def _deliver(learner_id: str, news: str, by: Subscriber | None = None) -> None:
    for subscriber in _subscribers.get(learner_id, set()) - {by}:
        if news == EVERY_ATTEMPT:
            subscriber.reconnect()
        else:
            subscriber.attempt_changed(news)


class _Relay:
    """Batches are numbered, and go out even when empty, so that a server notices when it has missed one."""

    def __init__(self, layer: Any) -> None:
        self._layer = layer
        self._name = uuid4().hex
        self._channel = ""
        self._outbox: set[tuple[str, str]] = set()
        self._has_news = asyncio.Event()
        self._sent = self._last_delivered = 0
        self._heard: dict[str, int] = {}
        self._tasks = [asyncio.create_task(_repeat(it), context=Context()) for it in (self._send, self._receive)]

    def post(self, learner_id: str, news: str) -> None:
        self._outbox.add((learner_id, news))
        self._has_news.set()

    async def _send(self) -> None:
        news, self._outbox = self._outbox, set()
        self._has_news.clear()
        self._sent += 1
        if self._channel:  # A restart of Redis forgets the group.
            await self._layer.group_add(GROUP, self._channel)
        await self._layer.group_send(GROUP, {"type": "news", "by": self._name, "number": self._sent, "news": [*news]})
        if self._last_delivered != self._sent - 1:  # We were cut off, perhaps from a server that we have never heard.
            _reconnect_everybody()
        self._last_delivered = self._sent
        await asyncio.sleep(BATCH_SECONDS)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._has_news.wait(), HEARTBEAT_SECONDS)

    async def _receive(self) -> None:
        if not self._channel:
            self._channel = await self._layer.new_channel()
            await self._layer.group_add(GROUP, self._channel)
        batch = await self._layer.receive(self._channel)
        if batch["by"] == self._name:
            return
        expected = self._heard.get(batch["by"], batch["number"] - 1) + 1
        self._heard[batch["by"]] = batch["number"]
        if batch["number"] != expected:
            _reconnect_everybody()
            return
        for learner_id, news in batch["news"]:
            _deliver(learner_id, news)


def _reconnect_everybody() -> None:
    for learner_id in _subscribers:
        _deliver(learner_id, EVERY_ATTEMPT)


async def _repeat(step: Callable[[], Any]) -> None:
    is_failing = False
    while True:
        try:
            await step()
            is_failing = False
        except Exception as error:
            if not is_failing:
                logger.warning("The channel layer is away, so tabs on other servers lag: %s", error)
            is_failing = True
            await asyncio.sleep(HEARTBEAT_SECONDS)


@cache
def _relay() -> _Relay | None:
    layer = get_channel_layer()
    return None if isinstance(layer, InMemoryChannelLayer) else _Relay(layer)
