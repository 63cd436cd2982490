"""The cluster's objects as etcd's keys and values."""

import base64
import hashlib
import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from playground.cluster.apiserver import encryption
from playground.cluster.apiserver.internal_client import InternalClient
from playground.machinery.clock import parse_timestamp
from playground.machinery.discovery import Resource
from playground.machinery.objects import Json, name_of, namespace_of

OWN_KEY = "EtcdKey"
"""The kind of a note in the store, which no client of the API sees, for a key that `etcdctl put` has written."""
_FOLDERS = {
    "Node": "minions",
    "Service": "services/specs",
    "Endpoints": "services/endpoints",
    "Ingress": "ingress",
    "ReplicationController": "controllers",
}
_AS_JSON = ("apiextensions.k8s.io", "apiregistration.k8s.io")
_METADATA = ("name", "generateName", "namespace", "selfLink", "uid", "resourceVersion")
_ITEM_FIELDS = {
    "Secret": {"data": 2, "type": 3, "immutable": 5},
    "ConfigMap": {"data": 2, "binaryData": 3, "immutable": 4},
}
_MAPS = ("labels", "annotations", "data", "binaryData", "matchLabels", "nodeSelector", "limits", "requests")
_SMALLEST_DATABASE = 1_200_000
_PAGE = 4096


class KeyValue(NamedTuple):
    key: str
    obj: Json
    resource: Resource | None
    """None for a key of the learner's own."""
    provider: str = ""
    """Of its encryption."""

    @property
    def revision(self) -> int:
        return int(self.obj["metadata"]["resourceVersion"])

    @property
    def value(self) -> bytes:
        plain, (prefix, _, key) = self._plain, self.provider.rpartition(" ")
        return prefix.encode() + hashlib.shake_128(key.encode() + plain).digest(len(plain) + 32) if prefix else plain

    @property
    def _plain(self) -> bytes:
        if not self.resource:
            return base64.b64decode(self.obj["value"])
        obj = self.obj | {"metadata": {key: it for key, it in self.obj["metadata"].items() if key != "resourceVersion"}}
        if self.resource.custom or self.resource.group in _AS_JSON:
            return json.dumps(obj, separators=(",", ":"), sort_keys=self.resource.custom).encode() + b"\n"
        header = _field(1, self.resource.api_version) + _field(2, self.resource.kind)
        return b"k8s\0" + _field(1, header) + _field(2, _object(obj)) + _field(3, "") + _field(4, "")


def key_values(api: InternalClient) -> list[KeyValue]:
    """In the order of their keys."""
    own = (KeyValue(name_of(note), note, None) for note in api.store.of_kind(OWN_KEY).values())
    return sorted([*_objects(api), *own], key=lambda it: it.key.encode(errors="replace"))


def database_size(listed: list[KeyValue]) -> int:
    return (_SMALLEST_DATABASE + 3000 * len(listed)) // _PAGE * _PAGE


def _objects(api: InternalClient) -> Iterator[KeyValue]:
    for resource in {it.kind_id: it for it in reversed(api.registry.resources)}.values():
        if "watch" not in resource.verbs or resource.group == "events.k8s.io":
            continue
        has_group = resource.custom or resource.group in _AS_JSON
        folder = f"{resource.group}/{resource.plural}" if has_group else _FOLDERS.get(resource.kind, resource.plural)
        for obj in api.list(resource.kind_id):
            key = "/".join(filter(None, ("/registry", folder, namespace_of(obj), name_of(obj))))
            yield KeyValue(key, obj, resource, encryption.provider_of(api.store, obj))


def _object(obj: Json) -> bytes:
    """The metadata, Secrets and ConfigMaps have Kubernetes' field numbers. All else is numbered in its order."""
    metadata, created = obj["metadata"], parse_timestamp(obj["metadata"]["creationTimestamp"]) // 1000
    head = b"".join(_field(number, metadata.get(name, "")) for number, name in enumerate(_METADATA, 1))
    head += _field(7, metadata.get("generation", 0)) + _field(8, _field(1, created) + _field(2, 0))
    head += _member(11, "labels", metadata.get("labels")) + _member(12, "annotations", metadata.get("annotations"))
    rest = {name: value for name, value in obj.items() if name not in ("apiVersion", "kind", "metadata")}
    if binary := {"Secret": "data", "ConfigMap": "binaryData"}.get(obj["kind"]):
        rest[binary] = {name: base64.b64decode(text) for name, text in (rest.get(binary) or {}).items()}
    numbers = _ITEM_FIELDS.get(obj["kind"]) or {name: number for number, name in enumerate(rest, 2)}
    return _field(1, head) + b"".join(_member(number, name, rest.get(name)) for name, number in numbers.items())


def _member(number: int, name: str, value: Any) -> bytes:
    if isinstance(value, list):
        return b"".join(_member(number, name, item) for item in value)
    if isinstance(value, dict) and name in _MAPS:
        return b"".join(_field(number, _field(1, key) + _member(2, "", item)) for key, item in sorted(value.items()))
    if isinstance(value, dict):
        return _field(number, b"".join(_member(at, *pair) for at, pair in enumerate(value.items(), 1)))
    return b"" if value is None else _field(number, value if isinstance(value, bytes | int) else str(value))


def _field(number: int, value: bytes | str | int) -> bytes:
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value % 2**64)
    content = value.encode(errors="replace") if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(content)) + content


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)
