"""Bounds on what HTTP requests may take: Django would spool any body to disk."""

from typing import Any

from django.conf import settings
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from playground.web.origin import Application

MOST_HEADER_BYTES = 64 * 1024


class BoundedHeaders(HttpToolsProtocol):
    """uvicorn's quick parser, which by itself would gather an address or headers without end."""

    _gathered = 0

    def data_received(self, data: bytes) -> None:
        self._gathered += len(data)
        super().data_received(data)
        if self._gathered > MOST_HEADER_BYTES and not self.transport.is_closing():
            self.send_400_response("The request's address and headers are too large.")

    def on_headers_complete(self) -> None:
        self._gathered = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._gathered = 0
        super().on_body(body)


def bounding_bodies(application: Application) -> Application:
    """Ends a body that is too large, and leaves the wording of the refusal to `middleware.refuse_large_bodies`."""

    async def bounded(scope: dict[str, Any], receive: Any, send: Any) -> None:
        announced = int(dict(scope["headers"]).get(b"content-length", 0))
        received = 0

        async def receive_within_bounds() -> Any:
            nonlocal received
            if scope.get("is_too_large"):
                while (message := await receive())["type"] == "http.request":
                    pass  # A browser reads no answer until it has sent everything.
                return message
            message = await receive()
            received += len(message.get("body", b""))
            if max(announced, received) > settings.MAX_REQUEST_BYTES and message["type"] == "http.request":
                scope["is_too_large"] = True
                return {"type": "http.request"}
            return message

        await application(scope, receive_within_bounds, send)

    return bounded
