"""Django's pages, on threads that last.

Django's own handler gives each request a new thread and database connection, which cost more than most of our pages.
"""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any

from asgiref.sync import sync_to_async
from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpResponseBase

# What a whole hall opens at once. None of these waits for a worker.
WORKSPACE = re.compile(r"/\w\w/(sandbox/|lessons/[^/]+/)?")


class Pages(ASGIHandler):
    def __init__(self, threads: int) -> None:
        self.load_middleware(is_async=False)
        self._threads = ThreadPoolExecutor(threads, "page")
        # More would only fight over the interpreter and SQLite's one writer, and starve the learners' commands.
        self._workspace_thread = ThreadPoolExecutor(1, "workspace-page")

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        executor = self._workspace_thread if WORKSPACE.fullmatch(scope["path"]) else self._threads
        with suppress(RequestAborted), await self.read_body(receive) as body:
            response = await sync_to_async(self._respond, thread_sensitive=False, executor=executor)(scope, body)
            await self.send_response(response, send)

    def _respond(self, scope: dict[str, Any], body: IO[bytes]) -> HttpResponseBase:
        """No view of ours streams, so the response is whole and can be closed here."""
        signals.request_started.send(sender=type(self), scope=scope)
        request, refusal = self.create_request(scope, body)
        response = self.get_response(request) if request else refusal
        assert response is not None
        response.close()
        return response
