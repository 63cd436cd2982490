"""The objects that clusters have without storing them. One enters a cluster's store only once it is changed."""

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
    def first_objects(self, store: Store) -> Mapping[str, Json]:
        """By key, as they are while nobody has changed them. Each is `stamped`."""
        return _stamped(self.resource.kind, birth_of(store), has_system_pods(store))

    def shared_objects(self, store: Store) -> Mapping[str, Json]:
        if "/default" not in store.of_kind("Namespace"):
            return {}
        objects, taken = self.first_objects(store), store.of_kind(_TAKEN)
        return {key: obj for key, obj in objects.items() if f"/{uid_of(obj)}" not in taken} if taken else objects

    def new(self, name: str, **parts: Json) -> Json:
        return {"apiVersion": self.resource.api_version, "kind": self.resource.kind, "metadata": {"name": name}} | parts

    def unshare(self, store: Store, obj: Json) -> None:
        if key_of(obj) in self.shared_objects(store):
            store.restore({"kind": _TAKEN, "metadata": {"name": uid_of(obj), "uid": uid_of(obj)}})
            store.restore(obj)


def birth_of(store: Store) -> str:
    return str(store.of_kind("Namespace")["/default"]["metadata"]["creationTimestamp"])


def stamped(obj: Json, born: str) -> Json:
    stamp = {"creationTimestamp": born, "resourceVersion": "1", "uid": _uid(f"{obj['kind']}/{key_of(obj)}")}
    return obj | {"metadata": obj["metadata"] | stamp}


@lru_cache(maxsize=1024)
def _uid(address: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_URL, address))


@lru_cache(maxsize=128)
def _stamped(kind: str, born: str, with_kubeadms: bool) -> dict[str, Json]:
    return {key_of(obj): stamped(obj, born) for obj in _objects(with_kubeadms) if obj["kind"] == kind}


@cache
def _objects(with_kubeadms: bool) -> list[Json]:
    objects: list[Json] = json.loads((files("playground.cluster.auth") / "built_in.json").read_bytes())
    if with_kubeadms:
        objects += yaml.load((files(__package__) / "kubeadm_objects.yaml").read_bytes(), yaml.CSafeLoader)
    return objects
