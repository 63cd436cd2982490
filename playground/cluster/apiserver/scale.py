"""The scale subresource."""

from playground.cluster.apiserver.registry import Kind
from playground.machinery import field
from playground.machinery.discovery import Resource
from playground.machinery.errors import Invalid
from playground.machinery.go.durations import age
from playground.machinery.objects import Json, name_of
from playground.machinery.responses import Column, Row, Table
from playground.machinery.selectors import format_selector

SCALE = Kind.of(Resource("Scale", "scales", "autoscaling"))


def scale_of(obj: Json) -> Json:
    replicas = obj["spec"]["replicas"]
    kept = ("name", "namespace", "uid", "resourceVersion", "creationTimestamp")
    return {
        "apiVersion": SCALE.resource.api_version,
        "kind": "Scale",
        "metadata": {key: obj["metadata"][key] for key in kept},
        "spec": {"replicas": replicas} if replicas else {},
        "status": {"replicas": obj["status"].get("replicas", 0), "selector": format_selector(obj["spec"]["selector"])},
    }


def table_of(scale: Json, now_ms: int) -> Table:
    counts = (str(scale[part].get("replicas", 0)) for part in ("spec", "status"))
    cells = [name_of(scale), *counts, age(scale["metadata"]["creationTimestamp"], now_ms)]
    return Table([*map(Column, ("NAME", "DESIRED", "AVAILABLE", "AGE"))], [Row(cells, scale)])


def scaled(obj: Json, scale: Json) -> Json:
    replicas = scale["spec"].get("replicas", 0)
    if errors := list(field.non_negative("spec.replicas", replicas)):
        raise Invalid.of("Scale", "autoscaling", name_of(obj), errors)
    preconditions = {key: value for key, value in scale["metadata"].items() if key in ("uid", "resourceVersion")}
    return obj | {"metadata": obj["metadata"] | preconditions, "spec": obj["spec"] | {"replicas": replicas}}
