"""A host's files inside bashkit, for as long as commands run on them."""

from collections.abc import Container, Iterator
from typing import Any, Self, cast

import bashkit

from playground.host.bash.interpreter import PooledInterpreter, new_interpreter
from playground.host.host import Host
from playground.host.raw import for_bashkit, from_bashkit
from playground.host.tree import Entry, Tree, content_of
from playground.host.users import HOME


class FileSystem:
    """Most commands only read a few saved files, so bashkit's file system is opened only for anything else."""

    def __init__(self, host: Host, opened: bashkit.FileSystem | None = None) -> None:
        self.host = host
        self._opened = opened
        self._lender: PooledInterpreter | None = None

    def through(self, opened: bashkit.FileSystem) -> Self:
        """The same files during a call from the interpreter, which allows only the handle that it passes."""
        return type(self)(self.host, opened)

    def open(self) -> bashkit.FileSystem:
        if self._opened is None:
            self._lender = PooledInterpreter(HOME, {}, (), str, 1)
            self._opened = self._lender.bash.fs()
            self._opened.remove(_BASHKITS_HOME)
            write_tree(self._opened, self.host.own_files())
        return self._opened

    def close(self) -> None:
        if self._lender:
            self._lender.close()
            self._lender = None

    def read(self, path: str) -> bytes:
        content = self._saved_content(path)
        return from_bashkit(self.open().read_file(path)) if content is None else content

    def file_type(self, path: str) -> str:
        return str(self.open().stat(path)["file_type"]) if self._saved_content(path) is None else "file"

    def tree(self) -> Tree:
        """The files as they are now, without bashkit's own and the standard ones."""
        saved = cast(Tree, self.host.disk.files)  # Changes to standard files are not kept, so nothing is gone.
        if (fs := self._opened) is None:
            return saved
        untouched = [path for path, created in _PROGRAM_FOLDERS.items() if fs.stat(path)["created"] == created]
        return read_tree(fs, saved, self.host.user.uid, BUILT_IN_PATHS.union(self.host.standard_files), untouched)

    def _saved_content(self, path: str) -> bytes | None:
        return content_of(self.host.disk.files.get(path)) if self._opened is None else None


def read_tree(
    fs: bashkit.FileSystem, before: Tree, writer: int, ignored: Container[str], unlisted: Container[str] = ()
) -> Tree:
    """Folders first, then the rest from oldest to newest. bashkit knows no owners, so what is new is the writer's."""
    found = [(path, metadata) for path, metadata in _walk(fs, unlisted) if path not in ignored]
    found.sort(key=lambda item: (0 if item[1]["file_type"] == "directory" else item[1]["modified"], item[0]))
    tree = {}
    for path, metadata in found:
        owner = before[path].owner if path in before else writer
        match metadata["file_type"]:
            case "directory":
                tree[path] = Entry("directory", metadata["mode"], b"", owner)
            case "symlink":
                tree[path] = Entry("symlink", 0o777, fs.read_link(path).encode(), owner)
            case "file":
                tree[path] = Entry("file", metadata["mode"], from_bashkit(fs.read_file(path)), owner)
    return tree


def write_tree(fs: bashkit.FileSystem, tree: Tree) -> None:
    for path, entry in tree.items():
        if entry.file_type == "symlink":
            fs.symlink(entry.content.decode(), path)
            continue
        if entry.file_type == "directory":
            fs.mkdir(path, recursive=True)
        else:
            fs.write_file(path, for_bashkit(entry.content))
        fs.chmod(path, entry.mode)


def _walk(fs: bashkit.FileSystem, unlisted: Container[str] = (), folder: str = "") -> Iterator[tuple[str, Any]]:
    for item in fs.read_dir(folder or "/"):
        path = f"{folder}/{item['name']}"
        yield path, item["metadata"]
        if item["metadata"]["file_type"] == "directory" and path != "/proc" and path not in unlisted:
            yield from _walk(fs, unlisted, path)


_BASHKITS_HOME = "/home/user"
# Read on import: bashkit cannot open a file system while a command is running.
BUILT_IN_PATHS = frozenset(path for path, _ in _walk(new_interpreter().fs())) - {_BASHKITS_HOME}
"""bashkit's own files, which are not saved."""
_PROGRAM_FOLDERS = {path: new_interpreter().fs().stat(path)["created"] for path in ("/bin", "/usr/bin")}
"""They are slow to list. All interpreters share them, until a first write makes a copy with a later time."""
