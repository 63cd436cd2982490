"""What a server tells its clients of the kinds that it serves."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, Self

from playground.machinery.objects import Json, kind_id
from playground.machinery.openapi.schema import Type


@dataclass(frozen=True)
class Resource:
    kind: str
    plural: str
    group: str = ""
    version: str = "v1"
    namespaced: bool = True
    short_names: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    verbs: tuple[str, ...] = ("create", "delete", "deletecollection", "get", "list", "patch", "update", "watch")
    simulated: bool = False
    """Set by the registry, for a kind that has a strategy."""
    custom: bool = False
    """A CustomResourceDefinition defines it, so no Go type does."""
    alternate: bool = False
    """It serves, in another version or group, the objects of the resource that has its kind id."""
    declared_singular: str = ""

    @classmethod
    def from_data(cls, data: Json) -> Self:
        """The reverse of `asdict`, also after a passage through JSON."""
        fields: Json = {key: tuple(value) if isinstance(value, list) else value for key, value in data.items()}
        return cls(**fields)

    @cached_property
    def kind_id(self) -> str:
        return kind_id({"apiVersion": self.api_version, "kind": self.kind})

    @property
    def served_id(self) -> str:
        """What a client's verbs take, to get objects in this very version."""
        return f"{self.api_version}/{self.kind}" if self.alternate else self.kind_id

    @property
    def vacant(self) -> bool:
        """Not simulated, but a new cluster has none either, so that looking for one has a true answer."""
        return not self.simulated

    @property
    def singular(self) -> str:
        return self.declared_singular or self.kind.lower()

    @property
    def api_version(self) -> str:
        return f"{self.group}/{self.version}" if self.group else self.version

    @property
    def qualified_plural(self) -> str:
        return f"{self.plural}.{self.group}" if self.group else self.plural

    @property
    def qualified_kind(self) -> str:
        return f"{self.kind.lower()}.{self.group}" if self.group else self.singular


class Discovery(Protocol):
    @property
    def resources(self) -> Sequence[Resource]:
        """All of them, each in its preferred version."""

    @property
    def all_versions(self) -> Sequence[Resource]:
        """Each in every version that is served."""

    def resources_named(self, name: str) -> Sequence[Resource]:
        """Those with this plural, singular or short name, in any group and version. A preferred version comes first.

        As in kubectl's cache, a resource that is no longer served is among them until `refresh`.
        """

    def refresh(self) -> None: ...

    def resources_in(self, category: str) -> Sequence[Resource]: ...

    def resource_of(self, kind: str) -> Resource:
        """The resource with this kind id. Raises NotFound if there is none."""

    def schema_of(self, api_version: str, kind: str) -> Type:
        """The type of the objects that bear this `apiVersion` and `kind`. Raises KeyError if there is none."""
