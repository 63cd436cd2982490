"""A limit on a request's address and headers, which uvicorn's httptools protocol would collect without end.

uvicorn's h11 protocol has such a limit, but about doubles the processor time that a static file takes.
"""

import asyncio
from contextlib import suppress
from typing import Any

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MAX_HEADER_BYTES = 64 * 1024
_REFUSAL = (
    b"HTTP/1.1 400 Bad Request\r\ncontent-type: text/plain\r\nconnection: close\r\n\r\n"
    b"The request's address and headers are too large."
)


class _HeaderBytes:
    """How much has arrived since the last whole header block or piece of a body. httptools calls the methods."""

    count = 0

    def on_headers_complete(self) -> None:
        self.count = 0

    def on_body(self, body: bytes) -> None:
        self.count = 0


class HeaderLimit(asyncio.Protocol):
    """Passes everything on to uvicorn, and follows the requests with a parser of its own."""

    def __init__(self, **options: Any) -> None:
        self._uvicorn = HttpToolsProtocol(**options)
        self._headers = _HeaderBytes()
        self._parser = httptools.HttpRequestParser(self._headers)

    def connection_made(self, transport: Any) -> None:
        self._transport = transport
        self._uvicorn.connection_made(transport)

    def data_received(self, data: bytes) -> None:
        self._headers.count += len(data)
        with suppress(httptools.HttpParserError, httptools.HttpParserUpgrade):  # uvicorn deals with both.
            self._parser.feed_data(data)
        if self._headers.count > MAX_HEADER_BYTES:
            self._transport.write(_REFUSAL)
            self._transport.close()
        else:
            self._uvicorn.data_received(data)

    def connection_lost(self, error: Exception | None) -> None:
        self._uvicorn.connection_lost(error)

    def pause_writing(self) -> None:
        self._uvicorn.pause_writing()

    def resume_writing(self) -> None:
        self._uvicorn.resume_writing()
