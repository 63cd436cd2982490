"""Walking a structural schema, and bringing a value into its shape."""

from collections.abc import Iterator
from typing import Any

from playground.machinery.errors import RequestEntityTooLarge
from playground.machinery.objects import REQUEST_BYTES, Json, clone, to_json

PRESERVES = "x-kubernetes-preserve-unknown-fields"
EMBEDDED = "x-kubernetes-embedded-resource"
INT_OR_STRING = "x-kubernetes-int-or-string"
LIST_TYPE = "x-kubernetes-list-type"
LIST_KEYS = "x-kubernetes-list-map-keys"
RULES = "x-kubernetes-validations"
OBJECT_HEAD = ("apiVersion", "kind", "metadata")
ABSENT: Any = object()


def values_schema(schema: Json) -> Json | None:
    """That of a map's values."""
    inner = schema.get("additionalProperties")
    return inner if isinstance(inner, dict) else None


def field_schema(schema: Json, name: str) -> Json | None:
    properties: Json = schema.get("properties", {})
    return properties.get(name, values_schema(schema))


def children(schema: Json, path: str) -> Iterator[tuple[Json, str]]:
    """The schemas of a value's parts, with their paths in the definition."""
    if (values := values_schema(schema)) is not None:
        yield values, f"{path}.additionalProperties"
    for name, inner in schema.get("properties", {}).items():
        yield inner, f"{path}.properties[{name}]"
    if isinstance(schema.get("items"), dict):
        yield schema["items"], f"{path}.items"


def alternatives(schema: Json, path: str) -> Iterator[tuple[Json, str]]:
    if "not" in schema:
        yield schema["not"], f"{path}.not"
    for key in ("allOf", "oneOf", "anyOf"):
        yield from ((inner, f"{path}.{key}[{index}]") for index, inner in enumerate(schema.get(key, ())))


def mentions(schema: Json, keyword: str) -> bool:
    return keyword in schema or any(mentions(inner, keyword) for inner, _ in children(schema, ""))


def item_key(schema: Json, item: Any) -> bytes:
    """What tells the items of a set or of a list of type map apart."""
    if schema.get(LIST_TYPE) == "map" and isinstance(item, dict):
        return to_json([item.get(key) for key in schema.get(LIST_KEYS, ())])
    return to_json(item)


def parts_with_old(schema: Json, value: Any, old: Any) -> Iterator[tuple[str | int, Json, Any, Any]]:
    """Each part's key, schema, value and earlier value. Only the items of a list of type map have an earlier one."""
    if isinstance(value, dict):
        for key, item in value.items():
            if (inner := field_schema(schema, key)) is not None:
                yield key, inner, item, old.get(key, ABSENT) if isinstance(old, dict) else ABSENT
    elif isinstance(value, list) and "items" in schema:
        is_keyed = schema.get(LIST_TYPE) == "map" and isinstance(old, list)
        earlier = {item_key(schema, item): item for item in old} if is_keyed else {}
        for index, item in enumerate(value):
            yield index, schema["items"], item, earlier.get(item_key(schema, item), ABSENT) if earlier else ABSENT


def pruned(schema: Json, value: Any, unknown: list[str], path: str = "", *, is_resource: bool = False) -> Any:
    """A copy without the fields that the schema lacks, whose paths go to `unknown`, and without nulls it forbids."""
    if isinstance(value, list):
        items = schema.get("items", {}) | ({PRESERVES: True} if schema.get(PRESERVES) else {})
        return [pruned(items, item, unknown, f"{path}[{index}]") for index, item in enumerate(value)]
    if not isinstance(value, dict):
        return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**63 else value
    result = {}
    for key in sorted(value):
        inner, item, at = field_schema(schema, key), value[key], f"{path}.{key}" if path else key
        if (key in OBJECT_HEAD and (is_resource or schema.get(EMBEDDED))) or (inner is None and schema.get(PRESERVES)):
            result[key] = clone(item)
        elif inner is None and "additionalProperties" not in schema:
            unknown.append(at)
        elif item is not None or inner is None or inner.get("nullable") or "default" in inner:
            result[key] = pruned(inner or {}, item, unknown, at)
    return result


def set_defaults(schema: Json, value: Any) -> None:
    room = REQUEST_BYTES

    def default_of(schema: Json) -> Any:
        nonlocal room
        # Defaults that are lists of objects with defaults grow exponentially.
        if (room := room - 10 - len(to_json(schema["default"]))) < 0:
            raise RequestEntityTooLarge(f"Request entity too large: limit is {REQUEST_BYTES}")
        return clone(schema["default"])

    def fill(schema: Json, value: Any) -> None:
        if isinstance(value, dict):
            for key, inner in schema.get("properties", {}).items():
                if key not in value and "default" in inner:
                    value[key] = default_of(inner)
        for key, inner, item, _ in parts_with_old(schema, value, ABSENT):
            if item is None and "default" in inner and not inner.get("nullable"):
                value[key] = default_of(inner)
            fill(inner, value[key])

    fill(schema, value)
