"""What every page's socket has in common."""

from typing import Any

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer


class PageSocket(AsyncWebsocketConsumer):  # type: ignore[misc]
    channel_layer_alias = None  # `subscriptions` speaks to the layer for every socket.

    async def dispatch(self, message: dict[str, Any]) -> None:
        """Channels would go to the database's thread before each message, to test the connection."""
        await getattr(self, get_handler_name(message))(message)
