"""A host's files inside bashkit, for as long as commands run on them. `Files` checks who may do what."""

from collections.abc import Container, Iterator, Mapping
from contextlib import suppress
from typing import Any, Self, cast

import bashkit

from playground.host.bash.interpreter import PooledInterpreter, new_interpreter
from playground.host.host import Host
from playground.host.raw import for_bashkit, from_bashkit
from playground.host.tree import FOLDER, Entry, Tree, content_of
from playground.host.users import HOME, LEARNER, UnixUser

Statuses = dict[str, Entry | None]
"""The owners and modes that commands have set, which bashkit cannot keep. None is for what they have removed."""


class FileSystem:
    """Most commands only read a few saved files, so bashkit's file system is opened only for anything else.

    Its paths are real ones, and empty for the root.
    """

    def __init__(self, host: Host, opened: bashkit.FileSystem | None = None, statuses: Statuses | None = None) -> None:
        self.host = host
        self._opened = opened
        self._statuses = {} if statuses is None else statuses
        self._lender: PooledInterpreter | None = None

    def through(self, opened: bashkit.FileSystem) -> Self:
        """The same files during a call from the interpreter, which allows only the handle that it passes."""
        return type(self)(self.host, opened, self._statuses)

    def on(self, host: Host) -> Self:
        """The same files for another view of the host, such as another user's."""
        return type(self)(host, self.open(), self._statuses)

    def open(self) -> bashkit.FileSystem:
        if self._opened is None:
            self._lender = PooledInterpreter(HOME, {}, (), str, 1)
            self._opened = self._lender.bash.fs()
            self._opened.remove(_BASHKITS_HOME)
            self._fill()
        return self._opened

    def expect(self, text: str) -> None:
        """A statement is about to run. Files that are costly to make may wait for one that can mean them."""

    def _fill(self) -> None:
        write_tree(self.open(), self.host.own_files())

    def close(self) -> None:
        if self._lender:
            self._lender.close()
            self._lender = None

    def read(self, path: str) -> bytes:
        content = content_of(self.host.entry(path)) if self._opened is None else None
        return from_bashkit(self.open().read_file(path)) if content is None else content

    def status(self, path: str) -> Entry | None:
        """The entry without a file's content. bashkit says what is there, as its own programs change files too."""
        if not path:
            return FOLDER
        if self._opened and path.startswith(("/dev/fd/", "/dev/stdin")):  # Pipes, as for `<(…)`.
            return Entry("file", 0o666) if path == "/dev/stdin" or self._opened.exists(path) else None
        known = self._recorded(path)
        if self._opened is None and (known or not (path in BUILT_IN_PATHS or path.startswith("/proc/"))):
            return known
        if not known or known.file_type == "symlink":
            with suppress(RuntimeError):  # bashkit's `stat` follows links.
                link = Entry("symlink", 0o777, self.open().read_link(path).encode())
                return _with_status(link, known, self._maker(path))
        try:
            metadata = self.open().stat(path)
        except RuntimeError:
            return None
        found = Entry("directory" if metadata["file_type"] == "directory" else "file", metadata["mode"])
        return _with_status(found, known, self._maker(path))

    def known_status(self, path: str) -> Entry | None:
        """The same, but what is on record is taken to be there, which saves asking for each part of a path."""
        known = self._recorded(path)
        return known or self.status(path)

    def names_in(self, path: str) -> list[str]:
        return [item["name"] for item in self.open().read_dir(path or "/")]

    def modified(self, path: str) -> float:
        """Only good for putting files in the order of their ages."""
        with suppress(RuntimeError):
            if (entry := self.status(path)) and entry.file_type == "symlink":  # bashkit's `stat` would follow it.
                folder, _, name = path.rpartition("/")
                listed = self.open().read_dir(folder or "/")
                return next((float(it["metadata"]["modified"]) for it in listed if it["name"] == name), 0)
            return float(self.open().stat(path or "/")["modified"])
        return 0

    def put(self, path: str, entry: Entry) -> None:
        write_tree(self.open(), {path: entry})
        self._statuses[path] = _status_of(entry)

    def set_status(self, path: str, entry: Entry) -> None:
        if path and entry.file_type != "symlink" and not self.host.is_mount_point(path):
            self.open().chmod(path, entry.mode)
        self.open()
        self._statuses[path] = _status_of(entry)

    def remove(self, path: str) -> None:
        self.open().remove(path)
        self._statuses[path] = None

    def move(self, path: str, new_path: str) -> None:
        """Entry by entry, as it may cross mounts."""
        entry = self.status(path)
        assert entry
        self.put(new_path, entry._replace(content=self.read(path)) if entry.file_type == "file" else entry)
        for name in self.names_in(path) if entry.file_type == "directory" else ():
            self.move(f"{path}/{name}", f"{new_path}/{name}")
        self.remove(path)

    def tree(self) -> Tree:
        """The files as they are now, without bashkit's own and the standard ones."""
        saved = cast(Tree, self.host.disk.files)  # Changes to standard files are not kept, so nothing is gone.
        if (fs := self._opened) is None:
            return saved
        untouched = [path for path, created in _PROGRAM_FOLDERS.items() if fs.stat(path)["created"] == created]
        ignored = BUILT_IN_PATHS.union(self.host.standard_files)
        return read_tree(fs, {**saved, **self._statuses}, self.host.user, ignored, untouched)

    def _recorded(self, path: str) -> Entry | None:
        if path in self._statuses:
            return self._statuses[path]
        entry = self.host.entry(path) or _BUILT_IN_FOLDERS.get(path)
        return entry and _status_of(entry)

    def _maker(self, path: str) -> UnixUser | None:
        """Of a file that is not on record. None for the system's own."""
        is_systems = path in BUILT_IN_PATHS or path.startswith(("/bin/", "/usr/bin/", "/dev/", "/proc/"))
        return None if is_systems else self.host.user


