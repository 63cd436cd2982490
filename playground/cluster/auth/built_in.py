"""The roles and bindings that every cluster starts with. One enters a cluster's store only once it is changed."""

import json
import uuid
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files

from playground.machinery.listers import Lister
from playground.machinery.objects import Json, key_of, uid_of

_TAKEN = "TakenBuiltIn"
"""The kind of a note in the store, which no client sees, that a built-in object is the store's now, or gone."""


def untouched(store: Lister, kind: str) -> Mapping[str, Json]:
    """By key, the built-in objects of a kind that are still as they started."""
    born = store.of_kind("Namespace")["/default"]["metadata"]["creationTimestamp"]
    objects, taken = _stamped(kind, born), store.of_kind(_TAKEN)
    return {key: obj for key, obj in objects.items() if f"/{uid_of(obj)}" not in taken} if taken else objects


def taken_note(obj: Json) -> Json:
    """What the store must hold for a built-in object to be no longer among the untouched ones."""
    return {"kind": _TAKEN, "metadata": {"name": uid_of(obj), "uid": uid_of(obj)}}


@lru_cache(maxsize=64)
def _stamped(kind: str, born: str) -> dict[str, Json]:
    stamp = {"creationTimestamp": born, "resourceVersion": "1"}
    return {key_of(obj): obj | {"metadata": obj["metadata"] | stamp} for obj in _objects() if obj["kind"] == kind}


@cache
def _objects() -> list[Json]:
    objects: list[Json] = json.loads(files("playground.cluster.auth").joinpath("built_in.json").read_bytes())
    for obj in objects:
        obj["metadata"]["uid"] = str(uuid.uuid5(uuid.NAMESPACE_URL, f"{obj['kind']}/{key_of(obj)}"))
    return objects
