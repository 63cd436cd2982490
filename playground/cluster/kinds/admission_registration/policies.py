import re

from playground.cluster.apiserver.strategy import UNSET, Strategy, age_of, columns
from playground.cluster.kinds.admission_registration.expressions import (
    validate_expression,
    validate_match_conditions,
    variables_of,
)
from playground.cluster.kinds.admission_registration.matching import (
    set_match_defaults,
    validate_rules,
    validate_selectors,
)
from playground.machinery import field
from playground.machinery.cel.types import BOOL, STRING, named
from playground.machinery.field import Errors, each_invalid, forbidden, invalid, items, required
from playground.machinery.metadata import validate_label_selector
from playground.machinery.names import dns_subdomain_errors
from playground.machinery.objects import Json, name_of
from playground.machinery.selectors import selector_as_go


class ValidatingAdmissionPolicy(Strategy):
    columns = columns("NAME", "VALIDATIONS", "PARAMKIND", "AGE")
    subresources = ("status",)
    has_generation = True

    def row(self, obj: Json, now_ms: int) -> list[str]:
        kind = obj["spec"].get("paramKind")
        shown = f"{kind['apiVersion']}/{kind['kind']}" if kind else UNSET
        return [name_of(obj), str(len(obj["spec"].get("validations", ()))), shown, age_of(obj, now_ms)]

    def set_defaults(self, obj: Json) -> None:
        obj["spec"].setdefault("failurePolicy", "Fail")
        if "matchConstraints" in obj["spec"]:
            set_match_defaults(obj["spec"]["matchConstraints"])

    def validate(self, obj: Json) -> Errors:
        spec, has_params = obj["spec"], "paramKind" in obj["spec"]
        yield from field.one_of("spec.failurePolicy", spec["failurePolicy"], ("Fail", "Ignore"))
        for key in ("apiVersion", "kind") if has_params else ():
            if not spec["paramKind"].get(key):
                yield required(f"spec.paramKind.{key}")
        if (match := spec.get("matchConstraints")) is None:
            yield required("spec.matchConstraints")
        else:
            yield from validate_selectors(match, "spec.matchConstraints")
            yield from validate_rules(match, "spec.matchConstraints")
            if "resourceRules" not in match:
                yield required("spec.matchConstraints.resourceRules")
        yield from validate_match_conditions(spec, "spec", has_params)
        variables = variables_of(spec)
        for index, (name, source) in enumerate(variables):
            if not re.fullmatch("[_a-zA-Z][_a-zA-Z0-9]*", name):
                yield invalid(f"spec.variables[{index}].name", name, "must be a valid CEL identifier")
            yield from validate_expression(source, f"spec.variables[{index}].expression", variables[:index], has_params)
        if not spec.keys() & {"validations", "auditAnnotations"}:
            for key in ("validations", "auditAnnotations"):
                yield required(f"spec.{key}", "validations or auditAnnotations must contain at least one item")
        for check, at in items(spec, "validations", "spec"):
            yield from validate_expression(check["expression"], f"{at}.expression", variables, has_params, BOOL)
            if source := check.get("messageExpression"):
                yield from validate_expression(source, f"{at}.messageExpression", variables, has_params, STRING)
            if "\n" in check.get("message", "").strip():
                yield invalid(f"{at}.message", check["message"], "must not contain line breaks")
            yield from field.one_of(
                f"{at}.reason", check.get("reason"), ("Forbidden", "Invalid", "RequestEntityTooLarge")
            )
        for note, at in items(spec, "auditAnnotations", "spec"):
            wanted = STRING, named("null_type")
            yield from validate_expression(
                note["valueExpression"], f"{at}.valueExpression", variables, has_params, *wanted
            )


class ValidatingAdmissionPolicyBinding(Strategy):
    columns = columns("NAME", "POLICYNAME", "PARAMREF", "AGE")
    has_generation = True

    def row(self, obj: Json, now_ms: int) -> list[str]:
        reference = obj["spec"].get("paramRef", {})
        if "name" in reference:
            shown = f"{reference.get('namespace', '*')}/{reference['name']}"
        else:
            shown = selector_as_go(reference["selector"]) if reference else UNSET
        return [name_of(obj), obj["spec"]["policyName"], shown, age_of(obj, now_ms)]

    def set_defaults(self, obj: Json) -> None:
        if "matchResources" in obj["spec"]:
            set_match_defaults(obj["spec"]["matchResources"])

    def validate(self, obj: Json) -> Errors:
        spec = obj["spec"]
        if name := spec.get("policyName"):
            yield from each_invalid("spec.policyName", name, dns_subdomain_errors(name))
        else:
            yield required("spec.policyName")
        if "paramRef" in spec:
            yield from _validate_reference(spec["paramRef"], "spec.paramRef")
        if "matchResources" in spec:
            yield from validate_selectors(spec["matchResources"], "spec.matchResources")
            yield from validate_rules(spec["matchResources"], "spec.matchResources")
        actions = spec.get("validationActions", [])
        for index, (action, at) in enumerate(items(spec, "validationActions", "spec")):
            yield from field.one_of(at, action, ("Audit", "Deny", "Warn"))
            if action in actions[:index]:
                yield field.duplicate(at, action)
        if {"Deny", "Warn"} <= set(actions):
            why = "repeating the same validation failure information in the API response and headers serves no purpose"
            yield invalid("spec.validationActions", actions, f"must not contain both Deny and Warn ({why})")
        if not actions:
            yield required("spec.validationActions", "at least one validation action is required")


def _validate_reference(reference: Json, path: str) -> Errors:
    yield from validate_label_selector(reference.get("selector"), f"{path}.selector")
    if "name" in reference and "selector" in reference:
        yield from (
            forbidden(f"{path}.{key}", "name and selector are mutually exclusive") for key in ("name", "selector")
        )
    elif not reference.keys() & {"name", "selector"}:
        yield required(path, "one of name or selector must be specified")
    if action := reference.get("parameterNotFoundAction"):
        yield from field.one_of(f"{path}.parameterNotFoundAction", action, ("Deny", "Allow"))
    else:
        yield required(f"{path}.parameterNotFoundAction")
