"""A socket that follows learners' work by reading the database once a second.

So it adds nothing to a learner's command, any server can serve it, and the instructor's access is checked each time.
"""

import asyncio
import logging
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Any

from django.contrib.auth.models import User
from django.http import Http404
from django.template.loader import render_to_string
from django.utils import translation

from playground.web.accounts.roles import is_instructor
from playground.web.learn.identity import socket_user
from playground.web.learn.panes.swaps import Swaps
from playground.web.learn.sockets.base import PageSocket
from playground.web.learn.sockets.consumer import POLICY_VIOLATION, TRY_AGAIN_LATER
from playground.web.learn.stored.database import OUTAGES

POLL_SECONDS = 1.0
SHORTEST_PAUSE_SECONDS = 0.05
logger = logging.getLogger(__name__)


def show_piece(swaps: Swaps, element_id: str, template: str, **data: object) -> None:
    if swaps.has_changed(element_id, data):
        swaps.swap("innerHTML", element_id, render_to_string(f"teach/pieces/{template}.html", data).strip())


class LiveSocket(PageSocket, ABC):
    def __init__(self) -> None:
        super().__init__()
        self._is_wanted = asyncio.Event()
        self._polling: asyncio.Task[None] | None = None

    @property
    def route(self) -> dict[str, Any]:
        route: dict[str, Any] = self.scope["url_route"]["kwargs"]
        return route

    @abstractmethod
    async def look(self, instructor: User) -> str:
        """What has changed since the last look. Raises `Http404` if this is not theirs to see."""

    def look_now(self) -> None:
        self._is_wanted.set()

    async def connect(self) -> None:
        translation.activate(self.route["language"])
        if (html := await self._news()) is None:
            await self.close()
            return
        await self.accept()
        self._polling = asyncio.create_task(self._poll(html))

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self._stop():
            await self.close(POLICY_VIOLATION)

    async def disconnect(self, code: int) -> None:
        self._stop()

    def _stop(self) -> bool:
        polling, self._polling = self._polling, None
        return polling is not None and polling.cancel()

    async def _poll(self, html: str | None) -> None:
        with suppress(OSError):  # The page has gone, and `disconnect` is on its way.
            while html is not None:
                if html:
                    await self.send(html)
                await asyncio.sleep(SHORTEST_PAUSE_SECONDS)
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._is_wanted.wait(), POLL_SECONDS)
                self._is_wanted.clear()
                html = await self._news()
            self._polling = None
            await self.close(TRY_AGAIN_LATER)

    async def _news(self) -> str | None:
        """None ends the socket. The page then tries again, and reloads if it has gone or needs a sign-in."""
        try:
            user = await socket_user(self.scope)
            return await self.look(user) if user and is_instructor(user) else None
        except (Http404, *OUTAGES):
            return None
        except Exception:
            logger.exception("could not follow %s", self.scope["path"])
            return None
