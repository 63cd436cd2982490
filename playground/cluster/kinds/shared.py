"""The roles, bindings and ConfigMaps that clusters start with. One enters a cluster's store only once it is changed."""

import json
import uuid
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files

import yaml

from playground.cluster.apiserver.store import Store
from playground.cluster.apiserver.strategy import Strategy
from playground.cluster.network.addresses import has_system_pods
from playground.machinery.objects import Json, key_of, uid_of

_TAKEN = "TakenBuiltIn"
"""The kind of a note in the store, which no client sees, that a shared object is the store's now, or gone."""


class WithSharedObjects(Strategy):
    def shared_objects(self, store: Store) -> Mapping[str, Json]:
        if not (default := store.of_kind("Namespace").get("/default")):
            return {}
        objects = _stamped(self.resource.kind, default["metadata"]["creationTimestamp"], has_system_pods(store))
        taken = store.of_kind(_TAKEN)
        return {key: obj for key, obj in objects.items() if f"/{uid_of(obj)}" not in taken} if taken else objects

    def unshare(self, store: Store, obj: Json) -> None:
        if key_of(obj) in self.shared_objects(store):
            store.restore({"kind": _TAKEN, "metadata": {"name": uid_of(obj), "uid": uid_of(obj)}})
            store.restore(obj)


@lru_cache(maxsize=128)
def _stamped(kind: str, born: str, with_kubeadms: bool) -> dict[str, Json]:
    stamp = {"creationTimestamp": born, "resourceVersion": "1"}
    objects = _objects(with_kubeadms)
    return {key_of(obj): obj | {"metadata": obj["metadata"] | stamp} for obj in objects if obj["kind"] == kind}


@cache
def _objects(with_kubeadms: bool) -> list[Json]:
    objects: list[Json] = json.loads((files("playground.cluster.auth") / "built_in.json").read_bytes())
    if with_kubeadms:
        objects += yaml.load((files(__package__) / "kubeadm_objects.yaml").read_bytes(), yaml.CSafeLoader)
    for obj in objects:
        obj["metadata"]["uid"] = str(uuid.uuid5(uuid.NAMESPACE_URL, f"{obj['kind']}/{key_of(obj)}"))
    return objects