def read_tree(
    fs: bashkit.FileSystem,
    known: Mapping[str, Entry | None],
    writer: UnixUser,
    ignored: Container[str],
    unlisted: Container[str] = (),
) -> dict[str, Entry]:
    """Folders first, then the rest from oldest to newest. Owners and modes are the known ones, or else the writer's."""
    found = [(path, metadata) for path, metadata in _walk(fs, unlisted) if path not in ignored]
    found.sort(key=lambda item: (0 if item[1]["file_type"] == "directory" else item[1]["modified"], item[0]))
    tree = {}
    for path, metadata in found:
        match metadata["file_type"]:
            case "directory":
                entry = Entry("directory", metadata["mode"])
            case "symlink":
                entry = Entry("symlink", 0o777, fs.read_link(path).encode())
            case "file":
                entry = Entry("file", metadata["mode"], from_bashkit(fs.read_file(path)))
            case _:
                continue
        tree[path] = _with_status(entry, known.get(path), writer)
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


def _status_of(entry: Entry) -> Entry:
    return entry._replace(content=b"") if entry.file_type == "file" else entry


def _with_status(entry: Entry, known: Entry | None, maker: UnixUser | None) -> Entry:
    if known and known.file_type == entry.file_type:
        return Entry(entry.file_type, known.mode, entry.content, known.owner, known.group)
    return entry._replace(owner=maker.uid, group=maker.gid) if maker else entry


def _walk(fs: bashkit.FileSystem, unlisted: Container[str] = (), folder: str = "") -> Iterator[tuple[str, Any]]:
    for item in fs.read_dir(folder or "/"):
        path = f"{folder}/{item['name']}"
        yield path, item["metadata"]
        if item["metadata"]["file_type"] == "directory" and path != "/proc" and path not in unlisted:
            yield from _walk(fs, unlisted, path)


_BASHKITS_HOME = "/home/user"
# Read on import: bashkit cannot open a file system while a command is running.
_BUILT_IN = {path: metadata for path, metadata in _walk(new_interpreter().fs()) if path != _BASHKITS_HOME}
BUILT_IN_PATHS = frozenset(_BUILT_IN)
"""bashkit's own files, which are not saved."""
_BUILT_IN_FOLDERS = {path: FOLDER for path, metadata in _BUILT_IN.items() if metadata["file_type"] == "directory"} | {
    "/root": Entry("directory", 0o700),
    "/tmp": Entry("directory", 0o1777),
    HOME: Entry("directory", 0o750, b"", LEARNER.uid, LEARNER.gid),
}
_PROGRAM_FOLDERS = {path: new_interpreter().fs().stat(path)["created"] for path in ("/bin", "/usr/bin")}
"""They are slow to list. All interpreters share them, until a first write makes a copy with a later time."""
