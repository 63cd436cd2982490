"""A machine's files: the standard ones, and what has been changed."""

from collections.abc import Callable
from typing import Any

from playground.host.tree import Changes, Entry, Tree, changes_from, existing
from playground.machinery.objects import Json


class MachineDisk:
    def __init__(self, standard: Callable[[], Tree], on_change: Callable[[list[str]], None]) -> None:
        self._standard, self._on_change = standard, on_change
        self.saved: Changes = {}
        """The changes, without what an open shell has not handed in yet. It is replaced whole."""
        self.collect: Callable[[], None] | None = None
        """Has an open shell hand in its changes. That takes a walk of its files, so it waits until somebody looks."""
        self.revision = 0
        self._merged: tuple[Tree, Changes, Tree] | None = None
        self._dumped: tuple[Changes, Json] = {}, {}

    @property
    def changes(self) -> Changes:
        collect, self.collect = self.collect, None
        if collect:
            collect()
        return self.saved

    @property
    def files(self) -> Tree:
        standard, changes = self._standard(), self.changes
        if not self._merged or self._merged[0] is not standard or self._merged[1] is not changes:
            self._merged = standard, changes, existing({**standard, **changes})
        return self._merged[2]

    @files.setter
    def files(self, files: Changes) -> None:
        self.replace(changes_from(self._standard(), files))

    def replace(self, changes: Changes) -> None:
        old = self.changes
        if list(changes.items()) == list(old.items()):  # Their order is that of their ages.
            return
        self.saved = changes
        self.revision += 1
        self._on_change([path for path in {**old, **changes} if old.get(path, ()) != changes.get(path, ())])

    def dump(self) -> Json:
        """The data of an unchanged file is the same object as last time."""
        before, data = self._dumped
        if before is not self.saved:
            data = {
                path: data[path] if path in before and before[path] is entry else _dump_entry(entry)
                for path, entry in self.saved.items()
            }
            self._dumped = self.saved, data
        return data

    def load(self, data: Json) -> None:
        self.saved = {path: _load_entry(*entry) if entry else None for path, entry in data.items()}
        self._dumped = self.saved, dict(data)


def _dump_entry(entry: Entry | None) -> list[Any]:
    return [*entry[:2], entry.content.decode("latin-1"), *entry[3:]] if entry else []


def _load_entry(file_type: Any, mode: int, content: str, *owners: int) -> Entry:
    return Entry(file_type, mode, content.encode("latin-1"), *owners)
