"""Static files, compressed once and served from memory ahead of Django.

A class that arrives together asks for thousands of them. ServeStatic reads each from disk through threads, which takes
over ten times the processor time.
"""

import gzip
import mimetypes
import re
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders

from playground import paths
from playground.web.origin import Application
from playground.web.scripts import joined

ADDRESS = re.compile(r"/static/(?:[0-9a-f]{12}/)?(.+)")
FOR_EVER = "public, max-age=31536000, immutable"
# Python's own table alone: Windows' registry may call a script plain text, which a browser refuses to run.
TYPES = mimetypes.MimeTypes()


def serving_static_files(application: Application) -> Application:
    files = {
        Path(name).as_posix(): Path(storage.path(name)) for finder in get_finders() for name, storage in finder.list([])
    }
    load = _load if settings.DEBUG else cache(_load)

    async def serve(scope: dict[str, Any], receive: Any, send: Any) -> None:
        address = ADDRESS.fullmatch(scope["path"])
        if not (address and address[1] in files and scope["method"] in ("GET", "HEAD")):
            await application(scope, receive, send)
            return
        asked = dict(scope["headers"])
        body, headers = load(files[address[1]], b"gzip" in asked.get(b"accept-encoding", b""))
        # During an upgrade, another server's page may ask for another version. The browser must not cache our file as
        # that one.
        is_this_version = scope["path"].startswith(settings.STATIC_URL) and not settings.DEBUG
        headers = headers | {"cache-control": FOR_EVER if is_this_version else "no-cache"}
        is_known = asked.get(b"if-none-match") == headers["etag"].encode()
        if not is_known:
            headers["content-length"] = str(len(body))
        pairs = [(name.encode(), value.encode()) for name, value in headers.items()]
        await send({"type": "http.response.start", "status": 304 if is_known else 200, "headers": pairs})
        await send({"type": "http.response.body", "body": b"" if is_known else body})

    return serve


def _load(path: Path, compressed: bool) -> tuple[bytes, dict[str, str]]:
    is_our_script = path.suffix == ".js" and path.is_relative_to(paths.STATIC)
    content = (
        joined(paths.STATIC, path.relative_to(paths.STATIC).as_posix()).encode() if is_our_script else path.read_bytes()
    )
    body = gzip.compress(content, mtime=0) if compressed else content
    kind = TYPES.guess_type(path.name)[0] or "application/octet-stream"
    headers = {
        "content-type": f"{kind}; charset=utf-8" if path.suffix in (".css", ".js") else kind,
        "etag": f'"{sha256(body).hexdigest()[:16]}"',
        "vary": "Accept-Encoding",
        "x-content-type-options": "nosniff",
    }
    return body, headers | ({"content-encoding": "gzip"} if compressed else {})
