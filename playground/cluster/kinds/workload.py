"""What the kinds that make pods from a template have in common."""

from collections.abc import Iterable
from typing import ClassVar

from playground.cluster.apiserver.strategy import NONE, Strategy
from playground.cluster.kinds.podspec.defaults import set_pod_spec_defaults
from playground.cluster.kinds.podspec.validation import validate_pod_annotations, validate_pod_spec
from playground.cluster.kinds.podspec.warnings import pod_warnings
from playground.machinery import field
from playground.machinery.field import Errors, each_invalid, invalid
from playground.machinery.metadata import (
    name_warnings,
    shown_selector,
    validate_annotations,
    validate_label_selector,
    validate_labels,
)
from playground.machinery.names import percent_errors
from playground.machinery.objects import Json, annotations_of, labels_of
from playground.machinery.selectors import format_selector, matches, selector_of

TEMPLATE_COLUMNS = ("CONTAINERS", "IMAGES", "SELECTOR")
SELECTOR_MISMATCH = "`selector` does not match template `labels`"


class Workload(Strategy):
    has_generation = True
    warns_of_name: ClassVar[bool] = True
    """Whether a new object gets a warning if its name is no DNS label."""

    def set_defaults(self, obj: Json) -> None:
        set_pod_spec_defaults(obj["spec"]["template"]["spec"])

    def validate_update(self, obj: Json, old: Json) -> Errors:
        yield from self.validate(obj)
        yield from immutable_selector(obj, old)

    def warnings(self, obj: Json, old: Json | None) -> Iterable[str]:
        if old is None and self.warns_of_name:
            yield from name_warnings(obj, "Pod names and hostnames")
        if old is None or obj["spec"]["template"] != old["spec"]["template"]:
            yield from pod_warnings(obj["spec"]["template"], "spec.template.")


def template_cells(obj: Json) -> list[str]:
    containers = obj["spec"]["template"]["spec"]["containers"]
    return [
        ",".join(container["name"] for container in containers),
        ",".join(container.get("image", "") for container in containers),
        format_selector(selector_of(obj)) or NONE,
    ]


def counts(status: Json, *keys: str) -> list[str]:
    return [str(status.get(key, 0)) for key in keys]


def immutable_selector(obj: Json, old: Json) -> Errors:
    return field.immutable("spec.selector", shown_selector(obj["spec"]["selector"]), old["spec"]["selector"])


def validate_replicated(spec: Json) -> Errors:
    """The selector and template of a Deployment or ReplicaSet. The real messages mix up the two kinds."""
    selector, template = spec["selector"], spec["template"]
    selector_errors = list(validate_label_selector(selector, "spec.selector"))
    yield from selector_errors
    if selector is None:
        yield field.required("spec.selector")
    elif not selector:
        yield invalid("spec.selector", selector, "empty selector is invalid for deployment")
    if selector_errors:
        yield invalid("spec.selector", shown_selector(selector), "invalid label selector")
        return
    if not matches(selector, labels_of(template)):
        yield invalid("spec.template.metadata.labels", labels_of(template) or None, SELECTOR_MISMATCH)
    yield from validate_template(template, "ReplicaSet")


def validate_replica_counts(status: Json, own_count: str) -> Errors:
    for key in (own_count, "readyReplicas", "availableReplicas"):
        if status.get(key, 0) > status.get("replicas", 0):
            yield invalid(f"status.{key}", status.get(key, 0), "cannot be greater than status.replicas")
    if (available := status.get("availableReplicas", 0)) > status.get("readyReplicas", 0):
        yield invalid("status.availableReplicas", available, "cannot be greater than readyReplicas")


def validate_pod_template(template: Json, path: str) -> Errors:
    yield from validate_labels(labels_of(template), f"{path}.labels")
    yield from validate_annotations(annotations_of(template), f"{path}.annotations")
    yield from validate_pod_annotations(template, f"{path}.annotations")
    yield from validate_pod_spec(template["spec"], f"{path}.spec")
    if "ephemeralContainers" in template["spec"]:
        yield field.forbidden(f"{path}.spec.ephemeralContainers", "ephemeral containers not allowed in pod template")


def validate_template(template: Json, kind: str) -> Errors:
    spec, path = template["spec"], "spec.template.spec"
    yield from validate_pod_template(template, "spec.template")
    yield from field.one_of(f"{path}.restartPolicy", spec["restartPolicy"], ("Always",))
    if "activeDeadlineSeconds" in spec:
        yield field.forbidden(f"{path}.activeDeadlineSeconds", f"activeDeadlineSeconds in {kind} is not Supported")


def validate_count_or_percent(value: int | str, path: str, *, at_most_all: bool) -> Errors:
    if isinstance(value, int):
        yield from field.non_negative(path, value)
        return
    yield from each_invalid(path, value, percent_errors(value))
    if at_most_all and amount_of(value) > 100:
        yield invalid(path, value, "must not be greater than 100%")


def amount_of(value: int | str) -> float:
    """The number in a count or a percentage; 0 if there is none."""
    if isinstance(value, int):
        return value
    digits = value.removesuffix("%")
    return float(digits) if digits.isascii() and digits.isdigit() else 0
