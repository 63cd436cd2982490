"""Validation of a definition's schema: that it is structural, uses only what is supported, and has valid defaults."""

from playground.cluster.kinds.custom import keywords
from playground.cluster.kinds.custom.rule_types import as_resource
from playground.cluster.kinds.custom.rule_validation import validate_rule_fields, validate_rules
from playground.cluster.kinds.custom.rules import Rules
from playground.cluster.kinds.custom.schemas import (
    ABSENT,
    EMBEDDED,
    INT_OR_STRING,
    LIST_KEYS,
    LIST_TYPE,
    PRESERVES,
    RULES,
    alternatives,
    children,
    pruned,
)
from playground.machinery import field
from playground.machinery.field import Errors, forbidden, invalid, required
from playground.machinery.go.regexp import PatternError, compile_pattern
from playground.machinery.objects import Json

_TYPES = ("array", "boolean", "integer", "number", "object", "string")
_UNSUPPORTED = ("id", "additionalItems", "patternProperties", "definitions", "dependencies", "$ref")
_INT_OR_STRING = [{"type": "integer"}, {"type": "string"}]
_ONLY_OUTSIDE_ALTERNATIVES = {
    "type": "empty", "additionalProperties": "undefined", "default": "undefined", "title": "empty",
    "description": "empty", "nullable": "false", PRESERVES: "false", EMBEDDED: "false", INT_OR_STRING: "false",
    LIST_KEYS: "empty", LIST_TYPE: "undefined", "x-kubernetes-map-type": "undefined", RULES: "empty",
}  # fmt: skip
_PLACES = {"root": "at the root", "items": "for specified array items", "field": "for specified object fields"}


def validate_schema(schema: Json, path: str, *, has_status: bool) -> Errors:
    if has_status and schema.get("type", "object") != "object":
        why = 'only "object" is allowed as the type at the root if the status subresource is enabled'
        yield invalid(f"{path}.type", schema["type"], why)
    if schema.get("nullable"):
        yield forbidden(f"{path}.nullable", "nullable cannot be true at the root")
    unsupported = list(_validate_keywords(schema, path))
    if any(error.message.endswith((" is not supported", "not an array")) for error in unsupported):
        yield from unsupported
        return
    errors = sorted(_validate_structure(schema, path, "root"), key=str) or list(_validate_defaults(schema, path))
    yield from errors
    yield from unsupported
    if not errors and not unsupported:
        errors = list(validate_rules(as_resource(schema), path))
        yield from errors or _validate_defaults_by_rules(schema, path)


def _validate_structure(schema: Json, path: str, place: str) -> Errors:
    declared, properties = schema.get("type", ""), schema.get("properties", {})
    if declared == "array" and "items" not in schema:
        yield required(f"{path}.items", "must be specified")
    if schema.get(EMBEDDED) and declared != "object":
        why = f"must be object if {EMBEDDED} is true"
        yield invalid(f"{path}.type", declared, why) if declared else required(f"{path}.type", why)
    elif not (declared or schema.get(INT_OR_STRING) or schema.get(PRESERVES)):
        yield required(f"{path}.type", f"must not be empty {_PLACES[place]}")
    if schema.get(EMBEDDED) and not (schema.get(PRESERVES) or properties):
        yield required(f"{path}.properties", f"must not be empty if {EMBEDDED} is true without {PRESERVES}")
    for key in (PRESERVES, EMBEDDED):
        if schema.get(INT_OR_STRING) and schema.get(key):
            yield invalid(f"{path}.{key}", True, f"must be false if {INT_OR_STRING} is true")
    if place == "root":
        yield from _validate_root(schema, path)
    if place == "root" or schema.get(EMBEDDED):
        for key, wanted in (("apiVersion", "string"), ("kind", "string"), ("metadata", "object")):
            if key in properties and (found := properties[key].get("type", "")) != wanted:
                yield invalid(f"{path}.properties[{key}].type", found, f"must be {wanted}")
    yield from _validate_value_checks(schema, path)
    for inner, at in alternatives(schema, path):
        yield from _validate_completeness(inner, at, schema, path)
    for inner, at in children(schema, path):
        yield from _validate_structure(inner, at, "items" if at.endswith(".items") else "field")


def _validate_root(schema: Json, path: str) -> Errors:
    if schema.get("type", "object") != "object":
        yield invalid(f"{path}.type", schema["type"], "must be object at the root")
    if "additionalProperties" in schema:
        yield forbidden(f"{path}.additionalProperties", "must not be used at the root")
    metadata = schema.get("properties", {}).get("metadata", {})
    if metadata.keys() - {"type", "default", "properties"} or {*metadata.get("properties", ())} - {
        "name",
        "generateName",
    }:
        why = "must not specify anything other than name and generateName, but metadata is implicitly specified"
        yield forbidden(f"{path}.properties[metadata]", why)


def _validate_value_checks(schema: Json, path: str) -> Errors:
    try:
        if "pattern" in schema:
            compile_pattern(schema["pattern"])
    except PatternError as error:
        yield invalid(f"{path}.pattern", schema["pattern"], f"must be a valid regular expression, but isn't: {error}")
    for inner, at in alternatives(schema, path):
        if not (schema.get("anyOf") == _INT_OR_STRING and inner in _INT_OR_STRING):
            yield from _validate_alternative(inner, at)


