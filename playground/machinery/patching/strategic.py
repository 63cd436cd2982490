"""Strategic merge patch: lists merge by a key that the schema names, and `$` keys are directives."""

from collections import deque
from typing import Any

from playground.machinery.errors import BadRequest, StatusError
from playground.machinery.go.golang import format_value, marshal, type_name
from playground.machinery.objects import Json
from playground.machinery.openapi.schema import Field, Type

PATCH = "$patch"
RETAIN_KEYS = "$retainKeys"
SET_ORDER = "$setElementOrder/"
DELETE_VALUES = "$deleteFromPrimitiveList/"
_NIL = "%!s(<nil>)"


def merge_struct(original: Json, patch: Json, type_: Type | None) -> Json:
    """Merges in place, and uses the patch up."""
    if PATCH in patch:
        directive = patch.pop(PATCH)
        if directive not in ("replace", "delete"):
            raise _unknown_directive(directive, patch)
        return patch if directive == "replace" else {}
    _retain_keys(original, patch)
    for key in [key for key in patch if key.startswith(SET_ORDER[:-1])]:
        _require_list(patch[key])
        if not key.startswith(SET_ORDER):
            raise BadRequest("invalid patch format of setElementOrder list")
        name = key.removeprefix(SET_ORDER)
        _merge_in_order(original, patch, name, patch.pop(key), _field(type_, name))
    for key, value in patch.items():
        if key.startswith(DELETE_VALUES):
            _delete_values(original, key.removeprefix(DELETE_VALUES), value)
        elif key.startswith(DELETE_VALUES[:-1]):
            raise BadRequest("invalid patch format of primitive list")
        elif value is None:
            original.pop(key, None)
        elif isinstance(value, dict | list) and type(original.get(key)) is type(value):
            original[key] = _merge_field(original[key], value, _field(type_, key))
        elif isinstance(value, dict) and PATCH in value:
            original.pop(key, None)
        else:
            original[key] = patch[key] = _without_directives(value)
    return original


def _field(type_: Type | None, name: str) -> Field | None:
    return type_.fields.get(name) if type_ else None


def _merge_field(original: Any, patch: Any, field: Field | None) -> Any:
    strategies = field.patch_strategies if field else ()
    if isinstance(patch, dict):
        return patch if "replace" in strategies else merge_struct(original, patch, field.type if field else None)
    return _merge_list(original, patch, field) if field and "merge" in strategies else patch


def _merge_list(original: list[Any], patch: list[Any], field: Field) -> list[Any]:
    key = field.merge_key
    if len({type(item) for item in (*original, *patch)}) > 1:
        raise StatusError(f"list element types are not identical: {format_value([original, patch])}")
    if not key:
        return _ordered(list({marshal(item): item for item in (*original, *patch)}.values()), patch, original, key)
    directives = [item for item in patch if isinstance(item, dict) and PATCH in item]
    patch = [item for item in patch if not (isinstance(item, dict) and PATCH in item)]
    for item in directives:
        if item[PATCH] == "merge":
            raise StatusError("merging lists cannot yet be specified in the patch")
        if item[PATCH] not in ("replace", "delete"):
            raise _unknown_directive(item[PATCH], item)
    deleted = {_identity(item, key) for item in directives if item[PATCH] == "delete"}
    if any(item[PATCH] == "replace" for item in directives):
        return patch
    original = [item for item in original if _identity(item, key) not in deleted]
    merged, positions = list(original), _positions(original, key)
    for item in patch:
        position = positions.setdefault(_identity(item, key), len(merged))
        if position == len(merged):
            merged.append(item)
        else:
            merged[position] = merge_struct(merged[position], item, field.type.item)
    return _ordered(merged, patch, original, key)


def _merge_in_order(original: Json, patch: Json, name: str, order: Any, field: Field | None) -> None:
    before, changes = original.get(name), patch.pop(name, None)
    for each in (before, changes):
        _require_list([] if each is None else each)
    key = field.merge_key if field else ""
    wanted = iter([_identity(item, key) for item in order])
    kept = [item for item in changes or () if not (isinstance(item, dict) and item.get(PATCH) == "delete")]
    if order and not all(_identity(item, key) in wanted for item in kept):
        raise StatusError(
            f"The order in patch list:\n{format_value(changes)}\n doesn't match $setElementOrder list:\n"
            f"{format_value(order)}\n"
        )
    if before is None or changes is None:
        merged = _without_directives(changes) if before is None else before
    else:
        merged = _merge_field(before, changes, field)
    if merged is not None:
        original[name] = _ordered(merged, order, before or [], key)


def _require_list(value: Any) -> None:
    if not isinstance(value, list):
        raise StatusError(f"expected a []interface {{}}, but received a {_NIL if value is None else type_name(value)}")


def _ordered(merged: list[Any], order: list[Any], original: list[Any], key: str) -> list[Any]:
    """The patch's items in its order. Each other item goes before the first of them that it used to precede."""
    wanted, before = _positions(order, key), _positions(original, key)
    items = [(_identity(item, key), item) for item in merged]
    others = deque(each for each in items if each[0] not in wanted)
    result = []
    for identity, item in sorted((each for each in items if each[0] in wanted), key=lambda each: wanted[each[0]]):
        while others and before.get(others[0][0], len(original)) < before.get(identity, -1):
            result.append(others.popleft()[1])
        result.append(item)
    return result + [item for _, item in others]


def _positions(items: list[Any], key: str) -> dict[str, int]:
    return {_identity(item, key): index for index, item in reversed(list(enumerate(items)))}


def _identity(item: Any, key: str) -> str:
    if key and not (isinstance(item, dict) and key in item):
        raise StatusError(f"map: {format_value(item)} does not contain declared merge key: {key}")
    return marshal(item[key] if key else item)


def _retain_keys(original: Json, patch: Json) -> None:
    if RETAIN_KEYS not in patch:
        return
    retained = patch.pop(RETAIN_KEYS)
    changed = [key for key, value in patch.items() if value is not None and not key.startswith("$")]
    names = {name for name in retained if isinstance(name, str)} if isinstance(retained, list) else None
    if names is None or not names.issuperset(changed):
        raise BadRequest("invalid patch format of retainKeys")
    for key in [key for key in original if key not in names]:
        del original[key]


def _delete_values(original: Json, name: str, values: Any) -> None:
    if isinstance(original.get(name), list) and isinstance(values, list):
        unwanted = set(map(marshal, values))
        original[name] = [item for item in original[name] if marshal(item) not in unwanted]


def _without_directives(value: Any) -> Any:
    """A value that has nothing to merge with: its null fields, and its parts that carry a directive, are dropped."""

    def is_kept(item: Any) -> bool:
        return not (isinstance(item, dict) and PATCH in item)

    if isinstance(value, dict):
        return {key: _without_directives(item) for key, item in value.items() if item is not None and is_kept(item)}
    return [_without_directives(item) for item in value if is_kept(item)] if isinstance(value, list) else value


def _unknown_directive(directive: Any, patch: Json) -> StatusError:
    shown = _NIL if directive is None else format_value(directive)
    if isinstance(directive, int | float):
        shown = f"%!s({type_name(directive)}={shown})"
    return StatusError(f"unknown patch type: {shown} in map: {format_value(patch | {PATCH: directive})}")
