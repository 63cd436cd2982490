"""What a running `kubectl proxy` does with a request."""

import re
from collections.abc import Callable
from http import HTTPStatus

from playground.cluster.client import Client
from playground.cluster.client.endpoint import ClientConnection
from playground.cluster.client.routes.table import serve
from playground.host.network import HttpRequest, HttpResponse, plain_response
from playground.machinery.objects import Json


class ProxyConnection(ClientConnection):
    protocol = "http"

    def __init__(self, new_client: Callable[[], Client], settings: Json) -> None:
        self.new_client, self._user, self._filters = new_client, settings["user"], settings["filters"]
        self._prefix: str = settings["prefix"]

    def http(self, request: HttpRequest) -> HttpResponse:
        if not request.path.startswith(self._prefix):
            return plain_response(HTTPStatus.NOT_FOUND, "404 page not found\n")
        if not self._prefix.startswith("/api"):
            request = request._replace(path=request.path[len(self._prefix) - 1 :])
        host, path = re.sub(r":[0-9]*$", "", request.host), request.path.partition("?")[0]
        if self._filters and not (
            self._matches("accept-hosts", host)
            and self._matches("accept-paths", path)
            and not (self._matches("reject-paths", path) or self._matches("reject-methods", request.method))
        ):
            return plain_response(HTTPStatus.FORBIDDEN, "Forbidden\n")
        client = self.new_client()
        client.sign_in_again(self._user)
        response = serve(client, request, is_signed_in=True)
        return response._replace(headers=dict(sorted(response.headers.items())))

    def _matches(self, name: str, text: str) -> bool:
        return any(re.search(pattern, text) for pattern in self._filters[name])
