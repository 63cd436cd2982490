"""The table of routes, and the steps that every request passes: authentication, impersonation, authorization."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from http import HTTPStatus

from playground.cluster.apiserver.registry import NO_SUCH_RESOURCE
from playground.cluster.auth.users import ANONYMOUS
from playground.cluster.client import Client
from playground.cluster.client.routes import containers, discovery, health, metrics, reading, writing
from playground.cluster.client.routes.encoding import failure, text_answer
from playground.cluster.client.routes.paths import ApiCall
from playground.cluster.network.addresses import API_ADDRESS
from playground.cluster.node.machines.state import Login
from playground.host.network import HttpRequest, HttpResponse
from playground.host.raw import as_bytes
from playground.machinery.clock import SECOND_MS
from playground.machinery.errors import MethodNotAllowed, NotFound, NotSimulated, StatusError, Unauthorized
from playground.machinery.go.golang import quote

Handler = Callable[[ApiCall], HttpResponse | None]
"""None is for a path that the server does not have."""

PATHS: dict[str, Handler] = {
    "/": discovery.paths,
    "/version/?": discovery.version,
    "/(healthz|livez|readyz)(/.*)?": health.health,
    "/api/?": discovery.core_versions,
    "/apis/?": discovery.groups,
    "/apis/[^/]+/?": discovery.group,
    "/(api|apis/[^/]+)/[^/]+/?": discovery.resources,
}
"""Those that are no resource. They can only be read."""
VERBS: dict[str, Handler] = {
    "get": reading.get,
    "list": reading.list_objects,
    "watch": reading.watch,
    "create": writing.create,
    "update": writing.update,
    "patch": writing.patch,
    "delete": writing.delete,
    "deletecollection": writing.delete_collection,
}
SUBRESOURCES: dict[str, Handler] = {
    "attach": containers.upgrade,
    "binding": writing.bind,
    "eviction": writing.evict,
    "exec": containers.upgrade,
    "finalize": writing.finalize,
    "log": containers.log,
    "portforward": containers.upgrade,
    "proxy": containers.proxy,
    "token": writing.create_token,
}
"""Any other, such as `status` and `scale`, is read and written with the verbs."""
_NOT_ALLOWED = "the server does not allow this method on the requested resource"
_LONGEST_MANAGER = 128
_CHUNK_BYTES = 2048


def serve(client: Client, request: HttpRequest, *, is_signed_in: bool = False) -> HttpResponse:
    """Answer one request. The client becomes the user that it names, unless it is signed in already."""
    call = ApiCall(client, request)
    manager = call.option("fieldManager") or request.agent.partition("/")[0]
    client.request = client.request._replace(field_manager=manager[:_LONGEST_MANAGER] or "unknown")
    client.shows_managed_fields = True
    try:
        if not is_signed_in:
            _authenticate(client, request)
        if name := request.header("Impersonate-User"):
            client.impersonate(name, request.header_values("Impersonate-Group"), request.header("Impersonate-Uid"))
        response = _route(call) or text_answer("404 page not found\n", HTTPStatus.NOT_FOUND)
    except StatusError as error:
        response = failure(call, error)
    return _with_usual_headers(call, response)


def _authenticate(client: Client, request: HttpRequest) -> None:
    scheme, _, token = request.header("Authorization").strip().partition(" ")
    token, certificate = token * (scheme.lower() == "bearer"), request.tls.certificate if request.tls else ""
    if not token and not certificate:
        client.request = client.request._replace(user=ANONYMOUS)
    elif certificate:
        if client.log_in(Login(f"https://{API_ADDRESS}", "", as_bytes(certificate).decode("latin-1"), token), ""):
            raise Unauthorized("Unauthorized")
    elif not client.sign_in(token):
        raise Unauthorized("Unauthorized")


def _route(call: ApiCall) -> HttpResponse | None:
    if f"{call.path}/".startswith(f"{metrics.PREFIX}/") and (figures := call.client.metrics):
        return metrics.serve(call, figures)
    if call.target is None:
        call.client.require("", call.permission)
        if call.path.startswith(discovery.UNSIMULATED_PATHS):
            raise NotSimulated(f"the path {call.path} is not simulated here")
        handler = next((it for pattern, it in PATHS.items() if re.fullmatch(pattern, call.path)), None)
        if handler and handler is not health.health and call.request.method not in ("GET", "HEAD"):
            raise MethodNotAllowed(_NOT_ALLOWED)
        return handler(call) if handler else None
    try:
        handler = _handler_of(call)
    except (NotFound, MethodNotAllowed):
        # Who may not ask is not told whether the path exists. Otherwise the client's verbs authorize.
        call.client.require(call.place.namespace, call.permission)
        if discovery.is_served(call, call.place.api_version):
            raise
        return None
    return handler(call)


def _handler_of(call: ApiCall) -> Handler:
    resource, place, verb = call.resource, call.place, call.verb
    if place.subresource:
        _, verbs, _ = discovery.subresources_of(call, resource).get(place.subresource, ("", [], ""))
        if not verbs or (place.rest.strip("/") and place.subresource != "proxy"):
            raise NotFound(NO_SUCH_RESOURCE)
        is_allowed = verb in verbs
    elif place.name:
        is_allowed = verb in resource.verbs and verb != "create"
    else:
        may_write = bool(place.namespace or not resource.namespaced) and verb in ("create", "deletecollection")
        is_allowed = verb in resource.verbs and (may_write or verb in ("list", "watch"))
    if not is_allowed:
        raise MethodNotAllowed(_NOT_ALLOWED)
    return SUBRESOURCES.get(place.subresource) or VERBS[verb]


def _with_usual_headers(call: ApiCall, response: HttpResponse) -> HttpResponse:
    headers = {"Cache-Control": "no-cache, private"} | response.headers
    if warnings := call.client.take_warnings():
        headers["Warning"] = "\n".join(f"299 - {quote(warning)}" for warning in warnings)
    if headers.get("Content-Type") == "text/plain; charset=utf-8":
        headers["X-Content-Type-Options"] = "nosniff"
    if (size := len(as_bytes(response.body))) <= _CHUNK_BYTES and not response.more:
        headers["Content-Length"] = str(size)
    headers["Date"] = datetime.fromtimestamp(call.client.now_ms / SECOND_MS, UTC).strftime("%a, %d %b %Y %H:%M:%S GMT")
    return response._replace(headers=headers)
