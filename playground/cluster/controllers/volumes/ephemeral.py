"""The claim of a pod's ephemeral volume is made from its template, and goes with the pod."""

from collections.abc import Iterator

from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.controllers.backoff import Backoff
from playground.cluster.controllers.ownership import controller_reference
from playground.cluster.controllers.pods import is_closing
from playground.machinery.core import storage
from playground.machinery.errors import StatusError
from playground.machinery.objects import Json, controller_of, is_terminating, key_of, namespace_of


class EphemeralVolumeController(Controller):
    name = "ephemeral_volume"
    watches = ("Pod", "PersistentVolumeClaim")

    def keys(self, change: Change) -> Iterator[str]:
        if change.kind == "Pod":
            if not change.old and _ephemeral_volumes(change.obj):
                yield key_of(change.obj)
        elif not change.new and (owner := controller_of(change.obj)) and owner["kind"] == "Pod":
            yield f"{namespace_of(change.obj)}/{owner['name']}"

    def reconcile(self, key: str) -> int | None:
        pod, error = self.api.store.of_kind("Pod").get(key), None
        if pod and not is_terminating(pod) and not is_closing(self.api, namespace_of(pod)):
            error = next(filter(None, (self._provide(pod, volume) for volume in _ephemeral_volumes(pod))), None)
        return Backoff(self).retry_at_ms(key, error)

    def _provide(self, pod: Json, volume: Json) -> StatusError | None:
        name, template = storage.claim_name(pod, volume), volume["ephemeral"]["volumeClaimTemplate"]
        if storage.find_claim(self.api.store, namespace_of(pod), name):
            return None
        identity = {"name": name, "namespace": namespace_of(pod), "ownerReferences": [controller_reference(pod)]}
        try:
            self.api.create(template | {"kind": "PersistentVolumeClaim", "metadata": template["metadata"] | identity})
        except StatusError as error:
            message = f"ephemeral volume {volume['name']}: create PVC {name}: {error.message}"
            self.api.record_event(pod, "Warning", "FailedBinding", message, self.name)
            return error
        return None


def _ephemeral_volumes(pod: Json) -> list[Json]:
    return [volume for volume in pod["spec"].get("volumes", ()) if "ephemeral" in volume]
