from collections.abc import Iterator

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.apiserver.store import Store
from playground.cluster.scheduler.plugin import Filter, Plugin, Rejection
from playground.cluster.scheduler.pod_info import PodInfo
from playground.cluster.scheduler.snapshot import NodeInfo, Snapshot
from playground.machinery.core import storage
from playground.machinery.objects import Json, annotations_of, controller_of, dig, is_terminating, name_of, uid_of

NO_PROVISIONER = "kubernetes.io/no-provisioner"
_MESSAGES = {
    "unbound": "pod has unbound immediate PersistentVolumeClaims",
    "node-affinity": "node(s) didn't match PersistentVolume's node affinity",
    "no-volume": "node(s) didn't find available persistent volumes to bind",
    "volume-missing": "node(s) unavailable due to one or more pvc(s) bound to non-existent pv(s)",
    "provisioning": "waiting for volumes to be bound",
}


class VolumeBinding(Plugin):
    """A pod goes where its volumes are, or where they can be had.

    Facts: `claim`, and `problem`. Before filtering that is missing, lost, deleting, foreign or unbound; for a node,
    node-affinity or volume-missing (with `volume`) or no-volume (with `storage_class`); before binding, provisioning.
    """

    minds_storage = True

    def pre_filter(self, pod: PodInfo, snapshot: Snapshot) -> Rejection | None:
        store = snapshot.store
        for volume in pod.spec.get("volumes", ()):
            if (name := storage.claim_name(pod.pod, volume)) and (found := _unusable(store, pod, volume, name)):
                return self.reject(found[1], problem=found[0], claim=name)
        for claim in _claims(store, pod):
            is_delayed = storage.waits_for_consumer(store, claim) and "volumeName" not in claim["spec"]
            if not storage.is_bound(claim) and not is_delayed:
                return self._reject("unbound", claim)
        return None

    def filter(self, pod: PodInfo, snapshot: Snapshot) -> Filter | None:
        store, claims = snapshot.store, _claims(snapshot.store, pod)
        bound = [(claim, storage.volume_of(store, claim)) for claim in claims if storage.is_bound(claim)]
        offers = _offers(store, claims)

        def check(node: NodeInfo) -> list[Rejection]:
            rejections = [
                self._reject("node-affinity" if volume else "volume-missing", claim, volume=claim["spec"]["volumeName"])
                for claim, volume in bound
                if not volume or not storage.reaches(volume, node.node)
            ][:1]
            for claim, volume in _match(offers, node):
                if not volume and not _can_provision(store, claim, node):
                    return [*rejections, self._reject("no-volume", claim, storage_class=storage.class_name(claim))]
            return rejections

        return check if claims else None

    def reserve(self, pod: PodInfo, node: NodeInfo, api: InternalClient) -> None:
        for claim, volume in _match(_offers(api.store, _claims(api.store, pod)), node):
            if volume:
                api.update(storage.kept_for(volume, claim))
            else:
                annotations = annotations_of(claim) | {storage.SELECTED_NODE: node.name}
                api.update(claim | {"metadata": claim["metadata"] | {"annotations": annotations}})

    def pre_bind(self, pod: PodInfo, snapshot: Snapshot) -> Rejection | None:
        unbound = (claim for claim in _claims(snapshot.store, pod) if not storage.is_bound(claim))
        return next((self._reject("provisioning", claim) for claim in unbound), None)

    def retries_after_node(self, pod: PodInfo, old: NodeInfo | None, new: NodeInfo | None) -> bool:
        return new is not None and (old is None or old.labels != new.labels)

    def _reject(self, problem: str, claim: Json, **facts: str) -> Rejection:
        return self.reject(_MESSAGES[problem], resolvable=False, problem=problem, claim=name_of(claim), **facts)


def _claims(store: Store, pod: PodInfo) -> list[Json]:
    names = dict.fromkeys(storage.claim_names(pod.pod))
    return [claim for name in names if (claim := storage.find_claim(store, pod.namespace, name))]


def _unusable(store: Store, pod: PodInfo, volume: Json, name: str) -> tuple[str, str] | None:
    claim, subject = storage.find_claim(store, pod.namespace, name), f'persistentvolumeclaim "{name}"'
    if claim is None:
        message = f"waiting for ephemeral volume controller to create the {subject}"
        return ("missing", message) if "ephemeral" in volume else None
    if claim["status"]["phase"] == "Lost":
        return "lost", f'{subject} bound to non-existent persistentvolume "{claim["spec"].get("volumeName", "")}"'
    if is_terminating(claim):
        return "deleting", f"{subject} is being deleted"
    if "ephemeral" in volume and dig(controller_of(claim), "uid") != dig(pod.pod, "metadata", "uid"):
        return "foreign", f"PVC {pod.namespace}/{name} was not created for pod {pod.key} (pod is not owner)"
    return None


def _offers(store: Store, claims: list[Json]) -> list[tuple[Json, list[Json]]]:
    """For each claim that waits for its pod, the smallest first, the volumes that it could have."""
    offers = []
    for claim in sorted(claims, key=storage.requested):
        if storage.is_bound(claim) or not storage.waits_for_consumer(store, claim):
            continue
        if kept := storage.volume_kept_for(store, claim):
            offers.append((claim, [kept]))
        elif storage.SELECTED_NODE in annotations_of(claim):
            offers.append((claim, []))
        else:
            offers.append((claim, sorted(storage.free_volumes_for(store, claim), key=storage.capacity)))
    return offers


def _match(offers: list[tuple[Json, list[Json]]], node: NodeInfo) -> Iterator[tuple[Json, Json | None]]:
    taken = set()
    for claim, volumes in offers:
        volume = next(
            (each for each in volumes if uid_of(each) not in taken and storage.reaches(each, node.node)), None
        )
        if volume:
            taken.add(uid_of(volume))
        yield claim, volume


def _can_provision(store: Store, claim: Json, node: NodeInfo) -> bool:
    storage_class = storage.class_of(store, claim)
    if not storage_class or storage_class["provisioner"] == NO_PROVISIONER:
        return False
    terms = [term.get("matchLabelExpressions") for term in storage_class.get("allowedTopologies", ())]
    allowed = (all(node.labels.get(each["key"]) in each["values"] for each in term) for term in terms if term)
    return annotations_of(claim).get(storage.SELECTED_NODE, node.name) == node.name and (not terms or any(allowed))
