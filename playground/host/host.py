"""One model for the terminal's machine and for a container: a user, an environment, files, programs and a network."""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from playground.host.filler import space_taken
from playground.host.network import Network
from playground.host.permissions import real_path
from playground.host.program import Programs
from playground.host.tree import FOLDER, Changes, Entry, Tree, below, clean, content_of, existing
from playground.host.users import HOME, UnixUser
from playground.limits import Limits

FREE_DISK_BYTES = 16 * 2**30
"""What a machine's system and images leave of its disk."""
_SYSTEM_FOLDERS = frozenset(("/bin", "/dev", "/etc", "/home", HOME, "/root", "/tmp", "/usr", "/usr/bin"))


@dataclass(slots=True)
class Disk:
    """Holds files. Hosts that mount the same disk see each other's writes."""

    files: Changes = field(default_factory=dict)


class Mount(NamedTuple):
    path: str
    disk: Disk
    sub_path: str
    """The folder or single file of the disk that is shown."""
    read_only: bool
    top: Entry = FOLDER
    """Its own folder, until the disk says otherwise."""

    def files(self) -> dict[str, Entry]:
        """By their paths under the mount. A single mounted file has the empty path."""
        return below(self.disk.files, self.sub_path)

    def entry(self, path: str) -> Entry | None:
        """The path is the host's."""
        inside = path.removeprefix(self.path)
        return self.disk.files.get(self.sub_path + inside) or (None if inside else self.top)


class Host(ABC):
    """A view of state that is kept elsewhere. It is made for one use, and works out only what is asked for."""

    limits: Limits
    disk: Disk
    """What differs from the standard files."""

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def user(self) -> UnixUser: ...

    @property
    @abstractmethod
    def working_dir(self) -> str: ...

    @property
    @abstractmethod
    def env(self) -> Mapping[str, str]:
        """What a new shell starts with."""

    @property
    @abstractmethod
    def standard_files(self) -> Tree:
        """Shared with other hosts, and never stored."""

    @property
    @abstractmethod
    def programs(self) -> Programs:
        """Those that are added to bashkit's, or put in their place."""

    @property
    @abstractmethod
    def network(self) -> Network: ...

    @property
    def mounts(self) -> Sequence[Mount]:
        """Outer ones first."""
        return ()

    @property
    def dialect(self) -> Literal["gnu", "busybox"]:
        """Whose words its utilities use."""
        return "gnu"

    @property
    def is_read_only(self) -> bool:
        """Of its own files. A mount decides for itself."""
        return False

    def mount_at(self, path: str) -> Mount | None:
        for mount in reversed(self.mounts):
            if f"{path}/".startswith(f"{mount.path}/"):
                return mount
        return None

    def is_read_only_at(self, path: str) -> bool:
        return mount.read_only if (mount := self.mount_at(path)) else self.is_read_only

    def room_at(self, path: str) -> int:
        """How many more bytes fit on the file system of this path."""
        return FREE_DISK_BYTES - space_taken(self.disk.files)

    def is_mount_point(self, path: str) -> bool:
        return any(mount.path == path for mount in self.mounts)

    def entry(self, path: str) -> Entry | None:
        """The path is a real one, without links."""
        if mount := self.mount_at(path):
            return mount.entry(path)
        return self.disk.files[path] if path in self.disk.files else self.standard_files.get(path)

    def real_path(self, path: str, user: UnixUser | None = None) -> str:
        """Raises `OSError`, also if the user may not go that way."""
        return real_path(posixpath.join(self.working_dir, path), self._entry_or_folder, user)

    def _entry_or_folder(self, path: str) -> Entry | None:
        """bashkit has the system's folders, so a host need not list them."""
        return self.entry(path) or (FOLDER if path in _SYSTEM_FOLDERS else None)

    def own_files(self) -> dict[str, Entry]:
        """Without the mounts."""
        return existing({**self.standard_files, **self.disk.files})

    def files(self) -> Tree:
        """All that the host sees."""
        seen = self.own_files()
        for mount in self.mounts:
            seen = {path: entry for path, entry in seen.items() if not path.startswith(f"{mount.path}/")}
            seen |= {mount.path + path: entry for path, entry in mount.files().items()}
        return seen

    def absolute(self, path: str) -> str:
        return clean(posixpath.join(self.working_dir, path))

    def read(self, path: str) -> bytes | None:
        """None unless it is a file, or a link to one. Whose it is does not matter."""
        try:
            return content_of(self.entry(self.real_path(path)))
        except OSError:
            return None
