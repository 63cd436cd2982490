"""The metrics of a HorizontalPodAutoscaler, as its API, its controller and kubectl all read them."""

from collections.abc import Iterator
from itertools import chain, repeat

from playground.machinery.objects import Json, dig

KIND = "HorizontalPodAutoscaler"
SOURCES = {
    "Object": "object",
    "External": "external",
    "Pods": "pods",
    "Resource": "resource",
    "ContainerResource": "containerResource",
}
"""By the type of a metric, the field that holds the rest."""
UNKNOWN = "<unknown>"
_METRICS_SHOWN = 2


def source_of(metric: Json) -> Json:
    source: Json = metric.get(SOURCES.get(metric["type"], ""), {})
    return source


def resource_metric(name: str, target: Json) -> Json:
    return {"type": "Resource", "resource": {"name": name, "target": target}}


def utilization(percent: int) -> Json:
    return {"type": "Utilization", "averageUtilization": percent}


def readings(autoscaler: Json) -> list[tuple[Json, Json]]:
    """Each metric of the spec, and its current values, which are empty while it has none."""
    statuses: Iterator[Json] = chain(dig(autoscaler, "status", "currentMetrics") or (), repeat({}))
    return [
        (metric, dig(status, SOURCES[metric["type"]], "current", default={}))
        for metric, status in zip(autoscaler["spec"].get("metrics", ()), statuses, strict=False)
    ]


def target_field(metric: Json) -> str:
    """The one of its target that counts, whatever the target's type says."""
    if "averageValue" in source_of(metric)["target"]:
        return "averageValue"
    return "averageUtilization" if metric["type"].endswith("Resource") else "value"


def format_targets(autoscaler: Json) -> str:
    cells = []
    for metric, current in readings(autoscaler):
        source, field = source_of(metric), target_field(metric)
        unit = "%" * (field == "averageUtilization")
        cell = f"{f'{current[field]}{unit}' if field in current else UNKNOWN}/{source['target'].get(field)}{unit}"
        is_average = field == "averageValue" and metric["type"] in ("Object", "External")
        cells.append(f"{source['name']}: {cell}" if "name" in source else cell + " (avg)" * is_average)
    more = f" + {len(cells) - _METRICS_SHOWN} more..." * (len(cells) > _METRICS_SHOWN)
    return ", ".join(cells[:_METRICS_SHOWN]) + more or "<none>"


def target_of(autoscaler: Json) -> str:
    return "{kind}/{name}".format_map(autoscaler["spec"]["scaleTargetRef"])
