"""The admission plugins for volumes and claims."""

from playground.cluster.apiserver.store import Store
from playground.machinery.core import storage
from playground.machinery.discovery import resource_of
from playground.machinery.errors import Forbidden
from playground.machinery.objects import Json, dig, name_of

_PROTECTIONS = {"PersistentVolume": storage.VOLUME_PROTECTION, "PersistentVolumeClaim": storage.CLAIM_PROTECTION}
_NOT_RESIZABLE = (
    "only dynamically provisioned pvc can be resized and the storageclass that provisions the pvc must support resize"
)


def admit_create(store: Store, obj: Json) -> None:
    """DefaultStorageClass and StorageObjectInUseProtection."""
    if protection := _PROTECTIONS.get(obj["kind"]):
        finalizers = obj["metadata"].setdefault("finalizers", [])
        if protection not in finalizers:
            finalizers.append(protection)
    wants_default = obj["kind"] == "PersistentVolumeClaim" and not storage.names_class(obj)
    if wants_default and (default := storage.default_class(store)):
        obj["spec"]["storageClassName"] = name_of(default)


def check_resize(store: Store, obj: Json, old: Json | None) -> None:
    """PersistentVolumeClaimResize."""
    grows = old and obj["kind"] == "PersistentVolumeClaim" and storage.requested(obj) > storage.requested(old)
    if grows and not dig(storage.class_of(store, obj), "allowVolumeExpansion"):
        raise Forbidden.of(resource_of(obj["kind"]), name_of(obj), _NOT_RESIZABLE)
