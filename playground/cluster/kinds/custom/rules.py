"""Checking a value against the CEL rules of its schema."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from playground.cluster.kinds.custom.keywords import NO_FIELD, is_unchanged, joined
from playground.cluster.kinds.custom.rule_types import type_of, value_of
from playground.cluster.kinds.custom.schemas import ABSENT, RULES, field_schema, parts_with_old, values_schema
from playground.machinery import field
from playground.machinery.cel.checker import Expression, compile_expression
from playground.machinery.cel.evaluation import evaluate, evaluate_message
from playground.machinery.cel.types import DYN, optional_of
from playground.machinery.cel.values import NONE, Budget, CostExceeded, EvaluationError, some
from playground.machinery.field import Errors, FieldError, invalid
from playground.machinery.objects import Json

_BLOCKING = tuple(f"FieldValue{each}" for each in ("NotSupported", "Required", "TooLong", "TooMany", "TypeInvalid"))
_NOT_CHECKED = (
    "some validation rules were not checked because the object was invalid; "
    "correct the existing errors to complete validation"
)
_STEP = re.compile(r"\.([^.\[\]]+)|\['([^']*)'\]")


def compile_rule(schema: Json, rule: Json, key: str) -> Expression:
    """The rule itself, or its `messageExpression`."""
    own = type_of(schema) or DYN
    return compile_expression(
        rule[key], {"self": own, "oldSelf": optional_of(own) if rule.get("optionalOldSelf") else own}
    )


def resolve_field_path(schema: Json, text: str, path: str = "") -> tuple[str, Json] | None:
    """Where a path such as `.limits['cpu']` leads from `path`, and the schema there."""
    if _STEP.sub("", text):
        return None
    for plain, quoted in _STEP.findall(text):
        if (inner := field_schema(schema, key := plain or quoted)) is None:
            return None
        path, schema = joined(path, key) if values_schema(schema) is None else f"{path}[{key}]", inner
    return path, schema


class Rules:
    """Those of one schema. Each is compiled when it is first needed."""

    def __init__(self) -> None:
        self._compiled: dict[tuple[int, str], Expression] = {}

    def validate(self, schema: Json, value: Any, path: str, old: Any, earlier_errors: Iterable[FieldError]) -> Errors:
        if any(error.reason in _BLOCKING for error in earlier_errors):
            yield invalid(NO_FIELD, None, _NOT_CHECKED)
            return
        with suppress(CostExceeded):
            yield from self._walk(schema, value, path, old, Budget(), is_ratcheted=False)

    def _walk(self, schema: Json, value: Any, path: str, old: Any, budget: Budget, *, is_ratcheted: bool) -> Errors:
        if value is None:
            return
        is_ratcheted = is_ratcheted or is_unchanged(value, old)
        if RULES in schema:
            own, earlier = value_of(schema, value), None if old is ABSENT else value_of(schema, old)
            for rule in schema[RULES]:
                is_transition = "oldSelf" in self._expression(schema, rule, "rule").names
                if rule.get("optionalOldSelf"):
                    maybe = NONE if earlier is None else some(earlier)
                    yield from self._check(schema, rule, {"self": own, "oldSelf": maybe}, path, budget)
                elif earlier is not None if is_transition else not is_ratcheted:
                    yield from self._check(schema, rule, {"self": own, "oldSelf": earlier}, path, budget)
        is_map = values_schema(schema) is not None
        for key, inner, item, before in parts_with_old(schema, value, old):
            at = f"{path}[{key}]" if is_map else joined(path, key)
            yield from self._walk(inner, item, at, before, budget, is_ratcheted=is_ratcheted)

    def _expression(self, schema: Json, rule: Json, key: str) -> Expression:
        if (id(rule), key) not in self._compiled:
            self._compiled[id(rule), key] = compile_rule(schema, rule, key)
        return self._compiled[id(rule), key]

    def _check(self, schema: Json, rule: Json, variables: Json, path: str, budget: Budget) -> Errors:
        type_, title = schema.get("type", ""), (rule.get("message") or rule["rule"]).strip()
        budget.begin_expression()
        try:
            if evaluate(self._expression(schema, rule, "rule"), variables, budget) is True:
                return
        except CostExceeded as error:
            why = f"'{error}': no further validation rules will be run due to call cost exceeds limit for rule: {title}"
            if budget.is_used_up:
                why = "validation failed due to running out of cost budget, no further validation rules will be run"
            yield invalid(path or NO_FIELD, type_, why)
            raise
        except EvaluationError as error:
            why = f"{error} evaluating rule: {title}"
            if str(error).startswith("no such overload"):
                why = f"'{error}': call arguments did not match a supported operator, function or macro signature"
                why += f" for rule: {title}"
            yield invalid(path or NO_FIELD, type_, why)
            return
        message = title if rule.get("message") else f"failed rule: {title}"
        if rule.get("messageExpression"):
            message = (
                evaluate_message(self._expression(schema, rule, "messageExpression"), variables, budget) or message
            )
        at = (resolve_field_path(schema, rule.get("fieldPath", ""), path) or (path,))[0] or NO_FIELD
        yield {
            "FieldValueForbidden": field.forbidden(at, message),
            "FieldValueRequired": field.required(at, message),
            "FieldValueDuplicate": field.duplicate(at, type_),
        }.get(rule.get("reason", ""), invalid(at, type_, message))
