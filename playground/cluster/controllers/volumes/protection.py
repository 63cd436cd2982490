"""A claim stays while a pod on a node uses it, and a volume while it is bound."""

from collections.abc import Iterator

from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.controllers.ownership import drop_finalizer
from playground.machinery.core import storage
from playground.machinery.objects import Json, is_terminating, key_of, name_of, namespace_of


class StorageProtectionController(Controller):
    """A key is a claim's or, starting with a slash, a volume's."""

    name = "storage-protection-controller"
    watches = ("PersistentVolume", "PersistentVolumeClaim", "Pod")

    def keys(self, change: Change) -> Iterator[str]:
        obj = change.obj
        if change.kind != "Pod":
            if is_terminating(obj):
                yield key_of(obj)
        elif not change.new or is_terminating(obj):
            yield from (f"{namespace_of(obj)}/{name}" for name in storage.claim_names(obj))

    def reconcile(self, key: str) -> None:
        volume = self.api.store.of_kind("PersistentVolume").get(key)
        if volume and is_terminating(volume) and volume["status"]["phase"] != "Bound":
            drop_finalizer(self.api, volume, storage.VOLUME_PROTECTION)
        claim = self.api.store.of_kind("PersistentVolumeClaim").get(key)
        pods = self.api.store.of_kind("Pod").values()
        if claim and is_terminating(claim) and not any(_uses(pod, claim) for pod in pods):
            drop_finalizer(self.api, claim, storage.CLAIM_PROTECTION)


def _uses(pod: Json, claim: Json) -> bool:
    if "nodeName" not in pod["spec"] or namespace_of(pod) != namespace_of(claim):
        return False
    has_stopped = pod["metadata"].get("deletionGracePeriodSeconds") == 0
    return any(
        storage.claim_name(pod, volume) == name_of(claim) and not ("ephemeral" in volume and has_stopped)
        for volume in pod["spec"].get("volumes", ())
    )
