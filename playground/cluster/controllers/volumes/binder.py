"""The persistent volume controller: it pairs claims with volumes, and reclaims a volume whose claim has gone."""

import re
from collections.abc import Iterator

from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.controllers.ownership import update_metadata
from playground.machinery.clock import SECOND_MS
from playground.machinery.core import storage
from playground.machinery.core.conditions import has_ended
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json, annotations_of, dig, key_of, name_of, namespace_of, uid_of
from playground.machinery.quantity import parse_quantity

PROVISIONER = "volume.kubernetes.io/storage-provisioner"
RESYNC_MS = 15 * SECOND_MS
PROVISIONER_KEYS = (PROVISIONER, "volume.beta.kubernetes.io/storage-provisioner")


class PersistentVolumeController(Controller):
    """A key is a claim's or, starting with a slash, a volume's.

    The real one looks at waiting claims every 15 seconds; this one does when a volume or a class changes,
    and once, under the key `later:`, after a pod has failed to be scheduled.
    """

    name = "persistentvolume-controller"
    watches = ("PersistentVolume", "PersistentVolumeClaim", "StorageClass", "Pod")

    def keys(self, change: Change) -> Iterator[str]:
        obj, new = change.obj, change.new
        if change.kind == "Pod":
            if new and "nodeName" not in new["spec"] and new["status"].get("conditions"):
                yield from (f"later:{namespace_of(new)}/{name}" for name in storage.claim_names(new))
            return
        if change.kind != "StorageClass":
            yield key_of(obj)
        if change.kind == "PersistentVolumeClaim":
            if not new:
                volumes = self.api.store.of_kind("PersistentVolume")
                yield from (key for key, volume in volumes.items() if storage.claim_key(volume) == key_of(obj))
        elif change.kind == "PersistentVolume" and "claimRef" in obj["spec"]:
            yield storage.claim_key(obj)
        elif new or change.kind == "PersistentVolume":
            for key, claim in self.api.store.of_kind("PersistentVolumeClaim").items():
                if not storage.is_bound(claim) or claim["spec"]["volumeName"] == name_of(obj):
                    yield key

    def reconcile(self, key: str) -> int | None:
        if key.startswith("later:"):
            due_ms: int = self.memory.setdefault(key, self.api.clock.now_ms + RESYNC_MS)
            if due_ms > self.api.clock.now_ms:
                return due_ms
            del self.memory[key]
        self._sync(key.removeprefix("later:"))
        return None

    def _sync(self, key: str) -> None:
        if volume := self.api.store.of_kind("PersistentVolume").get(key):
            self._sync_volume(volume)
        elif claim := self.api.store.of_kind("PersistentVolumeClaim").get(key):
            if storage.is_bound(claim):
                self._sync_bound_claim(claim)
            elif "volumeName" in claim["spec"]:
                self._sync_claim_by_name(claim)
            else:
                self._sync_open_claim(claim)

    def _sync_open_claim(self, claim: Json) -> None:
        store = self.api.store
        waits = storage.waits_for_consumer(store, claim)
        free = [] if waits else storage.free_volumes_for(store, claim)
        if volume := storage.volume_kept_for(store, claim) or next(iter(free), None):
            self._bind(volume, claim)
        elif not storage.names_class(claim) and (default := storage.default_class(store)):
            self.api.update(claim | {"spec": claim["spec"] | {"storageClassName": name_of(default)}})
        elif waits and storage.SELECTED_NODE not in annotations_of(claim):
            self._report_waiting(claim)
        elif storage.class_name(claim):
            self._ask_provisioner(claim)
        else:
            message = "no persistent volumes available for this claim and no storage class is set"
            self._report(claim, "Normal", "FailedBinding", message)

    def _sync_claim_by_name(self, claim: Json) -> None:
        if not (volume := storage.volume_of(self.api.store, claim)):
            return
        name = quote(name_of(volume))
        if storage.is_kept_for(volume, claim):
            self._bind(volume, claim)
        elif "claimRef" in volume["spec"]:
            self._report(claim, "Warning", "FailedBinding", f"volume {name} already bound to a different claim.")
        elif why := storage.mismatch(volume, claim):
            self._report(claim, "Warning", "VolumeMismatch", f"Cannot bind to requested volume {name}: {why}")
        else:
            self._bind(volume, claim)

    def _sync_bound_claim(self, claim: Json) -> None:
        volume = storage.volume_of(self.api.store, claim)
        if volume and dig(volume, "spec", "claimRef", "uid", default=uid_of(claim)) == uid_of(claim):
            self._bind(volume, claim)
            held = dig(claim, "status", "capacity", "storage")
            if held and storage.requested(claim) > parse_quantity(held):
                message = "waiting for an external controller to expand this PVC"
                self.api.record_event(claim, "Normal", "ExternalExpanding", message, "volume_expand")
        elif claim["status"]["phase"] != "Lost":
            self.api.update_status(claim, {"phase": "Lost"})
            if volume:
                message = "Two claims are bound to the same volume, this one is bound incorrectly"
            else:
                message = "Bound claim has lost its PersistentVolume. Data on the volume is lost!"
            self._report(claim, "Warning", "ClaimMisbound" if volume else "ClaimLost", message)

    def _bind(self, volume: Json, claim: Json) -> None:
        self._set_phase(self.api.update(storage.kept_for(volume, claim)), "Bound")
        if not storage.is_bound(claim):
            marks = [storage.BIND_COMPLETED, *([] if "volumeName" in claim["spec"] else [storage.BOUND_BY_CONTROLLER])]
            claim = claim | {"spec": claim["spec"] | {"volumeName": name_of(volume)}}
            claim = update_metadata(self.api, claim, annotations=annotations_of(claim) | dict.fromkeys(marks, "yes"))
        status = claim["status"] | {"phase": "Bound", "accessModes": volume["spec"]["accessModes"]}
        if claim["status"]["phase"] != "Bound":
            status["capacity"] = volume["spec"]["capacity"]
        self.api.update_status(claim, status)

    def _report_waiting(self, claim: Json) -> None:
        pods = [
            name_of(pod)
            for pod in self.api.store.pods_on("")
            if namespace_of(pod) == namespace_of(claim)
            and name_of(claim) in storage.claim_names(pod)
            and not has_ended(pod)
        ]
        if pods:
            message = f"waiting for pod{'s' if pods[1:] else ''} {','.join(pods)} to be scheduled"
            self._report(claim, "Normal", "WaitForPodScheduled", message)
        else:
            message = "waiting for first consumer to be created before binding"
            self._report(claim, "Normal", "WaitForFirstConsumer", message)

    def _ask_provisioner(self, claim: Json) -> None:
        if not (storage_class := storage.class_of(self.api.store, claim)):
            message = f"storageclass.storage.k8s.io {quote(storage.class_name(claim))} not found"
            self._report(claim, "Warning", "ProvisioningFailed", message)
        elif (provisioner := storage_class["provisioner"]).startswith("kubernetes.io/"):
            self._report(claim, "Warning", "ProvisioningFailed", f"no volume plugin matched name: {provisioner}")
        elif annotations_of(claim).get(PROVISIONER) != provisioner:
            asked = annotations_of(claim) | dict.fromkeys(PROVISIONER_KEYS, provisioner)
            message = (
                f"Waiting for a volume to be created either by the external provisioner '{provisioner}' or manually "
                "by the system administrator. If volume creation is delayed, please verify that the provisioner is "
                "running and correctly registered."
            )
            self._report(update_metadata(self.api, claim, annotations=asked), "Normal", "ExternalProvisioning", message)

    def _sync_volume(self, volume: Json) -> None:
        uid = dig(volume, "spec", "claimRef", "uid")
        claim = self.api.store.of_kind("PersistentVolumeClaim").get(storage.claim_key(volume))
        if not uid:
            self._set_phase(volume, "Available")
        elif not claim or uid_of(claim) != uid:
            if volume["status"]["phase"] != "Failed":
                volume = self._set_phase(volume, "Released")
            self._reclaim(volume)
        elif claim["spec"].get("volumeName", name_of(volume)) != name_of(volume):
            self._unbind(volume)

    def _reclaim(self, volume: Json) -> None:
        spec, policy = volume["spec"], volume["spec"]["persistentVolumeReclaimPolicy"]
        is_external = "csi" in spec or storage.PROVISIONED_BY in annotations_of(volume)
        if policy == "Recycle" and ("hostPath" in spec or "nfs" in spec):
            self._report(volume, "Normal", "VolumeRecycled", "Volume recycled")
            self._unbind(volume)
        elif policy == "Recycle":
            self._fail(volume, "VolumeFailedRecycle", "No recycler plugin found for the volume!")
        elif policy == "Delete" and not is_external:
            if (path := dig(spec, "hostPath", "path")) is None:
                why = f"error getting deleter volume plugin for volume {quote(name_of(volume))}"
                self._fail(volume, "VolumeFailedDelete", f"{why}: no deletable volume plugin matched")
            elif re.search("/tmp/.+", path):
                self.api.delete("PersistentVolume", "", name_of(volume))
            else:
                why = f"host_path deleter only supports /tmp/.+ but received provided {path}"
                self._fail(volume, "VolumeFailedDelete", why)

    def _unbind(self, volume: Json) -> None:
        """A volume that someone kept for a claim stays kept for that name."""
        spec, annotations = dict(volume["spec"]), dict(annotations_of(volume))
        reference = spec.pop("claimRef")
        if not annotations.pop(storage.BOUND_BY_CONTROLLER, None):
            spec["claimRef"] = reference | {"uid": ""}
        update_metadata(self.api, volume | {"spec": spec}, annotations=annotations)

    def _fail(self, volume: Json, reason: str, message: str) -> None:
        if volume["status"]["phase"] != "Failed":
            self._report(self._set_phase(volume, "Failed", message), "Warning", reason, message)

    def _set_phase(self, volume: Json, phase: str, message: str = "") -> Json:
        if volume["status"]["phase"] == phase:
            return volume
        status = {"phase": phase, "message": message, "lastPhaseTransitionTime": self.api.clock.timestamp()}
        return self.api.update_status(volume, status)

    def _report(self, obj: Json, event_type: str, reason: str, message: str) -> None:
        self.api.record_event(obj, event_type, reason, message, self.name)
