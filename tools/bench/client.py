"""A learner's page without the browser. Like the page, it reconnects and resends until it is acknowledged."""

import asyncio
import json
import re
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Self
from uuid import uuid4

import aiohttp

RECONNECT_SECONDS = 0.25
CONNECTIONS_OF_A_BROWSER = 6
PROMPT = 'innerHTML:#prompt">~'
_TROUBLE = re.compile(r'data-signal="(?:notice|refused)" value="([^"]*)"|class="tip">(Stopped: [^<]*)')


class Page:
    def __init__(self, *servers: str, path: str = "/en/sandbox/") -> None:
        """With several servers, each connection goes to the next, as behind a proxy without sticky sessions."""
        self._servers = servers
        self._path = path
        self._http = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=CONNECTIONS_OF_A_BROWSER),
            cookie_jar=aiohttp.CookieJar(unsafe=True),  # It otherwise ignores the cookies of an address.
        )
        self._socket: aiohttp.ClientWebSocketResponse | None = None
        self._listening: asyncio.Task[None] | None = None
        self._unacknowledged: dict[str, str] = {}
        self._expected: dict[str, asyncio.Future[str]] = {}
        self.connections = 0
        self.troubles: list[str] = []

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._listening:
            self._listening.cancel()
        await self.drop()
        await self._http.close()

    async def open(self, assets: Sequence[str] = ()) -> None:
        """Loads the page and its assets, and waits for the prompt."""
        await self._fetch(self._path)
        await asyncio.gather(*map(self._fetch, assets))
        prompt = self.expect(PROMPT)
        self._listening = asyncio.create_task(self._listen())
        await prompt

    def expect(self, text: str) -> asyncio.Future[str]:
        """The next message that holds this text."""
        return self._expected.setdefault(text, asyncio.get_running_loop().create_future())

    async def send(self, **message: Any) -> None:
        await self._send(json.dumps(message))

    async def run(self, text: str) -> str:
        """The message that acknowledges the command. It holds the output, or its start if the command waits."""
        command_id = uuid4().hex
        answer = self.expect(f"&quot;id&quot;: &quot;{command_id}")
        self._unacknowledged[command_id] = json.dumps({"type": "line", "id": command_id, "text": text})
        await self._send(self._unacknowledged[command_id])
        html = await answer
        del self._unacknowledged[command_id]
        return html

    async def time(self, text: str) -> float:
        started = time.perf_counter()
        await self.run(text)
        return time.perf_counter() - started

    async def drop(self) -> None:
        if self._socket:
            await self._socket.close()

    async def _fetch(self, path: str) -> None:
        async with self._http.get(self._servers[0] + path, raise_for_status=True, auto_decompress=False) as response:
            await response.read()

    async def _send(self, text: str) -> None:
        if self._socket:
            with suppress(ConnectionError):
                await self._socket.send_str(text)

    async def _listen(self) -> None:
        while True:
            server = self._servers[self.connections % len(self._servers)]
            self.connections += 1
            with suppress(aiohttp.ClientError, ConnectionError):
                address = f"{server}{self._path}socket/"
                async with self._http.ws_connect(address, origin=server, max_msg_size=0) as self._socket:
                    for text in list(self._unacknowledged.values()):
                        await self._send(text)
                    async for message in self._socket:
                        self._take(str(message.data))
            self._socket = None
            await asyncio.sleep(RECONNECT_SECONDS)

    def _take(self, html: str) -> None:
        if "notice" in html or "refused" in html or "Stopped: " in html:
            self.troubles += ["".join(groups) for groups in _TROUBLE.findall(html)]
        for text in [text for text in self._expected if text in html]:
            if not (future := self._expected.pop(text)).done():
                future.set_result(html)
