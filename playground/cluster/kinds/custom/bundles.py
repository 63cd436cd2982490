"""Sets of definitions that ship with the playground. A cluster stores only their names, until one is changed.

A bundle is a JSON list of valid CustomResourceDefinitions in `FOLDER`. It is read once by each process.
"""

from functools import cache, lru_cache
from pathlib import Path

from playground.cluster.apiserver.store import Store
from playground.cluster.kinds.custom.names import named_status, set_name_defaults, storage_version
from playground.cluster.kinds.shared import birth_of, stamped
from playground.machinery.objects import Json, from_json, key_of

FOLDER = Path(__file__).with_name("bundled")


def definitions_in(store: Store) -> dict[str, Json]:
    return _established(store.bundles, birth_of(store)) if store.bundles else {}


@lru_cache(maxsize=64)
def _established(names: tuple[str, ...], born: str) -> dict[str, Json]:
    crds = (stamped(crd, born) for name in names for crd in _read(name))
    return {key_of(crd): crd | {"status": named_status(crd, [], born)} for crd in crds}


@cache
def _read(name: str) -> list[Json]:
    crds: list[Json] = from_json((FOLDER / f"{name}.json").read_bytes())
    for crd in crds:
        set_name_defaults(crd["spec"])
        crd["metadata"]["generation"] = 1
        crd["status"] = {"acceptedNames": {}, "storedVersions": [(storage_version(crd["spec"]) or {})["name"]]}
    return crds
