"""`kubectl describe` for ResourceQuotas and LimitRanges, which a namespace's description shows too"""

from playground.machinery.core.pod_resources import LIMIT_RANGE_BOUNDS
from playground.machinery.objects import Json, dig, name_of
from playground.programs.kubectl.describe import text
from playground.programs.kubectl.describe.surroundings import Surroundings
from playground.programs.kubectl.describe.text import Lines, indent, row

_SCOPES = {
    "Terminating": "Matches all pods that have an active deadline. These pods have a limited lifespan on a node before "
    "being actively terminated by the system.",
    "NotTerminating": "Matches all pods that do not have an active deadline. These pods usually include long running "
    "pods whose container command is not expected to terminate.",
    "BestEffort": "Matches all pods that do not have resource requirements set. These pods have a best effort quality "
    "of service.",
    "NotBestEffort": "Matches all pods that have at least one resource requirement set. These pods have a burstable or "
    "guaranteed quality of service.",
}
_LIMIT_COLUMNS = {
    "Min": "min",
    "Max": "max",
    "Default Request": "defaultRequest",
    "Default Limit": "default",
    "Max Limit/Request Ratio": "maxLimitRequestRatio",
}


def resource_quota(quota: Json, surroundings: Surroundings) -> Lines:
    yield from text.identity(quota)
    yield from _quota_lines(quota, " * ", "----")


def limit_range(obj: Json, surroundings: Surroundings) -> Lines:
    yield from text.identity(obj)
    yield from _limit_lines([obj])


def of_namespace(namespace: str, surroundings: Surroundings) -> Lines:
    quotas, ranges = (surroundings.client.list(kind, namespace) for kind in ("ResourceQuota", "LimitRange"))
    yield from ("", "Resource Quotas" if quotas else "No resource quota.")
    for quota in quotas:
        yield from indent([f"Name:\t{name_of(quota)}", *_quota_lines(quota, "* ", "---")])
    yield from ("", "Resource Limits" if ranges else "No LimitRange resource.")
    if ranges:
        yield from (f" {line}" for line in _limit_lines(ranges))


def _quota_lines(quota: Json, bullet: str, underline: str) -> Lines:
    if scopes := sorted(quota["spec"].get("scopes", ())):
        yield f"Scopes:\t{', '.join(scopes)}"
        yield from (bullet + _SCOPES[scope] for scope in scopes if scope in _SCOPES)
    yield from (row("Resource", "Used", "Hard"), row("--------", underline, underline))
    for name, hard in sorted(quota["status"].get("hard", {}).items()):
        yield row(name, dig(quota, "status", "used", name, default="0"), hard)


def _limit_lines(ranges: list[Json]) -> Lines:
    headers = ("Type", "Resource", *_LIMIT_COLUMNS)
    yield from (row(*headers), row(*("-" * len(header) for header in headers)))
    for limit in (limit for each in ranges for limit in each["spec"]["limits"] or ()):
        for name in sorted({name for key in LIMIT_RANGE_BOUNDS for name in limit.get(key, ())}):
            yield row(limit["type"], name, *(dig(limit, key, name, default="-") for key in _LIMIT_COLUMNS.values()))
