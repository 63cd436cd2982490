"""How a request to the Ingresses' address is answered."""

import hashlib
import re
from functools import cached_property
from http import HTTPStatus

from playground.cluster.network.ingress import ingress_rules
from playground.cluster.network.ingress.ingress_rules import PREFIX, REFUSED, IngressRule, is_true, setting_of
from playground.cluster.network.ingress.proxy import Proxy, groups_in, host_of, page, path_of, with_headers
from playground.cluster.network.ingress.references import Target, certificate_of
from playground.cluster.network.proxies import served_ingresses
from playground.host.network import HttpRequest, HttpResponse, plain_response
from playground.host.tls import Certificate, certificate_in
from playground.machinery.addresses import is_within
from playground.machinery.objects import Json, namespace_of

PORTS = {80: "http", 443: "https"}
_FAKE = "O=Acme Co; CN=Kubernetes Ingress Controller Fake Certificate"
_STRICT_TLS = {"Strict-Transport-Security": "max-age=31536000; includeSubDomains"}


class IngressProxy(Proxy):
    flawed_status = HTTPStatus.SERVICE_UNAVAILABLE

    def certificate(self, server_name: str) -> Certificate | None:
        """The controller's own, unless an Ingress has one that is valid for the name."""
        if self.protocol != "https":
            return None
        for ingress, entry in self._tls_entries(server_name.lower()):
            content = certificate_of(self.api, namespace_of(ingress), entry.get("secretName", ""))
            if content and (certificate := certificate_in(content)).covers(server_name):
                return certificate
        return Certificate(_FAKE, _FAKE, ["ingress.local"])

    def answer(self, request: HttpRequest) -> HttpResponse:
        host, path = host_of(request), path_of(request)
        rule = ingress_rules.rule_for(self._ingresses, host, path)
        if rule:
            self.note("rule", rule.target.owner, str(rule))
        response = self._own_answer(request, rule)
        if not response and rule:
            response = self._pass_on(request, rule)
        if not response:
            rules = (str(it) for ingress in self._ingresses for it in ingress_rules.rules_of(ingress))
            self.note("no-rule", next(iter(self._of_host(host)), None), host, path, *rules)
            response = page(HTTPStatus.NOT_FOUND)
        return response._replace(headers=response.headers | _STRICT_TLS) if request.tls else response

    @cached_property
    def _served(self) -> list[Json]:
        return served_ingresses(self.api)

    @cached_property
    def _ingresses(self) -> list[Json]:
        """A canary only takes requests from another's rule."""
        return [it for it in self._served if not is_true(setting_of(it, "canary"))]

    def _of_host(self, host: str) -> list[Json]:
        server = ingress_rules.server_name(self._ingresses, host)
        return [it for it in self._ingresses if server in ingress_rules.hosts_of(it)]

    def _tls_entries(self, host: str) -> list[tuple[Json, Json]]:
        """Those for a host that has a rule. One without `hosts` is for all of its Ingress's."""
        names = set(ingress_rules.names_for(host))
        return [
            (ingress, entry)
            for ingress in self._of_host(host)
            for entry in ingress["spec"].get("tls", ())
            if names & set(entry.get("hosts") or ingress_rules.hosts_of(ingress))
        ]

    def _own_answer(self, request: HttpRequest, rule: IngressRule | None) -> HttpResponse | None:
        """A redirect or a refusal."""
        host, ingress = host_of(request), rule.target.owner if rule else {}
        roots = filter(None, (setting_of(it, "app-root") for it in self._of_host(host)))
        if path_of(request) == "/" and (root := next(roots, "")):
            return self.redirect(HTTPStatus.FOUND, f"{self.protocol}://{request.host}{root}")

        def setting(name: str) -> str:
            return setting_of(ingress, name) if ingress else ""

        wants_tls = self._tls_entries(host) and is_true(setting("ssl-redirect") or "true")
        if not request.tls and (wants_tls or is_true(setting("force-ssl-redirect"))):
            location = f"https://{host}{request.path if request.path != '/' else ''}"
            return self.redirect(HTTPStatus.PERMANENT_REDIRECT, location)
        if location := setting("temporal-redirect") or setting("permanent-redirect"):
            code = _number(setting("permanent-redirect-code"), 0)
            status = 302 if setting("temporal-redirect") else code if 300 <= code <= 308 else 301
            return self.redirect(status, location.replace("$request_uri", request.path))
        allowed = setting("allowlist-source-range") or setting("whitelist-source-range")
        if self._comes_from(setting("denylist-source-range")) or (allowed and not self._comes_from(allowed)):
            self.note("source-range", ingress, self.client)
            return page(HTTPStatus.FORBIDDEN)
        if name := next(filter(setting, REFUSED), ""):
            return plain_response(HTTPStatus.NOT_IMPLEMENTED, f"The annotation {PREFIX}{name} is not simulated here.\n")
        return None

    def _comes_from(self, ranges: str) -> bool:
        return any(it == self.client or is_within(self.client, it) for it in map(str.strip, ranges.split(",")))

    def _pass_on(self, request: HttpRequest, rule: IngressRule) -> HttpResponse:
        target = self.choose(self._targets(request, rule))
        assert target
        cookie = self._stick(request, rule, target) if rule.setting("affinity") == "cookie" else {}
        named = {"Host": rule.setting("upstream-vhost"), "X-Forwarded-Prefix": rule.setting("x-forwarded-prefix")}
        sent = with_headers(self.with_origin(request), {name: value for name, value in named.items() if value})
        rewritten = rule.setting("rewrite-target")
        if rewritten not in ("", rule.path) and (groups := groups_in(f"(?i){rule.path}", path_of(request))):
            path = re.sub(r"\$([1-9])", lambda it: "".join(groups[int(it[1]) :][:1]), rewritten)
            if path.startswith(("http://", "https://")):
                return self.redirect(HTTPStatus.FOUND, path)
            sent = self.with_path(sent, path or "/")
        response = self.forward(sent, target, is_tls=rule.setting("backend-protocol").upper() == "HTTPS")
        return response._replace(headers=response.headers | cookie)

    def _targets(self, request: HttpRequest, rule: IngressRule) -> list[Target]:
        """A canary's header counts first, then its cookie, and then its weight."""
        rules = (it for ingress in self._served for it in ingress_rules.rules_of(ingress))
        if not (canary := next((it for it in rules if it[:3] == rule[:3] and is_true(it.setting("canary"))), None)):
            return [rule.target]
        header = request.header(canary.setting("canary-by-header"))
        if wanted := canary.setting("canary-by-header-value"):
            header = "always" if header == wanted else ""
        for wish in (header, _cookie(request, canary.setting("canary-by-cookie"))):
            if wish in ("always", "never"):
                return [canary.target if wish == "always" else rule.target]
        total = _number(canary.setting("canary-weight-total"), 100) or 100
        weight = min(_number(canary.setting("canary-weight"), 0), total)
        return [rule.target._replace(weight=total - weight), canary.target._replace(weight=weight)]

    def _stick(self, request: HttpRequest, rule: IngressRule, target: Target) -> dict[str, str]:
        """Picks the endpoint that the request's cookie names, or else gives the header that sets one."""
        upstream, name = self.upstream_of(target), rule.setting("session-cookie-name") or "INGRESSCOOKIE"
        addresses = [it.address.encode() for it in upstream.endpoints] if upstream else []
        keys = [hashlib.blake2b(address, digest_size=16).hexdigest() for address in addresses]
        if (key := _cookie(request, name)) in keys:
            self.roll = keys.index(key)
            return {}
        return {"Set-Cookie": f"{name}={keys[self.roll % len(keys)]}; Path={rule.path}; HttpOnly"} if keys else {}


def _cookie(request: HttpRequest, name: str) -> str:
    pairs = (it.strip().partition("=") for it in request.header("Cookie").split(";"))
    return next((value for key, _, value in pairs if key == name), "")


def _number(text: str, default: int) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else default
