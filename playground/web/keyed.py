from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class CacheKey(Generic[T]):
    """Passes a value through `lru_cache` under a key, for values that cannot be hashed cheaply."""

    key: Hashable
    value: T = field(compare=False)
