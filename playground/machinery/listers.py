"""How code below the API server reads a cluster's objects, as client-go's listers do."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from playground.machinery.clock import Clock
from playground.machinery.objects import Json


class Lister(Protocol):
    def of_kind(self, kind: str) -> Mapping[str, Json]:
        """Objects by `namespace/name`."""


class AccessOptions(Protocol):
    """The API server's flags that decide who is let in."""

    @property
    def authorizers(self) -> Sequence[str]: ...

    @property
    def static_tokens(self) -> Mapping[str, Sequence[str]]: ...

    @property
    def takes_bootstrap_tokens(self) -> bool: ...


class ObjectReader(Protocol):
    clock: Clock

    @property
    def options(self) -> AccessOptions: ...

    def find(self, kind: str, namespace: str, name: str) -> Json | None: ...

    def get(self, kind: str, namespace: str, name: str) -> Json:
        """Raises NotFound."""

    def list(self, kind: str, namespace: str | None = None) -> Sequence[Json]: ...
