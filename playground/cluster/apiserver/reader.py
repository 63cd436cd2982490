"""Reading the API's objects. Results are the stored objects themselves, and must not be changed."""

from collections.abc import Mapping

from playground.cluster.apiserver.options import ServerOptions
from playground.cluster.apiserver.registry import Registry
from playground.cluster.apiserver.store import Store
from playground.limits import Limits
from playground.machinery.dice import Dice
from playground.machinery.errors import NotFound
from playground.machinery.objects import Json


class Reader:
    """A `kind` is a kind id, here and in every verb."""

    def __init__(self, store: Store, registry: Registry, dice: Dice, limits: Limits) -> None:
        self.store = store
        self.registry = registry
        self.clock = store.clock
        self.dice = dice
        self.limits = limits

    @property
    def options(self) -> ServerOptions:
        return self.store.options

    def find(self, kind: str, namespace: str, name: str) -> Json | None:
        key = f"{namespace}/{name}"
        return self.store.of_kind(kind).get(key) or self._shared(kind).get(key)

    def get(self, kind: str, namespace: str, name: str) -> Json:
        if (obj := self.find(kind, namespace, name)) is None:
            raise NotFound.of(self.registry.resource_of(kind), name)
        return obj

    def list(self, kind: str, namespace: str | None = None) -> list[Json]:
        objects, prefix = self.store.of_kind(kind), f"{namespace}/" if namespace else ""
        if shared := self._shared(kind):
            objects = {**shared, **objects}
        elif not objects:
            return []
        return [objects[key] for key in sorted(key for key in objects if key.startswith(prefix))]

    def _shared(self, kind: str) -> Mapping[str, Json]:
        strategy = self.registry.strategies.get(kind)
        return strategy.shared_objects(self.store) if strategy else {}
