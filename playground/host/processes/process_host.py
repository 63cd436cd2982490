"""A host whose processes go on between commands."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

from playground.host.host import Host, Mount
from playground.host.processes.state import Output, Process
from playground.host.tree import Changes, existing, file_entry, with_folders

FILES_ON_A_DISK = 1000


class ProcessHost(Host):
    """Its processes write to its disks a little at a time, and ask these things of whatever supervises them."""

    @property
    @abstractmethod
    def full_name(self) -> str: ...

    @property
    @abstractmethod
    def installed(self) -> frozenset[str]:
        """The names in /bin."""

    @property
    @abstractmethod
    def own_programs(self) -> Sequence[str]:
        """Those that only this host has, such as its image's server."""

    @property
    @abstractmethod
    def stand_in(self) -> str:
        """The program that runs in the place of one that is not simulated, if any."""

    @property
    @abstractmethod
    def main_command(self) -> Sequence[str]:
        """Of process 1."""

    @property
    @abstractmethod
    def watches_network(self) -> bool: ...

    @abstractmethod
    def watch_network(self) -> None:
        """Hurry the host's processes whenever the network changes."""

    @abstractmethod
    def find_program(self, word: str) -> str | None:
        """The name under which the host has this program."""

    @abstractmethod
    def listen(self, port: int, now_ms: int) -> None: ...

    @abstractmethod
    def terminate(self) -> None:
        """Send SIGTERM to process 1."""

    @abstractmethod
    def seed(self, number: int) -> int:
        """The host's own random source, so that what it does ahead of the clock changes nothing elsewhere."""

    @abstractmethod
    def roll(self) -> int:
        """The next number of that source."""

    @abstractmethod
    def clear_log(self) -> None: ...

    @abstractmethod
    def has_room(self, before: Changes, after: Changes) -> bool: ...

    def write(self, path: str, content: bytes) -> bool:
        """Whether it could be written."""
        path = self.absolute(path)
        mount, old = self.mount_at(path), self.entry(path)
        if not path or (old and old.file_type != "file") or self.is_read_only_at(path):
            return False
        entry = old._replace(content=content) if old else file_entry(content, 0o644, self.user.uid, self.user.gid)
        return self.save(mount, {path.removeprefix(mount.path if mount else ""): entry})

    def save(self, mount: Mount | None, changes: Changes) -> bool:
        """Keep changes to a mount or to the host's own files, if there is room."""
        files: Changes
        if mount is None:
            disk, files = self.disk, {**self.disk.files, **changes}
            files = {path: entry for path, entry in files.items() if entry or path in self.standard_files}
        else:
            disk, moved = mount.disk, {mount.sub_path + path: entry for path, entry in changes.items()}
            files = with_folders(existing({**disk.files, **moved}))
        if len(files) > FILES_ON_A_DISK or not self.has_room(disk.files, files):
            return False
        disk.files = files
        return True


class Running(NamedTuple):
    host: ProcessHost
    process: Process
    write: Callable[[Output], None]
