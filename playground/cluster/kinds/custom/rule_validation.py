"""Validation of the CEL rules in a definition: whether they compile, and what they may cost."""

from playground.cluster.kinds.custom.rule_types import least_bytes, type_of
from playground.cluster.kinds.custom.rules import compile_rule, resolve_field_path
from playground.cluster.kinds.custom.schemas import LIST_TYPE, RULES, children, values_schema
from playground.machinery import field
from playground.machinery.cel.checker import Expression
from playground.machinery.cel.syntax import CompileError
from playground.machinery.cel.types import BOOL, STRING
from playground.machinery.field import Errors, forbidden, invalid
from playground.machinery.objects import REQUEST_BYTES, Json

_RULE_LIMIT = 10_000_000
_SCHEMA_LIMIT = 100_000_000
_MOST_BLAMED = 4
_REASONS = ("FieldValueDuplicate", "FieldValueForbidden", "FieldValueInvalid", "FieldValueRequired")


def validate_rule_fields(schema: Json, path: str) -> Errors:
    for rule, at in field.items(schema, RULES, path):
        message = rule.get("message", "")
        if not rule["rule"].strip():
            yield field.required(f"{at}.rule", "rule is not specified")
        elif message and not message.strip():
            yield invalid(f"{at}.message", message, "must be non-empty if specified")
        elif "\n" in message.strip():
            yield invalid(f"{at}.message", message, "must not contain line breaks")
        yield from field.one_of(f"{at}.reason", rule.get("reason"), _REASONS)
        if not resolve_field_path(schema, rule.get("fieldPath", "")):
            yield invalid(f"{at}.fieldPath", rule["fieldPath"], "must be a valid path")


def validate_rules(schema: Json, path: str) -> Errors:
    costs: dict[str, int] = {}
    yield from _validate_below(schema, path, 1, "", costs)
    if (total := sum(costs.values())) > _SCHEMA_LIMIT:
        why = "contributed to estimated rule cost total exceeding cost limit for entire OpenAPIv3 schema"
        dearest = sorted(costs, key=lambda at: -costs[at])[:_MOST_BLAMED]
        yield from (forbidden(at, why) for at in dearest if costs[at] >= _SCHEMA_LIMIT // 100)
        subject = "x-kubernetes-validations estimated rule cost total for entire OpenAPIv3 schema"
        yield forbidden(path, _too_costly(subject, total / _SCHEMA_LIMIT))


def _validate_below(schema: Json, path: str, most: int | None, unpaired_list: str, costs: dict[str, int]) -> Errors:
    """`most` is how often the schema's values can occur in one object, if that is bounded."""
    times = REQUEST_BYTES // (least_bytes(schema) + 1) if most is None else most
    for rule, at in field.items(schema, RULES, path):
        if type_of(schema) is None:
            why = "rule declared on schema that does not support validation rules type"
            yield invalid(
                f"{at}.rule",
                _as_go(rule),
                f"{why}: '{schema.get('type', '')}' x-kubernetes-preserve-unknown-fields: 'true'",
            )
            continue
        for key in ("rule", "messageExpression"):
            compiled = _compiled(schema, rule, key) if rule.get(key) else None
            if isinstance(compiled, str):
                yield invalid(f"{at}.{key}", _as_go(rule), compiled)
                break
            if compiled:
                cost = costs[f"{at}.{key}"] = compiled.cost * (times if key == "rule" else 1)
                if cost > _RULE_LIMIT:
                    yield forbidden(f"{at}.{key}", _too_costly(f"estimated {key} cost", cost / _RULE_LIMIT))
            if compiled and key == "rule":
                yield from _validate_transition(rule, at, compiled, unpaired_list)
    if schema.get("type") == "array" or values_schema(schema) is not None:
        bound = schema.get("maxItems" if schema.get("type") == "array" else "maxProperties")
        most = None if bound is None or most is None else bound * most
    if schema.get("type") == "array" and schema.get(LIST_TYPE) != "map":
        unpaired_list = unpaired_list or path
    for inner, at in children(schema, path):
        yield from _validate_below(inner, at, most, unpaired_list, costs)


def _compiled(schema: Json, rule: Json, key: str) -> Expression | str:
    """The expression, or what is wrong with it."""
    try:
        expression = compile_rule(schema, rule, key)
    except CompileError as error:
        return f"{'' if key == 'rule' else f'{key} '}compilation failed: {error}"
    if key == "rule":
        return expression if expression.type == BOOL else "cel expression must evaluate to a bool"
    return expression if expression.type == STRING else "messageExpression must evaluate to a string"


def _validate_transition(rule: Json, at: str, expression: Expression, unpaired_list: str) -> Errors:
    if "oldSelf" not in expression.names:
        if "optionalOldSelf" in rule:
            yield invalid(
                f"{at}.optionalOldSelf", rule["optionalOldSelf"], "may not be set if oldSelf is not used in rule"
            )
    elif unpaired_list:
        why = f"oldSelf cannot be used on the uncorrelatable portion of the schema within {unpaired_list}"
        yield invalid(f"{at}.rule", rule["rule"], why)


def _too_costly(subject: str, factor: float) -> str:
    shown = "more than 100" if factor > 100 else f"{factor:f}" if factor < 1.5 else f"{factor:.1f}"
    return (
        f"{subject} exceeds budget by factor of {shown}x (try simplifying the rule, or adding maxItems, "
        "maxProperties, and maxLength where arrays, maps, and strings are declared)"
    )


def _as_go(rule: Json) -> Json:
    zeros = {
        "rule": "",
        "message": "",
        "messageExpression": "",
        "reason": None,
        "fieldPath": "",
        "optionalOldSelf": None,
    }
    return {key[0].upper() + key[1:]: rule.get(key, zero) for key, zero in zeros.items()}
