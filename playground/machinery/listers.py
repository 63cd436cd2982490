"""How code below the API server reads a cluster's objects, as client-go's listers do."""

from collections.abc import Mapping
from typing import Protocol

from playground.machinery.objects import Json


class Lister(Protocol):
    def of_kind(self, kind: str) -> Mapping[str, Json]:
        """Objects by `namespace/name`."""
