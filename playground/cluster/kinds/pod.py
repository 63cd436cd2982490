from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any, ClassVar

from playground.cluster.apiserver.strategy import NONE, Strategy, age_of, columns
from playground.cluster.kinds.pod_summary import summarize
from playground.cluster.kinds.podspec.defaults import merge_label_keys, set_pod_defaults
from playground.cluster.kinds.podspec.ephemeral_containers import validate_additions, with_ephemeral_containers
from playground.cluster.kinds.podspec.resize import resized_spec, validate_resize, why_not_resizable
from playground.cluster.kinds.podspec.resources import qos_class
from playground.cluster.kinds.podspec.updates import validate_spec_update
from playground.cluster.kinds.podspec.validation import validate_pod_annotations, validate_pod_spec
from playground.cluster.kinds.podspec.warnings import pod_warnings
from playground.machinery import field
from playground.machinery.core.well_known import MIRROR_ANNOTATION
from playground.machinery.decoding import normalize
from playground.machinery.field import Errors, items
from playground.machinery.metadata import name_warnings
from playground.machinery.objects import Json, annotations_of, has_condition, labels_of, name_of
from playground.machinery.openapi.schema import Type


class Pod(Strategy):
    columns = columns(
        "NAME", "READY", "STATUS", "RESTARTS", "AGE", wide=("IP", "NODE", "NOMINATED NODE", "READINESS GATES")
    )
    subresources = ("status", "resize", "ephemeralcontainers")
    has_generation = True
    selectable_fields: ClassVar[Mapping[str, str]] = {
        "spec.hostNetwork": "false",
        "spec.nodeName": "",
        "spec.restartPolicy": "",
        "spec.schedulerName": "",
        "spec.serviceAccountName": "",
        "status.nominatedNodeName": "",
        "status.phase": "",
        "status.podIP": "",
    }

    def decode_status(self, schema: Type, status: Json) -> Json:
        """Most conditions are as at the last write, or as in other pods, so they are decoded once and shared."""
        if not (conditions := status.get("conditions")):
            return super().decode_status(schema, status)
        decoded = super().decode_status(schema, status | {"conditions": None})
        each = schema.fields["status"].type.fields["conditions"].type.item
        decoded["conditions"] = [_decoded_condition(each, tuple(condition.items())) for condition in conditions]
        return dict(sorted(decoded.items()))

    def row(self, obj: Json, now_ms: int) -> list[str]:
        spec, status, summary = obj["spec"], obj["status"], summarize(obj)
        gates = [has_condition(obj, gate["conditionType"]) for gate in spec.get("readinessGates", ())]
        return [
            name_of(obj),
            f"{summary.ready}/{summary.total}",
            summary.status,
            summary.restarts_text(now_ms),
            age_of(obj, now_ms),
            status.get("podIP", NONE),
            spec.get("nodeName", NONE),
            status.get("nominatedNodeName", NONE),
            f"{sum(gates)}/{len(gates)}" if gates else NONE,
        ]

    def set_defaults(self, obj: Json) -> None:
        set_pod_defaults(obj["spec"])

    def prepare_for_create(self, obj: Json) -> None:
        obj["metadata"]["generation"] = 1
        obj["status"] = {"phase": "Pending", "qosClass": qos_class(obj["spec"])}
        if "schedulingGates" in obj["spec"]:
            gated = {
                "type": "PodScheduled",
                "status": "False",
                "reason": "SchedulingGated",
                "message": "Scheduling is blocked due to non-empty scheduling gates",
                "lastProbeTime": None,
                "lastTransitionTime": obj["metadata"]["creationTimestamp"],
            }
            obj["status"]["conditions"] = [gated]
        merge_label_keys(obj["spec"], labels_of(obj))

    def validate(self, obj: Json) -> Errors:
        spec = obj["spec"]
        yield from validate_pod_annotations(obj, "metadata.annotations")
        yield from _validate_spec(spec)
        if "ephemeralContainers" in spec:
            yield field.forbidden("spec.ephemeralContainers", "cannot be set on create")
        if "nodeName" in spec and "schedulingGates" in spec:
            yield field.forbidden("spec.nodeName", "cannot be set until all schedulingGates have been cleared")

    def validate_update(self, obj: Json, old: Json) -> Errors:
        yield from validate_pod_annotations(obj, "metadata.annotations")
        if annotations_of(obj).get(MIRROR_ANNOTATION) != (before := annotations_of(old).get(MIRROR_ANNOTATION)):
            action = "add" if before is None else "remove or update"
            yield field.forbidden(
                f"metadata.annotations[{MIRROR_ANNOTATION}]", f"may not {action} mirror pod annotation"
            )
        if obj["spec"] != old["spec"]:
            yield from _validate_spec(obj["spec"])
            yield from validate_spec_update(obj["spec"], old["spec"])

    def written_through(self, subresource: str, obj: Json, old: Json) -> Json:
        change = resized_spec if subresource == "resize" else with_ephemeral_containers
        return {"spec": change(obj["spec"], old["spec"])}

    def validate_subresource(self, subresource: str, obj: Json, old: Json) -> Errors:
        if subresource == "resize" and (why := why_not_resizable(old)):
            yield field.forbidden("[]", why)
            return
        yield from _validate_spec(obj["spec"])
        yield from (validate_resize if subresource == "resize" else validate_additions)(obj["spec"], old)

    def warnings(self, obj: Json, old: Json | None) -> Iterable[str]:
        return () if old else (*name_warnings(obj, "the Pod's hostname"), *pod_warnings(obj, ""))

    def field_reader(self, path: str) -> Callable[[Json], str]:
        return super().field_reader("spec.nodeName" if path == "spec.host" else path)


def pod_status(pod: Json) -> str:
    """The STATUS column."""
    return summarize(pod).status


def _validate_spec(spec: Json) -> Errors:
    yield from validate_pod_spec(spec, "spec")
    # Only a pod's own images are checked for this, not a template's.
    for key in ("containers", "initContainers"):
        for container, at in items(spec, key, "spec"):
            if (image := container.get("image", "")) != image.strip():
                yield field.invalid(f"{at}.image", image, "must not have leading or trailing whitespace")


@lru_cache(maxsize=256)
def _decoded_condition(type_: Type, fields: tuple[tuple[str, Any], ...]) -> Json:
    return normalize(type_, dict(fields))
