"""autoscaling/v1 has a field for CPU alone, and carries all else in annotations."""

import json
from contextlib import suppress
from typing import Any

from playground.cluster.kinds.autoscaler.v2 import HorizontalPodAutoscaler, set_spec_defaults
from playground.machinery.core.autoscalers import SOURCES, resource_metric, source_of, utilization
from playground.machinery.decoding import DecodingError, normalize
from playground.machinery.go.golang import marshal
from playground.machinery.objects import Json, annotations_of, dig
from playground.machinery.openapi.schema import published_type

_PREFIX = "autoscaling.alpha.kubernetes.io/"
_NOTES = ("metrics", "behavior", "current-metrics", "conditions")
_OF_RESOURCE = {
    "name": "name",
    "*AverageUtilization": "*.averageUtilization",
    "*AverageValue": "*.averageValue",
    "container": "container",
}
_FIELDS = {
    "Object": {
        "target": "describedObject",
        "metricName": "metric.name",
        "*Value": "*.value",
        "selector": "metric.selector",
        "averageValue": "*.averageValue",
    },
    "Pods": {"metricName": "metric.name", "*AverageValue": "*.averageValue", "selector": "metric.selector"},
    "Resource": _OF_RESOURCE,
    "ContainerResource": _OF_RESOURCE,
    "External": {
        "metricName": "metric.name",
        "metricSelector": "metric.selector",
        "*Value": "*.value",
        "*AverageValue": "*.averageValue",
    },
}
"""By type, v2's path for each field of v1. The star stands for `target` in a spec and `current` in a status."""
_CONDITION = ("type", "status", "lastTransitionTime", "reason", "message")
_RULES = ("stabilizationWindowSeconds", "selectPolicy", "policies", "tolerance")
_POLICY = ("type", "value", "periodSeconds")


class HorizontalPodAutoscalerV1(HorizontalPodAutoscaler):
    def set_defaults(self, obj: Json) -> None:
        obj["spec"].setdefault("minReplicas", 1)

    def to_served(self, stored: Json) -> Json:
        spec, status = dict(stored["spec"]), {"currentReplicas": 0} | stored["status"]
        metrics, current = spec.pop("metrics"), status.pop("currentMetrics", None) or []
        if percents := list(filter(None, (_cpu_percent(it, "target") for it in metrics))):
            spec["targetCPUUtilizationPercentage"] = percents[0]
        if percents := [percent for it in current if (percent := _cpu_percent(it, "current")) is not None]:
            status["currentCPUUtilizationPercentage"] = percents[-1]
        values = (
            [_old_metric(it, "target") for it in metrics if not _cpu_percent(it, "target")],
            _old_behavior(spec.pop("behavior", {})),
            [_old_metric(it, "current") for it in current],
            [{key: it[key] for key in _CONDITION if key in it} for it in status.pop("conditions", ())],
        )
        notes = {_PREFIX + name: marshal(it, sort_keys=False) for name, it in zip(_NOTES, values, strict=True) if it}
        metadata = stored["metadata"] | ({"annotations": annotations_of(stored) | notes} if notes else {})
        return stored | {"apiVersion": self.resource.api_version, "metadata": metadata, "spec": spec, "status": status}

    def to_stored(self, obj: Json) -> Json:
        """An annotation that cannot be read is dropped."""
        schema, annotations = published_type("autoscaling/v2", obj["kind"]), dict(annotations_of(obj))
        texts = {name: annotations.pop(_PREFIX + name, "") for name in _NOTES}
        stored = normalize(schema, obj | {"metadata": obj["metadata"] | {"annotations": annotations}})
        for name, text in texts.items():
            with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError, DecodingError):
                part, fields = _new_fields(name, json.loads(text))
                stored = normalize(schema, stored | {part: stored[part] | fields})
        if (percent := obj["spec"].get("targetCPUUtilizationPercentage")) is not None:
            stored["spec"].setdefault("metrics", []).append(resource_metric("cpu", utilization(percent)))
        set_spec_defaults(stored["spec"])
        return dict(stored) | {"apiVersion": "autoscaling/v2"}


def _cpu_percent(metric: Json, side: str) -> int | None:
    is_cpu = metric["type"] == "Resource" and dig(metric, "resource", "name") == "cpu"
    percent: int | None = dig(metric, "resource", side, "averageUtilization") if is_cpu else None
    return percent


def _old_metric(metric: Json, side: str) -> Json:
    if (metric_type := metric["type"]) not in SOURCES:
        return {"type": metric_type}
    source = {}
    for name, path in _FIELDS[metric_type].items():
        value = dig(source_of(metric), *path.replace("*", side).split("."))
        if path == "describedObject" and value:
            value = {key: value[key] for key in ("kind", "name", "apiVersion") if key in value}
        if value is not None or (metric_type, name) == ("Object", "*Value"):
            source[name.replace("*", side)] = "0" if value is None else value
    return {"type": metric_type, SOURCES[metric_type]: source}


def _new_metric(metric: Json, side: str) -> Json:
    if (metric_type := metric["type"]) not in SOURCES:
        return {"type": metric_type}
    source: Json = {side: {}}
    for name, path in _FIELDS[metric_type].items():
        if (value := source_of(metric).get(name.replace("*", side))) is not None:
            holder, _, key = path.replace("*", side).rpartition(".")
            (source.setdefault(holder, {}) if holder else source)[key] = value
    values = source[side]
    if values.get("value") == "0" and "averageValue" in values:
        del values["value"]
    if side == "target":
        average = "AverageValue" if "averageValue" in values else "Value"
        values["type"] = "Utilization" if "averageUtilization" in values else average
    return {"type": metric_type, SOURCES[metric_type]: source}


def _old_behavior(behavior: Json) -> Json:
    """Go's internal type has no names for JSON, so its own show."""

    def named(fields: Json, keys: tuple[str, ...]) -> Json:
        return {key[0].upper() + key[1:]: fields.get(key) for key in keys}

    rules = {
        direction: named(it | {"policies": [named(policy, _POLICY) for policy in it["policies"]]}, _RULES)
        for direction, it in behavior.items()
    }
    return named(rules, ("scaleUp", "scaleDown")) if rules else {}


def _new_fields(note: str, value: Any) -> tuple[str, Json]:
    match note:
        case "metrics":
            return "spec", {"metrics": [_new_metric(it, "target") for it in value]}
        case "behavior":
            return "spec", {"behavior": _in_camel_case(value)}
        case "current-metrics":
            return "status", {"currentMetrics": [_new_metric(it, "current") for it in value]}
    return "status", {"conditions": value}


def _in_camel_case(value: Any) -> Any:
    if isinstance(value, dict):
        return {key[:1].lower() + key[1:]: _in_camel_case(it) for key, it in value.items() if it is not None}
    return list(map(_in_camel_case, value)) if isinstance(value, list) else value
