"""Sets of fields, each a path of steps as FieldsV1 writes them: `f:name`, `k:{"port":80}` or `v:"value"`."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from playground.machinery.go.golang import format_value, marshal, quote
from playground.machinery.objects import Json, to_json
from playground.machinery.openapi.schema import Type

Path = tuple[str, ...]
FieldSet = set[Path]
ABSENT: Any = object()
_UNTYPED = Type({})
# The published definitions leave out the defaults of list keys.
_KEY_DEFAULTS = {"protocol": "TCP", "name": "", "ip": "", "type": ""}


def is_granular(type_: Type, value: Any) -> bool:
    """Whether the parts of a value have owners of their own."""
    if isinstance(value, dict):
        return type_.definition.get("x-kubernetes-map-type") != "atomic"
    return isinstance(value, list) and type_.definition.get("x-kubernetes-list-type") in ("map", "set")


def type_at(type_: Type, step: str) -> Type:
    if step[0] == "f" and (field := type_.fields.get(step[2:])):
        return field.type
    return type_.item if type_.form in ("list", "map") else _UNTYPED


def step_of(list_type: Type, item: Any) -> str:
    if list_type.definition["x-kubernetes-list-type"] == "set" or not isinstance(item, dict):
        return "v:" + marshal(item)
    keys = {}
    for name in sorted(list_type.definition["x-kubernetes-list-map-keys"]):
        default = type_at(list_type.item, f"f:{name}").definition.get("default")
        if (value := item.get(name, _KEY_DEFAULTS.get(name) if list_type.item.name else default)) is not None:
            keys[name] = value
    return "k:" + to_json(keys).decode()


def parts(type_: Type, value: Any) -> dict[str, Any]:
    """The parts of a granular value by their steps. Items that share a key count as one atomic tuple."""
    if isinstance(value, dict):
        return {f"f:{key}": item for key, item in value.items()}
    if not isinstance(value, list):
        return {}
    steps = [step_of(type_, item) for item in value]
    by_step = dict(zip(steps, value, strict=True))
    if len(by_step) < len(steps):
        repeated: dict[str, list[Any]] = {step: [] for step, count in Counter(steps).items() if count > 1}
        for step, item in zip(steps, value, strict=True):
            repeated.get(step, []).append(item)
        by_step |= {step: tuple(items) for step, items in repeated.items()}
    return by_step


def stated_fields(type_: Type, value: Any, path: Path = ()) -> Iterator[Path]:
    """What a manager comes to own by applying a value."""
    if not is_granular(type_, value):
        yield path
        return
    for step, part in parts(type_, value).items():
        yield from stated_fields(type_at(type_, step), part, (*path, step))
        if part == {} or not _is_declared(type_, step):
            yield (*path, step)


def with_declared_parents(type_: Type, fields: Iterable[Path]) -> FieldSet:
    """Whoever owns a field is taken to own the structs around it, but not the list items and map entries."""
    result = set(fields)
    for path in list(result):
        at = type_
        for depth, step in enumerate(path[:-1], 1):
            if _is_declared(at, step):
                result.add(path[:depth])
            at = type_at(at, step)
    return result


class Difference:
    """The fields that were added or changed, and those that were removed. Equal parts cost one comparison."""

    def __init__(self, type_: Type, old: Any, new: Any) -> None:
        self.changed: FieldSet = set()
        self.removed: FieldSet = set()
        self._compare(type_, old, new, ())

    def _compare(self, type_: Type, old: Any, new: Any, path: Path) -> None:
        if old == new:
            return
        granular = all(side is ABSENT or side is None or is_granular(type_, side) for side in (old, new))
        if new is ABSENT:
            self.removed.add(path)
        elif old is ABSENT or not granular or not (old or new):
            self.changed.add(path)
        if granular:
            before, after = parts(type_, old), parts(type_, new)
            for step in before | after:
                self._compare(type_at(type_, step), before.get(step, ABSENT), after.get(step, ABSENT), (*path, step))


def additions(type_: Type, old: Any, new: Any, path: Path = ()) -> Iterator[Path]:
    """The fields that only `new` has, without those inside them."""
    if old != new and is_granular(type_, new):
        before = parts(type_, old)
        for step, part in parts(type_, new).items():
            if step not in before:
                yield (*path, step)
            elif before[step] != part:
                yield from additions(type_at(type_, step), before[step], part, (*path, step))


def to_fields_v1(fields: FieldSet) -> Json:
    root: Json = {}
    for path in sorted(fields):
        node = root
        for depth, step in enumerate(path):
            if not node and path[:depth] in fields:
                node["."] = {}
            node = node.setdefault(step, {})
    return root


def from_fields_v1(node: Json, path: Path = ()) -> Iterator[Path]:
    for step, inner in node.items():
        if step == ".":
            yield path
        elif inner and isinstance(inner, dict):
            yield from from_fields_v1(inner, (*path, step))
        else:
            yield (*path, step)


def is_step(text: str) -> bool:
    if text[:2] not in ("k:", "v:"):
        return text[:2] == "f:"
    try:
        return isinstance(json.loads(text[2:]), dict) or text[0] == "v"
    except ValueError:
        return False


def format_path(path: Path) -> str:
    """For example `.spec.containers[name="web"].image`."""
    return "".join(map(_format_step, path))


def _format_step(step: str) -> str:
    if step[0] == "f":
        return f".{step[2:]}"
    value = json.loads(step[2:])
    if step[0] == "v":
        return f"[={_format_scalar(value)}]"
    return "[" + ",".join(f"{name}={_format_scalar(key)}" for name, key in value.items()) + "]"


def _format_scalar(value: Any) -> str:
    return quote(value) if isinstance(value, str) else format_value(value)


def _is_declared(type_: Type, step: str) -> bool:
    return step[0] == "f" and step[2:] in type_.fields
