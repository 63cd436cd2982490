"""Which claims a pod uses, and which volumes suit a claim."""

from collections.abc import Iterable
from fractions import Fraction

from playground.machinery.core.node_affinity import matches_term
from playground.machinery.listers import Lister
from playground.machinery.objects import (
    Json,
    annotations_of,
    dig,
    is_terminating,
    labels_of,
    name_of,
    namespace_of,
    uid_of,
)
from playground.machinery.quantity import parse_quantity
from playground.machinery.selectors import matches

ACCESS_MODES = {"ReadWriteOnce": "RWO", "ReadOnlyMany": "ROX", "ReadWriteMany": "RWX", "ReadWriteOncePod": "RWOP"}
BIND_COMPLETED = "pv.kubernetes.io/bind-completed"
BOUND_BY_CONTROLLER = "pv.kubernetes.io/bound-by-controller"
CLAIM_PROTECTION = "kubernetes.io/pvc-protection"
DEFAULT_CLASS = "storageclass.kubernetes.io/is-default-class"
LEGACY_CLASS = "volume.beta.kubernetes.io/storage-class"
PROVISIONED_BY = "pv.kubernetes.io/provisioned-by"
SELECTED_NODE = "volume.kubernetes.io/selected-node"
VOLUME_PROTECTION = "kubernetes.io/pv-protection"


def claim_name(pod: Json, volume: Json) -> str:
    """The claim behind one of a pod's volumes; empty if it has another source."""
    if "ephemeral" in volume:
        return f"{name_of(pod)}-{volume['name']}"
    return str(dig(volume, "persistentVolumeClaim", "claimName", default=""))


def claim_names(pod: Json) -> list[str]:
    return [name for volume in pod["spec"].get("volumes", ()) if (name := claim_name(pod, volume))]


def find_claim(store: Lister, namespace: str, name: str) -> Json | None:
    return store.of_kind("PersistentVolumeClaim").get(f"{namespace}/{name}")


def volume_of(store: Lister, claim: Json) -> Json | None:
    return store.of_kind("PersistentVolume").get(f"/{claim['spec'].get('volumeName', '')}")


def volume_behind(store: Lister, pod: Json, volume: Json) -> Json | None:
    """The PersistentVolume that one of a pod's volumes leads to, once its claim is bound."""
    claim = find_claim(store, namespace_of(pod), claim_name(pod, volume))
    return volume_of(store, claim) if claim and is_bound(claim) else None


def is_bound(claim: Json) -> bool:
    return "volumeName" in claim["spec"] and BIND_COMPLETED in annotations_of(claim)


def class_name(obj: Json) -> str:
    return str(annotations_of(obj).get(LEGACY_CLASS, obj["spec"].get("storageClassName", "")))


def names_class(claim: Json) -> bool:
    """An empty name counts: it asks for no class, and not for the default one."""
    return "storageClassName" in claim["spec"] or LEGACY_CLASS in annotations_of(claim)


def class_of(store: Lister, obj: Json) -> Json | None:
    return store.of_kind("StorageClass").get(f"/{class_name(obj)}")


def is_default(storage_class: Json) -> bool:
    keys = (DEFAULT_CLASS, "storageclass.beta.kubernetes.io/is-default-class")
    return any(annotations_of(storage_class).get(key) == "true" for key in keys)


def default_class(store: Lister) -> Json | None:
    """Of several, the newest."""
    defaults = sorted(filter(is_default, store.of_kind("StorageClass").values()), key=name_of)
    return max(defaults, key=lambda each: each["metadata"]["creationTimestamp"], default=None)


def waits_for_consumer(store: Lister, claim: Json) -> bool:
    return bool(dig(class_of(store, claim), "volumeBindingMode") == "WaitForFirstConsumer")


def requested(claim: Json) -> Fraction:
    return parse_quantity(dig(claim, "spec", "resources", "requests", "storage", default=0))


def capacity(volume: Json) -> Fraction:
    return parse_quantity(dig(volume, "spec", "capacity", "storage", default=0))


def short_modes(modes: Iterable[str]) -> str:
    return ",".join(short for mode, short in ACCESS_MODES.items() if mode in modes)


def claim_key(volume: Json) -> str:
    """The claim that a volume is bound to or kept for; empty if there is none."""
    reference = volume["spec"].get("claimRef")
    return "" if reference is None else f"{reference.get('namespace', '')}/{reference.get('name', '')}"


def is_kept_for(volume: Json, claim: Json) -> bool:
    reference = volume["spec"].get("claimRef", {})
    return (reference.get("name"), reference.get("namespace")) == (name_of(claim), namespace_of(claim)) and (
        reference.get("uid", uid_of(claim)) == uid_of(claim)
    )


def kept_for(volume: Json, claim: Json) -> Json:
    """The volume with a reference to the claim, marked as the cluster's choice unless someone had made one."""
    if dig(volume, "spec", "claimRef", "uid") == uid_of(claim):
        return volume
    metadata = volume["metadata"]
    if not is_kept_for(volume, claim):
        metadata = metadata | {"annotations": annotations_of(volume) | {BOUND_BY_CONTROLLER: "yes"}}
    reference = {key: claim["metadata"][key] for key in ("name", "namespace", "resourceVersion", "uid")}
    reference |= {"apiVersion": "v1", "kind": "PersistentVolumeClaim"}
    return volume | {"metadata": metadata, "spec": volume["spec"] | {"claimRef": reference}}


def reaches(volume: Json, node: Json) -> bool:
    terms = dig(volume, "spec", "nodeAffinity", "required", "nodeSelectorTerms")
    return terms is None or any(matches_term(term, node) for term in terms)


def mismatch(volume: Json, claim: Json, *, minding_class: bool = True) -> str:
    """Why the volume cannot serve the claim; empty if it can."""
    offer, wish = volume["spec"], claim["spec"]
    if is_terminating(volume):
        return f'the volume is marked for deletion "{name_of(volume)}"'
    if capacity(volume) < requested(claim):
        return "requested PV is too small"
    if minding_class and class_name(volume) != class_name(claim):
        return "storageClassName does not match"
    if offer.get("volumeAttributesClassName", "") != wish.get("volumeAttributesClassName", ""):
        return "volumeAttributesClassName does not match"
    if offer["volumeMode"] != wish["volumeMode"]:
        return "incompatible volumeMode"
    return "" if set(wish["accessModes"]) <= set(offer["accessModes"]) else "incompatible accessMode"


def volume_kept_for(store: Lister, claim: Json) -> Json | None:
    kept = (each for each in store.of_kind("PersistentVolume").values() if is_kept_for(each, claim))
    return next((each for each in kept if not mismatch(each, claim, minding_class=False)), None)


def free_volumes_for(store: Lister, claim: Json) -> list[Json]:
    """The best first: with the fewest access modes, and then the smallest."""
    selector = claim["spec"].get("selector", {})
    suitable = [
        volume
        for volume in store.of_kind("PersistentVolume").values()
        if "claimRef" not in volume["spec"] and matches(selector, labels_of(volume)) and not mismatch(volume, claim)
    ]
    return sorted(suitable, key=lambda each: (len(set(each["spec"]["accessModes"])), capacity(each), name_of(each)))


def capacity_and_modes(claim: Json) -> tuple[str, str]:
    if "volumeName" not in claim["spec"]:
        return "", ""
    status = claim["status"]
    return dig(status, "capacity", "storage", default="0"), short_modes(status.get("accessModes", ()))