def _validate_alternative(schema: Json, path: str) -> Errors:
    for key, wanted in _ONLY_OUTSIDE_ALTERNATIVES.items():
        if key in schema:
            yield forbidden(f"{path}.{key}", f"must be {wanted} to be structural")
    yield from _validate_value_checks(schema, path)
    for inner, at in children(schema, path):
        yield from _validate_alternative(inner, at)


def _validate_completeness(alternative: Json, at: str, schema: Json, path: str) -> Errors:
    """What an alternative speaks of must be declared outside it."""
    if not at.removeprefix(path).startswith(".") or "." in path.partition("openAPIV3Schema")[2]:
        return  # Kubernetes checks it only at the root.
    declared = {place for _, place in children(schema, "")}
    for _, place in children(alternative, ""):
        if place not in declared:
            yield required(path + place, f"because it is defined in {at}{place}")


def _validate_defaults(schema: Json, path: str) -> Errors:
    if "default" in schema:
        unknown: list[str] = []
        pruned(schema, schema["default"], unknown)
        if unknown:
            yield invalid(f"{path}.default", schema["default"], "must not have unknown fields")
        for error in keywords.validate(schema, schema["default"]):
            yield error._replace(field=f"{path}.default.{error.field.removeprefix(keywords.NO_FIELD)}".rstrip("."))
    for inner, at in children(schema, path):
        yield from _validate_defaults(inner, at)


def _validate_defaults_by_rules(schema: Json, path: str) -> Errors:
    if "default" in schema:
        yield from Rules().validate(schema, schema["default"], f"{path}.default", ABSENT, ())
    for inner, at in children(schema, path):
        yield from _validate_defaults_by_rules(inner, at)


def _validate_keywords(schema: Json, path: str) -> Errors:
    yield from (forbidden(f"{path}.{key}", f"{key} is not supported") for key in _UNSUPPORTED if key in schema)
    if schema.get("type") == "null":
        yield forbidden(f"{path}.type", "type cannot be set to null, use nullable as an alternative")
    if not isinstance(schema.get("items", {}), dict):
        yield forbidden(f"{path}.items", "items must be a schema object and not an array")
        return
    yield from field.one_of(f"{path}.type", schema.get("type"), _TYPES)
    if schema.get("uniqueItems"):
        why = "uniqueItems cannot be set to true since the runtime complexity becomes quadratic"
        yield forbidden(f"{path}.uniqueItems", why)
    if "properties" in schema and schema.get("additionalProperties", True) is not True:
        yield forbidden(f"{path}.additionalProperties", "additionalProperties and properties are mutual exclusive")
    for inner, at in (*children(schema, path), *alternatives(schema, path)):
        yield from _validate_keywords(inner, at)
    if schema.get(PRESERVES) is False:
        yield invalid(f"{path}.{PRESERVES}", False, "must be true or undefined")
    for key, wanted, options in (
        ("x-kubernetes-map-type", "object", ("atomic", "granular")),
        (LIST_TYPE, "array", ("atomic", "set", "map")),
    ):
        if key in schema and (found := schema.get("type", "")) != wanted:
            why = f"must be {wanted} if {key} is specified"
            yield invalid(f"{path}.type", found, why) if found else required(f"{path}.type", why)
        yield from field.one_of(f"{path}.{key}", schema.get(key), options)
    yield from _validate_list_keys(schema, path)
    yield from validate_rule_fields(schema, path)


def _validate_list_keys(schema: Json, path: str) -> Errors:
    list_type, keys, items = schema.get(LIST_TYPE), schema.get(LIST_KEYS, []), schema.get("items", {})
    if list_type == "set" and items.get("type") == "object" and items.get("x-kubernetes-map-type") != "atomic":
        why = f"must be atomic as item of a list with {LIST_TYPE}=set"
        yield invalid(f"{path}.items.x-kubernetes-map-type", None, why)
    if list_type != "map":
        if keys:
            why = f"must be map if {LIST_KEYS} is non-empty"
            yield invalid(f"{path}.{LIST_TYPE}", list_type, why) if list_type else required(f"{path}.{LIST_TYPE}", why)
        return
    if not keys:
        yield required(f"{path}.{LIST_KEYS}", f"must not be empty if {LIST_TYPE} is map")
    if items.get("type") != "object":
        yield invalid(
            f"{path}.items.type", items.get("type", ""), f"must be object if parent array's {LIST_TYPE} is map"
        )
        return
    for key in keys:
        inner, at = items.get("properties", {}).get(key), f"{path}.items.properties[{key}]"
        if inner is None:
            yield invalid(f"{path}.{LIST_KEYS}", keys, "entries must all be names of item properties")
        elif inner.get("type") in ("array", "object"):
            yield invalid(f"{at}.type", "object", f"must be a scalar type if parent array's {LIST_TYPE} is map")
        elif key not in items.get("required", ()) and "default" not in inner:
            why = f"this property is in {LIST_KEYS}, so it must have a default or be a required property"
            yield required(f"{at}.default", why)
