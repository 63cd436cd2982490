"""A socket that follows learners' work. It subscribes to their attempts, and reads the database once a second.

A change only brings the next read forward. So a busy class causes no more reads than a quiet one, what changes with
time alone is noticed too, and the instructor's access is checked before anything is sent.
"""

import asyncio
import logging
from abc import ABC, abstractmethod
from contextlib import ExitStack, suppress
from typing import Any
from uuid import UUID

from django.contrib.auth.models import User
from django.http import Http404
from django.template.loader import render_to_string
from django.utils import translation

from playground.web.accounts.roles import is_instructor
from playground.web.learn.identity import socket_user
from playground.web.learn.panes.swaps import Swaps
from playground.web.learn.service import subscriptions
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
        self._followed: frozenset[UUID] = frozenset()
        self._subscriptions = ExitStack()
        self._due_at = 0.0
        self._early_look: asyncio.TimerHandle | None = None

    @property
    def route(self) -> dict[str, Any]:
        route: dict[str, Any] = self.scope["url_route"]["kwargs"]
        return route

    @abstractmethod
    async def look(self, instructor: User) -> str:
        """What has changed since the last look. Raises `Http404` if this is not theirs to see."""

    @property
    @abstractmethod
    def learner_ids(self) -> frozenset[UUID]:
        """Whose work the last look showed."""

    def look_now(self) -> None:
        self._is_wanted.set()

    def attempt_changed(self, attempt_id: str) -> None:
        if self._early_look is None:
            self._early_look = asyncio.get_running_loop().call_at(self._due_at - POLL_SECONDS, self.look_now)

    def reconnect(self) -> None:
        """Each look reads everything afresh, so there is nothing to renew."""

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
        # With an OSError the page has gone, and `disconnect` is on its way.
        with suppress(OSError), self._subscriptions:
            while html is not None:
                self._follow(self.learner_ids)
                if html:
                    await self.send(html)
                await self._wait_for_next_look()
                html = await self._news()
            self._polling = None
            await self.close(TRY_AGAIN_LATER)

    def _follow(self, learner_ids: frozenset[UUID]) -> None:
        if learner_ids != self._followed:
            self._followed = learner_ids
            self._subscriptions.close()
            for learner_id in learner_ids:
                self._subscriptions.enter_context(subscriptions.subscribed(learner_id, self))

    async def _wait_for_next_look(self) -> None:
        await asyncio.sleep(SHORTEST_PAUSE_SECONDS)
        with suppress(TimeoutError):
            async with asyncio.timeout_at(self._due_at):
                await self._is_wanted.wait()
        self._is_wanted.clear()
        if self._early_look:
            self._early_look.cancel()
            self._early_look = None

    async def _news(self) -> str | None:
        """None ends the socket. The page then tries again, and reloads if it has gone or needs a sign-in."""
        now = asyncio.get_running_loop().time()
        self._due_at = min(max(self._due_at, now), now + POLL_SECONDS) + POLL_SECONDS
        try:
            user = await socket_user(self.scope)
            return await self.look(user) if user and is_instructor(user) else None
        except (Http404, *OUTAGES):
            return None
        except Exception:
            logger.exception("could not follow %s", self.scope["path"])
            return None
