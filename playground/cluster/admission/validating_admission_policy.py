"""ValidatingAdmissionPolicies, each through its bindings and with their parameters."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from playground.cluster.admission.reviewed_request import ReviewedRequest
from playground.cluster.apiserver.admission import Attributes, ConfigurablePlugin, configured_refusal
from playground.cluster.apiserver.reader import Reader
from playground.cluster.kinds.admission_registration.expressions import Variables, compiled, variables_of
from playground.machinery.cel.evaluation import evaluate, evaluate_message
from playground.machinery.cel.values import EvaluationError, Lazy
from playground.machinery.errors import Forbidden, Invalid, RequestEntityTooLarge
from playground.machinery.objects import Json, labels_of, name_of
from playground.machinery.selectors import matches

_BINDING = "ValidatingAdmissionPolicyBinding"
_ERRORS = {"Forbidden": Forbidden, "Invalid": Invalid, "RequestEntityTooLarge": RequestEntityTooLarge}


class _Failure(NamedTuple):
    message: str
    reason: str = "Invalid"


class _Misconfigured(Exception):
    pass


class ValidatingAdmissionPolicy(ConfigurablePlugin):
    def validate(self, api: Reader, write: Attributes) -> None:
        if not api.store.of_kind(_BINDING) or (request := ReviewedRequest(api, write)).is_exempt:
            return
        denials = []
        for binding in api.list(_BINDING):
            policy = api.find("ValidatingAdmissionPolicy", "", binding["spec"]["policyName"])
            if not policy or not _matches(request, policy["spec"]["matchConstraints"]):
                continue
            spec, actions = policy["spec"], binding["spec"]["validationActions"]
            title = f"ValidatingAdmissionPolicy '{name_of(policy)}'"
            try:
                kind = _parameter_kind(api, spec)
                title += f" with binding '{name_of(binding)}'"
                if "matchResources" in binding["spec"] and not _matches(request, binding["spec"]["matchResources"]):
                    continue
                parameters = _parameters(api, request, kind, binding["spec"].get("paramRef"))
            except _Misconfigured as error:
                denials += [(title, _Failure(str(error)))] if spec["failurePolicy"] == "Fail" else []
                continue
            failures = [failure for each in parameters for failure in _failures(request, spec, each)]
            if "Deny" in actions:
                denials += [(title, failure) for failure in failures]
            elif "Warn" in actions and write.warn:
                write.warn(f"Validation failed for {title}: {failure.message}" for failure in failures)
        if denials:
            title, failure = denials[0]
            refusal = write.forbidden(message := f"{title} denied request: {failure.message}")
            details = refusal.details | {"causes": [{"message": message}]}
            raise configured_refusal(_ERRORS[failure.reason](refusal.message, details))


def _matches(request: ReviewedRequest, match: Json) -> bool:
    included, excluded = (
        [request.meets(rule, match["matchPolicy"]) for rule in match.get(key, ())]
        for key in ("resourceRules", "excludeResourceRules")
    )
    return (any(included) or not included) and not any(excluded) and request.is_selected(match)


def _parameter_kind(api: Reader, spec: Json) -> str | None:
    if not (wanted := spec.get("paramKind")):
        return None
    if kind := api.registry.find(wanted["apiVersion"], wanted["kind"]):
        return kind.resource.kind_id
    shown = f"{'' if '/' in wanted['apiVersion'] else '/'}{wanted['apiVersion']}, Kind={wanted['kind']}"
    raise _Misconfigured(f"failed to configure policy: failed to find resource referenced by paramKind: '{shown}'")


def _parameters(api: Reader, request: ReviewedRequest, kind: str | None, reference: Json | None) -> list[Json | None]:
    """The policy is evaluated once for each."""
    if not kind or not reference:
        return [None]
    is_namespaced = api.registry.resource_of(kind).namespaced
    namespace = reference.get("namespace", request.namespace if is_namespaced else "")
    found: list[Json | None] = [
        each
        for each in api.list(kind, namespace)
        if (
            name_of(each) == reference["name"]
            if "name" in reference
            else matches(reference["selector"], labels_of(each))
        )
    ]
    if is_namespaced and not namespace:
        why = "cannot use namespaced paramRef in policy binding that matches cluster-scoped resources"
    elif namespace and not is_namespaced:
        why = "paramRef.namespace must not be provided for a cluster-scoped `paramKind`"
    elif not found and reference["parameterNotFoundAction"] == "Deny":
        why = "no params found for policy binding with `Deny` parameterNotFoundAction"
    else:
        return found
    raise _Misconfigured(f"failed to configure binding: {why}")


def _failures(request: ReviewedRequest, spec: Json, parameter: Json | None) -> Iterator[_Failure]:
    declared, has_params = variables_of(spec), "paramKind" in spec
    scope = request.variables | ({"params": parameter} if has_params else {})
    values = {
        name: partial(_variable, request, scope, declared[: index + 1]) for index, (name, _) in enumerate(declared)
    }
    scope["variables"] = Lazy(dict(values))
    errors_count = spec["failurePolicy"] == "Fail"
    try:
        checks = spec.get("validations", ()) if request.meets_conditions(spec, scope) else ()
    except EvaluationError as error:
        yield from [_Failure(str(error))] * errors_count
        return
    for check in checks:
        try:
            if request.evaluate(check["expression"], scope, declared) is True:
                continue
        except EvaluationError as error:
            yield from [_Failure(str(error))] * errors_count
            continue
        message = check.get("message", "").strip() or f"failed expression: {check['expression'].strip()}"
        if source := check.get("messageExpression"):
            message = evaluate_message(compiled(source, declared, has_params), scope, request.budget) or message
        yield _Failure(message, check.get("reason", "Invalid"))


def _variable(request: ReviewedRequest, scope: Json, declared: Variables) -> Any:
    """The value of the last one."""
    name, source = declared[-1]
    try:
        return evaluate(compiled(source, declared[:-1], "params" in scope), scope, request.budget)
    except (EvaluationError, RecursionError) as error:
        raise EvaluationError(f'composited variable "{name}" fails to evaluate: {error}') from None
