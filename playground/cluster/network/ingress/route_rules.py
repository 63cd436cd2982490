"""The rules of HTTPRoutes, and which of them a request meets."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import parse_qsl

from playground.cluster.network.ingress.listeners import covers, precision
from playground.cluster.network.ingress.proxy import groups_in, has_prefix, host_of, path_of
from playground.cluster.network.ingress.references import Target, route_targets
from playground.host.network import HttpRequest
from playground.machinery.objects import Json

_ANY_PATH = {"path": {"type": "PathPrefix", "value": "/"}}
_PATH_TYPES = ("PathPrefix", "RegularExpression", "Exact")


class RouteRule(NamedTuple):
    """One of a rule's `matches`."""

    route: Json
    number: int
    match: Json

    def __str__(self) -> str:
        match = self.match
        query = "&".join(f"{it['name']}={it['value']}" for it in match.get("queryParams", ()))
        place = f"{','.join(self.route['spec'].get('hostnames') or '*')}{self.path}{'?' * bool(query)}{query}"
        headers = (f"[{it['name']}: {it['value']}]" for it in match.get("headers", ()))
        return " ".join(filter(None, [match.get("method"), place, *headers]))

    @property
    def path(self) -> str:
        return str(self.match["path"]["value"])

    @property
    def filters(self) -> list[Json]:
        filters: list[Json] = self.route["spec"]["rules"][self.number].get("filters", [])
        return filters

    @property
    def targets(self) -> list[Target]:
        return list(route_targets(self.route, self.number))

    def takes(self, request: HttpRequest) -> bool:
        match, path = self.match, path_of(request)
        # Of a repeated parameter, the first counts.
        query = dict(reversed(parse_qsl(request.path.partition("?")[2], keep_blank_values=True)))
        return (
            (has_prefix(path, self.path) if match["path"]["type"] == "PathPrefix" else _fits(match["path"], path))
            and match.get("method") in (None, request.method)
            and all(_fits(it, next(iter(request.header_values(it["name"])), None)) for it in match.get("headers", ()))
            and all(_fits(it, query.get(it["name"])) for it in match.get("queryParams", ()))
        )

    @property
    def rank(self) -> tuple[int, ...]:
        match = self.match
        counts = (len(match.get(key, ())) for key in ("headers", "queryParams"))
        return _PATH_TYPES.index(match["path"]["type"]), len(self.path), "method" in match, *counts


def rules_of(route: Json) -> Iterator[RouteRule]:
    for number, rule in enumerate(route["spec"]["rules"]):
        yield from (RouteRule(route, number, match) for match in rule.get("matches") or [_ANY_PATH])


def rule_for(routes: Iterable[Json], request: HttpRequest) -> RouteRule | None:
    """The most precise host wins, then the most precise match, and then the first."""
    host = host_of(request)
    ranked = [
        ((precision(name), rule.rank), rule)
        for route in routes
        for name in route["spec"].get("hostnames") or [""]
        if covers(name, host)
        for rule in rules_of(route)
        if rule.takes(request)
    ]
    return max(ranked, key=lambda it: it[0])[1] if ranked else None


def _fits(match: Json, text: str | None) -> bool:
    if text is None or match["type"] == "Exact":
        return bool(text == match["value"])
    return groups_in(f"^(?:{match['value']})$", text) is not None
