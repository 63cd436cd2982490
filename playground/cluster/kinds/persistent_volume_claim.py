from collections.abc import Iterable

from playground.cluster.apiserver.strategy import UNSET, Strategy, age_of, columns
from playground.cluster.kinds.podspec.claims import validate_claim_spec
from playground.cluster.kinds.podspec.internal import as_internal, internal_diff
from playground.cluster.kinds.podspec.warnings import fractional_bytes
from playground.machinery import field
from playground.machinery.core import storage
from playground.machinery.core.storage import capacity_and_modes
from playground.machinery.field import Errors, forbidden
from playground.machinery.objects import Json, annotations_of, clone, dig, is_terminating, name_of
from playground.machinery.quantity import parse_quantity

_IMMUTABLE = "spec is immutable after creation except resources.requests and volumeAttributesClassName for bound claims"


class PersistentVolumeClaim(Strategy):
    columns = columns(
        *("NAME", "STATUS", "VOLUME", "CAPACITY", "ACCESS MODES", "STORAGECLASS", "VOLUMEATTRIBUTESCLASS", "AGE"),
        wide=["VOLUMEMODE"],
    )
    subresources = ("status",)

    def row(self, obj: Json, now_ms: int) -> list[str]:
        spec = obj["spec"]
        return [
            name_of(obj),
            "Terminating" if is_terminating(obj) else obj["status"]["phase"],
            spec.get("volumeName", ""),
            *capacity_and_modes(obj),
            storage.class_name(obj),
            spec.get("volumeAttributesClassName", UNSET),
            age_of(obj, now_ms),
            spec["volumeMode"],
        ]

    def set_defaults(self, obj: Json) -> None:
        set_claim_defaults(obj)

    def prepare_for_create(self, obj: Json) -> None:
        obj["status"] = {"phase": "Pending"}
        spec = obj["spec"]
        if source := spec.get("dataSource") or spec.get("dataSourceRef"):
            spec.setdefault("dataSourceRef", source)
            spec.setdefault("dataSource", {key: value for key, value in source.items() if key != "namespace"})

    def validate(self, obj: Json) -> Errors:
        return validate_claim_spec(obj["spec"], "spec")

    def validate_update(self, obj: Json, old: Json) -> Errors:
        yield from self.validate(obj)
        spec, before = obj["spec"], clone(old["spec"])
        for key in ("volumeName", "storageClassName"):
            if key in spec:
                before.setdefault(key, spec[key])
        after = clone(spec)
        if old["status"]["phase"] == "Bound":
            after["resources"].get("requests", {})["storage"] = before["resources"]["requests"]["storage"]
            before.pop("volumeAttributesClassName", None)
            after.pop("volumeAttributesClassName", None)
        if after != before:
            shown = (as_internal("PersistentVolumeClaimSpec", each) for each in (before, after))
            yield forbidden("spec", f"{_IMMUTABLE}\n{internal_diff(*shown)}")
        size, held = storage.requested(obj), parse_quantity(dig(old, "status", "capacity", "storage", default=0))
        if size < storage.requested(old) and size <= held:
            yield forbidden("spec.resources.requests.storage", "field can not be less than status.capacity")
        yield from field.immutable("volumeMode", spec["volumeMode"], old["spec"]["volumeMode"])

    def warnings(self, obj: Json, old: Json | None) -> Iterable[str]:
        if storage.LEGACY_CLASS in annotations_of(obj):
            yield legacy_class_warning()
        for key in ("requests", "limits"):
            yield from fractional_bytes(f"spec.resources.{key}[storage]", dig(obj, "spec", "resources", key, "storage"))


def set_claim_defaults(claim: Json) -> None:
    claim["spec"].setdefault("volumeMode", "Filesystem")
    claim["status"].setdefault("phase", "Pending")


def legacy_class_warning() -> str:
    return (
        f'metadata.annotations[{storage.LEGACY_CLASS}]: deprecated since v1.8; use "storageClassName" attribute instead'
    )
