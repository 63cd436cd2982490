"""Linux's rules for who may use a file, and for what a path leads to."""

import errno
import stat
from collections.abc import Callable
from typing import Literal

from playground.host.tree import FOLDER, Entry
from playground.host.users import UnixUser

Access = Literal["r", "w", "x"]
MOST_LINKS = 40
_BITS = {"r": 4, "w": 2, "x": 1}
_WORDS = {
    errno.EACCES: "Permission denied",
    errno.EBUSY: "Device or resource busy",
    errno.EDQUOT: "Disk quota exceeded",
    errno.EEXIST: "File exists",
    errno.EILSEQ: "File name has a control character or an invisible one",
    errno.EINVAL: "Invalid argument",
    errno.EISDIR: "Is a directory",
    errno.ELOOP: "Too many levels of symbolic links",
    errno.ENAMETOOLONG: "File name too long",
    errno.ENOENT: "No such file or directory",
    errno.ENOTDIR: "Not a directory",
    errno.ENOTEMPTY: "Directory not empty",
    errno.EPERM: "Operation not permitted",
    errno.EROFS: "Read-only file system",
}
"""In Linux's words, whatever system the server runs on."""


def failure(code: int, path: str) -> OSError:
    return OSError(code, _WORDS[code], path)


def allows(entry: Entry, user: UnixUser, access: Access) -> bool:
    shift = 6 if user.uid == entry.owner else 3 if user.is_in(entry.group) else 0
    if entry.mode >> shift & _BITS[access]:
        return True
    is_folder = entry.file_type == "directory"
    if user.can("DAC_OVERRIDE"):
        return access != "x" or is_folder or bool(entry.mode & 0o111)
    return user.can("DAC_READ_SEARCH") and (access == "r" or (access == "x" and is_folder))


def controls(entry: Entry, user: UnixUser) -> bool:
    """Whether the user may change its mode, or take it out of a sticky folder."""
    return user.uid == entry.owner or user.can("FOWNER")


def new_entry(entry: Entry, folder: Entry, user: UnixUser) -> Entry:
    """A folder with the setgid bit hands on its group, and to a folder the bit too."""
    if not folder.mode & stat.S_ISGID:
        return entry._replace(owner=user.uid, group=user.gid)
    mode = entry.mode | stat.S_ISGID if entry.file_type == "directory" else entry.mode
    return entry._replace(mode=mode, owner=user.uid, group=folder.group)


def real_path(path: str, look_up: Callable[[str], Entry | None], user: UnixUser | None, *, follow: bool = True) -> str:
    """The absolute path without links, and empty for the root. Its last part need not exist. Raises `OSError`."""
    parts, real, folder, links = path.split("/")[::-1], "", FOLDER, 0
    while parts:
        if (part := parts.pop()) in ("", "."):
            continue
        if user and not allows(folder, user, "x"):
            raise failure(errno.EACCES, path)
        candidate = real.rpartition("/")[0] if part == ".." else f"{real}/{part}"
        entry = look_up(candidate) if candidate else FOLDER
        if entry and entry.file_type == "symlink" and (follow or parts):
            if (links := links + 1) > MOST_LINKS:
                raise failure(errno.ELOOP, path)
            target = entry.content.decode(errors="replace")
            parts += target.split("/")[::-1]
            if target.startswith("/"):
                real, folder = "", FOLDER
        elif entry and entry.file_type == "directory":
            real, folder = candidate, entry
        elif any(parts) or (parts and entry):
            raise failure(errno.ENOTDIR if entry else errno.ENOENT, path)
        else:
            return candidate
    return real
