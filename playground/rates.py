"""Rate limits, which each server keeps for itself."""

import time
from collections import OrderedDict
from collections.abc import Hashable


class Allowance:
    """For each key, `amount` at once, which comes back evenly over `seconds`."""

    def __init__(self, amount: float, seconds: float) -> None:
        self.amount = amount
        self._seconds = seconds
        self._whole_at: OrderedDict[Hashable, float] = OrderedDict()

    def seconds_to_wait(self, key: Hashable, cost: float = 1) -> float:
        owed = self._whole_at.get(key, 0) - time.monotonic()
        return max(max(owed, 0) + self._seconds * (cost / self.amount - 1), 0)

    def spend(self, key: Hashable, cost: float = 1) -> None:
        now = time.monotonic()
        self._whole_at[key] = max(self._whole_at.pop(key, now), now) + self._seconds * cost / self.amount
        while self._whole_at and next(iter(self._whole_at.values())) < now:
            self._whole_at.popitem(last=False)
