from collections.abc import Callable, Mapping
from typing import ClassVar

from playground.cluster.apiserver.strategy import Strategy
from playground.machinery.decoding import normalize
from playground.machinery.field import Errors, immutable, invalid, required
from playground.machinery.go.durations import age
from playground.machinery.names import path_segment_errors
from playground.machinery.objects import Json, dig, name_of, namespace_of
from playground.machinery.openapi.schema import published_type
from playground.machinery.responses import Column

_REFERENCE_FIELDS = ("kind", "namespace", "name", "uid", "apiVersion", "resourceVersion", "fieldPath")
_RENAMED = {
    "involvedObject": "regarding",
    "message": "note",
    "reportingComponent": "reportingController",
    **{key: f"deprecated{key[0].upper()}{key[1:]}" for key in ("source", "count", "firstTimestamp", "lastTimestamp")},
}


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


class EventsApiEvent(Event):
    """The same Events in events.k8s.io, where some fields have other names."""

    selectable_fields: ClassVar[Mapping[str, str]] = dict.fromkeys(
        ("reason", "reportingController", "type", *(f"regarding.{key}" for key in _REFERENCE_FIELDS)), ""
    )

    def row(self, obj: Json, now_ms: int) -> list[str]:
        return super().row(self.to_stored(obj), now_ms)

    def to_served(self, stored: Json) -> Json:
        renamed = {_RENAMED.get(key, key): value for key, value in stored.items() if value != ""}
        return renamed | {"apiVersion": self.resource.api_version}

    def to_stored(self, obj: Json) -> Json:
        names = {new: old for old, new in _RENAMED.items()}
        renamed = {names.get(key, key): value for key, value in obj.items()}
        return normalize(published_type("v1", "Event"), renamed) | {"apiVersion": "v1"}

    def validate(self, obj: Json) -> Errors:
        yield from super().validate(self.to_stored(obj))
        if not obj["eventTime"]:
            yield required("eventTime")
        for key in ("reportingController", "reportingInstance", "action", "reason") if obj["eventTime"] else ():
            if not obj.get(key):
                yield required("reportingComponent" if key == "reportingController" else key)
        if (type_ := obj.get("type", "")) not in ("Normal", "Warning"):
            yield invalid("type", "", f"has invalid value: {type_}")

    def validate_update(self, obj: Json, old: Json) -> Errors:
        for key in ("regarding", "reason", "note", "type", "eventTime", "action"):
            yield from immutable(
                {"regarding": "involvedObject", "note": "message"}.get(key, key), obj.get(key), old.get(key)
            )


def _component(event: Json) -> str:
    component: str = event["source"].get("component") or event["reportingComponent"]
    return component
