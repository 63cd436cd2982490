from collections.abc import Callable

from playground.cluster.apiserver.strategy import age_of, columns
from playground.cluster.kinds.job import validation
from playground.cluster.kinds.podspec.internal import internal_pod_spec
from playground.cluster.kinds.workload import (
    SELECTOR_MISMATCH,
    TEMPLATE_COLUMNS,
    Workload,
    template_cells,
)
from playground.machinery import field
from playground.machinery.clock import parse_timestamp
from playground.machinery.errors import BadRequest
from playground.machinery.field import Errors, invalid
from playground.machinery.go.durations import human_duration
from playground.machinery.go.golang import quote
from playground.machinery.metadata import shown_selector, validate_label_selector
from playground.machinery.names import dns_label_errors, label_value_errors
from playground.machinery.objects import Json, clone, has_condition, is_terminating, labels_of, name_of, uid_of
from playground.machinery.selectors import matches

_UID_LABEL = "batch.kubernetes.io/controller-uid"
_IMMUTABLE = "field is immutable"
_LARGEST_LIMIT = 2**31 - 1


class Job(Workload):
    columns = columns("NAME", "STATUS", "COMPLETIONS", "DURATION", "AGE", wide=TEMPLATE_COLUMNS)
    subresources = ("status",)

    def row(self, obj: Json, now_ms: int) -> list[str]:
        spec, status = obj["spec"], obj["status"]
        wanted = spec.get("completions", f"1 of {spec['parallelism']}" if spec["parallelism"] > 1 else 1)
        end_ms = parse_timestamp(status["completionTime"]) if "completionTime" in status else now_ms
        duration = human_duration(end_ms - parse_timestamp(status["startTime"])) if "startTime" in status else ""
        completions = f"{status.get('succeeded', 0)}/{wanted}"
        return [name_of(obj), _state(obj), completions, duration, age_of(obj, now_ms), *template_cells(obj)]

    def field_reader(self, path: str) -> Callable[[Json], str]:
        if path == "status.successful":
            return lambda job: str(job["status"].get("succeeded", 0))
        if path not in ("metadata.name", "metadata.namespace"):
            raise BadRequest(f"field label {quote(path)} not supported for Job")
        return super().field_reader(path)

    def set_defaults(self, obj: Json) -> None:
        spec = obj["spec"]
        validation.set_template_defaults(spec)
        if "parallelism" not in spec:
            spec.setdefault("completions", 1)
        defaults = {
            "parallelism": 1,
            "backoffLimit": _LARGEST_LIMIT if "backoffLimitPerIndex" in spec else 6,
            "completionMode": "NonIndexed",
            "suspend": False,
            "manualSelector": False,
            "podReplacementPolicy": "Failed" if "podFailurePolicy" in spec else "TerminatingOrFailed",
        }
        obj["spec"] = defaults | spec
        _inherit_labels(obj)

    def prepare_for_create(self, obj: Json) -> None:
        super().prepare_for_create(obj)
        spec = obj["spec"]
        if spec["manualSelector"]:
            return
        # In place, since the Job may share these labels.
        labels = spec["template"]["metadata"].setdefault("labels", {})
        for key, value in _generated_labels(obj).items():
            labels.setdefault(key, value)
        spec.setdefault("selector", {}).setdefault("matchLabels", {}).setdefault(_UID_LABEL, uid_of(obj))
        # The real server copies them only after validation, so that a bad one is reported once.
        if not any(map(label_value_errors, labels.values())):
            _inherit_labels(obj)

    def validate(self, obj: Json) -> Errors:
        spec, name = obj["spec"], obj["metadata"].get("name", "")
        selector, labels = spec.get("selector"), labels_of(spec["template"])
        selector_errors = list(validate_label_selector(selector, "spec.selector"))
        shown_labels = dict(sorted(labels.items())) or None
        if not spec["manualSelector"] and selector is not None:
            generated = _generated_labels(obj)
            for key, value in generated.items():
                path = f"spec.template.metadata.labels[{key}]"
                if key not in labels:
                    yield field.required(path, f"must be '{value}'")
                elif labels[key] != value:
                    yield invalid(path, shown_labels, f"must be '{value}'")
            if not selector_errors and not matches(selector, generated):
                yield invalid("spec.selector", _shown(selector), "`selector` not auto-generated")
        yield from validation.validate_job_spec(spec, "spec")
        yield from [field.required("spec.selector")] if selector is None else selector_errors
        if not selector_errors and not matches(selector, labels):
            yield invalid("spec.template.metadata.labels", shown_labels, SELECTOR_MISMATCH)
        last_host = f"{name}-{spec.get('completions', 0) - 1}"
        if validation.is_indexed(spec) and spec.get("completions", 0) > 0 and dns_label_errors(last_host):
            yield invalid("metadata.name", name, f"will not able to create pod with invalid DNS label: {last_host}")

    def validate_update(self, obj: Json, old: Json) -> Errors:
        yield from self.validate(obj)
        spec, before = obj["spec"], old["spec"]
        if (completions := spec.get("completions")) != before.get("completions"):
            if not validation.is_indexed(spec):
                yield invalid("spec.completions", completions, _IMMUTABLE)
            elif completions not in (None, spec["parallelism"]):
                yield invalid("spec.completions", completions, "can only be modified in tandem with spec.parallelism")
        yield from field.immutable("spec.selector", _shown(spec.get("selector")), before.get("selector"))
        may_be_steered = before["suspend"] and "startTime" not in old["status"]
        templates = [
            _without_steering(each) if may_be_steered else each for each in (spec["template"], before["template"])
        ]
        if templates[0] != templates[1]:
            shown = dict(sorted(spec["template"]["metadata"].items(), reverse=True))
            yield invalid("spec.template", shown | {"Spec": internal_pod_spec(spec["template"]["spec"])}, _IMMUTABLE)
        shown_as = {
            "podFailurePolicy": validation.shown_failure_policy,
            "successPolicy": validation.shown_success_policy,
        }
        for key in ("completionMode", "podFailurePolicy", "backoffLimitPerIndex", "managedBy", "successPolicy"):
            if (value := spec.get(key)) != before.get(key):
                yield invalid(f"spec.{key}", shown_as[key](value) if key in shown_as else value, _IMMUTABLE)


