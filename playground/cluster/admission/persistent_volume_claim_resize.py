"""A claim may grow only if its class allows it."""

from playground.cluster.apiserver.admission import AdmissionPlugin, Attributes
from playground.cluster.apiserver.reader import Reader
from playground.machinery.core import storage
from playground.machinery.objects import dig

_NOT_RESIZABLE = (
    "only dynamically provisioned pvc can be resized and the storageclass that provisions the pvc must support resize"
)


class PersistentVolumeClaimResize(AdmissionPlugin):
    on_update = ("PersistentVolumeClaim",)

    def validate(self, api: Reader, write: Attributes) -> None:
        grows = write.old and storage.requested(write.obj) > storage.requested(write.old)
        if grows and not dig(storage.class_of(api.store, write.obj), "allowVolumeExpansion"):
            raise write.forbidden(_NOT_RESIZABLE)
