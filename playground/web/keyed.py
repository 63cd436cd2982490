from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Keyed(Generic[T]):
    """Takes a value that cannot be hashed, or not cheaply, through `lru_cache` under a key that stands for it."""

    key: Hashable
    value: T = field(compare=False)
