"""The learner's files: as a value, and inside a running interpreter."""

import errno
import posixpath
from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from bashkit import FileSystem

from playground.host.bash import joiners
from playground.host.stops import LimitReached, format_size
from playground.limits import Limits

MAX_FILES = 2000
_ERRORS = {
    "is a directory": (errno.EISDIR, "Is a directory"),
    "not a directory": (errno.ENOTDIR, "Not a directory"),
    "not found": (errno.ENOENT, "No such file or directory"),
    "already exists": (errno.EEXIST, "File exists"),
    "unsafe character": (errno.EILSEQ, "File name has a control character or an invisible one"),
    "too long": (errno.ENAMETOOLONG, "File name too long"),
    "limit": (errno.EDQUOT, "Disk quota exceeded"),
}
"""In Linux's words, whatever system the server runs on."""


class Entry(NamedTuple):
    file_type: str
    """`file`, `directory` or `symlink`."""
    mode: int
    content: bytes = b""
    """Of a link, its target."""


Tree = Mapping[str, Entry]
"""Entries by absolute path: folders first, then the rest from oldest to newest, which keeps `ls -t` right."""


def walk(fs: FileSystem, skipped: Container[str] = (), folder: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    for item in fs.read_dir(folder or "/"):
        path = f"{folder}/{item['name']}"
        yield path, item["metadata"]
        if item["metadata"]["file_type"] == "directory" and path != "/proc" and path not in skipped:
            yield from walk(fs, skipped, path)


def read_tree(fs: FileSystem, built_in: Container[str], skipped: Container[str] = ()) -> Tree:
    found = [(path, metadata) for path, metadata in walk(fs, skipped) if path not in built_in]
    found.sort(key=lambda item: (0 if item[1]["file_type"] == "directory" else item[1]["modified"], item[0]))
    tree = {}
    for path, metadata in found:
        match metadata["file_type"]:
            case "directory":
                tree[path] = Entry("directory", metadata["mode"])
            case "symlink":
                tree[path] = Entry("symlink", 0o777, fs.read_link(path).encode())
            case "file":
                tree[path] = Entry("file", metadata["mode"], fs.read_file(path))
    return tree


def write_tree(fs: FileSystem, tree: Tree) -> None:
    for path, entry in tree.items():
        if entry.file_type == "symlink":
            fs.symlink(entry.content.decode(), path)
            continue
        if entry.file_type == "directory":
            fs.mkdir(path, recursive=True)
        else:
            fs.write_file(path, entry.content)
        fs.chmod(path, entry.mode)


def check_quota(tree: Tree, limits: Limits) -> None:
    if sum(len(entry.content) for entry in tree.values()) > limits.file_bytes:
        raise LimitReached(f"{format_size(limits.file_bytes)} of files; the files are as they were before")
    if len(tree) > MAX_FILES:
        raise LimitReached(f"{MAX_FILES} files; the files are as they were before")


class Files:
    """The files as a command sees them: from a working directory, and failing with `OSError`s."""

    def __init__(self, fs: FileSystem, cwd: str) -> None:
        self.fs = fs
        self.cwd = cwd

    def absolute(self, path: str) -> str:
        return joiners.restored("/" + posixpath.normpath(posixpath.join(self.cwd, path)).lstrip("/"))

    def stored_path(self, path: str) -> str:
        """As the file system and a `Tree` know it."""
        return joiners.hidden(self.absolute(path))

    def content_of(self, path: str) -> bytes | None:
        """None unless it is a file."""
        try:
            return self.read(path)
        except OSError:
            return None

    def read(self, path: str) -> bytes:
        with _as_os_error(path):
            return self.fs.read_file(self.stored_path(path))

    def write(self, path: str, content: bytes) -> None:
        with _as_os_error(path):
            if not self.is_dir(folder := posixpath.dirname(self.stored_path(path))):
                self.fs.mkdir(folder, recursive=True)
            self.fs.write_file(self.stored_path(path), content)

    def make_dir(self, path: str) -> None:
        with _as_os_error(path):
            self.fs.mkdir(self.stored_path(path))

    def remove(self, path: str) -> None:
        with _as_os_error(path):
            self.fs.remove(self.stored_path(path))

    def exists(self, path: str) -> bool:
        return self._file_type(path) is not None

    def is_dir(self, path: str) -> bool:
        return self._file_type(path) == "directory"

    def list_dir(self, path: str) -> list[str]:
        with _as_os_error(path):
            return sorted(joiners.restored(item["name"]) for item in self.fs.read_dir(self.stored_path(path)))

    def _file_type(self, path: str) -> str | None:
        try:
            return str(self.fs.stat(self.stored_path(path))["file_type"])
        except RuntimeError:
            return None


@contextmanager
def _as_os_error(path: str) -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        known = (known for words, known in _ERRORS.items() if words in str(error))
        raise OSError(*next(known, (errno.EACCES, "Permission denied")), path) from None
