"""Tabs in this process, with a wall clock and a processor clock that the test moves."""

import asyncio
import html
import json
import re
from contextlib import asynccontextmanager
from dataclasses import replace
from uuid import uuid4

from playground.engine.protocol import messages
from playground.web.learn import access
from playground.web.learn.models import Attempt
from playground.web.learn.service import starting, subscriptions
from playground.web.learn.service.attempts import AttemptService
from playground.web.learn.sockets import tab
from playground.web.learn.stored.database import in_database
from tests.support.attempts import offer_of

_OUTPUT = re.compile(r'<span class="std(?:out|err)[^>]*>(.*?)</span>', re.DOTALL)
_SIGNAL = re.compile(r'<data data-signal="([\w-]+)" value="([^"]*)">')


class Page:
    """What a page has been sent. It names what it is playing in a Ctrl-C, as the real one does."""

    def __init__(self):
        self.html = ""
        self.signals = []
        self.tab = self.serving = None
        self._arrived = asyncio.Event()

    async def take(self, sent):
        self.html += html.unescape(sent)
        self.signals += [(name, json.loads(html.unescape(value))) for name, value in _SIGNAL.findall(sent)]
        self._arrived.set()

    async def serve(self):
        with subscriptions.subscribed(self.tab.service.learner_id, self):
            await self.tab.serve()

    def attempt_changed(self, attempt_id):
        self.tab.inbox.post(tab.Notice.CHANGED_ELSEWHERE)

    def all(self, name):
        return [values for kind, values in self.signals if kind == name]

    @property
    def playing(self):
        return self.all("playing")[-1]["moment"]

    @property
    def clock_ms(self):
        return self.all("clock")[-1]["elapsed_ms"]

    async def until(self, condition):
        async with asyncio.timeout(120):
            while not condition():
                self._arrived.clear()
                await self._arrived.wait()

    async def shows(self, text):
        await self.until(lambda: text in self.html)

    def post(self, type, **fields):
        message = messages.MESSAGE.validate_python({"type": type, **fields})
        self.tab.inbox.post(message)
        return message

    async def send(self, type, **fields):
        """Until it is acknowledged."""
        message = self.post(type, **fields)
        await self.until(lambda: {"id": message.id} in self.all("acknowledged"))
        return message

    async def run(self, text):
        """What it prints, once it has been played."""
        known = len(self.html)
        await self.send("line", text=text)
        await self.until(lambda: not self.playing)
        return "".join(_OUTPUT.findall(self.html[known:]))

    async def look(self):
        seen = len(self.all("clock"))
        self.tab.inbox.post(tab.Notice.CHANGED_ELSEWHERE)
        await self.until(lambda: len(self.all("clock")) > seen)

    async def close(self):
        self.tab.inbox.post(tab.Notice.CLOSED)
        await self.serving


class Sandbox:
    def __init__(self, attempt):
        self.id = attempt.id
        self.learner_id = attempt.learner_id
        self.pages = []

    async def row(self):
        return await in_database(lambda: (attempt := Attempt.objects.get(id=self.id), attempt.lesson)[0] and attempt)

    async def open(self, language="en"):
        page, attempt = Page(), await self.row()
        offer = await in_database(access.offer, self.learner_id, attempt.slug)
        service = AttemptService(attempt, replace(offer, lesson=attempt.lesson), page)
        page.tab = tab.Tab(service, attempt, language, page.take)
        page.serving = asyncio.create_task(page.serve())
        self.pages.append(page)
        await page.until(lambda: page.all("clock"))
        return page


@asynccontextmanager
async def new_sandbox(lesson=None):
    sandbox = Sandbox(await starting.start(uuid4(), offer_of(lesson)))
    try:
        yield sandbox
    finally:
        for page in sandbox.pages:
            await page.close()
