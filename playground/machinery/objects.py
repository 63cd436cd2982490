"""API objects are plain JSON data. A stored object is never changed in place: `clone` it, then write the copy."""

import json
from typing import Any, TypeVar

import orjson
import pydantic_core

Json = dict[str, Any]
T = TypeVar("T")

REQUEST_BYTES = 3 * 2**20
"""The largest body that the API server reads."""

_BUILT_IN_GROUPS = frozenset((
    "", "admissionregistration.k8s.io", "apiextensions.k8s.io", "apiregistration.k8s.io", "apps",
    "authentication.k8s.io", "authorization.k8s.io", "autoscaling", "batch", "certificates.k8s.io",
    "coordination.k8s.io", "discovery.k8s.io", "events.k8s.io", "flowcontrol.apiserver.k8s.io", "networking.k8s.io",
    "node.k8s.io", "policy", "rbac.authorization.k8s.io", "resource.k8s.io", "scheduling.k8s.io", "storage.k8s.io",
))  # fmt: skip


def clone(value: T) -> T:
    """A deep copy of JSON data, several times faster than `copy.deepcopy`."""
    # mypy cannot tell that a dict or a list rebuilt from a T is a T again.
    if isinstance(value, dict):
        copy = value.copy()
        for key, item in value.items():
            if type(item) is not str:
                copy[key] = clone(item)
        return copy  # type: ignore[return-value]
    if isinstance(value, list):
        return [item if type(item) is str else clone(item) for item in value]  # type: ignore[return-value]
    return value


def to_json(data: Any) -> bytes:
    try:
        return orjson.dumps(data, default=list)
    except TypeError:  # orjson refuses an integer past 64 bits, which a manifest can hold.
        return json.dumps(data, separators=(",", ":")).encode()


def from_json(text: bytes) -> Any:
    try:
        # This parser shares equal strings, also among sandboxes, which saves memory.
        return pydantic_core.from_json(text)
    except ValueError:  # It refuses very deep nesting, and a lone surrogate.
        return json.loads(text)


def dig(value: Any, *path: str, default: Any = None) -> Any:
    """The value at a path of keys, or `default` where the path ends early."""
    for key in path:
        if not isinstance(value, dict):
            return default
        value = value.get(key)
    return default if value is None else value


def kind_id(obj: Json) -> str:
    """What the store, the registry and the verbs call the kind of an object or of an owner reference.

    It is `Deployment` in Kubernetes' own groups, and `Widget.example.com` in any other.
    """
    kind: str = obj["kind"]
    if (api_version := obj.get("apiVersion", "v1")) == "v1":
        return kind
    group = api_version.rpartition("/")[0]
    return kind if group in _BUILT_IN_GROUPS else f"{kind}.{group}"


def name_of(obj: Json) -> str:
    name: str = obj["metadata"]["name"]
    return name


def namespace_of(obj: Json) -> str:
    namespace: str = obj["metadata"].get("namespace", "")
    return namespace


def uid_of(obj: Json) -> str:
    uid: str = obj["metadata"].get("uid", "")
    return uid


def labels_of(obj: Json) -> dict[str, str]:
    return obj.get("metadata", {}).get("labels") or {}


def annotations_of(obj: Json) -> dict[str, str]:
    return obj.get("metadata", {}).get("annotations") or {}


def is_terminating(obj: Json) -> bool:
    return "deletionTimestamp" in obj["metadata"]


def key_of(obj: Json) -> str:
    """`namespace/name`, with an empty namespace for a cluster-scoped object."""
    metadata = obj["metadata"]
    return f"{metadata.get('namespace', '')}/{metadata['name']}"


def split_key(key: str) -> tuple[str, str]:
    namespace, _, name = key.partition("/")
    return namespace, name


def owner_references(obj: Json) -> list[Json]:
    references: list[Json] = obj["metadata"].get("ownerReferences", [])
    return references


def controller_of(obj: Json) -> Json | None:
    """The owner reference of the object's controller."""
    for owner in owner_references(obj):
        if owner.get("controller"):
            return owner
    return None


def controller_uid(obj: Json) -> str:
    """Empty if the object has no controller."""
    return str((controller_of(obj) or {}).get("uid", ""))


def condition_of(obj: Json, condition_type: str) -> Json | None:
    conditions: list[Json] = dig(obj, "status", "conditions", default=[])
    for condition in conditions:
        if condition.get("type") == condition_type:
            return condition
    return None


def has_condition(obj: Json, condition_type: str) -> bool:
    condition = condition_of(obj, condition_type)
    return condition is not None and condition.get("status") == "True"
