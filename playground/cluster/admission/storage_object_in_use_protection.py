"""A new volume or claim gets the finalizer that keeps it while it is in use."""

from playground.cluster.apiserver.admission import AdmissionPlugin, Attributes
from playground.cluster.apiserver.reader import Reader
from playground.machinery.core import storage

_FINALIZERS = {"PersistentVolume": storage.VOLUME_PROTECTION, "PersistentVolumeClaim": storage.CLAIM_PROTECTION}


class StorageObjectInUseProtection(AdmissionPlugin):
    on_create = tuple(_FINALIZERS)

    def mutate(self, api: Reader, write: Attributes) -> None:
        finalizers = write.obj["metadata"].setdefault("finalizers", [])
        if (protection := _FINALIZERS[write.resource.kind_id]) not in finalizers:
            finalizers.append(protection)
