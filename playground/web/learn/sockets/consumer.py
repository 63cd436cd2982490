"""The socket of a workspace: who may open it, and what it carries."""

import asyncio
from contextlib import suppress
from functools import cache
from uuid import UUID

from django.conf import settings
from django.db import DatabaseError
from django.http import QueryDict
from django.utils import translation
from django.utils.translation import gettext
from pydantic import ValidationError

from playground.course.running.start import SetupError
from playground.engine.protocol import messages
from playground.engine.worker import WorkerError
from playground.rates import Allowance
from playground.web.learn import access, identity
from playground.web.learn.panes.swaps import Swaps
from playground.web.learn.service import starting, subscriptions
from playground.web.learn.service.attempts import AttemptService
from playground.web.learn.sockets.base import PageSocket
from playground.web.learn.sockets.inbox import Notice
from playground.web.learn.sockets.tab import Tab
from playground.web.learn.stored import storage
from playground.web.learn.stored.database import OUTAGES, explain_outage, in_database

POLICY_VIOLATION = 1008
SERVICE_RESTART = 1012
TRY_AGAIN_LATER = 1013
MOST_TABS = 30
RETRY_SECONDS = 5


class NotNow(Exception):
    """The workspace cannot open for now. The text is for the learner, and the page tries again by itself."""


class WorkspaceConsumer(PageSocket):
    tab: Tab | None = None
    serving: asyncio.Task[None] | None = None
    is_open = False

    async def connect(self) -> None:
        route = self.scope["url_route"]["kwargs"]
        translation.activate(route["language"])
        learner_id = offer = None
        with suppress(DatabaseError, *OUTAGES):  # It is logged, and the page tries again.
            learner_id = await identity.socket_learner_id(self.scope)
            owner = QueryDict(self.scope["query_string"]).get("owner")
            if owner and owner != (learner_id and identity.owner_key(learner_id)):
                await self._turn_away()
                return
            if learner_id:
                offer = await in_database(access.offer, learner_id, route.get("slug", ""))
        if not (offer and learner_id):
            await self.close()
            return
        self.is_ready, self.is_over = asyncio.Event(), asyncio.Event()
        await self.accept()
        self.is_open = True
        self.serving = asyncio.create_task(self._serve(learner_id, offer, route["language"]))
        await self.is_ready.wait()

    async def _turn_away(self) -> None:
        """The page was made for another learner. It keeps trying, as they may sign in again in another tab."""
        page = Swaps()
        page.signal("signed-out")
        await self.accept()
        await self.send(page.flush())
        await self.close(TRY_AGAIN_LATER)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            message = messages.MESSAGE.validate_json(text_data or "")
        except ValidationError:
            await self._hang_up(POLICY_VIOLATION)
            return
        if self.tab and self.is_open and not self.tab.inbox.post(message):
            await self._hang_up(TRY_AGAIN_LATER)

    async def disconnect(self, code: int) -> None:
        self.is_open = False
        if self.serving:
            self.reconnect()
            await self.serving

    def attempt_changed(self, attempt_id: str) -> None:
        if self.tab and self.tab.service.attempt_id.hex == attempt_id:
            self.tab.inbox.post(Notice.CHANGED_ELSEWHERE)

    def reconnect(self) -> None:
        self.is_over.set()
        if self.tab:
            self.tab.inbox.post(Notice.CLOSED)

    async def _serve(self, learner_id: UUID, offer: access.Offer, language: str) -> None:
        try:
            with subscriptions.subscribed(learner_id, self) as subscribers:
                if sum(isinstance(it, WorkspaceConsumer) for it in subscribers) > MOST_TABS:
                    raise NotNow(gettext("You have too many tabs open. Close one, and this one goes on."))
                self.tab = await self._open_tab(learner_id, offer, language)
                self.is_ready.set()
                if not self.is_over.is_set():
                    await self.tab.serve()
        except NotNow as reason:
            self.is_ready.set()
            page = Swaps()
            page.signal("refused", text=str(reason))
            await self._send_html(page.flush())
            with suppress(TimeoutError):
                await asyncio.wait_for(self.is_over.wait(), RETRY_SECONDS)
        finally:
            self.is_ready.set()
            await self._hang_up(SERVICE_RESTART)

    async def _open_tab(self, learner_id: UUID, offer: access.Offer, language: str) -> Tab:
        try:
            attempt = await in_database(storage.find, learner_id, offer.slug)
            if attempt is None:
                self._count_new_sandbox()
                attempt = await starting.start(learner_id, offer)
        except OUTAGES as error:
            raise NotNow(explain_outage(error)) from None
        except (WorkerError, SetupError, DatabaseError):
            raise NotNow(gettext("The cluster could not be set up. Trying again…")) from None
        return Tab(AttemptService(attempt, offer, self), attempt, language, self._send_html)

    def _count_new_sandbox(self) -> None:
        address, _ = self.scope.get("client") or ("", 0)
        if _new_sandboxes().seconds_to_wait(address):
            reason = gettext("Your network has used up its %(count)s new sandboxes an hour. Please wait a little.")
            raise NotNow(reason % {"count": settings.SANDBOXES_PER_HOUR})
        _new_sandboxes().spend(address)

    async def _hang_up(self, code: int) -> None:
        if self.is_open:
            self.is_open = False
            with suppress(OSError):
                await self.close(code)

    async def _send_html(self, html: str) -> None:
        if self.is_open:
            with suppress(OSError):  # The page has gone, and `disconnect` is on its way.
                await self.send(html)


@cache
def _new_sandboxes() -> Allowance:
    """By address, since anybody can get a new cookie. The default suffices for a school behind one address."""
    return Allowance(settings.SANDBOXES_PER_HOUR, 60 * 60)
