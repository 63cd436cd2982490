from collections.abc import Callable, Mapping
from typing import ClassVar

from playground.cluster.apiserver.strategy import Strategy
from playground.machinery.field import Errors, invalid
from playground.machinery.go.durations import age
from playground.machinery.names import path_segment_errors
from playground.machinery.objects import Json, dig, name_of, namespace_of
from playground.machinery.responses import Column

_REFERENCE_FIELDS = ("kind", "namespace", "name", "uid", "apiVersion", "resourceVersion", "fieldPath")


class Event(Strategy):
    columns = tuple(
        Column(name, wide=name not in ("LAST SEEN", "TYPE", "REASON", "OBJECT", "MESSAGE"))
        for name in (
            *("LAST SEEN", "TYPE", "REASON", "OBJECT", "SUBOBJECT", "SOURCE"),
            *("MESSAGE", "FIRST SEEN", "COUNT", "NAME"),
        )
    )
    selectable_fields: ClassVar[Mapping[str, str]] = dict.fromkeys(
        ("reason", "reportingComponent", "type", *(f"involvedObject.{key}" for key in _REFERENCE_FIELDS)), ""
    )

    def row(self, obj: Json, now_ms: int) -> list[str]:
        subject, first = obj["involvedObject"], obj["firstTimestamp"] or obj["eventTime"]
        last = dig(obj, "series", "lastObservedTime") or obj["lastTimestamp"] or first
        return [
            age(last, now_ms),
            obj.get("type", ""),
            obj.get("reason", ""),
            "/".join(filter(None, (subject.get("kind", "").lower(), subject.get("name")))),
            subject.get("fieldPath", ""),
            ", ".join(filter(None, (_component(obj), obj["source"].get("host") or obj["reportingInstance"]))),
            obj.get("message", "").strip(),
            age(first, now_ms),
            str(dig(obj, "series", "count") or obj.get("count", 1)),
            name_of(obj),
        ]

    def name_errors(self, name: str) -> list[str]:
        return path_segment_errors(name)

    def validate(self, obj: Json) -> Errors:
        namespace = obj["involvedObject"].get("namespace", "")
        if (namespace or "default") != namespace_of(obj):
            yield invalid("involvedObject.namespace", namespace, "does not match event.namespace")

    def field_reader(self, path: str) -> Callable[[Json], str]:
        return _component if path == "source" else super().field_reader(path)


def _component(event: Json) -> str:
    component: str = event["source"].get("component") or event["reportingComponent"]
    return component
