"""The seeded random source, and generated values in Kubernetes' shapes."""

import hashlib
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
        """A UUID of version 4, which the `uuid` module takes several times as long to write."""
        digits = f"{self._roll():032x}"
        variant = "89ab"[int(digits[16], 16) % 4]
        return f"{digits[:8]}-{digits[8:12]}-4{digits[13:16]}-{variant}{digits[17:20]}-{digits[20:]}"
