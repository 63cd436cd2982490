"""An add-on that makes a folder on a node for each claim, as the default class of a kind cluster does."""

import json
from collections.abc import Iterator

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.controllers.backoff import Backoff
from playground.cluster.controllers.volumes.binder import PROVISIONER
from playground.machinery.core import storage
from playground.machinery.core.well_known import HOSTNAME
from playground.machinery.errors import StatusError
from playground.machinery.objects import Json, annotations_of, is_terminating, key_of, name_of, namespace_of, uid_of

NAME = "rancher.io/local-path"
CONFIG = "local-path-config"
FOLDER = "/var/local-path-provisioner"


def install_local_path(api: InternalClient) -> None:
    config = json.dumps({"nodePathMap": [{"node": "DEFAULT_PATH_FOR_NON_LISTED_NODES", "paths": [FOLDER]}]})
    metadata = {"name": CONFIG, "namespace": "kube-system"}
    api.create({"kind": "ConfigMap", "metadata": metadata, "data": {"config.json": config}})
    api.create(
        {
            "kind": "StorageClass",
            "metadata": {"name": "standard", "annotations": {storage.DEFAULT_CLASS: "true"}},
            "provisioner": NAME,
            "volumeBindingMode": "WaitForFirstConsumer",
        }
    )


class LocalPathProvisioner(Controller):
    """It works only in a cluster that has its ConfigMap. A key is a claim's or, starting with a slash, a volume's."""

    name = "local-path-provisioner"
    is_in_controller_manager = False
    watches = ("PersistentVolume", "PersistentVolumeClaim")

    def keys(self, change: Change) -> Iterator[str]:
        annotations = annotations_of(change.obj)
        if NAME in (annotations.get(PROVISIONER), annotations.get(storage.PROVISIONED_BY)):
            yield key_of(change.obj)

    def reconcile(self, key: str) -> int | None:
        if not self.api.find("ConfigMap", "kube-system", CONFIG):
            return None
        volume, error = self.api.store.of_kind("PersistentVolume").get(key), None
        if volume and (volume["status"]["phase"], volume["spec"]["persistentVolumeReclaimPolicy"]) == (
            "Released",
            "Delete",
        ):
            self.api.delete("PersistentVolume", "", name_of(volume))
        claim = self.api.store.of_kind("PersistentVolumeClaim").get(key)
        if claim and "volumeName" not in claim["spec"] and not is_terminating(claim):
            error = self._provision(claim)
        return Backoff(self).retry_at_ms(key, error)

    def _provision(self, claim: Json) -> StatusError | None:
        name, storage_class = f"pvc-{uid_of(claim)}", storage.class_of(self.api.store, claim)
        if not storage_class or self.api.find("PersistentVolume", "", name):
            return None
        message = f'External provisioner is provisioning volume for claim "{key_of(claim)}"'
        self.api.record_event(claim, "Normal", "Provisioning", message, NAME)
        failure = f'failed to provision volume with StorageClass "{name_of(storage_class)}"'
        if why := _refusal(claim):
            self.api.record_event(claim, "Warning", "ProvisioningFailed", f"{failure}: {why}", NAME)
            return None
        try:
            self.api.create(_volume(name, claim, storage_class))
        except StatusError as error:
            self.api.record_event(claim, "Warning", "ProvisioningFailed", f"{failure}: {error.message}", NAME)
            return error
        self.api.record_event(claim, "Normal", "ProvisioningSucceeded", f"Successfully provisioned volume {name}", NAME)
        return None


def _refusal(claim: Json) -> str:
    spec = claim["spec"]
    if spec["volumeMode"] == "Block":
        return f"{NAME} does not support block volume provisioning"
    if "selector" in spec:
        return "claim.Spec.Selector is not supported"
    if not set(spec["accessModes"]) <= {"ReadWriteOnce", "ReadWriteOncePod"}:
        return "NodePath only supports ReadWriteOnce and ReadWriteOncePod (1.22+) access modes"
    return "" if annotations_of(claim).get(storage.SELECTED_NODE) else "configuration error, no node was specified"


def _volume(name: str, claim: Json, storage_class: Json) -> Json:
    on_node = {"key": HOSTNAME, "operator": "In", "values": [annotations_of(claim)[storage.SELECTED_NODE]]}
    spec = {
        "accessModes": claim["spec"]["accessModes"],
        "capacity": {"storage": claim["spec"]["resources"]["requests"]["storage"]},
        "claimRef": {"name": name_of(claim), "namespace": namespace_of(claim)},
        "hostPath": {"path": f"{FOLDER}/{name}_{namespace_of(claim)}_{name_of(claim)}", "type": "DirectoryOrCreate"},
        "nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [on_node]}]}},
        "persistentVolumeReclaimPolicy": storage_class["reclaimPolicy"],
        "storageClassName": name_of(storage_class),
    }
    metadata = {"name": name, "annotations": {storage.PROVISIONED_BY: NAME}}
    return storage.kept_for({"kind": "PersistentVolume", "metadata": metadata, "spec": spec}, claim)
