"""How a request to a Gateway's address is answered."""

from collections.abc import Sequence
from dataclasses import dataclass
from http import HTTPStatus
from typing import ClassVar

from playground.cluster.network.ingress import route_rules
from playground.cluster.network.ingress.listeners import Listener, covers, is_attached, precision
from playground.cluster.network.ingress.proxy import Proxy, host_of, page, path_of, with_headers
from playground.cluster.network.ingress.references import Target, certificate_of
from playground.cluster.network.ingress.route_rules import RouteRule
from playground.cluster.network.proxies import HTTP_ROUTE, understood
from playground.host.network import HttpRequest, HttpResponse
from playground.host.tls import Certificate, certificate_in
from playground.machinery.objects import Json, namespace_of

_USUAL_PORTS = {"http": 80, "https": 443}
Fields = Sequence[tuple[str, str]]


@dataclass
class GatewayProxy(Proxy):
    listeners: list[Listener]
    """Those that work on this port."""
    flawed_status = HTTPStatus.INTERNAL_SERVER_ERROR
    signature: ClassVar[dict[str, str]] = {"Server": "nginx"}

    def certificate(self, server_name: str) -> Certificate | None:
        if self.protocol != "https":
            return None
        if not (listener := self._listener_for(server_name.lower())):
            self.note("no-listener", self.listeners[0].gateway, server_name, *(it.hostname for it in self.listeners))
            return None
        certificates = [certificate_in(certificate_of(self.api, *secret)) for secret in listener.secrets]
        return next((it for it in certificates if it.covers(server_name)), certificates[0])

    def answer(self, request: HttpRequest) -> HttpResponse:
        host, gateway = host_of(request), self.listeners[0].gateway
        if not (listener := self._listener_for(host)):
            self.note("no-listener", gateway, host, *(it.hostname for it in self.listeners))
            return page(HTTPStatus.NOT_FOUND)
        if request.tls and self._listener_for(request.tls.server_name.lower()) != listener:
            return page(HTTPStatus.MISDIRECTED_REQUEST)
        self.note("listener", gateway, listener.spec["name"])
        routes = [it for it in understood(self.api, HTTP_ROUTE) if is_attached(self.api, it, listener)]
        if not (rule := route_rules.rule_for(routes, request)):
            rules = (str(it) for route in routes for it in route_rules.rules_of(route))
            self.note("no-rule", gateway, host, path_of(request), *rules)
            return page(HTTPStatus.NOT_FOUND)
        self.note("rule", rule.route, str(rule))
        return self._filtered(self.with_origin(request), rule, rule.filters, None)

    def _listener_for(self, host: str) -> Listener | None:
        covering = (it for it in self.listeners if covers(it.hostname, host))
        return max(covering, key=lambda it: precision(it.hostname), default=None)

    def _filtered(
        self, request: HttpRequest, rule: RouteRule, filters: Sequence[Json], target: Target | None
    ) -> HttpResponse:
        """The rule's filters come first, and then those of the backend that is chosen."""
        if not filters:
            if target:
                return self.forward(request, target)
            target = self.choose(rule.targets)
            return self._filtered(request, rule, target.filters, target) if target else page(self.flawed_status)
        first, *rest = sorted(filters, key=lambda it: it["type"] != "ResponseHeaderModifier")
        match first["type"]:
            case "ResponseHeaderModifier":
                response, headers = self._filtered(request, rule, rest, target), dict[str, str]()
                for name, value in _modified(list(response.headers.items()), first["responseHeaderModifier"]):
                    headers[name] = f"{headers[name]}\n{value}" if name in headers else value
                return response._replace(headers=headers)
            case "RequestHeaderModifier":
                fields = _modified(request.headers, first["requestHeaderModifier"])
                request = with_headers(request._replace(headers=fields), {})
            case "URLRewrite":
                rewrite = first["urlRewrite"]
                request = with_headers(request, {"Host": rewrite["hostname"]} if "hostname" in rewrite else {})
                if "path" in rewrite:
                    request = self.with_path(request, _new_path(request, rule, rewrite["path"]))
            case "RequestRedirect":
                return self._redirect(request, rule, first["requestRedirect"])
            case "RequestMirror":
                self._mirror(request, rule.route, first["requestMirror"])
            case _:
                self.note("no-backend")
                return page(self.flawed_status)
        return self._filtered(request, rule, rest, target)

    def _redirect(self, request: HttpRequest, rule: RouteRule, wanted: Json) -> HttpResponse:
        scheme = wanted.get("scheme", self.protocol)
        port = wanted.get("port", _USUAL_PORTS[scheme] if "scheme" in wanted else self.port)
        host = wanted.get("hostname", host_of(request)) + ("" if port == _USUAL_PORTS[scheme] else f":{port}")
        path, mark, query = request.path.partition("?")
        path = _new_path(request, rule, wanted["path"]) if "path" in wanted else path
        return self.redirect(wanted["statusCode"], f"{scheme}://{host}{path}{mark}{query}")

    def _mirror(self, request: HttpRequest, route: Json, wanted: Json) -> None:
        """The answer is thrown away, and the way is no part of the request's."""
        it, steps = wanted["backendRef"], self.arrival.steps
        share = wanted.get("fraction") or {"numerator": wanted.get("percent", 100), "denominator": 100}
        if self.roll % share["denominator"] < share["numerator"] and (it["group"], it["kind"]) == ("", "Service"):
            count, namespace = len(steps), it.get("namespace", namespace_of(route))
            self.forward(request, Target(route, "", namespace, it["name"], it["port"]))
            del steps[count:]


def _modified(fields: Fields, modifier: Json) -> Fields:
    dropped = {name.lower() for name in (*modifier.get("remove", ()), *(it["name"] for it in modifier.get("set", ())))}
    added = ((it["name"], it["value"]) for key in ("set", "add") for it in modifier.get(key, ()))
    return [*(it for it in fields if it[0].lower() not in dropped), *added]


def _new_path(request: HttpRequest, rule: RouteRule, modifier: Json) -> str:
    if modifier["type"] == "ReplaceFullPath":
        return str(modifier["replaceFullPath"]) or "/"
    rest = path_of(request).removeprefix(rule.path.rstrip("/"))
    return f"{modifier['replacePrefixMatch'].rstrip('/')}{rest}" or "/"
