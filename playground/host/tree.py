"""Files as a value, which is replaced whole and never changed in place."""

import posixpath
from collections.abc import Mapping
from typing import Literal, NamedTuple

from playground.host.stops import LimitReached, format_size
from playground.host.users import ROOT_UID
from playground.limits import Limits

MAX_FILES = 2000


class Entry(NamedTuple):
    file_type: Literal["file", "directory", "symlink"]
    mode: int
    content: bytes = b""
    """Of a link, its target."""
    owner: int = ROOT_UID
    group: int = 0


Tree = Mapping[str, Entry]
"""Entries by absolute path, each folder before its content. `ls -t` takes their order for that of their ages."""
Changes = Mapping[str, Entry | None]
"""What differs from another tree, with None for what is gone."""
FOLDER = Entry("directory", 0o755)


def clean(path: str) -> str:
    """Absolute, and empty for the root."""
    return posixpath.normpath("/" + path.lstrip("/")).rstrip("/")


def file_entry(content: bytes, mode: int = 0o644, owner: int = ROOT_UID, group: int = 0) -> Entry:
    return Entry("file", mode, content, owner, group)


def content_of(entry: Entry | None) -> bytes | None:
    """None unless it is a file."""
    return entry.content if entry and entry.file_type == "file" else None


def size_of(files: Changes) -> int:
    return sum(len(entry.content) for entry in files.values() if entry)


def existing(files: Changes) -> dict[str, Entry]:
    return {path: entry for path, entry in files.items() if entry}


def changes_from(standard: Tree, files: Changes) -> dict[str, Entry | None]:
    """What makes the standard tree into these files."""
    gone = dict.fromkeys(path for path in standard if not files.get(path))
    return gone | {path: entry for path, entry in files.items() if entry and entry != standard.get(path)}


def below(files: Changes, folder: str) -> dict[str, Entry]:
    """By their paths under the folder, which itself has the empty path."""
    inside = f"{folder}/"
    return {path.removeprefix(folder): it for path, it in files.items() if it and f"{path}/".startswith(inside)}


def with_folders(files: Tree) -> dict[str, Entry]:
    """With the folders that the paths imply, and each before its content."""
    parents = {path[:at] for path in files for at, letter in enumerate(path) if letter == "/" and at}
    return dict(sorted({**dict.fromkeys(parents, FOLDER), **files}.items()))


def check_quota(tree: Tree, limits: Limits) -> None:
    if size_of(tree) > limits.file_bytes:
        raise LimitReached(f"{format_size(limits.file_bytes)} of files; the files are as they were before")
    if len(tree) > MAX_FILES:
        raise LimitReached(f"{MAX_FILES} files; the files are as they were before")
