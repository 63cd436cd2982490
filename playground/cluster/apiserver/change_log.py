"""The latest changes with their objects, for watches to read.

It is never saved or copied: a sandbox lets its watches read the log at the end of each input, and then clears it.
"""

from collections import deque
from itertools import takewhile
from typing import NamedTuple

from playground.limits import MIB
from playground.machinery.errors import Expired
from playground.machinery.objects import Json, to_json

BYTES_KEPT = 12 * MIB
"""As JSON. Starting or deleting as many pods as a cluster can hold stays within it."""
_UPDATE_BYTES = 1000
"""What a controller's update counts as: it shares most of its object with the version before."""


class LoggedChange(NamedTuple):
    revision: int
    time_ms: int
    kind: str
    old: Json | None
    new: Json | None
    size: int


class ChangeLog:
    def __init__(self) -> None:
        self._changes: deque[LoggedChange] = deque()
        self._size = 0
        self._first_revision: int | None = None
        """Of the first change since the log was made or cleared."""
        self._dropped: dict[str, int] = {}
        """By kind, the revision of the latest change that was dropped to make room."""

    def append(
        self, revision: int, time_ms: int, kind: str, old: Json | None, new: Json | None, *, by_client: bool
    ) -> None:
        size = len(to_json(new)) if new and (by_client or not old) else _UPDATE_BYTES
        self._changes.append(LoggedChange(revision, time_ms, kind, old, new, size))
        self._first_revision = self._first_revision or revision
        self._size += size
        while self._size > BYTES_KEPT:
            oldest = self._changes.popleft()
            self._size -= oldest.size
            self._dropped[oldest.kind] = oldest.revision

    def after(self, revision: int, kind: str, current_revision: int) -> list[LoggedChange]:
        """A kind's changes after that revision, oldest first. Raises Expired unless the log holds them all."""
        earliest = self._dropped.get(kind, self._first_revision - 1 if self._first_revision else current_revision)
        if revision < earliest:
            raise Expired(f"too old resource version: {revision} ({earliest})")
        later = takewhile(lambda change: change.revision > revision, reversed(self._changes))
        return [change for change in later if change.kind == kind][::-1]

    def clear(self) -> None:
        self._changes.clear()
        self._dropped.clear()
        self._size, self._first_revision = 0, None
