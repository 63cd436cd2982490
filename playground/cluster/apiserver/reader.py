"""Reading the API's objects. Results are the stored objects themselves, and must not be changed."""

from collections.abc import Mapping

from playground.cluster.apiserver.store import Store
from playground.cluster.auth import built_in
from playground.cluster.kinds.component_status import COMPONENTS
from playground.limits import Limits
from playground.machinery.dice import Dice
from playground.machinery.discovery import resource_of
from playground.machinery.errors import NotFound
from playground.machinery.objects import Json


class Reader:
    def __init__(self, store: Store, dice: Dice, limits: Limits) -> None:
        self.store = store
        self.clock = store.clock
        self.dice = dice
        self.limits = limits

    def find(self, kind: str, namespace: str, name: str) -> Json | None:
        key = f"{namespace}/{name}"
        return self.store.of_kind(kind).get(key) or self._unstored(kind).get(key)

    def get(self, kind: str, namespace: str, name: str) -> Json:
        if (obj := self.find(kind, namespace, name)) is None:
            raise NotFound.of(resource_of(kind), name)
        return obj

    def list(self, kind: str, namespace: str | None = None) -> list[Json]:
        objects, prefix = self.store.of_kind(kind), f"{namespace}/" if namespace else ""
        if shared := self._unstored(kind):
            objects = {**shared, **objects}
        return [objects[key] for key in sorted(key for key in objects if key.startswith(prefix))]

    def _unstored(self, kind: str) -> Mapping[str, Json]:
        return COMPONENTS if kind == "ComponentStatus" else built_in.untouched(self.store, kind)
