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
from playground.machinery.clock import format_timestamp, parse_timestamp
from playground.machinery.core.bootstrap_tokens import NODE_GROUP, SIGNATURE_PREFIX, BootstrapToken
from playground.machinery.core.secrets import encoded
from playground.machinery.objects import Json, key_of, uid_of
from playground.machinery.pki import certificates, kubeadm

TAKEN = "TakenBuiltIn"
"""The kind of a note in the store, which no client sees, that a shared object is the store's now, or gone."""
FIRST_TOKEN_MS = 86_400_000
_FIRST_TOKEN = BootstrapToken("abcdef.0123456789abcdef", usages=("authentication", "signing"), groups=(NODE_GROUP,))
_NEVER_STARTED = ("cloud-provider", "route-controller", "selinux-warning-controller", "service-controller")
"""The other controllers with a built-in role have a service account."""


class WithSharedObjects(Strategy):
    def first_objects(self, store: Store) -> Mapping[str, Json]:
        """By key, as they are while nobody has changed them. Each is `stamped`."""
        return _stamped(self.resource.kind, birth_of(store), has_system_pods(store))

    def shared_objects(self, store: Store) -> Mapping[str, Json]:
        if "/default" not in store.of_kind("Namespace"):
            return {}
        objects, taken = self.first_objects(store), store.of_kind(TAKEN)
        return {key: obj for key, obj in objects.items() if f"/{uid_of(obj)}" not in taken} if taken else objects

    def new(self, name: str, **parts: Json) -> Json:
        return {"apiVersion": self.resource.api_version, "kind": self.resource.kind, "metadata": {"name": name}} | parts

    def unshare(self, store: Store, obj: Json) -> None:
        if key_of(obj) in self.shared_objects(store):
            store.restore(_note(obj))
            store.restore(obj)


def birth_of(store: Store) -> str:
    return str(store.of_kind("Namespace")["/default"]["metadata"]["creationTimestamp"])


def stamped(obj: Json, born: str) -> Json:
    stamp = {"creationTimestamp": born, "resourceVersion": "1", "uid": _uid(f"{obj['kind']}/{key_of(obj)}")}
    return obj | {"metadata": obj["metadata"] | stamp}


@lru_cache(maxsize=1024)
def _uid(address: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_URL, address))


def withdraw_kubeadms(store: Store) -> None:
    """An empty etcd has only what the API server makes itself."""
    for obj in _kubeadms(store):
        store.restore(_note(obj))


def bring_back_kubeadms(store: Store) -> None:
    """Without the first token, since `kubeadm init` makes its own."""
    for obj in (obj for obj in _kubeadms(store) if obj["kind"] != "Secret"):
        if (note := store.of_kind(TAKEN).get(f"/{uid_of(obj)}")) and key_of(obj) not in store.of_kind(obj["kind"]):
            store.forget(note)


def _kubeadms(store: Store) -> list[Json]:
    return [stamped(obj, birth_of(store)) for obj in _objects(True)[len(_objects(False)) :]]


def _note(obj: Json) -> Json:
    return {"kind": TAKEN, "metadata": {"name": uid_of(obj), "uid": uid_of(obj)}}


def _dated(obj: Json, born: str) -> Json:
    """Fills in what depends on the cluster's start."""
    if obj["kind"] == "Secret":
        expiration = format_timestamp(parse_timestamp(born) + FIRST_TOKEN_MS)
        texts = _FIRST_TOKEN._replace(expiration=expiration).secret()["stringData"]
        return obj | {"data": {key: encoded(text) for key, text in sorted(texts.items())}}
    if key_of(obj) == "kube-public/cluster-info":
        root = encoded(kubeadm.standard_root(kubeadm.installed_ms(parse_timestamp(born))))
        text = obj["data"]["kubeconfig"].replace("{root}", root)
        return obj | {"data": {SIGNATURE_PREFIX + _FIRST_TOKEN.id: _FIRST_TOKEN.signature(text), "kubeconfig": text}}
    if key_of(obj) == "kube-system/extension-apiserver-authentication":
        issued_ms = kubeadm.installed_ms(parse_timestamp(born))
        proxies = certificates.pem(kubeadm.standard_authority("front-proxy-ca", issued_ms).certificate).decode()
        roots = {"client-ca-file": kubeadm.standard_root(issued_ms), "requestheader-client-ca-file": proxies}
        return obj | {"data": dict(sorted((obj["data"] | roots).items()))}
    return obj


@lru_cache(maxsize=128)
def _stamped(kind: str, born: str, with_kubeadms: bool) -> dict[str, Json]:
    return {key_of(obj): stamped(_dated(obj, born), born) for obj in _objects(with_kubeadms) if obj["kind"] == kind}


@cache
def _objects(with_kubeadms: bool) -> list[Json]:
    objects: list[Json] = json.loads((files("playground.cluster.auth") / "built_in.json").read_bytes())
    if with_kubeadms:
        objects += yaml.load((files(__package__) / "kubeadm_objects.yaml").read_bytes(), yaml.CSafeLoader)
        bindings = (it for it in objects if it["kind"].endswith("RoleBinding"))
        names = {
            it["subjects"][0]["name"] for it in bindings if it["metadata"]["name"].startswith("system:controller:")
        }
        objects += (
            {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": name, "namespace": "kube-system"}}
            for name in sorted(names.difference(_NEVER_STARTED))
        )
    return objects
