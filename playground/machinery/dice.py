"""The seeded random source, and generated values in Kubernetes' shapes."""

import hashlib
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")
NAME_ALPHABET = "bcdfghjklmnpqrstvwxz2456789"


@dataclass
class Dice:
    """A hash of a counter, so that the whole state is two integers and no Python version changes the sequence."""

    seed: int
    rolls: int = 0

    def _roll(self) -> int:
        self.rolls += 1
        return int.from_bytes(hashlib.blake2b(f"{self.seed}:{self.rolls}".encode(), digest_size=16).digest())

    def below(self, bound: int) -> int:
        return self._roll() % bound

    def choice(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def suffix(self) -> str:
        number, base = self._roll(), len(NAME_ALPHABET)
        return "".join(NAME_ALPHABET[number // base**place % base] for place in range(5))

    def uid(self) -> str:
        return str(uuid.UUID(int=self._roll(), version=4))
