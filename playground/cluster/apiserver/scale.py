"""The scale subresource."""

from typing import Any

from playground.cluster.apiserver.registry import Kind
from playground.machinery import field
from playground.machinery.discovery import Resource
from playground.machinery.errors import InternalError, Invalid
from playground.machinery.go.durations import age
from playground.machinery.objects import Json, dig, name_of
from playground.machinery.responses import Column, Row, Table
from playground.machinery.selectors import format_selector, selector_of

SCALE = Kind.of(Resource("Scale", "scales", "autoscaling"))


def require_replicas(kind: Kind, obj: Json) -> Json:
    """A custom resource without the number can be scaled, but its scale cannot be read."""
    if dig(obj, *(path := kind.strategy.scale_paths[0]).split(".")[1:]) is None:
        raise InternalError(f'Internal error occurred: the spec replicas field "{path}" does not exist')
    return obj


def scale_of(kind: Kind, obj: Json) -> Json:
    replicas, present, selector = (dig(obj, *path.split(".")[1:]) for path in kind.strategy.scale_paths)
    if not kind.resource.custom:
        selector = format_selector(selector_of(obj))
    kept = ("name", "namespace", "uid", "resourceVersion", "creationTimestamp")
    return {
        "apiVersion": SCALE.resource.api_version,
        "kind": "Scale",
        "metadata": {key: obj["metadata"][key] for key in kept if key in obj["metadata"]},
        "spec": {"replicas": replicas} if replicas else {},
        "status": {"replicas": present or 0} | ({"selector": selector} if isinstance(selector, str) else {}),
    }


def table_of(scale: Json, now_ms: int) -> Table:
    counts = (str(scale[part].get("replicas", 0)) for part in ("spec", "status"))
    cells = [name_of(scale), *counts, age(scale["metadata"]["creationTimestamp"], now_ms)]
    return Table([*map(Column, ("NAME", "DESIRED", "AVAILABLE", "AGE"))], [Row(cells, scale)])


def scaled(kind: Kind, obj: Json, scale: Json) -> Json:
    replicas = scale["spec"].get("replicas", 0)
    if errors := list(field.non_negative("spec.replicas", replicas)):
        raise Invalid.of("Scale", "autoscaling", name_of(obj), errors)
    preconditions = {key: value for key, value in scale["metadata"].items() if key in ("uid", "resourceVersion")}
    return with_replicas(kind, obj | {"metadata": obj["metadata"] | preconditions}, replicas)


def with_replicas(kind: Kind, obj: Json, replicas: Any) -> Json:
    def put(holder: Any, path: list[str]) -> Json:
        fields: Json = holder if isinstance(holder, dict) else {}
        return fields | {path[0]: put(fields.get(path[0]), path[1:]) if path[1:] else replicas}

    return put(obj, kind.strategy.scale_paths[0].split(".")[1:])
