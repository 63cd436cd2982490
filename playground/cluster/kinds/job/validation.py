"""A Job's spec, which a CronJob holds as a template too."""

from playground.cluster.kinds.job.indexes import parse_indexes
from playground.cluster.kinds.networking.syntax import validate_controller_name
from playground.cluster.kinds.podspec.defaults import set_pod_spec_defaults
from playground.cluster.kinds.workload import validate_pod_template
from playground.machinery import field
from playground.machinery.core.pod_spec import all_containers
from playground.machinery.field import Errors, each_invalid, invalid, items, non_negative, required
from playground.machinery.names import qualified_name_errors
from playground.machinery.objects import Json, dig

_COUNTS = (
    *("parallelism", "completions", "activeDeadlineSeconds", "backoffLimit", "ttlSecondsAfterFinished"),
    *("backoffLimitPerIndex", "maxFailedIndexes"),
)
_MOST_INDEXES = 100_000
_NEEDS_INDEXES = "requires indexed completion mode"
_ACTIONS = ("Count", "FailIndex", "FailJob", "Ignore")


def set_template_defaults(spec: Json) -> None:
    set_pod_spec_defaults(spec["template"]["spec"])
    for rule in dig(spec, "podFailurePolicy", "rules", default=()):
        for pattern in rule.get("onPodConditions", ()):
            pattern["status"] = pattern.get("status") or "True"


def is_indexed(spec: Json) -> bool:
    return spec.get("completionMode") == "Indexed"


def shown_failure_policy(policy: Json | None) -> Json | None:
    return policy and {"Rules": [_shown_rule(rule) for rule in policy["rules"] or ()] or None}


def shown_success_policy(policy: Json | None) -> Json | None:
    return policy and {
        "Rules": [_shown_fields(rule, "succeededIndexes", "succeededCount") for rule in policy["rules"] or ()] or None
    }


def validate_job_spec(spec: Json, path: str) -> Errors:
    for key in _COUNTS:
        yield from non_negative(f"{path}.{key}", spec.get(key))
    if "maxFailedIndexes" in spec and "backoffLimitPerIndex" not in spec:
        yield required(f"{path}.backoffLimitPerIndex", "when maxFailedIndexes is specified")
    if "managedBy" in spec:
        yield from validate_controller_name(spec["managedBy"], f"{path}.managedBy")
    yield from field.one_of(f"{path}.completionMode", spec.get("completionMode"), ("NonIndexed", "Indexed"))
    yield from _validate_indexes(spec, path)
    for rule, at in items(spec.get("podFailurePolicy", {}), "rules", f"{path}.podFailurePolicy"):
        yield from _validate_failure_rule(rule, spec, at)
    if "successPolicy" in spec:
        yield from _validate_success_policy(spec, f"{path}.successPolicy")
    replacements = ["Failed"] if "podFailurePolicy" in spec else ["Failed", "TerminatingOrFailed"]
    yield from field.one_of(f"{path}.podReplacementPolicy", spec.get("podReplacementPolicy"), replacements)
    yield from validate_pod_template(spec["template"], f"{path}.template")
    policy, at = spec["template"]["spec"]["restartPolicy"], f"{path}.template.spec.restartPolicy"
    if policy == "Always":
        yield required(at, 'valid values: "OnFailure", "Never"')
    elif policy not in ("OnFailure", "Never"):
        yield field.unsupported(at, policy, ("OnFailure", "Never"))
    elif "podFailurePolicy" in spec and policy != "Never":
        yield invalid(at, policy, 'only "Never" is supported when podFailurePolicy is specified')


def _validate_indexes(spec: Json, path: str) -> Errors:
    if not is_indexed(spec):
        for key in ("backoffLimitPerIndex", "maxFailedIndexes"):
            if key in spec and "completionMode" in spec:
                yield invalid(f"{path}.{key}", spec[key], _NEEDS_INDEXES)
        return
    if "completions" not in spec:
        yield required(f"{path}.completions", "when completion mode is Indexed")
    if spec.get("parallelism", 0) > _MOST_INDEXES:
        why = f"must be less than or equal to {_MOST_INDEXES} when completion mode is Indexed"
        yield invalid(f"{path}.parallelism", spec["parallelism"], why)
    if {"completions", "maxFailedIndexes"} <= spec.keys() and spec["maxFailedIndexes"] > spec["completions"]:
        yield invalid(f"{path}.maxFailedIndexes", spec["maxFailedIndexes"], "must be less than or equal to completions")


