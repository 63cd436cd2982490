"""What the proxies of Ingresses and of Gateways share: choosing an endpoint, and passing a request on."""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http import HTTPStatus
from itertools import accumulate
from typing import ClassVar, NamedTuple
from urllib.parse import unquote

from playground.cluster.apiserver.reader import Reader
from playground.cluster.network.addresses import DOMAIN
from playground.cluster.network.backends import Backend, backends_of, slices_of, usable
from playground.cluster.network.ingress.references import Target
from playground.cluster.network.nginx_pages import PLAIN_TO_TLS_PORT, REASONS, page_text
from playground.cluster.network.policies import Peer
from playground.cluster.network.routing import Reached, Route, TimedOut
from playground.cluster.network.steps import Finding, Step
from playground.host.network import Connection, HttpRequest, HttpResponse
from playground.host.tls import TlsClient
from playground.machinery.clock import SECOND_MS
from playground.machinery.go.regexp import PatternError, compile_pattern
from playground.machinery.objects import Json


class Arrival(NamedTuple):
    """A connection that has reached a proxy."""

    api: Reader
    reached: Reached
    roll: int
    steps: list[Step]
    """Its way so far, to which the proxy adds."""
    accept: Callable[[Reached], Connection | None]
    """What listens behind the proxy."""


class Upstream(NamedTuple):
    service: Json
    service_port: Json
    endpoints: list[Backend]


