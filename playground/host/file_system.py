"""The learner's files for one run. Most commands only read a few, and need no file system to be made for that."""

from contextlib import ExitStack
from typing import Any

from bashkit import FileSystem

from playground.host.bash.interpreter import borrowed_tree, tree_of
from playground.host.files import Entry, Tree


class Disk:
    """Stands in for bashkit's file system, and opens the real one for anything but reading a saved file."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._fs: FileSystem | None = None
        self._borrowed = ExitStack()

    def open(self) -> FileSystem:
        if self._fs is None:
            self._fs = self._borrowed.enter_context(borrowed_tree(self._tree))
        return self._fs

    def close(self) -> None:
        self._borrowed.close()

    def tree(self) -> Tree:
        return self._tree if self._fs is None else tree_of(self._fs)

    def read_file(self, path: str) -> bytes:
        return entry.content if (entry := self._saved_file(path)) else self.open().read_file(path)

    def stat(self, path: str) -> dict[str, Any]:
        """Of a saved file, only the type."""
        return {"file_type": "file"} if self._saved_file(path) else self.open().stat(path)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.open(), name)

    def _saved_file(self, path: str) -> Entry | None:
        entry = self._tree.get(path)
        return entry if self._fs is None and entry and entry.file_type == "file" else None
