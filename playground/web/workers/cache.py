"""A worker's live sandboxes. Past its room, the one that has rested longest goes."""

from collections import OrderedDict
from uuid import UUID

from playground.sandbox.sandbox import Sandbox


class SandboxCache:
    def __init__(self, room_bytes: int) -> None:
        self._room_bytes = room_bytes
        self._kept: OrderedDict[UUID, tuple[Sandbox, int]] = OrderedDict()

    def take(self, stamp: UUID) -> Sandbox | None:
        sandbox, weight = self._kept.pop(stamp, (None, 0))
        self._room_bytes += weight
        return sandbox

    def keep(self, stamp: UUID, sandbox: Sandbox) -> None:
        self.take(stamp)
        weight = sandbox.estimated_bytes()
        self._kept[stamp] = sandbox, weight
        self._room_bytes -= weight
        while self._room_bytes < 0 and len(self._kept) > 1:
            self.take(next(iter(self._kept)))

    def clear(self) -> None:
        for stamp in list(self._kept):
            self.take(stamp)
