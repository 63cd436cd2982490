"""API objects are plain JSON data. A stored object is never changed in place: `clone` it, then write the copy."""

from typing import Any, TypeVar

Json = dict[str, Any]
T = TypeVar("T")


def clone(value: T) -> T:
    """A deep copy of JSON data, several times faster than `copy.deepcopy`."""
    # mypy cannot tell that a dict or a list rebuilt from a T is a T again.
    if isinstance(value, dict):
        return {key: clone(item) for key, item in value.items()}  # type: ignore[return-value]
    if isinstance(value, list):
        return [clone(item) for item in value]  # type: ignore[return-value]
    return value


def dig(value: Any, *path: str, default: Any = None) -> Any:
    """The value at a path of keys, or `default` where the path ends early."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return default if value is None else value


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
    return f"{namespace_of(obj)}/{name_of(obj)}"


def split_key(key: str) -> tuple[str, str]:
    namespace, _, name = key.partition("/")
    return namespace, name


def owner_references(obj: Json) -> list[Json]:
    references: list[Json] = obj["metadata"].get("ownerReferences", [])
    return references


def controller_of(obj: Json) -> Json | None:
    """The owner reference of the object's controller."""
    return next((owner for owner in obj["metadata"].get("ownerReferences", ()) if owner.get("controller")), None)


def controller_uid(obj: Json) -> str:
    """Empty if the object has no controller."""
    return str((controller_of(obj) or {}).get("uid", ""))


def condition_of(obj: Json, condition_type: str) -> Json | None:
    return next((c for c in dig(obj, "status", "conditions", default=()) if c["type"] == condition_type), None)


def has_condition(obj: Json, condition_type: str) -> bool:
    return bool(dig(condition_of(obj, condition_type), "status") == "True")
