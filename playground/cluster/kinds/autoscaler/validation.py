"""What is wrong with an autoscaler's spec, in autoscaling/v2."""

from playground.machinery.core.autoscalers import SOURCES
from playground.machinery.field import Errors, each_invalid, forbidden, invalid, items, one_of, required, unsupported
from playground.machinery.names import dns_label_errors, path_segment_errors
from playground.machinery.objects import Json
from playground.machinery.quantity import parse_quantity

_LONGEST_WINDOW_SECONDS = 3600
_LONGEST_PERIOD_SECONDS = 1800
_OF_CONTAINERS = ("cpu", "memory", "ephemeral-storage")


def validate_spec(spec: Json) -> Errors:
    least, most = spec["minReplicas"], spec["maxReplicas"]
    if least < 1:
        yield invalid("spec.minReplicas", least, "must be greater than or equal to 1")
    if most < 1:
        yield invalid("spec.maxReplicas", most, "must be greater than 0")
    if most < least:
        yield invalid("spec.maxReplicas", most, "must be greater than or equal to `minReplicas`")
    target = spec["scaleTargetRef"]
    yield from _reference(target, "spec.scaleTargetRef", needs_group=target["kind"] != "ReplicationController")
    for metric, path in items(spec, "metrics", "spec"):
        yield from _metric(metric, path)
    if least == 0 and not any(metric["type"] in ("Object", "External") for metric in spec["metrics"]):
        why = "must specify at least one Object or External metric to support scaling to zero replicas"
        yield forbidden("spec.metrics", why)
    for direction in ("scaleUp", "scaleDown") if "behavior" in spec else ():
        yield from _rules(spec["behavior"][direction], f"spec.behavior.{direction}")


def _name(name: str, path: str, detail: str = "") -> Errors:
    yield from each_invalid(path, name, path_segment_errors(name)) if name else [required(path, detail)]


def _reference(reference: Json, path: str, *, needs_group: bool) -> Errors:
    yield from _name(reference["kind"], f"{path}.kind")
    yield from _name(reference["name"], f"{path}.name")
    if (version := reference.get("apiVersion", "")).count("/") > 1:
        yield invalid(f"{path}.apiVersion", version, f"unexpected GroupVersion string: {version}")
    elif needs_group and not version.rpartition("/")[0]:
        yield invalid(f"{path}.apiVersion", version, "apiVersion must specify API group")


def _metric(metric: Json, path: str) -> Errors:
    if not (metric_type := metric["type"]):
        yield required(f"{path}.type", "must specify a metric source type")
    if metric_type not in SOURCES:
        yield unsupported(f"{path}.type", metric_type, sorted(SOURCES))
    present, expected = [field for field in SOURCES.values() if field in metric], SOURCES.get(metric_type)
    for field in present[:1]:
        yield from _source(field, metric[field], f"{path}.{field}")
    if expected and expected not in present:
        yield required(f"{path}.{expected}", "must populate information for the given metric source")
    for field in present if len(present) > 1 else ():
        if field != expected:
            yield forbidden(f"{path}.{field}", "must populate the given metric source only")


def _source(field: str, source: Json, path: str) -> Errors:
    if field == "object":
        yield from _reference(source["describedObject"], f"{path}.describedObject", needs_group=False)
    if "metric" in source:
        yield from _name(source["metric"]["name"], f"{path}.metric.name", "must specify a metric name")
    elif not source["name"]:
        yield required(f"{path}.name", "must specify a resource name")
    if field == "containerResource":
        yield from _container(source, path)
    target, path = source["target"], f"{path}.target"
    yield from _target(target, path)
    has_value, has_average, has_percent = (it in target for it in ("value", "averageValue", "averageUtilization"))
    match field:
        case "object" if not (has_value or has_average):
            yield required(f"{path}.averageValue", "must set either a target value or averageValue")
        case "external" if not (has_value or has_average):
            yield required(f"{path}.averageValue", "must set either a target value for metric or a per-pod target")
        case "external" if has_value and has_average:
            yield forbidden(f"{path}.value", "may not set both a target value for metric and a per-pod target")
        case "pods" if not has_average:
            yield required(f"{path}.averageValue", "must specify a positive target averageValue")
        case "resource" | "containerResource" if not (has_percent or has_average):
            yield required(f"{path}.averageUtilization", "must set either a target raw value or a target utilization")
        case "resource" | "containerResource" if has_percent and has_average:
            yield forbidden(f"{path}.averageValue", "may not set both a target raw value and a target utilization")


def _container(source: Json, path: str) -> Errors:
    name, container = source["name"], source["container"]
    if name and "/" not in name and name not in _OF_CONTAINERS and not name.startswith("hugepages-"):
        yield invalid(f"{path}.name", name, "must be a standard resource type or fully qualified")
        yield invalid(f"{path}.name", name, "must be a standard resource for containers")
    if container:
        yield from each_invalid(f"{path}.container", container, dns_label_errors(container))
    else:
        yield required(f"{path}.container", "must specify a container")


def _target(target: Json, path: str) -> Errors:
    if not target["type"]:
        yield required(f"{path}.type", "must specify a metric target type")
    if target["type"] not in ("Utilization", "Value", "AverageValue"):
        yield invalid(f"{path}.type", target["type"], "must be either Utilization, Value, or AverageValue")
    for field in ("value", "averageValue"):
        if parse_quantity(target.get(field, "1")) <= 0:
            yield invalid(f"{path}.{field}", target[field], "must be positive")
    if target.get("averageUtilization", 1) < 1:
        yield invalid(f"{path}.averageUtilization", target["averageUtilization"], "must be greater than 0")


def _rules(rules: Json, path: str) -> Errors:
    if (window := rules.get("stabilizationWindowSeconds", 0)) < 0:
        yield invalid(f"{path}.stabilizationWindowSeconds", window, "must be greater than or equal to zero")
    if window > _LONGEST_WINDOW_SECONDS:
        why = f"must be less than or equal to {_LONGEST_WINDOW_SECONDS}"
        yield invalid(f"{path}.stabilizationWindowSeconds", window, why)
    yield from one_of(f"{path}.selectPolicy", rules["selectPolicy"], ("Disabled", "Max", "Min"))
    for policy, place in items(rules, "policies", path):
        if policy["type"] not in ("Percent", "Pods"):
            yield unsupported(f"{place}.type", policy["type"], ("Percent", "Pods"))
        for field in ("value", "periodSeconds"):
            if policy[field] <= 0:
                yield invalid(f"{place}.{field}", policy[field], "must be greater than zero")
        if (period := policy["periodSeconds"]) > _LONGEST_PERIOD_SECONDS:
            yield invalid(f"{place}.periodSeconds", period, f"must be less than or equal to {_LONGEST_PERIOD_SECONDS}")
