from collections.abc import Iterable
from posixpath import normpath

from playground.cluster.apiserver.strategy import UNSET, Strategy, age_of, columns
from playground.cluster.kinds.persistent_volume_claim import legacy_class_warning
from playground.cluster.kinds.podspec.claims import validate_access_modes, validate_class_and_mode
from playground.cluster.kinds.podspec.defaults import set_source_defaults
from playground.cluster.kinds.podspec.internal import as_internal, internal_diff
from playground.cluster.kinds.podspec.scheduling import validate_node_term
from playground.cluster.kinds.podspec.volumes import validate_no_backsteps, validate_source
from playground.machinery import field
from playground.machinery.core import storage
from playground.machinery.field import Errors, forbidden, invalid, items, required
from playground.machinery.objects import Json, annotations_of, dig, is_terminating, name_of
from playground.machinery.quantity import parse_quantity

SOURCES = (
    *("hostPath", "gcePersistentDisk", "awsElasticBlockStore", "glusterfs", "flocker", "nfs", "rbd", "quobyte"),
    *("cephfs", "iscsi", "cinder", "fc", "flexVolume", "azureFile", "vsphereVolume", "photonPersistentDisk"),
    *("portworxVolume", "azureDisk", "scaleIO", "local", "storageos", "csi"),
)


class PersistentVolume(Strategy):
    columns = columns(
        *("NAME", "CAPACITY", "ACCESS MODES", "RECLAIM POLICY", "STATUS", "CLAIM", "STORAGECLASS"),
        *("VOLUMEATTRIBUTESCLASS", "REASON", "AGE"),
        wide=["VOLUMEMODE"],
    )
    subresources = ("status",)

    def row(self, obj: Json, now_ms: int) -> list[str]:
        spec, status = obj["spec"], obj["status"]
        return [
            name_of(obj),
            spec["capacity"]["storage"],
            storage.short_modes(spec["accessModes"]),
            spec["persistentVolumeReclaimPolicy"],
            "Terminating" if is_terminating(obj) else status["phase"],
            storage.claim_key(obj),
            storage.class_name(obj),
            spec.get("volumeAttributesClassName", UNSET),
            status.get("reason", ""),
            age_of(obj, now_ms),
            spec["volumeMode"],
        ]

    def set_defaults(self, obj: Json) -> None:
        obj["spec"].setdefault("persistentVolumeReclaimPolicy", "Retain")
        obj["spec"].setdefault("volumeMode", "Filesystem")
        obj["status"].setdefault("phase", "Pending")
        set_source_defaults(obj["spec"])

    def prepare_for_create(self, obj: Json) -> None:
        obj["status"] = {"phase": "Pending", "lastPhaseTransitionTime": obj["metadata"]["creationTimestamp"]}

    def validate(self, obj: Json) -> Errors:
        spec, policy = obj["spec"], obj["spec"]["persistentVolumeReclaimPolicy"]
        if "accessModes" not in spec:
            yield required("spec.accessModes")
        yield from validate_access_modes(spec, "spec")
        yield from _validate_capacity(spec.get("capacity", {}))
        yield from field.one_of("spec.persistentVolumeReclaimPolicy", policy, ("Delete", "Recycle", "Retain"))
        yield from _validate_node_affinity(spec)
        yield from _validate_source(spec)
        if policy == "Recycle" and normpath(dig(spec, "hostPath", "path", default="")) == "/":
            why = "may not be 'recycle' for a hostPath mount of '/'"
            yield forbidden("spec.persistentVolumeReclaimPolicy", why)
        yield from validate_class_and_mode(spec, "spec")

    def validate_update(self, obj: Json, old: Json) -> Errors:
        yield from self.validate(obj)
        spec, before = obj["spec"], old["spec"]
        sources = [{key: each[key] for key in SOURCES if key in each} for each in (before, spec)]
        if sources[0] != sources[1]:
            diff = internal_diff(*(as_internal("PersistentVolumeSpec", each) for each in sources))
            yield forbidden(
                "spec.persistentvolumesource", f"spec.persistentvolumesource is immutable after creation\n{diff}"
            )
        yield from field.immutable("volumeMode", spec["volumeMode"], before["volumeMode"])
        if "nodeAffinity" in before and (affinity := spec.get("nodeAffinity")) != before["nodeAffinity"]:
            yield invalid(
                "nodeAffinity",
                affinity and as_internal("VolumeNodeAffinity", affinity),
                "field is immutable, except for updating from beta label to GA",
            )

    def warnings(self, obj: Json, old: Json | None) -> Iterable[str]:
        if storage.LEGACY_CLASS in annotations_of(obj):
            yield legacy_class_warning()
        if obj["spec"]["persistentVolumeReclaimPolicy"] == "Recycle":
            yield (
                "spec.persistentVolumeReclaimPolicy: The Recycle reclaim policy is deprecated. "
                "Instead, the recommended approach is to use dynamic provisioning."
            )


def _validate_capacity(capacity: Json) -> Errors:
    if not capacity:
        yield required("spec.capacity")
    if list(capacity) != ["storage"]:
        yield field.unsupported("spec.capacity", capacity or None, ["storage"])
    for name, size in capacity.items():
        if parse_quantity(size) < 0:
            yield invalid(f"spec.capacity[{name}]", size, "must be a valid resource quantity")
        if parse_quantity(size) <= 0:
            yield invalid(f"spec.capacity[{name}]", size, "must be greater than zero")


def _validate_node_affinity(spec: Json) -> Errors:
    if "nodeAffinity" not in spec:
        return
    path, selector = "spec.nodeAffinity.required", spec["nodeAffinity"].get("required")
    if selector is None:
        yield required(path, "must specify required node constraints")
    elif not selector["nodeSelectorTerms"]:
        yield required(f"{path}.nodeSelectorTerms", "must have at least one node selector term")
    for term, at in items(selector or {}, "nodeSelectorTerms", path):
        yield from validate_node_term(term, at, check_values=True)


def _validate_source(spec: Json) -> Errors:
    kinds = [kind for kind in SOURCES if kind in spec]
    if not kinds:
        yield required("spec", "must specify a volume type")
    elif kinds[0] == "local":
        path = spec["local"]["path"]
        yield from validate_no_backsteps(path, "spec.local.path") if path else [required("spec.local.path")]
        if "nodeAffinity" not in spec:
            yield required("spec.nodeAffinity", "Local volume requires node affinity")
    else:
        yield from validate_source({kinds[0]: spec[kinds[0]]}, "spec")
        if kinds[0] == "csi" and not spec["csi"]["volumeHandle"]:
            yield required("spec.csi.volumeHandle")
    yield from (forbidden(f"spec.{kind}", "may not specify more than 1 volume type") for kind in kinds[1:])
