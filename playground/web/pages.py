"""Serves Django's pages through its WSGI application, on pools of threads.

Django's ASGI application opens a thread and a database connection for each request, which costs more than most pages
do. asgiref's `WsgiToAsgi` does not fit either: it takes no pool, and holds its thread while a slow client reads.
"""

import io
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any

from asgiref.sync import sync_to_async
from django.conf import settings
from django.core.wsgi import get_wsgi_application

from playground.web.middleware import BODY_IS_TOO_LARGE
from playground.web.origin import Application

# Pages that many learners request at the same time. None of them waits for a worker.
WORKSPACE = re.compile(r"/\w\w/(sandbox/|lessons/[^/]+/)?")

Scope = dict[str, Any]


def pages(threads: int) -> Application:
    django = get_wsgi_application()
    pool = ThreadPoolExecutor(threads, "page")
    # More threads would only compete for the interpreter and SQLite's one writer, and delay the learners' commands.
    workspace_pool = ThreadPoolExecutor(1, "workspace-page")

    def respond(environ: dict[str, Any]) -> list[dict[str, Any]]:
        """The response as ASGI messages. No view streams, so its body is one message."""
        start: dict[str, Any] = {"type": "http.response.start"}

        def start_response(status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Any:
            start["status"] = int(status[:3])
            start["headers"] = [(name.encode("latin-1"), value.strip().encode("latin-1")) for name, value in headers]

        with closing(django(environ, start_response)) as chunks:
            return [start, {"type": "http.response.body", "body": b"".join(chunks)}]

    async def serve(scope: Scope, receive: Any, send: Any) -> None:
        body = bytearray()
        while len(body) <= settings.MAX_REQUEST_BYTES:
            message = await receive()
            if message["type"] == "http.disconnect":
                return
            body += message.get("body", b"")
            if not message.get("more_body"):
                break
        executor = workspace_pool if WORKSPACE.fullmatch(scope["path"]) else pool
        for message in await sync_to_async(respond, thread_sensitive=False, executor=executor)(_environ(scope, body)):
            await send(message)

    return serve


def _environ(scope: Scope, body: bytearray) -> dict[str, Any]:
    """The request as PEP 3333 describes it. A body that is too large is left out, and a middleware refuses it."""
    headers: dict[str, str] = {}
    for name, value in scope["headers"]:
        if b"_" not in name:  # `X_Forwarded_For` must not pass for `X-Forwarded-For`.
            key = "HTTP_" + name.decode("latin-1").upper().replace("-", "_")
            headers[key] = (f"{headers[key]}," if key in headers else "") + value.decode("latin-1")
    is_too_large = len(body) > settings.MAX_REQUEST_BYTES
    content = b"" if is_too_large else bytes(body)
    return headers | {
        "REQUEST_METHOD": scope["method"],
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "CONTENT_TYPE": headers.get("HTTP_CONTENT_TYPE", ""),
        "CONTENT_LENGTH": str(len(content)),
        "REMOTE_ADDR": scope["client"][0] if scope["client"] else "",
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input": io.BytesIO(content),
        "wsgi.errors": sys.stderr,
        BODY_IS_TOO_LARGE: is_too_large,
    }
