"""Channels' Redis layer, made to ride out a restart of Redis.

Of the library's two layers, the one on lists keeps its groups in Redis, and so forgets them. The one on pub/sub
remembers them, but raises while Redis is away, and says nothing of the messages that were missed.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from channels_redis.pubsub import RedisPubSubChannelLayer, RedisSingleShardConnection
from django.core.exceptions import ImproperlyConfigured
from redis import Redis, RedisError

RETRY_SECONDS = 0.5
MOST_UNSENT = 10_000
OPTIONS: dict[str, Any] = {"socket_connect_timeout": 2, "socket_timeout": 2, "health_check_interval": 10}
SERVICE_RESTART = 1012
logger = logging.getLogger(__name__)


def check_connection(url: str) -> None:
    try:
        with Redis.from_url(url, **OPTIONS) as redis:
            redis.ping()
    except (RedisError, TypeError, ValueError) as error:  # The last two come from options in the URL.
        raise ImproperlyConfigured(f"cannot use REDIS_URL: {error}") from error


class RedisLayer(RedisPubSubChannelLayer):  # type: ignore[misc]
    def __init__(self, url: str) -> None:
        super().__init__(hosts=[{"address": url, **OPTIONS}], prefix="playground")

    def _get_layer(self) -> Any:
        layer = super()._get_layer()
        if not isinstance(layer._shards[0], _PatientConnection):
            layer._shards = [_PatientConnection(layer._shards[0].host, layer)]
        return layer


class _PatientConnection(RedisSingleShardConnection):  # type: ignore[misc]
    """While Redis is away, this server's sockets hear each other, and what the others should hear is kept."""

    def __init__(self, host: dict[str, Any], layer: Any) -> None:
        super().__init__(host, layer)
        self._recovery: asyncio.Task[None] | None = None
        self._unsent: deque[tuple[str, bytes]] = deque(maxlen=MOST_UNSENT)
        self._turn = asyncio.Lock()

    async def publish(self, channel: str, message: bytes) -> None:
        if not await self._try(super().publish, channel, message):
            self._unsent.append((channel, message))
            self._receive_message({"channel": channel, "data": message})

    async def subscribe(self, channel: str) -> None:
        await self._try(super().subscribe, channel)

    async def unsubscribe(self, channel: str) -> None:
        await self._try(super().unsubscribe, channel)

    async def _try(self, action: Callable[..., Awaitable[None]], *arguments: Any) -> bool:
        # Those who queue behind a failure must not each wait for a timeout of their own.
        async with self._turn:
            if self._recovery:
                return False
            try:
                await action(*arguments)
            except RedisError as error:
                self._lose(error)
                return False
            return True

    async def _do_receiving(self) -> None:
        async with self._lock:  # The first subscription holds it until there is a connection to read.
            pubsub = self._pubsub
        try:
            while pubsub.connection:
                self._receive_message(await pubsub.get_message(ignore_subscribe_messages=True, timeout=1))
        except RedisError as error:
            self._lose(error)

    def _lose(self, error: RedisError) -> None:
        if not self._recovery:
            logger.warning("Redis is away, so pages on other servers will lag: %s", error)
            self._recovery = asyncio.create_task(self._recover())

    async def _recover(self) -> None:
        layer = self.channel_layer
        while True:
            await asyncio.sleep(RETRY_SECONDS)
            with suppress(RedisError):
                await self.flush()
                self._ensure_redis()
                await self._redis.ping()
                while self._unsent:
                    await super().publish(*self._unsent[0])
                    self._unsent.popleft()
                break
        self._recovery = None
        logger.warning("Redis is back")
        # Each socket may have missed a change or a sign-out. Its page connects again, subscribes and catches up.
        goodbye = layer.channel_layer.serialize({"type": "websocket.disconnect", "code": SERVICE_RESTART})
        for queue in layer.channels.values():
            queue.put_nowait(goodbye)
