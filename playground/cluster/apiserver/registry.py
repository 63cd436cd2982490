"""The kinds that one cluster serves."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from playground.cluster.apiserver.strategy import Strategy
from playground.machinery.discovery import Resource
from playground.machinery.errors import AlreadyExists, NotFound, NotSimulated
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


class Registry:
    """It is also what clients get as their `Discovery`.

    Registering replaces its tables and never changes them, so a copy shares them until it has a kind of its own.
    """

    def __init__(self, kinds: Iterable[Kind]) -> None:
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
        self._fill([*self._by_group_and_kind.values(), kind])

    def get(self, kind: str) -> Kind:
        """The entry with this kind id."""
        try:
            return self._by_id[kind]
        except KeyError:
            raise NotFound(NO_SUCH_RESOURCE) from None

    def find(self, api_version: str, kind: str) -> Kind | None:
        """The entry that serves objects with this `apiVersion` and `kind`."""
        found = self._by_group_and_kind.get((api_version.rpartition("/")[0], kind))
        return found if found and found.resource.api_version == api_version else None

    def resource_of(self, kind: str) -> Resource:
        return self.get(kind).resource

    def resources_named(self, name: str) -> Sequence[Resource]:
        return self._by_name.get(name, ())

    def resources_in(self, category: str) -> Sequence[Resource]:
        return self._by_category.get(category, ())

    def schema_of(self, api_version: str, kind: str) -> Type:
        """A subresource's kind, such as Scale, and a version that is not the preferred one have no entry."""
        found = self.find(api_version, kind)
        return found.schema if found else published_type(api_version, kind)

    def _fill(self, kinds: Iterable[Kind]) -> None:
        self._by_group_and_kind = {(kind.resource.group, kind.resource.kind): kind for kind in kinds}
        entries = self._by_group_and_kind.values()
        self.resources = tuple(kind.resource for kind in entries)
        # Event is in two groups and has one id, as it has one place in etcd. The first counts.
        self._by_id = {kind.resource.kind_id: kind for kind in reversed(entries)}
        self.strategies = {name: kind.strategy for name, kind in sorted(self._by_id.items()) if kind.resource.simulated}
        """Those of the simulated kinds, in the order of their ids."""
        self._by_name: dict[str, list[Resource]] = {}
        self._by_category: dict[str, list[Resource]] = {}
        for resource in self.resources:
            for category in resource.categories:
                self._by_category.setdefault(category, []).append(resource)
            for name in {resource.plural, resource.singular, *resource.short_names}:
                self._by_name.setdefault(name, []).append(resource)
