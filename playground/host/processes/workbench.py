"""Containers' files as bashkit file systems, for as long as their commands run."""

import time
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from bashkit import FileSystem

from playground.cluster.node.images.catalogue import TOOLS
from playground.cluster.node.runtime.container import Box
from playground.cluster.node.runtime.volumes import Disk, Mount, content_of, with_folders
from playground.host.bash.interpreter import Loan, new_interpreter
from playground.host.files import Entry, read_tree, write_tree
from playground.limits import Limits
from playground.machinery.objects import dig

ABSENT = (
    "assert", "csv", "dotenv", "git", "glob", "http", "jq", "json", "log", "make", "man", "nano", "openssl", "parallel",
    "retry", "rg", "semver", "sudo", "template", "tomlq", "uuidgen", "verify", "yq",
)  # fmt: skip
"""bashkit has these, and the images do not."""
# Read on import: bashkit cannot list a folder while a command is running.
BUILT_IN_PROGRAMS = {item["name"] for item in new_interpreter().fs().read_dir("/bin")} - {*ABSENT, *TOOLS}
_DEVICES = frozenset(("/dev", "/dev/fd", "/dev/null", "/dev/random", "/dev/urandom"))


class _Opened(NamedTuple):
    fs: FileSystem
    files: Disk
    """As last saved."""
    save: Callable[[Disk], bool]
    """Takes the changes, with None for what is gone, and says whether there was room."""


class Workbench:
    def __init__(self, limits: Limits) -> None:
        self._give_up_seconds = time.process_time() + limits.compute_seconds / 2
        self._opened: dict[object, _Opened] = {}
        self.effort = 0
        """Roughly, how many commands have run."""
        self.is_dirty = False
        self.is_full = False
        """Whether something that was written could not be kept."""

    @property
    def is_overtime(self) -> bool:
        """The effort is a guess, which a loop of slow statements can prove far too low."""
        return time.process_time() > self._give_up_seconds

    def attach(self, loan: Loan, box: Box) -> None:
        locked = bool(dig(box.spec, "securityContext", "readOnlyRootFilesystem"))
        loan.mount("/", self._root(box), read_only=locked)
        for folder in ("/bin", "/usr/bin"):
            loan.mount(folder, _programs(tuple(box.image["tools"])), read_only=True)
        for mount in box.mounts:
            if not _is_file(box, mount):
                save = partial(box.save, mount)
                fs = self._open((mount.disk or id(box.run), mount.sub_path), partial(box.mounted_files, mount), save)
                loan.mount(mount.path, fs, read_only=mount.read_only)

    def undo_forbidden_write(self, box: Box) -> str | None:
        """bashkit mounts only folders, so a mounted file is a copy. Returns a read-only one that changed."""
        for mount in box.mounts:
            if mount.read_only and mount.sub_path and _is_file(box, mount):
                fs, content = self._root(box), content_of(box.mounted_files(mount)[""]) or b""
                if not fs.exists(mount.path) or fs.read_file(mount.path) != content:
                    fs.write_file(mount.path, content)
                    return mount.path
        return None

    def save(self) -> None:
        if not self.is_dirty:
            return
        self.is_dirty = False
        for fs, before, save in self._opened.values():
            tree = read_tree(fs, _DEVICES)
            after = {path: [kind, mode, content.decode("latin-1")] for path, (kind, mode, content) in tree.items()}
            paths = sorted((before.keys() | after.keys()) - _DEVICES)
            if changes := {path: after.get(path) for path in paths if after.get(path) != before.get(path)}:
                self.is_full |= not save(changes)
                before.clear()
                before.update(after)

    def _root(self, box: Box) -> FileSystem:
        def load() -> Disk:
            single = {mount.path: box.mounted_files(mount)[""] for mount in box.mounts if _is_file(box, mount)}
            return box.own_files() | single

        def save(changes: Disk) -> bool:
            single = [mount for mount in box.mounts if mount.path in changes and _is_file(box, mount)]
            return all([*(box.save(mount, {"": changes.pop(mount.path)}) for mount in single), box.save(None, changes)])

        return self._open(id(box.run), load, save, has_devices=True)

    def _open(
        self, key: object, load: Callable[[], Disk], save: Callable[[Disk], bool], *, has_devices: bool = False
    ) -> FileSystem:
        if key not in self._opened:
            fs, files = _empty(has_devices), with_folders({path: entry for path, entry in load().items() if path})
            # What an earlier file has put out of reach, by taking its folder's name, is left out.
            files = {
                path: entry
                for path, entry in files.items()
                if files.get(path.rpartition("/")[0], ["directory"])[0] == "directory"
            }
            write_tree(
                fs, {path: Entry(kind, mode, text.encode("latin-1")) for path, (kind, mode, text) in files.items()}
            )
            self._opened[key] = _Opened(fs, files, save)
        return self._opened[key].fs


@cache
def _programs(tools: tuple[str, ...]) -> FileSystem:
    fs = _empty(has_devices=False)
    for name in sorted({*BUILT_IN_PROGRAMS, *tools}):
        fs.write_file(f"/{name}", f'#!/bin/sh\n# bashkit builtin: {name}\nexec {name} "$@"\n'.encode())
        fs.chmod(f"/{name}", 0o755)
    return fs


def _empty(has_devices: bool) -> FileSystem:
    fs = FileSystem()
    for folder in ("/home", "/tmp") if has_devices else ("/home", "/tmp", "/dev"):
        fs.remove(folder, recursive=True)
    return fs


def _is_file(box: Box, mount: Mount) -> bool:
    return bool(mount.sub_path) and content_of(box.mounted_files(mount).get("")) is not None
