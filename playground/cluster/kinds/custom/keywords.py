"""Checking a value against the keywords of an OpenAPI schema."""

from collections import Counter
from fractions import Fraction
from typing import Any

from playground.cluster.kinds.custom.formats import has_format
from playground.cluster.kinds.custom.schemas import (
    ABSENT,
    EMBEDDED,
    INT_OR_STRING,
    LIST_KEYS,
    LIST_TYPE,
    item_key,
    parts_with_old,
)
from playground.machinery import field
from playground.machinery.field import Errors, FieldError, invalid
from playground.machinery.go.golang import marshal
from playground.machinery.go.regexp import compile_pattern
from playground.machinery.objects import Json

NO_FIELD = "<nil>"
_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", list: "array", dict: "object"}


def joined(path: str, key: str | int) -> str:
    return f"{path}[{key}]" if isinstance(key, int) else f"{path}.{key}" if path else key


def is_unchanged(value: Any, old: Any) -> bool:
    """A stored value may stay as it is, even if the schema has become stricter."""
    return type(old) is type(value) and bool(old == value)


def validate(schema: Json, value: Any, path: str = "", old: Any = ABSENT) -> Errors:
    if is_unchanged(value, old):
        return
    yield from _type(schema, value, path)
    if value is not None:
        yield from _alternatives(schema, value, path)
    if isinstance(value, str):
        yield from _string(schema, value, path)
    elif type(value) in (int, float):
        yield from _number(schema, value, path)
    elif isinstance(value, list):
        yield from _parts(schema, value, path, old)
        yield from _size(schema, len(value), path, "Items")
    if "enum" in schema and not any(is_unchanged(value, option) for option in schema["enum"]):
        options = (each if isinstance(each, str) else marshal(each) for each in schema["enum"])
        yield field.unsupported(path or NO_FIELD, value, options)
    if isinstance(value, dict):
        yield from _size(schema, len(value), path, "Properties")
        yield from _parts(schema, value, path, old)
        yield from (field.required(joined(path, key)) for key in schema.get("required", ()) if key not in value)
        if schema.get(EMBEDDED):
            yield from (field.required(joined(path, key)) for key in ("apiVersion", "kind") if key not in value)


def repeated_items(schema: Json, value: Any, path: str = "") -> Errors:
    if isinstance(value, list) and schema.get(LIST_TYPE) in ("map", "set"):
        seen = Counter[bytes]()
        for index, item in enumerate(value):
            seen[key := item_key(schema, item)] += 1
            if seen[key] == 2:
                is_keyed = isinstance(item, dict) and LIST_KEYS in schema
                shown = {name: item[name] for name in sorted(schema[LIST_KEYS]) if name in item} if is_keyed else item
                yield field.duplicate(joined(path, index), shown)
    for name, inner, item, _ in parts_with_old(schema, value, ABSENT):
        if isinstance(item, dict | list):
            yield from repeated_items(inner, item, joined(path, name))


def _parts(schema: Json, value: Any, path: str, old: Any) -> Errors:
    for key, inner, item, earlier in parts_with_old(schema, value, old):
        yield from validate(inner, item, joined(path, key), earlier)


def _mistyped(path: str, wanted: str, found: str) -> FieldError:
    return field.wrong_type(path or NO_FIELD, found, f'{path} in body must be of type {wanted}: "{found}"')


def _type(schema: Json, value: Any, path: str) -> Errors:
    wanted = "integer,string" if schema.get(INT_OR_STRING) else schema.get("type", "")
    found = _TYPES.get(type(value), "null")
    if not wanted or found in wanted.split(",") or (wanted, found) == ("number", "integer"):
        return
    if value is None and schema.get("nullable"):
        return
    yield _mistyped(path, wanted, found)


def _out_of_bounds(path: str, value: Any, rule: str) -> FieldError:
    return invalid(path or NO_FIELD, value, f"{path} in body should {rule}")


def _string(schema: Json, text: str, path: str) -> Errors:
    if len(text) > schema.get("maxLength", len(text)):
        yield field.too_long(path, schema["maxLength"])
    elif len(text) < schema.get("minLength", 0):
        yield _out_of_bounds(path, text, f"be at least {schema['minLength']} chars long")
    elif "pattern" in schema and not compile_pattern(schema["pattern"]).search(text):
        yield _out_of_bounds(path, text, f"match '{schema['pattern']}'")
    if not has_format(schema.get("format", ""), text):
        yield _mistyped(path, schema["format"], text)


def _number(schema: Json, number: float, path: str) -> Errors:
    if (factor := schema.get("multipleOf")) and Fraction(str(number)) % Fraction(str(factor)):
        yield _out_of_bounds(path, number, f"be a multiple of {factor}")
    for key, word, sign in (("Minimum", "greater", 1), ("Maximum", "less", -1)):
        if (bound := schema.get(key.lower())) is not None:
            # A whole number is compared with the whole part of the bound.
            bound = int(bound) if isinstance(number, int) else bound
            is_strict = schema.get(f"exclusive{key}")
            if sign * number < sign * bound or (is_strict and number == bound):
                yield _out_of_bounds(path, number, f"be {word} than {'' if is_strict else 'or equal to '}{bound}")


def _size(schema: Json, count: int, path: str, parts: str) -> Errors:
    if count < (least := schema.get(f"min{parts}", 0)):
        yield _out_of_bounds(path, count, f"have at least {least} {parts.lower()}")
    if count > (most := schema.get(f"max{parts}", count)):
        yield field.too_many(path or NO_FIELD, count, most)


def _alternatives(schema: Json, value: Any, path: str) -> Errors:
    def failure(rule: str) -> FieldError:
        return invalid(NO_FIELD, "", f'"{path}" must {rule}')

    any_of, one_of, all_of = (
        [list(validate(inner, value, path)) for inner in schema.get(key, ())] for key in ("anyOf", "oneOf", "allOf")
    )
    if any_of and all(any_of):
        yield failure("validate at least one schema (anyOf)")
        yield from min(any_of, key=len)
    if one_of and (valid := one_of.count([])) != 1:
        found = f"{valid} valid alternatives" if valid else "none valid"
        yield failure(f"validate one and only one schema (oneOf). Found {found}")
        yield from min(one_of, key=len)
    if any(all_of):
        yield from (error for errors in all_of for error in errors)
        yield failure("validate all the schemas (allOf)" + (". None validated" if all(all_of) else ""))
    if "not" in schema and not any(validate(schema["not"], value, path)):
        yield failure("not validate the schema (not)")
