"""Encryption at rest. Objects stay readable in the store, and a note says with which key etcd would hold each.

A provider is the prefix of its values in etcd, with a digest of its key after a space. That of `identity` is empty.
"""

from collections.abc import Iterable

from playground.cluster.apiserver.store import Store
from playground.machinery.discovery import Resource
from playground.machinery.errors import InternalError
from playground.machinery.objects import Json, uid_of

NOTE = "EncryptedWith"
"""The kind of such a note, which no client sees."""


def is_in_use(store: Store) -> bool:
    return bool(store.options.encryption or store.of_kind(NOTE))


def provider_of(store: Store, obj: Json) -> str:
    return str(store.of_kind(NOTE).get(f"/{uid_of(obj)}", {}).get("provider", ""))


def is_stale(store: Store, resource: Resource, obj: Json) -> bool:
    """Such an object is written again even if nothing in it has changed."""
    return provider_of(store, obj) != _providers(store, resource)[0]


def note_write(store: Store, resource: Resource, obj: Json, *, is_removal: bool = False) -> None:
    note = {"kind": NOTE, "metadata": {"name": uid_of(obj), "uid": ""}, "provider": _providers(store, resource)[0]}
    if note["provider"] and not is_removal:
        store.restore(note)
    elif provider_of(store, obj):
        store.forget(note)


def check_readable(store: Store, resource: Resource, objects: Iterable[Json]) -> None:
    providers = _providers(store, resource)
    for provider in (it for obj in objects if (it := provider_of(store, obj)) not in providers):
        why = "no matching prefix found" if any(providers) else "identity transformer tried to read encrypted data"
        if provider and any(it.startswith(f"{provider.split()[0]} ") for it in providers):
            why = "invalid padding on input" if "aescbc" in provider else "cipher: message authentication failed"
        raise InternalError(f"Internal error occurred: {why}")


def _providers(store: Store, resource: Resource) -> list[str]:
    """The first one writes."""
    names = resource.qualified_plural, f"*.{resource.group}", "*.*"
    return next((listed for name, listed in store.options.encryption.items() if name in names), [""])
