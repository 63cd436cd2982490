"""How code below the API server reads a cluster's objects, as client-go's listers do."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from playground.machinery.clock import Clock
from playground.machinery.objects import Json


class Lister(Protocol):
    def of_kind(self, kind: str) -> Mapping[str, Json]:
        """Objects by `namespace/name`."""


class ObjectReader(Protocol):
    clock: Clock

    def find(self, kind: str, namespace: str, name: str) -> Json | None: ...

    def get(self, kind: str, namespace: str, name: str) -> Json:
        """Raises NotFound."""

    def list(self, kind: str, namespace: str | None = None) -> Sequence[Json]: ...
