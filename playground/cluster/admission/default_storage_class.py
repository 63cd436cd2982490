"""A new claim that names no class gets the default one."""

from playground.cluster.apiserver.admission import AdmissionPlugin, Attributes
from playground.cluster.apiserver.reader import Reader
from playground.machinery.core import storage
from playground.machinery.objects import name_of


class DefaultStorageClass(AdmissionPlugin):
    on_create = ("PersistentVolumeClaim",)

    def mutate(self, api: Reader, write: Attributes) -> None:
        if not storage.names_class(write.obj) and (default := storage.default_class(api.store)):
            write.obj["spec"]["storageClassName"] = name_of(default)
