"""Policy rules: what they allow, and taking them apart and together."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from playground.machinery.errors import NotSimulated
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json

_MOST_PERMISSIONS = 20_000
_TITLES = {
    "apiGroups": "APIGroups",
    "resources": "Resources",
    "nonResourceURLs": "NonResourceURLs",
    "resourceNames": "ResourceNames",
    "verbs": "Verbs",
}


class Permission(NamedTuple):
    """One verb, on a resource such as `pods` or `pods/log`, or else on a URL."""

    verb: str
    group: str = ""
    resource: str = ""
    name: str = ""
    url: str = ""


def allows(rule: Json, wanted: Permission) -> bool:
    if not _has(rule, "verbs", wanted.verb):
        return False
    if wanted.url:
        return any(
            url == wanted.url or (url.endswith("*") and wanted.url.startswith(url.rstrip("*")))
            for url in rule.get("nonResourceURLs", ())
        )
    subresource = wanted.resource.partition("/")[2]
    return (
        _has(rule, "apiGroups", wanted.group)
        and _has(rule, "resources", wanted.resource, *([f"*/{subresource}"] if subresource else []))
        and wanted.name in rule.get("resourceNames", [wanted.name])
    )


def permissions_of(rules: Iterable[Json]) -> Iterator[Permission]:
    for count, permission in enumerate(each for rule in rules for each in _broken_down(rule)):
        if count == _MOST_PERMISSIONS:
            raise NotSimulated(f"rules with more than {_MOST_PERMISSIONS} permissions are not simulated here")
        yield permission


def not_covered(held: list[Json], wanted: Iterable[Json]) -> list[Permission]:
    return [each for each in permissions_of(wanted) if not any(allows(rule, each) for rule in held)]


def as_rule(permission: Permission) -> Json:
    if permission.url:
        return {"verbs": [permission.verb], "nonResourceURLs": [permission.url]}
    names = {"resourceNames": [permission.name]} if permission.name else {}
    return {"verbs": [permission.verb], "apiGroups": [permission.group], "resources": [permission.resource]} | names


def compact(permissions: Iterable[Permission]) -> list[Json]:
    """One rule for each resource and name, with all its verbs. Those on URLs stay apart."""
    on_urls: list[Json] = []
    on_resources: dict[Permission, Json] = {}
    for each in permissions:
        if each.url:
            on_urls.append(as_rule(each))
        elif each.verb not in (verbs := on_resources.setdefault(each._replace(verb=""), as_rule(each))["verbs"]):
            verbs.append(each.verb)
    return [*on_urls, *on_resources.values()]


def format_rule(rule: Json) -> str:
    parts = (f"{title}:{format_strings(rule[key])}" for key, title in _TITLES.items() if rule.get(key))
    return "{" + ", ".join(parts) + "}"


def format_strings(texts: Iterable[str]) -> str:
    return f"[{' '.join(map(quote, texts))}]"


def _has(rule: Json, key: str, *values: str) -> bool:
    return any(each == "*" or each in values for each in rule.get(key) or ())


def _broken_down(rule: Json) -> Iterator[Permission]:
    verbs, names = rule.get("verbs") or (), rule.get("resourceNames") or [""]
    for group, resource, verb, name in product(rule.get("apiGroups", ()), rule.get("resources", ()), verbs, names):
        yield Permission(verb, group, resource, name)
    for url, verb in product(rule.get("nonResourceURLs", ()), verbs):
        yield Permission(verb, url=url)