def outcome_of(job: Json) -> str:
    """`Complete` or `Failed`; empty while the Job has not finished."""
    return next((outcome for outcome in ("Complete", "Failed") if has_condition(job, outcome)), "")


def _state(job: Json) -> str:
    passing = (each for each in ("Suspended", "FailureTarget", "SuccessCriteriaMet") if has_condition(job, each))
    return outcome_of(job) or ("Terminating" if is_terminating(job) else next(passing, "Running"))


def _inherit_labels(job: Json) -> None:
    if labels := labels_of(job["spec"]["template"]):
        job["metadata"].setdefault("labels", labels)


def _generated_labels(job: Json) -> dict[str, str]:
    uid, name = uid_of(job), job["metadata"].get("name", "")
    return {"controller-uid": uid, "job-name": name, _UID_LABEL: uid, "batch.kubernetes.io/job-name": name}


def _shown(selector: Json | None) -> Json | None:
    if selector and "matchLabels" in selector:
        selector = selector | {"matchLabels": dict(sorted(selector["matchLabels"].items()))}
    return shown_selector(selector)


def _without_steering(template: Json) -> Json:
    """What cannot change even before a suspended Job has first run."""
    spec: Json = clone(template["spec"])
    for key in ("nodeSelector", "tolerations", "schedulingGates"):
        spec.pop(key, None)
    spec.setdefault("affinity", {}).pop("nodeAffinity", None)
    return spec
