"""An Ingress, a Gateway or a route in a few lines."""

import re
import shlex
from collections.abc import Iterator, Sequence

from playground.cluster.apiserver.reader import Reader
from playground.cluster.network import proxies
from playground.cluster.network.ingress import ingress_rules, route_rules
from playground.cluster.network.ingress.listeners import Listener, attachments_of, listeners_of
from playground.cluster.network.ingress.references import Target
from playground.machinery.core.services import load_balancer_addresses
from playground.machinery.objects import Json, kind_id

KINDS = ("Ingress", proxies.GATEWAY, proxies.HTTP_ROUTE)


def is_routing(api: Reader, obj: Json) -> bool:
    kind = kind_id(obj)
    return kind in KINDS and (kind == "Ingress" or proxies.is_understood(api, kind))


def parts_of(api: Reader, obj: Json) -> dict[str, list[str]]:
    """By a title that is Kubernetes' own word. None for an object of another kind."""
    if not is_routing(api, obj):
        return {}
    spec = obj["spec"]
    if obj["kind"] == "Ingress":
        return {
            "ingressClassName": [spec.get("ingressClassName", "")],
            "IP": load_balancer_addresses(obj),
            "tls": [it.get("secretName", "") for it in spec.get("tls", ())],
            "rules": [f"{rule} → {_backends([rule.target])}" for rule in ingress_rules.rules_of(obj)],
        }
    if obj["kind"] == "Gateway":
        return {
            "gatewayClassName": [spec["gatewayClassName"]],
            "IP": [proxies.gateway_address(obj)],
            "listeners": [f"{it.spec['protocol']} {it.hostname or '*'}:{it.spec['port']}" for it in listeners_of(obj)],
        }
    return {
        "parentRefs": [it["name"] for it in spec.get("parentRefs", ())],
        "rules": [f"{rule} → {_backends(rule.targets) or _filters(rule)}" for rule in route_rules.rules_of(obj)],
    }


def trace_command(api: Reader, obj: Json) -> str:
    """For its first rule or listener. Empty if it has no address."""
    requests = _requests(api, obj) if is_routing(api, obj) else ()
    return next((shlex.join(["why", "request", *words]) for words in requests if words), "")


def _requests(api: Reader, obj: Json) -> Iterator[list[str]]:
    if obj["kind"] == "Ingress":
        scheme, port = ("https", 443) if "tls" in obj["spec"] else ("http", 80)
        for address in load_balancer_addresses(obj):
            yield from (_request(scheme, it.host, port, it.path, address) for it in ingress_rules.rules_of(obj))
    elif obj["kind"] == "Gateway":
        for route in proxies.understood(api, proxies.HTTP_ROUTE):
            yield from _through_route(api, route, obj)
        yield from (_to_listener(listener, "", "/") for listener in listeners_of(obj))
    else:
        yield from _through_route(api, obj)


def _through_route(api: Reader, route: Json, gateway: Json | None = None) -> Iterator[list[str]]:
    host = next(iter(route["spec"].get("hostnames", ())), "")
    attachments = (it for it in attachments_of(api, route) if gateway in (None, it.gateway))
    for listener in (it for attachment in attachments for it in attachment.listeners):
        for rule in route_rules.rules_of(route):
            headers = [f"--header={it['name']}: {it['value']}" for it in rule.match.get("headers", ())]
            if words := _to_listener(listener, host, rule.path):
                yield [*words, *headers]


def _to_listener(listener: Listener, host: str, path: str) -> list[str]:
    address, spec = proxies.gateway_address(listener.gateway), listener.spec
    if not (address and listener.is_supported):
        return []
    return _request(spec["protocol"].lower(), host or listener.hostname, spec["port"], path, address)


def _request(scheme: str, host: str, port: int, path: str, address: str) -> list[str]:
    """Of a pattern, the path keeps the plain beginning."""
    host, path = host.replace("*", "www"), re.split(r"[^\w/.~%-]", path)[0]
    url = f"{scheme}://{host or address}{'' if (scheme, port) in (('http', 80), ('https', 443)) else f':{port}'}{path}"
    return [url, "--resolve", f"{host}:{port}:{address}"] if host else [url]


def _backends(targets: Sequence[Target]) -> str:
    total = sum(it.weight for it in targets) or 1
    shares = (f" {100 * it.weight / total:.3g}%" * (len(targets) > 1) for it in targets)
    return ", ".join(f"{it.name}:{it.port}{share}" for it, share in zip(targets, shares, strict=True))


def _filters(rule: route_rules.RouteRule) -> str:
    return ", ".join(it["type"] for it in rule.filters) or "<none>"
