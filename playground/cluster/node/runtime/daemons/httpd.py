"""busybox's httpd, which serves the files of one folder."""

import posixpath
from datetime import UTC, datetime
from http import HTTPStatus
from urllib.parse import unquote

from playground.cluster.node.runtime.daemons.daemon import Daemon
from playground.host.network import HttpRequest, HttpResponse
from playground.host.raw import as_bytes, as_text
from playground.host.tree import clean
from playground.machinery.clock import SECOND_MS

_TYPES = {
    ".txt": "text/plain",
    ".htm": "text/html",
    ".html": "text/html",
    ".css": "text/css",
    ".png": "image/png",
    ".js": "application/javascript",
    ".jpg": "image/jpeg",
    ".gif": "image/gif",
    ".svg": "image/svg+xml",
}
_EXPLANATIONS = {
    HTTPStatus.FOUND: "",
    HTTPStatus.FORBIDDEN: "",
    HTTPStatus.NOT_FOUND: "The requested URL was not found",
    HTTPStatus.NOT_IMPLEMENTED: "The requested method is not recognized",
}


class Httpd(Daemon):
    """Its `config` holds a `v` for each time that the flag was given."""

    protocol = "http"

    def http(self, request: HttpRequest) -> HttpResponse:
        self.container.around.catch_up(self.container.pod)
        response, peer = self._answer(request), f"[::ffff:{request.client}]:49152"
        if len(self.server.config) > 1:
            self.log(f"{peer}: url:{request.path}")
        if self.server.config:
            self.log(f"{peer}: response:{response.status}")
        return response

    def _answer(self, request: HttpRequest) -> HttpResponse:
        path, mark, query = request.path.partition("?")
        target = self.server.root + clean(unquote(path))
        if path.startswith("/cgi-bin/") and self.container.read(target) is not None:
            return self._response(HTTPStatus.NOT_IMPLEMENTED, {}, "CGI scripts are not simulated here\n")
        if request.method not in ("GET", "HEAD"):
            return self._page(HTTPStatus.NOT_IMPLEMENTED)
        if path.endswith("/"):
            target += "/index.html"
        elif (entry := self.container.entry(target)) and entry.file_type == "directory":
            return self._page(HTTPStatus.FOUND, Location=f"{path}/{mark}{query}")
        if (content := self.container.read(target)) is None:
            return self._page(HTTPStatus.NOT_FOUND)
        media_type = _TYPES.get(posixpath.splitext(target)[1])
        headers = ({"Content-type": media_type} if media_type else {}) | {"Accept-Ranges": "bytes"}
        body = as_text(content)
        return self._response(HTTPStatus.OK, headers | {"Content-Length": str(len(as_bytes(body)))}, body)

    def _page(self, status: HTTPStatus, **headers: str) -> HttpResponse:
        title = f"{status.value} {status.phrase}"
        head = f"<HTML><HEAD><TITLE>{title}</TITLE></HEAD>\n"
        body = f"{head}<BODY><H1>{title}</H1>\n{_EXPLANATIONS[status]}\n</BODY></HTML>\n"
        return self._response(status, {"Content-type": "text/html"} | headers, body)

    def _response(self, status: HTTPStatus, headers: dict[str, str], body: str) -> HttpResponse:
        date = datetime.fromtimestamp(self.now_ms / SECOND_MS, UTC).strftime("%a, %d %b %Y %H:%M:%S GMT")
        return HttpResponse(status.value, status.phrase, {"Date": date, "Connection": "close"} | headers, body)
