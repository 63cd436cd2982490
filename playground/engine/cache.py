"""A worker's live sandboxes. When it is full, the least recently used one is dropped."""

import gc
from collections import OrderedDict
from uuid import UUID

from playground.engine.live import LiveSandbox


class SandboxCache:
    def __init__(self, room_bytes: int) -> None:
        self._room_bytes = room_bytes
        self._most_garbage_bytes = room_bytes // 5
        self._garbage_bytes = 0
        self._kept: OrderedDict[UUID, tuple[LiveSandbox, int]] = OrderedDict()

    def take(self, stamp: UUID) -> LiveSandbox | None:
        live, weight = self._kept.pop(stamp, (None, 0))
        self._room_bytes += weight
        return live

    def keep(self, stamp: UUID, live: LiveSandbox) -> None:
        self.take(stamp)
        weight = live.sandbox.estimated_bytes()
        self._kept[stamp] = live, weight
        self._room_bytes -= weight
        while self._room_bytes < 0 and len(self._kept) > 1:
            oldest = next(iter(self._kept))
            self._garbage_bytes += self._kept[oldest][1]
            self.take(oldest)
        # Only a full collection frees a sandbox. It stalls the worker, so it waits until enough has been dropped.
        if self._garbage_bytes > self._most_garbage_bytes:
            self._garbage_bytes = 0
            gc.collect()

    def clear(self) -> None:
        for stamp in list(self._kept):
            self.take(stamp)
