"""One model for the terminal's machine and for a container: a user, an environment, files, programs and a network."""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from playground.host.network import Network
from playground.host.program import Programs
from playground.host.tree import Changes, Entry, Tree, below, clean, content_of, existing
from playground.host.users import UnixUser
from playground.limits import Limits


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

    def files(self) -> dict[str, Entry]:
        """By their paths under the mount. A single mounted file has the empty path."""
        return below(self.disk.files, self.sub_path)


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
        """None unless it is a file."""
        return content_of(self.files().get(self.absolute(path)))
