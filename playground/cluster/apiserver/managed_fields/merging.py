"""Checking an applied configuration against its type, merging it into an object, and taking fields out again."""

from collections.abc import Iterator
from typing import Any

from playground.cluster.apiserver.managed_fields.field_sets import (
    FieldSet,
    Path,
    format_path,
    is_granular,
    parts,
    step_of,
    type_at,
)
from playground.machinery.go.golang import format_syntax, format_value, type_name
from playground.machinery.openapi.schema import Type


def type_errors(type_: Type, value: Any, path: Path = ()) -> Iterator[str]:
    form, at = type_.form, format_path(path)
    if value is None:
        return
    if form in ("int32", "int64", "float64") and type(value) not in (int, float):
        yield f"{at}: expected numeric (int or float), got {type_name(value)}"
    elif form == "string" and not isinstance(value, str):
        yield f"{at}: expected string, got &value.valueUnstructured{{Value:{format_syntax(value)}}}"
    elif form == "bool" and not isinstance(value, bool):
        yield f"{at}: expected boolean, got &{{{format_value(value)}}}"
    elif form == "list" and not isinstance(value, list):
        yield f"{at}: expected list, got &{{{format_value(value)}}}"
    elif form in ("struct", "map") and not isinstance(value, dict):
        yield f"{at}: expected map, got &{{{format_value(value)}}}"
    elif form == "list":
        yield from _item_errors(type_, value, path)
    elif isinstance(value, dict):
        is_closed = form == "struct" or type_.definition.get("type") == "object"
        is_closed &= form != "map" and not type_.definition.get("x-kubernetes-preserve-unknown-fields")
        for key, item in value.items():
            if is_closed and key not in type_.fields:
                yield f"{at}.{key}: field not declared in schema"
                return
            yield from type_errors(type_at(type_, f"f:{key}"), item, (*path, f"f:{key}"))


def _item_errors(type_: Type, items: list[Any], path: Path) -> Iterator[str]:
    at, seen = format_path(path), set()
    for index, item in enumerate(items):
        if not is_granular(type_, items):
            yield from (f"{at}[{index}]{error}" for error in type_errors(type_.item, item))
            continue
        step = step_of(type_, item)
        if keys := type_.definition.get("x-kubernetes-list-map-keys"):
            if not isinstance(item, dict):
                what = "a null element" if item is None else "non-map elements"
                yield f"{at}: element {index}: associative list with keys may not have {what}"
                return
            if step == "k:{}":
                names = " ".join(f'"{key}"' for key in keys)
                yield (
                    f"{at}: element {index}: associative list with keys has an element that omits all key fields "
                    f"[{names}] (and doesn't have default values for any key fields)"
                )
                return
        if step in seen:
            yield f"{at}: duplicate entries for key {format_path((step,))}"
        seen.add(step)
        yield from type_errors(type_.item, item, (*path, step))


def merged(type_: Type, live: Any, applied: Any) -> Any:
    """Shares parts with both."""
    if not (live and is_granular(type_, live) and (applied is None or type(applied) is type(live))):
        return applied
    if isinstance(live, list):
        return _merged_list(type_, live, applied or [])
    stated = (applied or {}).items()
    return live | {key: merged(type_at(type_, f"f:{key}"), live.get(key), item) for key, item in stated}


def _merged_list(type_: Type, live: list[Any], applied: list[Any]) -> list[Any]:
    """Applied items keep their order. Each of the others stays behind the item that it followed."""
    known, stated = parts(type_, live), parts(type_, applied)
    waiting = [(step_of(type_, item), item) for item in reversed(live)]
    shared = [step for step in reversed(stated) if step in known]
    result = []
    for step, item in stated.items():
        while waiting and not (shared and waiting[-1][0] == shared[-1]):
            if (other := waiting.pop())[0] not in stated:
                result.append(other[1])
        result.append(merged(type_.item, known.get(step), item))
        if shared and shared[-1] == step:
            shared.pop()
    return result + [item for step, item in reversed(waiting) if step not in stated]


def without(type_: Type, value: Any, fields: FieldSet) -> Any:
    parents = {path[:depth] for path in fields for depth in range(len(path))}

    def remove(type_: Type, value: Any, path: Path) -> Any:
        if path not in parents or not is_granular(type_, value):
            return value
        steps = [f"f:{key}" for key in value] if isinstance(value, dict) else [step_of(type_, each) for each in value]
        kept = [
            (step, remove(type_at(type_, step), item, (*path, step)))
            for step, item in zip(steps, value.values() if isinstance(value, dict) else value, strict=True)
            if (*path, step) not in fields
        ]
        return {step[2:]: item for step, item in kept} if isinstance(value, dict) else [item for _, item in kept]

    return remove(type_, value, ())
