"""The socket of a workspace: who may open it, and what it carries."""

import asyncio
from contextlib import suppress
from typing import Any
from uuid import UUID

from channels.generic.websocket import AsyncWebsocketConsumer
from pydantic import ValidationError

from playground.web.learn import driver, messages
from playground.web.learn.lessons import current_course
from playground.web.learn.tab import Notice, Tab
from playground.web.learn.views import SESSION_KEY

POLICY_VIOLATION = 1008
TRY_AGAIN_LATER = 1013


class WorkspaceConsumer(AsyncWebsocketConsumer):  # type: ignore[misc]
    tab: Tab | None = None

    async def connect(self) -> None:
        route = self.scope["url_route"]["kwargs"]
        learner_id = await self.scope["session"].aget(SESSION_KEY)
        lesson = current_course().lessons.get(route.get("slug", ""))
        if learner_id is None or (lesson is None and "slug" in route):
            await self.close()
            return
        attempt = await driver.begin(UUID(learner_id), lesson)
        self.group = f"attempt.{attempt.id}"
        await self.channel_layer.group_add(self.group, self.channel_name)
        await self.accept()
        self.is_open = True
        self.tab = Tab(attempt, lesson, route["language"], self._send_html, self._tell_other_tabs)
        self.serving = asyncio.create_task(self.tab.serve())

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            message = messages.MESSAGE.validate_json(text_data or "")
        except ValidationError:
            await self._refuse(POLICY_VIOLATION)
            return
        if self.tab and self.is_open and not self.tab.post(message):
            await self._refuse(TRY_AGAIN_LATER)

    async def disconnect(self, code: int) -> None:
        if self.tab:
            self.is_open = False
            await self.channel_layer.group_discard(self.group, self.channel_name)
            self.tab.post(Notice.CLOSED)
            await self.serving

    async def attempt_changed(self, event: dict[str, Any]) -> None:
        if self.tab and event["by"] != self.channel_name:
            self.tab.post(Notice.CHANGED_ELSEWHERE)

    async def _refuse(self, code: int) -> None:
        if self.is_open:
            self.is_open = False
            await self.close(code)

    async def _send_html(self, html: str) -> None:
        if self.is_open:
            with suppress(OSError):  # The page has gone, and `disconnect` is on its way.
                await self.send(html)

    async def _tell_other_tabs(self) -> None:
        await self.channel_layer.group_send(self.group, {"type": "attempt.changed", "by": self.channel_name})