@dataclass
class Proxy(Connection, ABC):
    arrival: Arrival
    protocol: str = field()
    flawed_status: ClassVar[int]
    """The answer if a rule's backend does not exist."""
    signature: ClassVar[dict[str, str]] = {}

    def __post_init__(self) -> None:
        self.api, self.port, self.roll = self.arrival.api, self.arrival.reached.port, self.arrival.roll
        self.client = self.arrival.reached.client

    @abstractmethod
    def answer(self, request: HttpRequest) -> HttpResponse: ...

    def http(self, request: HttpRequest) -> HttpResponse:
        is_plain_to_tls = self.protocol == "https" and not request.tls
        response = page(HTTPStatus.BAD_REQUEST, PLAIN_TO_TLS_PORT) if is_plain_to_tls else self.answer(request)
        now = datetime.fromtimestamp(self.api.clock.now_ms // SECOND_MS, UTC)
        kept = {name: it for name, it in response.headers.items() if name not in ("Server", "Date", "Connection")}
        headers = self.signature | {"Date": f"{now:%a, %d %b %Y %H:%M:%S} GMT"} | kept | {"Connection": "keep-alive"}
        return response._replace(headers=headers, version="1.1")

    def note(self, finding: Finding, via: Json | None = None, *texts: str) -> None:
        self.arrival.steps.append(Step(finding, self.port, via=via, texts=texts))

    def redirect(self, status: int, location: str) -> HttpResponse:
        self.note("redirect", None, location)
        response = page(status)
        return response._replace(headers=response.headers | {"Location": location})

    def choose(self, targets: Sequence[Target]) -> Target | None:
        """By weight. What is left of the roll then picks among the endpoints."""
        targets = [it for it in targets if it.weight > 0]
        if not targets:
            self.note("no-backend")
            return None
        ends = list(accumulate(it.weight for it in targets))
        self.roll, point = divmod(self.roll, ends[-1])
        chosen = next(it for it, end in zip(targets, ends, strict=True) if point < end)
        counts = [len(upstream.endpoints) if (upstream := self.upstream_of(it)) else 0 for it in targets]
        rolls = [
            end - 1 + turn * ends[-1]
            for turn in range(max(*counts, 1))
            for end, count in zip(ends, counts, strict=True)
            if turn < max(count, 1)
        ]
        share = f"{100 * chosen.weight / ends[-1]:.3g}%"
        self.arrival.steps.append(Step("backend", self.port, via=chosen.owner, texts=(chosen.name, share), rolls=rolls))
        return chosen

    def upstream_of(self, target: Target) -> Upstream | None:
        """An ExternalName is followed if it names another Service of the cluster."""
        service = None if target.flaw(self.api) else target.service(self.api)
        if service and (alias := service["spec"].get("externalName", "").removesuffix(".")):
            name, _, namespace = alias.removesuffix(f".svc.{DOMAIN}").partition(".")
            service = self.api.find("Service", namespace, name) if alias.endswith(DOMAIN) else None
        if not service or not (port := target.service_port(service)):
            return None
        return Upstream(service, port, usable(backends_of(slices_of(self.api, service), port)))

    def forward(self, request: HttpRequest, target: Target, *, is_tls: bool = False) -> HttpResponse:
        """Straight to an endpoint, so kube-proxy plays no part."""
        steps, own = self.arrival.steps, self.arrival.reached.peer
        if not (upstream := self.upstream_of(target)):
            steps.append(Step("flawed-backend", self.port, via=target.owner, texts=(target.pointer,)))
            return page(self.flawed_status if target.flaw(self.api) else HTTPStatus.BAD_GATEWAY)
        service, service_port, endpoints = upstream
        here = Step("no-endpoints", service_port["port"], service, service_port)
        if not endpoints:
            steps.append(here)
            return page(HTTPStatus.SERVICE_UNAVAILABLE)
        backend = endpoints[self.roll % len(endpoints)]
        reference = backend.endpoint.get("targetRef", {})
        pod = self.api.find("Pod", reference.get("namespace", ""), reference.get("name", ""))
        here = here._replace(finding="endpoint", port=backend.port, peer=Peer(backend.address), pod=pod)
        steps.append(here._replace(candidates=[it.address for it in endpoints]))
        outcome = Route(self.api, lambda _: None, own, steps=steps).directly(backend.address, backend.port, pod=pod)
        if not isinstance(outcome, Reached):
            return page(HTTPStatus.GATEWAY_TIMEOUT if isinstance(outcome, TimedOut) else HTTPStatus.BAD_GATEWAY)
        connection = self.arrival.accept(outcome)
        steps.append(Step("open" if connection else "closed", outcome.port, peer=outcome.peer, pod=outcome.pod))
        if not connection or (is_tls and connection.protocol != "https"):
            return page(HTTPStatus.BAD_GATEWAY)
        sent = request._replace(client=own.address, tls=TlsClient() if is_tls else None)
        return connection.http(sent) or page(HTTPStatus.BAD_GATEWAY)

    def with_origin(self, request: HttpRequest) -> HttpRequest:
        """With the headers that tell a backend who called, and how."""
        origin = {"X-Real-IP": self.client, "X-Forwarded-For": self.client, "X-Forwarded-Host": request.host}
        return with_headers(request, origin | {"X-Forwarded-Port": str(self.port), "X-Forwarded-Proto": self.protocol})

    def with_path(self, request: HttpRequest, path: str) -> HttpRequest:
        """It keeps the query, after any of its own."""
        query = request.path.partition("?")[2]
        self.note("rewrite", None, path := f"{path}{'&' if '?' in path else '?'}{query}" if query else path)
        return request._replace(path=path)


def page(status: int, reason: str = "") -> HttpResponse:
    body = page_text(status := int(status), reason)
    headers = {"Content-Type": "text/html", "Content-Length": str(len(body))}
    return HttpResponse(status, REASONS.get(status, ""), headers, body)


def with_headers(request: HttpRequest, headers: dict[str, str]) -> HttpRequest:
    """Each takes the place of those of its name."""
    names = {name.lower() for name in headers}
    fields = [*(it for it in request.headers if it[0].lower() not in names), *headers.items()]
    return HttpRequest.of(request.method, request.path, fields, request.body, request.client, request.tls)


def host_of(request: HttpRequest) -> str:
    return request.host.partition(":")[0].lower().removesuffix(".")


def path_of(request: HttpRequest) -> str:
    """As rules see it: decoded, and without its query, `..` and doubled slashes."""
    path = unquote(request.path.partition("?")[0])
    normal = posixpath.normpath(f"/{path.lstrip('/')}")
    return f"{normal}/" if path.endswith("/") and normal != "/" else normal


def has_prefix(path: str, prefix: str) -> bool:
    """Whole segments must agree: `/api` is a prefix of `/api/v1`, but not of `/apis`."""
    return f"{path}/".startswith(f"{prefix.rstrip('/')}/")


def groups_in(pattern: str, text: str) -> list[str] | None:
    """The whole match and its groups. None if there is no match, or the pattern is not valid."""
    try:
        found = compile_pattern(pattern).search(text.encode(errors="replace").decode())
    except PatternError:
        return None
    return [found.group(0), *(it or "" for it in found.groups())] if found else None
