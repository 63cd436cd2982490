"""Files as a program sees them: from a working directory, and failing with `OSError`s."""

import errno
import posixpath
from collections.abc import Iterator
from contextlib import contextmanager

from playground.host.bash import joiners
from playground.host.file_system import FileSystem
from playground.host.raw import for_bashkit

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


class Files:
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
            return self.fs.read(self.stored_path(path))

    def write(self, path: str, content: bytes) -> None:
        with _as_os_error(path):
            if not self.is_dir(folder := posixpath.dirname(self.stored_path(path))):
                self.fs.open().mkdir(folder, recursive=True)
            self.fs.open().write_file(self.stored_path(path), for_bashkit(content))

    def make_dir(self, path: str) -> None:
        with _as_os_error(path):
            self.fs.open().mkdir(self.stored_path(path))

    def remove(self, path: str) -> None:
        with _as_os_error(path):
            self.fs.open().remove(self.stored_path(path))

    def exists(self, path: str) -> bool:
        return self._file_type(path) is not None

    def is_dir(self, path: str) -> bool:
        return self._file_type(path) == "directory"

    def list_dir(self, path: str) -> list[str]:
        with _as_os_error(path):
            items = self.fs.open().read_dir(self.stored_path(path))
        return sorted(joiners.restored(item["name"]) for item in items)

    def _file_type(self, path: str) -> str | None:
        try:
            return self.fs.file_type(self.stored_path(path))
        except RuntimeError:
            return None


@contextmanager
def _as_os_error(path: str) -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        known = (known for words, known in _ERRORS.items() if words in str(error))
        raise OSError(*next(known, (errno.EACCES, "Permission denied")), path) from None
