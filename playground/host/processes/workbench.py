"""The disks of hosts as bashkit file systems, for as long as their processes run."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import NamedTuple

from bashkit import FileSystem

from playground.host.bash.interpreter import PooledInterpreter, new_interpreter
from playground.host.file_system import Statuses, read_tree, write_tree
from playground.host.host import Disk, Mount
from playground.host.processes.proc_files import LOG_STREAMS, proc_files
from playground.host.processes.process_host import ProcessHost, Running, visible_rows
from playground.host.processes.state import Output, Task
from playground.host.tree import FOLDER, Changes, Entry, Tree, content_of, with_folders
from playground.host.users import UnixUser
from playground.limits import Limits

# Read on import: bashkit cannot list a folder while a command is running.
BASHKITS_PROGRAMS = frozenset(item["name"] for item in new_interpreter().fs().read_dir("/bin"))
_STAND_FOR = {"ash": "exec sh", "dash": "exec sh", "setsid": "exec"}
_DEVICES = frozenset(("/dev", "/dev/fd", "/dev/null", "/dev/random", "/dev/urandom"))


class _Opened(NamedTuple):
    fs: FileSystem
    files: dict[str, Entry]
    """As last saved."""
    save: Callable[[Changes], bool]
    """Says whether there was room."""


class Workbench:
    def __init__(self, limits: Limits) -> None:
        self._give_up_seconds = time.process_time() + limits.compute_seconds / 2
        self._opened: dict[tuple[int, str], _Opened] = {}
        self._statuses: dict[int, tuple[ProcessHost, Statuses]] = {}
        self._writer: UnixUser | None = None
        """The user who may have written since the last save."""
        self.effort = 0
        """Roughly, how many commands have run."""
        self.is_full = False
        """Whether something that was written could not be kept."""

    @property
    def is_overtime(self) -> bool:
        """The effort is a guess, which a loop of slow statements can prove far too low."""
        return time.process_time() > self._give_up_seconds

    def attach(self, interpreter: PooledInterpreter, host: ProcessHost, script: str) -> None:
        # /dev can be written to even so. `Files` then does the refusing alone.
        uses_devices = "/dev/shm" in script or "/dev/termination-log" in script
        interpreter.mount("/", self._root(host), read_only=host.is_read_only and not uses_devices)
        programs = _programs(host.installed, host.installed.difference(host.programs))
        for folder in ("/bin", "/usr/bin"):
            interpreter.mount(folder, programs, read_only=True)
        for mount in host.mounts:
            if not _is_file(mount):
                fs = self._open(mount.disk, mount.sub_path, mount.files, partial(host.save, mount))
                interpreter.mount(mount.path, fs, read_only=mount.read_only)

    @contextmanager
    def showing_proc(
        self, interpreter: PooledInterpreter, running: Running, task: Task, statement: str, now_ms: int
    ) -> Iterator[None]:
        """What the statement writes to the streams of process 1 goes to the log."""
        if "/proc" not in statement and not ("/proc" in task.script and "cd " in task.script):
            yield
            return
        host, rows = running.host, visible_rows(running, task, statement.split()[:1] or ["sh"], now_ms)
        files = proc_files(host, rows, task.command_pid, with_roots="root" in statement)
        write_tree(fs := _empty(has_devices=False), files)
        statuses = {f"/proc{path}": it._replace(content=b"") for path, it in files.items() if it.file_type != "symlink"}
        self.statuses_of(host).update(statuses)
        interpreter.mount("/proc", fs)
        yield
        for path in filter(fs.exists, LOG_STREAMS):
            if text := fs.read_file(path).decode(errors="replace"):
                next((row.host for row in rows if row.pid == 1), host).log(Output(now_ms, "stdout", text))
        for path in statuses:
            self.statuses_of(host).pop(path, None)

    def statuses_of(self, host: ProcessHost) -> Statuses:
        """What its commands have set since the last save."""
        return self._statuses.setdefault(id(host), (host, {}))[1]

    def expect_writes(self, host: ProcessHost) -> None:
        """Another user's writes are saved first, so that each new file gets its own writer as owner."""
        if self._writer != host.user:
            self.save()
            self._writer = host.user

    def undo_forbidden_write(self, host: ProcessHost) -> str | None:
        """bashkit mounts only folders, so a mounted file is a copy. Returns a read-only one that changed."""
        for mount in host.mounts:
            if mount.read_only and _is_file(mount):
                fs, content = self._root(host), mount.files()[""].content
                if not fs.exists(mount.path) or fs.read_file(mount.path) != content:
                    fs.write_file(mount.path, content)
                    return mount.path
        return None

    def overfills(self) -> bool:
        """Saves, and says whether what was written since the last save did not fit."""
        self.save()
        is_full, self.is_full = self.is_full, False
        return is_full

    def save(self) -> None:
        if self._writer is None:
            return
        writer, self._writer = self._writer, None
        statuses = self._take_statuses()
        for key, (fs, before, save) in self._opened.items():
            known = {**before, **statuses.get(key, {})}
            after = read_tree(fs, known, writer, _DEVICES) | ({"": top} if (top := known.get("")) else {})
            paths = sorted((before.keys() | after.keys()) - _DEVICES)
            if changes := {path: after.get(path) for path in paths if after.get(path) != before.get(path)}:
                self.is_full |= not save(changes)
                before.clear()
                before.update(after)

    def _take_statuses(self) -> dict[tuple[int, str], Statuses]:
        """By the keys of the opened file systems, and their paths there."""
        taken: dict[tuple[int, str], Statuses] = {}
        for host, statuses in self._statuses.values():
            for path, status in statuses.items():
                if (mount := host.mount_at(path)) and not _is_file(mount):
                    taken.setdefault((id(mount.disk), mount.sub_path), {})[path.removeprefix(mount.path)] = status
                elif path and not path.startswith("/proc/"):
                    taken.setdefault((id(host.disk), ""), {})[path] = status
            statuses.clear()
        return taken

    def _root(self, host: ProcessHost) -> FileSystem:
        def load() -> Tree:
            return host.own_files() | {mount.path: mount.files()[""] for mount in host.mounts if _is_file(mount)}

        def save(changes: Changes) -> bool:
            own, single = dict(changes), [it for it in host.mounts if it.path in changes and _is_file(it)]
            return all([*(host.save(mount, {"": own.pop(mount.path)}) for mount in single), host.save(None, own)])

        return self._open(host.disk, "", load, save, has_devices=True)

    def _open(
        self,
        disk: Disk,
        folder: str,
        load: Callable[[], Tree],
        save: Callable[[Changes], bool],
        *,
        has_devices: bool = False,
    ) -> FileSystem:
        if (key := (id(disk), folder)) not in self._opened:
            fs, files = _empty(has_devices), with_folders({path: entry for path, entry in load().items() if path})
            # What an earlier file has put out of reach, by taking its folder's name, is left out.
            files = {
                path: entry
                for path, entry in files.items()
                if files.get(path.rpartition("/")[0], FOLDER).file_type == "directory"
            }
            write_tree(fs, files)
            self._opened[key] = _Opened(fs, files, save)
        return self._opened[key].fs


@cache
def _programs(names: frozenset[str], not_ours: frozenset[str]) -> FileSystem:
    """A file that called a command which nobody has would find itself, for ever."""
    fs = _empty(has_devices=False)
    for name in sorted(names):
        is_simulated = name not in not_ours or name in (*BASHKITS_PROGRAMS, "sh", "bash")
        command = f"exec {name}" if is_simulated else _STAND_FOR.get(name, f"_unsimulated {name}")
        fs.write_file(f"/{name}", f'#!/bin/sh\n# bashkit builtin: {name}\n{command} "$@"\n'.encode())
        fs.chmod(f"/{name}", 0o755)
    return fs


def _empty(has_devices: bool) -> FileSystem:
    fs = FileSystem()
    for folder in ("/home", "/tmp") if has_devices else ("/home", "/tmp", "/dev"):
        fs.remove(folder, recursive=True)
    return fs


def _is_file(mount: Mount) -> bool:
    return bool(mount.sub_path) and content_of(mount.disk.files.get(mount.sub_path)) is not None