def _validate_failure_rule(rule: Json, spec: Json, path: str) -> Errors:
    if not rule["action"]:
        yield required(f"{path}.action", _valid_values(*_ACTIONS))
    elif rule["action"] == "FailIndex" and "backoffLimitPerIndex" not in spec:
        yield invalid(f"{path}.action", "FailIndex", "requires the backoffLimitPerIndex to be set")
    else:
        yield from field.one_of(f"{path}.action", rule["action"], _ACTIONS)
    if "onExitCodes" in rule:
        names = [container["name"] for container in all_containers(spec["template"]["spec"])]
        yield from _validate_exit_codes(rule["onExitCodes"], names, f"{path}.onExitCodes")
    for pattern, at in items(rule, "onPodConditions", path):
        yield from each_invalid(f"{at}.type", pattern["type"], qualified_name_errors(pattern["type"]))
        yield from field.one_of(f"{at}.status", pattern["status"], ("False", "True", "Unknown"))
    if "onExitCodes" in rule and "onPodConditions" in rule:
        yield _invalid_rule(path, "specifying both OnExitCodes and OnPodConditions is not supported")
    elif "onExitCodes" not in rule and "onPodConditions" not in rule:
        yield _invalid_rule(path, "specifying one of OnExitCodes and OnPodConditions is required")


def _validate_exit_codes(codes: Json, container_names: list[str], path: str) -> Errors:
    if codes["operator"]:
        yield from field.one_of(f"{path}.operator", codes["operator"], ("In", "NotIn"))
    else:
        yield required(f"{path}.operator", _valid_values("In", "NotIn"))
    if "containerName" in codes and codes["containerName"] not in container_names:
        why = "must be one of the container or initContainer names in the pod template"
        yield invalid(f"{path}.containerName", codes["containerName"], why)
    if not (values := codes["values"]):
        yield invalid(f"{path}.values", values, "at least one value is required")
        return
    seen = set()
    for value, at in items(codes, "values", path):
        if codes["operator"] == "In" and value == 0:
            yield invalid(at, value, "must not be 0 for the In operator")
        if value in seen:
            yield field.duplicate(at, value)
        seen.add(value)
    if values != sorted(values):
        yield invalid(f"{path}.values", values, "must be ordered")


def _validate_success_policy(spec: Json, path: str) -> Errors:
    policy, completions = spec["successPolicy"], spec.get("completions", 0)
    if not is_indexed(spec):
        yield invalid(path, shown_success_policy(policy), _NEEDS_INDEXES)
        return
    if not policy["rules"]:
        yield required(f"{path}.rules", "at least one rules must be specified when the successPolicy is specified")
    for rule, at in items(policy, "rules", path):
        if not rule:
            yield required(at, "at least one of succeededCount or succeededIndexes must be specified")
        total, count = 0, rule.get("succeededCount", 0)
        try:
            total = sum(map(len, parse_indexes(rule.get("succeededIndexes", ""), completions)))
        except ValueError as error:
            yield invalid(
                f"{at}.succeededIndexes", rule["succeededIndexes"], f"error parsing succeededIndexes: {error}"
            )
        yield from non_negative(f"{at}.succeededCount", count)
        if count > completions:
            why = f"must be less than or equal to {completions} (the number of specified completions)"
            yield invalid(f"{at}.succeededCount", count, why)
        if "succeededIndexes" in rule and count > total:
            why = (
                f"must be less than or equal to {total} (the number of indexes in the specified succeededIndexes field)"
            )
            yield invalid(f"{at}.succeededCount", count, why)


def _invalid_rule(path: str, detail: str) -> field.FieldError:
    """The rule itself is not shown."""
    return field.FieldError(path, "FieldValueInvalid", f"Invalid value: {detail}")


def _valid_values(*values: str) -> str:
    return "valid values: [" + " ".join(f'"{value}"' for value in values) + "]"


def _shown_fields(struct: Json, *keys: str) -> Json:
    return {key[0].upper() + key[1:]: struct.get(key) for key in keys}


def _shown_rule(rule: Json) -> Json:
    codes = rule.get("onExitCodes")
    return {
        "Action": rule["action"],
        "OnExitCodes": codes and _shown_fields(codes, "containerName", "operator", "values"),
        "OnPodConditions": [_shown_fields(each, "type", "status") for each in rule.get("onPodConditions", ())] or None,
    }
