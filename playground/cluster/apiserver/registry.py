"""The kinds that one cluster serves."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from playground.cluster.apiserver.strategy import Strategy
from playground.machinery.decoding import decode
from playground.machinery.discovery import Resource
from playground.machinery.errors import AlreadyExists, NotFound, NotSimulated
from playground.machinery.objects import Json, kind_id
from playground.machinery.openapi.schema import Type, published_type

NO_SUCH_RESOURCE = "the server could not find the requested resource"


@dataclass(frozen=True)
class Kind:
    """An entry of the registry. It holds nothing of one cluster, so clusters share it."""

    resource: Resource
    _strategy: Strategy | None
    _schema: Type | None

    @classmethod
    def of(cls, resource: Resource, strategy: type[Strategy] | None = None, schema: Type | None = None) -> Self:
        """Without a strategy, a kind is listed but not simulated. Without a schema, it has the published one."""
        resource = replace(resource, simulated=strategy is not None)
        return cls(resource, strategy(resource) if strategy else None, schema)

    @cached_property
    def strategy(self) -> Strategy:
        if self._strategy is None:
            raise NotSimulated(f"the kind {self.resource.kind_id} is not simulated here")
        return self._strategy

    @cached_property
    def schema(self) -> Type:
        return self._schema or published_type(self.resource.api_version, self.resource.kind)

    def decode(self, body: Any) -> tuple[Json, list[str]]:
        return self._strategy.decode(self.schema, body) if self._strategy else decode(self.schema, body)


class Registry:
    """It is also what clients get as their `Discovery`.

    Registering replaces its tables and never changes them, so a copy shares them until it has a kind of its own.
    """

    def __init__(self, kinds: Iterable[Kind]) -> None:
        self.withdrawn: tuple[Resource, ...] = ()
        """Custom resources that are no longer served, and that kubectl would still have in its cache."""
        self.revision = 0
        """Rises when `withdrawn` changes without a write."""
        self._fill(kinds)

    def copy(self) -> Self:
        copy = object.__new__(type(self))
        vars(copy).update(vars(self))
        return copy

    def register(self, kind: Kind) -> None:
        resource = kind.resource
        same_plural = (it for it in self.resources if it.qualified_plural == resource.qualified_plural)
        if resource.kind_id in self._by_id or any(same_plural):
            raise AlreadyExists(f"{resource.kind_id} or {resource.qualified_plural} is already registered")
        self._fill([*self._by_version_and_kind.values(), kind])

    def define(self, custom: Iterable[Kind]) -> None:
        """Serve these custom kinds from now on, and no others. A built-in kind cannot be defined again."""
        earlier = self._by_version_and_kind
        built_in = [kind for kind in earlier.values() if not kind.resource.custom]
        taken = {kind.resource.kind_id for kind in built_in}
        self._fill([*built_in, *(kind for kind in custom if kind.resource.kind_id not in taken)])
        gone = (kind.resource for key, kind in earlier.items() if key not in self._by_version_and_kind)
        # The first use of a new kind would make kubectl fill its cache again.
        self.withdrawn = () if self._by_version_and_kind.keys() - earlier.keys() else (*self.withdrawn, *gone)

    def refresh(self) -> None:
        self.revision += bool(self.withdrawn)
        self.withdrawn = ()

    def get(self, kind: str) -> Kind:
        """The entry with this kind id or served id."""
        try:
            return self._by_id[kind]
        except KeyError:
            raise NotFound(NO_SUCH_RESOURCE) from None

    def find(self, api_version: str, kind: str) -> Kind | None:
        """The entry that serves objects with this `apiVersion` and `kind`."""
        return self._by_version_and_kind.get((api_version, kind))

    def serving(self, obj: Json) -> Kind:
        return self.find(obj.get("apiVersion", "v1"), obj["kind"]) or self.get(kind_id(obj))

    def resource_of(self, kind: str) -> Resource:
        return self.get(kind).resource

    def resources_named(self, name: str) -> Sequence[Resource]:
        cached = (each for each in self.withdrawn if name in (each.plural, each.singular, *each.short_names))
        return [*self._by_name.get(name, ()), *cached] if self.withdrawn else self._by_name.get(name, ())

    def resources_in(self, category: str) -> Sequence[Resource]:
        return self._by_category.get(category, ())

    def schema_of(self, api_version: str, kind: str) -> Type:
        """A subresource's kind, such as Scale, and a version that is not the preferred one have no entry."""
        found = self.find(api_version, kind)
        return found.schema if found else published_type(api_version, kind)

    def _fill(self, kinds: Iterable[Kind]) -> None:
        self._by_version_and_kind = {(kind.resource.api_version, kind.resource.kind): kind for kind in kinds}
        entries = self._by_version_and_kind.values()
        self.all_versions = tuple(kind.resource for kind in entries)
        preferred: dict[str, Resource] = {}
        for resource in self.all_versions:
            preferred.setdefault(resource.qualified_plural, resource)
        self.resources = tuple(preferred.values())
        self._by_id = {kind.resource.served_id: kind for kind in entries}
        self.strategies = {
            name: kind.strategy
            for name, kind in sorted(self._by_id.items())
            if kind.resource.simulated and not kind.resource.alternate
        }
        """Those of the simulated kinds, in the order of their ids."""
        self._by_name: dict[str, list[Resource]] = {}
        self._by_category: dict[str, list[Resource]] = {}
        for resource in self.resources:
            for category in resource.categories:
                self._by_category.setdefault(category, []).append(resource)
        for resource in self.all_versions:
            for name in {resource.plural, resource.singular, *resource.short_names}:
                self._by_name.setdefault(name, []).append(resource)
