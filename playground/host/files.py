"""Files as a program sees them: from a working directory, with its user's rights, and failing with `OSError`s."""

import errno
import posixpath
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from playground.host.accounts import Accounts
from playground.host.bash import joiners
from playground.host.file_system import FileSystem
from playground.host.filler import length_of
from playground.host.permissions import Access, allows, controls, failure, new_entry, real_path
from playground.host.raw import for_bashkit
from playground.host.tree import FOLDER, Entry

USUAL_UMASK = 0o022
_ERRORS = {
    "is a directory": errno.EISDIR,
    "not a directory": errno.ENOTDIR,
    "not found": errno.ENOENT,
    "already exists": errno.EEXIST,
    "unsafe character": errno.EILSEQ,
    "too long": errno.ENAMETOOLONG,
    "limit": errno.EDQUOT,
    "read-only": errno.EROFS,
}
_STREAMS = (
    "/dev/null",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
    "/dev/std",
    "/dev/fd/",
    "/dev/tty",
    "/dev/tcp/",
    "/proc/1/fd/",
)
"""They begin the paths that anybody may open, and that keep nothing."""


class Files:
    def __init__(self, fs: FileSystem, cwd: str, umask: int = USUAL_UMASK) -> None:
        self.fs = fs
        self.cwd = cwd
        self.umask = umask

    def absolute(self, path: str) -> str:
        return joiners.restored("/" + posixpath.normpath(posixpath.join(self.cwd, path)).lstrip("/"))

    def stored_path(self, path: str) -> str:
        """As the file system and a `Tree` know it."""
        return joiners.hidden(self.absolute(path))

    def real_path(self, path: str, *, follow: bool = True) -> str:
        """Without links, and empty for the root."""
        with _as_os_error(path):
            if not path:
                raise failure(errno.ENOENT, path)
            whole = joiners.hidden(posixpath.join(self.cwd, path))
            return real_path(whole, self.fs.known_status, self.fs.host.user, follow=follow)

    def status(self, path: str, *, follow: bool = True) -> Entry:
        """Its entry, without a file's content."""
        return self._existing(path, follow=follow)[1]

    def accounts(self) -> Accounts:
        return Accounts(self.content_of)

    def may(self, path: str, access: Access) -> bool:
        try:
            real, entry = self._existing(path)
        except OSError:
            return False
        return allows(entry, self.fs.host.user, access) and not (access == "w" and self._is_read_only(real))

    def exists(self, path: str) -> bool:
        return self._file_type(path) is not None

    def is_dir(self, path: str) -> bool:
        return self._file_type(path) == "directory"

    def content_of(self, path: str) -> bytes | None:
        """None unless it is a file that may be read."""
        try:
            return self.read(path)
        except OSError:
            return None

    def read(self, path: str) -> bytes:
        real, entry = self._existing(path)
        self._require(entry, "r", path)
        if entry.file_type == "directory":
            raise failure(errno.EISDIR, path)
        with _as_os_error(path):
            return self.fs.read(real)

    def size(self, path: str) -> int:
        """Of a file, which need not be readable."""
        with _as_os_error(path):
            return length_of(self.fs.read(self.real_path(path)))

    def read_link(self, path: str) -> str:
        if (entry := self.status(path, follow=False)).file_type != "symlink":
            raise failure(errno.EINVAL, path)
        return joiners.restored(entry.content.decode())

    def list_dir(self, path: str) -> list[str]:
        real, entry = self._existing(path)
        if entry.file_type != "directory":
            raise failure(errno.ENOTDIR, path)
        self._require(entry, "r", path)
        with _as_os_error(path):
            return sorted(map(joiners.restored, self.fs.names_in(real)))

    def open(self, path: str, operator: str) -> None:
        """What a shell does for a redirection with `<`, `>` or `>>`, before the command runs."""
        if self.absolute(path).startswith(_STREAMS):
            return
        if operator == "<":
            self._require(self.status(path), "r", path)
            return
        real, entry, is_new = self._for_writing(path)
        if is_new or operator != ">>":
            with _as_os_error(path):
                self.fs.put(real, entry)

    def write(self, path: str, content: bytes, *, makes_folders: bool = True) -> None:
        if self.absolute(path).startswith(_STREAMS):
            self.append(path, content)
            return
        if makes_folders and not self.exists(folder := posixpath.dirname(self.absolute(path))):
            with _as_os_error(path):
                self.make_dir(folder, parents=True)
        real, entry, _ = self._for_writing(path)
        with _as_os_error(path):
            self.fs.put(real, entry._replace(content=content))

    def append(self, path: str, content: bytes) -> None:
        if re.fullmatch(r"/dev/fd/\d\d+", path):  # The pipe of a `>(…)`.
            with _as_os_error(path):
                self.fs.open().append_file(path, for_bashkit(content))
        elif not self.absolute(path).startswith(_STREAMS):
            real, entry, is_new = self._for_writing(path)
            with _as_os_error(path):
                self.fs.put(real, entry._replace(content=(b"" if is_new else self.fs.read(real)) + content))

    def make_dir(self, path: str, *, parents: bool = False) -> None:
        """With `parents`, it may exist already."""
        if not parents:
            self._create(path, Entry("directory", 0o777 & ~self.umask))
            return
        parts = path.split("/")
        for folder in filter(None, ("/".join(parts[: count + 1]) for count in range(len(parts)))):
            if not self.is_dir(folder):
                if self.exists(folder) and folder != path:
                    raise failure(errno.ENOTDIR, folder)
                self.make_dir(folder)

    def link(self, target: str, path: str) -> None:
        self._create(path, Entry("symlink", 0o777, joiners.hidden(target).encode()))

    def remove(self, path: str) -> None:
        """A file, a link or an empty folder."""
        real, entry = self._removable(path)
        with _as_os_error(path):
            if entry.file_type == "directory" and self.fs.names_in(real):
                raise failure(errno.ENOTEMPTY, path)
            self.fs.remove(real)

    def rename(self, path: str, new_path: str) -> None:
        """It keeps its owner and mode, and takes the place of a file or an empty folder."""
        (real, entry), new_real = self._removable(path), self.real_path(new_path, follow=False)
        if real == new_real:
            return
        if new_real.startswith(f"{real}/"):
            raise failure(errno.EINVAL, new_path)
        if old := self.fs.status(new_real):
            if (old.file_type == "directory") != (entry.file_type == "directory"):
                raise failure(errno.EISDIR if old.file_type == "directory" else errno.ENOTDIR, new_path)
            self.remove(new_path)
        self._folder_to_change(new_real, new_path)
        with _as_os_error(path):
            self.fs.move(real, new_real)

    def chmod(self, path: str, mode: int) -> None:
        real, entry = self._changeable(path)
        if not controls(entry, self.fs.host.user):
            raise failure(errno.EPERM, path)
        with _as_os_error(path):
            self.fs.set_status(real, entry._replace(mode=mode))

    def chown(self, path: str, owner: int | None, group: int | None, *, follow: bool = True) -> None:
        """None leaves it as it is."""
        (real, entry), user = self._changeable(path, follow=follow), self.fs.host.user
        owner, group = entry.owner if owner is None else owner, entry.group if group is None else group
        stays_own = user.uid == entry.owner == owner and (group == entry.group or user.is_in(group))
        if not (stays_own or user.can("CHOWN")):
            raise failure(errno.EPERM, path)
        with _as_os_error(path):
            self.fs.set_status(real, entry._replace(owner=owner, group=group))

    def _existing(self, path: str, *, follow: bool = True) -> tuple[str, Entry]:
        if not (entry := self.fs.status(real := self.real_path(path, follow=follow))):
            raise failure(errno.ENOENT, path)
        return real, entry

    def _require(self, entry: Entry, access: Access, path: str) -> None:
        if not allows(entry, self.fs.host.user, access):
            raise failure(errno.EACCES, path)

    def _is_read_only(self, real: str) -> bool:
        return self.fs.host.is_read_only_at(real)

    def _changeable(self, path: str, *, follow: bool = True) -> tuple[str, Entry]:
        real, entry = self._existing(path, follow=follow)
        if self._is_read_only(real):
            raise failure(errno.EROFS, path)
        return real, entry

    def _for_writing(self, path: str) -> tuple[str, Entry, bool]:
        """Its real path, its entry, and whether it is new."""
        real = self.real_path(path)
        entry = self.fs.status(real)
        if path.endswith("/") or (entry and entry.file_type == "directory"):
            raise failure(errno.EISDIR, path)
        if not entry:
            folder = self._folder_to_change(real, path)
            return real, new_entry(Entry("file", 0o666 & ~self.umask), folder, self.fs.host.user), True
        if self._is_read_only(real):
            raise failure(errno.EROFS, path)
        self._require(entry, "w", path)
        return real, entry, False

    def _folder_to_change(self, real: str, path: str) -> Entry:
        parent = real.rpartition("/")[0]
        if self._is_read_only(parent):
            raise failure(errno.EROFS, path)
        folder = self.fs.known_status(parent) or FOLDER
        self._require(folder, "w", path)
        return folder

    def _create(self, path: str, entry: Entry) -> None:
        if self.fs.status(real := self.real_path(path.rstrip("/") or path, follow=False)):
            raise failure(errno.EEXIST, path)
        with _as_os_error(path):
            self.fs.put(real, new_entry(entry, self._folder_to_change(real, path), self.fs.host.user))

    def _removable(self, path: str) -> tuple[str, Entry]:
        (real, entry), host = self._existing(path, follow=False), self.fs.host
        folder = self._folder_to_change(real, path)
        if folder.mode & stat.S_ISVTX and not (controls(entry, host.user) or controls(folder, host.user)):
            raise failure(errno.EPERM, path)
        if not real or host.is_mount_point(real):
            raise failure(errno.EBUSY, path)
        return real, entry

    def _file_type(self, path: str) -> str | None:
        with suppress(OSError):
            return self.status(path or ".").file_type
        return None


@contextmanager
def _as_os_error(path: str) -> Iterator[None]:
    """Errors name the path as it was given."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None
    except RuntimeError as error:
        raise failure(next((code for it, code in _ERRORS.items() if it in str(error)), errno.EACCES), path) from None
