"""A host whose processes go on between commands."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from playground.host.host import Host, Mount
from playground.host.processes.state import Output, Process, Task
from playground.host.processes.table import ProcessRow, rows_of
from playground.host.processes.wording import Speaker
from playground.host.tree import Changes, existing, file_entry, with_folders

FILES_ON_A_DISK = 1000


class Listener(NamedTuple):
    """A port that a program opens."""

    program: str
    port: int
    address: str = ""
    """Empty for all."""
    root: str = ""
    config: str = ""
    task: int = 0
    ends_after_one: bool = False


class ProcessHost(Host):
    """Its processes write to its disks a little at a time, and ask these things of whatever supervises them."""

    @property
    @abstractmethod
    def full_name(self) -> str: ...

    @property
    @abstractmethod
    def installed(self) -> frozenset[str]:
        """The names of its programs, simulated or not."""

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
    def version(self) -> str:
        """Of its image."""

    @property
    @abstractmethod
    def watches_network(self) -> bool: ...

    @property
    @abstractmethod
    def added_interfaces(self) -> dict[str, list[str]]:
        """The addresses that `ip` has added, by interface. It may be changed in place."""

    @abstractmethod
    def watch_network(self) -> None:
        """Hurry the host's processes whenever the network changes."""

    @abstractmethod
    def find_program(self, word: str) -> str | None:
        """The name under which the host has this program."""

    @abstractmethod
    def may_bind(self, port: int) -> bool: ...

    @abstractmethod
    def listen(self, listener: Listener, now_ms: int) -> bool:
        """False if the port is taken."""

    @abstractmethod
    def count_servers(self) -> int: ...

    @abstractmethod
    def give_servers_pid(self, first: int, pid: int, argv: Sequence[str]) -> None:
        """For those that a program has just started."""

    @abstractmethod
    def stop_servers(self, pid: int) -> None:
        """Their program has ended."""

    @abstractmethod
    def process_rows(self) -> list[ProcessRow]:
        """Those of its process namespace, apart from guests."""

    @abstractmethod
    def privileges(self) -> Mapping[str, object]:
        """The lines of /proc/PID/status that say what its processes may do."""

    @abstractmethod
    def kernel_files(self) -> Mapping[str, str]:
        """Those of /proc that belong to no process, by their paths there."""

    @abstractmethod
    def log(self, output: Output) -> None: ...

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

    @abstractmethod
    def space_at(self, path: str, *, is_tmpfs: bool) -> tuple[int, int]:
        """The size of the file system that is mounted there, and how much of it is used."""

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


def speaker_for(host: ProcessHost, process: Process, task: Task) -> Speaker:
    source = "file" if task.is_file else "terminal" if process.interactive and task.parent is None else ""
    if task.interpreter == "bash":
        return Speaker("bash", task.name, 1, source, host.installed)
    return Speaker("ash" if host.dialect == "busybox" else "dash", task.name, 1, source, host.installed)


def visible_rows(running: Running, task: Task, argv: Sequence[str], now_ms: int) -> list[ProcessRow]:
    """What a command of the task can see, by pid. It is among them itself."""
    host, process, _ = running
    guests = rows_of(host, process, now_ms, lambda: None) if process.guest_of else ()
    rows = {row.pid: row for row in (*host.process_rows(), *guests)}
    own = rows.get(task.pid) or ProcessRow(task.pid, 0, host.user.uid, argv, host, lambda name: None)
    if task.is_replaced:
        rows[task.pid] = own._replace(argv=argv)
    else:
        rows[task.command_pid] = ProcessRow(task.command_pid, task.pid, own.uid, argv, host, lambda name: None)
    return [rows[pid] for pid in sorted(rows)]
