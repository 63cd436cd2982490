from collections.abc import Iterable

from playground.cluster.apiserver.strategy import age_of, columns
from playground.cluster.kinds.persistent_volume_claim import set_claim_defaults
from playground.cluster.kinds.podspec.claims import validate_claim_spec
from playground.cluster.kinds.workload import (
    SELECTOR_MISMATCH,
    Workload,
    template_cells,
    validate_replica_counts,
    validate_template,
)
from playground.machinery import field
from playground.machinery.field import Errors, each_invalid, forbidden, invalid, items, non_negative
from playground.machinery.metadata import shown_selector, validate_label_selector
from playground.machinery.names import dns_label_errors
from playground.machinery.objects import Json, dig, labels_of, name_of
from playground.machinery.selectors import matches

_RETENTION = "persistentVolumeClaimRetentionPolicy"
_IMMUTABLE = ("selector", "serviceName", "podManagementPolicy", "volumeClaimTemplates")
_ONLY_MUTABLE = (
    "updates to statefulset spec for fields other than 'replicas', 'ordinals', 'template', 'updateStrategy', "
    f"'revisionHistoryLimit', '{_RETENTION}' and 'minReadySeconds' are forbidden"
)


class StatefulSet(Workload):
    columns = columns("NAME", "READY", "AGE", wide=["CONTAINERS", "IMAGES"])
    subresources = ("status", "scale")

    def row(self, obj: Json, now_ms: int) -> list[str]:
        ready = f"{obj['status'].get('readyReplicas', 0)}/{obj['spec']['replicas']}"
        return [name_of(obj), ready, age_of(obj, now_ms), *template_cells(obj)[:2]]

    def name_errors(self, name: str) -> list[str]:
        return dns_label_errors(name)

    def set_defaults(self, obj: Json) -> None:
        super().set_defaults(obj)
        spec, strategy = obj["spec"], obj["spec"]["updateStrategy"]
        spec.setdefault("podManagementPolicy", "OrderedReady")
        spec.setdefault("replicas", 1)
        spec.setdefault("revisionHistoryLimit", 10)
        spec[_RETENTION] = {"whenDeleted": "Retain", "whenScaled": "Retain"} | spec.get(_RETENTION, {})
        if "type" not in strategy:
            strategy["type"] = "RollingUpdate"
            strategy.setdefault("rollingUpdate", {})
        if "rollingUpdate" in strategy:
            # Its feature gate is off in 1.34.
            strategy["rollingUpdate"].pop("maxUnavailable", None)
            if strategy["type"] == "RollingUpdate":
                strategy["rollingUpdate"].setdefault("partition", 0)
        for claim in spec.get("volumeClaimTemplates", ()):
            set_claim_defaults(claim)
            claim.update(apiVersion="v1", kind="PersistentVolumeClaim")

    def validate(self, obj: Json) -> Errors:
        spec = obj["spec"]
        if (policy := spec["podManagementPolicy"]) not in ("OrderedReady", "Parallel"):
            yield invalid("spec.podManagementPolicy", policy, "must be 'OrderedReady' or 'Parallel'")
        yield from _validate_strategy(spec["updateStrategy"])
        for key, value in sorted(spec[_RETENTION].items()):
            yield from field.one_of(f"spec.{_RETENTION}.{key}", value, ("Retain", "Delete"))
        for claim, at in items(spec, "volumeClaimTemplates", "spec"):
            yield from validate_claim_spec(claim["spec"], f"{at}.spec")
        yield from non_negative("spec.replicas", spec["replicas"])
        yield from non_negative("spec.minReadySeconds", spec.get("minReadySeconds"))
        yield from non_negative("spec.ordinals.start", dig(spec, "ordinals", "start"))
        if name := spec["serviceName"]:
            yield from each_invalid("spec.serviceName", name, dns_label_errors(name))
        yield from _validate_selector(spec["selector"], labels_of(spec["template"]))
        yield from validate_template(_with_claim_volumes(spec), self.resource.kind)

    def validate_update(self, obj: Json, old: Json) -> Errors:
        yield from self.validate(obj)
        if any(obj["spec"].get(key) != old["spec"].get(key) for key in _IMMUTABLE):
            yield forbidden("spec", _ONLY_MUTABLE)

    def validate_status(self, obj: Json) -> Errors:
        yield from super().validate_status(obj)
        yield from validate_replica_counts(obj["status"], "updatedReplicas")

    def warnings(self, obj: Json, old: Json | None) -> Iterable[str]:
        yield from super().warnings(obj, old)
        if obj["spec"]["revisionHistoryLimit"] < 0:
            why = "a negative value retains all historical revisions; a value >= 0 is recommended"
            yield f"spec.revisionHistoryLimit: {why}"


def _validate_strategy(strategy: Json) -> Errors:
    path, rolling = "spec.updateStrategy", strategy.get("rollingUpdate")
    shown = None if rolling is None else {"Partition": rolling.get("partition", 0), "MaxUnavailable": None}
    if strategy["type"] == "RollingUpdate":
        yield from non_negative(f"{path}.rollingUpdate.partition", dig(rolling, "partition"))
    elif strategy["type"] != "OnDelete":
        yield invalid(path, {"Type": strategy["type"], "RollingUpdate": shown}, "must be 'RollingUpdate' or 'OnDelete'")
    elif shown:
        yield invalid(f"{path}.rollingUpdate", shown, "only allowed for updateStrategy 'RollingUpdate'")


def _validate_selector(selector: Json | None, labels: dict[str, str]) -> Errors:
    errors = list(validate_label_selector(selector, "spec.selector"))
    yield from errors
    if selector is None:
        yield field.required("spec.selector")
    elif not selector:
        yield invalid("spec.selector", selector, "empty selector is invalid for statefulset")
    if errors:
        yield invalid("spec.selector", shown_selector(selector), "")
    elif not matches(selector, labels):
        yield invalid("spec.template.metadata.labels", labels or None, SELECTOR_MISMATCH)


def _with_claim_volumes(spec: Json) -> Json:
    """The template with the volumes that its pods get from the claim templates, so that containers may mount them."""
    template: Json = spec["template"]
    names = [claim["metadata"].get("name", "") for claim in spec.get("volumeClaimTemplates", ())]
    volumes = [{"name": name, "persistentVolumeClaim": {"claimName": name}} for name in dict.fromkeys(names)]
    volumes += [volume for volume in template["spec"].get("volumes", ()) if volume["name"] not in names]
    return template | {"spec": template["spec"] | {"volumes": volumes}}
