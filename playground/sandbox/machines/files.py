"""A machine's files while a shell has them open, kept in step with the disk that pods and the kubelet use."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache

import bashkit

from playground.cluster.client.machines import MachineAccess
from playground.cluster.node.machines import kernel
from playground.host.bash.stack import on_own_stack
from playground.host.file_system import BUILT_IN_PATHS, FileSystem, read_tree, write_tree
from playground.host.stops import LimitReached
from playground.host.tree import Changes, Entry, Tree, below, check_quota, existing
from playground.sandbox.machines import proc
from playground.sandbox.machines.host import MachineHost

LOG_FOLDERS = ("/var/log/pods", "/var/log/containers", "/var/lib/kubelet/pods")
_SHARED_FOLDERS = ("/etc", "/mnt", "/root", "/run", "/srv", "/usr/lib", "/usr/libexec", "/usr/local", "/var")
"""Only root may write there. Mounting them read-only is much quicker than writing their files for each command."""
_PROGRAM_FOLDERS = ("/bin", "/usr/bin")
_MAY_MEAN_LOGS = re.compile(r"/var/?(?![\w/])|/var/(log|\*)|\blog/|kubelet/(pods|\*)|lib/kubelet/?(?![\w/.])")


class MachineFiles(FileSystem):
    host: MachineHost

    def __init__(self, host: MachineHost, *, is_live: bool = True) -> None:
        """Unless it `is_live`, it works on the host's own copy of the disk, and the machine sees nothing of it."""
        super().__init__(host)
        self._shared: list[str] = []
        self._logs_at: tuple[int, int] | None = None
        self._proc: Tree = {}
        if is_live:
            host.sharing = self.sharing

    def through(self, opened: bashkit.FileSystem) -> FileSystem:  # type: ignore[override]  # It needs no filling.
        return FileSystem(self.host, opened, self._statuses)

    def expect(self, text: str) -> None:
        """Containers' logs and /proc are written as files only for a command that may read them."""
        cluster = self.host.cluster
        if self._proc or "/proc" in text:
            on_own_stack(self._renew_proc)
        if _MAY_MEAN_LOGS.search(text) and self._logs_at != (now := (cluster.now_ms, cluster.store.revision)):
            self._logs_at = now
            logs = cluster.kubelet.runtime_of(self.host.machine).pod_files()
            on_own_stack(lambda: self._apply(dict.fromkeys(LOG_FOLDERS), logs))

    def changes(self) -> Changes:
        """What differs from the standard files now."""
        host = self.host
        if self._opened is None:
            return host.disk.files
        standard, before = host.standard_files, host.disk.files
        unread = (*self._shared, *LOG_FOLDERS, *(() if host.is_privileged else _PROGRAM_FOLDERS))
        inside = tuple(f"{folder}/" for folder in unread)
        known, ignored = {**standard, **before, **self._statuses}, BUILT_IN_PATHS.difference(standard, before)
        found = read_tree(self._opened, known, host.user, ignored.union(unread), unread)
        kept = {path: entry for path, entry in before.items() if f"{path}/".startswith(inside)}
        gone = [path for path in standard if path not in found and not f"{path}/".startswith(inside)]
        return kept | dict.fromkeys(gone) | {path: it for path, it in found.items() if it != standard.get(path)}

    def tree(self) -> Tree:
        return existing(self.changes())

    def hand_in(self) -> None:
        """Give the machine what the shell has changed. Raises `LimitReached`."""
        host, disk = self.host, self.host.machine.disk
        self._take_parameters()
        before, after = host.disk.files, self.changes()
        if after is before:
            return
        # A stored file may since have become a standard one. Dropping it is no change of the learner's.
        if list(after.items()) == [item for item in before.items() if item[1] != host.standard_files.get(item[0])]:
            return
        # The same files in another order are nothing to undo.
        if after != before:
            check_quota(existing(after), host.limits)
            host.cluster.machines.learner_revision += 1
        host.disk.files = after
        if disk.saved is not before:
            after = {path: it for path, it in disk.saved.items() if path in after or path not in before} | {
                path: it for path, it in after.items() if before.get(path, ()) != it
            }
        disk.collect = None
        disk.replace(after)

    def take_over(self) -> None:
        """Show the shell what others have changed."""
        host, old, standard = self.host, self.host.standard_files, self.host.machine.standard_files
        if host.machine.disk.saved is host.disk.files and standard is old:
            return
        # The standard files change when a machine is added, or joins the cluster.
        before, after = {**old, **host.disk.files}, {**standard, **host.machine.disk.saved}
        if self._opened is not None:
            paths = sorted(path for path in {**before, **after} if before.get(path) != after.get(path))
            entries = {path: after.get(path) for path in paths}
            on_own_stack(lambda: self._apply({path: None for path, it in entries.items() if not it}, existing(entries)))
        host.disk.files, host.installed = host.machine.disk.saved, standard

    @contextmanager
    def sharing(self, words: str, *, sees_cluster: bool) -> Iterator[None]:
        """For the time of one program."""
        host, disk = self.host, self.host.machine.disk
        self.expect(words)
        usual, disk.collect = disk.collect, self._collect if self._opened else None
        if sees_cluster and disk.collect and host.may_have_changed_system:
            self._collect()
            host.cluster.manager.settle()
        try:
            yield
        finally:
            disk.collect = usual
            if sees_cluster:
                host.cluster.containers.catch_up_on(host.machine)
            self.take_over()

    def _renew_proc(self) -> None:
        self._take_parameters()
        cluster, before = self.host.cluster, self._proc
        self._proc = proc.proc_files(MachineAccess(cluster.kubelet, cluster.manager.settle), self.host.machine.name)
        self._apply(dict.fromkeys(before.keys() - self._proc.keys()), self._proc)

    def _take_parameters(self) -> None:
        """Those that the shell has written to /proc/sys."""
        machine = self.host.machine
        for name in kernel.sysctls(machine) if self._proc else ():
            path = proc.path_of(name)
            if (shown := self._proc.get(path)) and self.status(path) and (content := self.read(path)) != shown.content:
                self._proc = {**self._proc, path: shown._replace(content=content)}
                if re.fullmatch(rb"-?\d{1,20}(\s+\d{1,20})?", content.strip()):
                    machine.state.sysctls[name] = content.strip().decode()
                    machine.note_change()

    def _collect(self) -> None:
        # At the end of the input, the limit is met again and reported.
        with suppress(LimitReached):
            on_own_stack(self.hand_in)

    def _fill(self) -> None:
        host, standard = self.host, self.host.standard_files
        assert self._opened
        assert self._lender
        changed = tuple(f"{path}/" for path in host.disk.files)
        if not host.is_privileged:
            self._shared = [it for it in _SHARED_FOLDERS if not any(path.startswith(f"{it}/") for path in changed)]
        folders, rest = _split(_Identity(standard), tuple(self._shared))
        self._shared = list(folders)
        if "/etc" not in folders:
            self._make_writable("/etc")
        write_tree(self._opened, existing({**rest, **host.disk.files, "/etc": None}))
        for path in (path for path, entry in host.disk.files.items() if not entry and path in BUILT_IN_PATHS):
            with suppress(RuntimeError):
                self._opened.remove(path, recursive=True)
        for folder, files in folders.items():
            self._lender.mount(folder, files, read_only=True)

    def _make_writable(self, folder: str) -> None:
        """bashkit lets nobody write to the files that it has in /etc, so an empty file system hides them."""
        assert self._lender
        self._lender.mount(folder, _empty_file_system())

    def _apply(self, removed: Changes, written: Tree) -> None:
        fs = self.open()
        assert self._lender
        for folder in [
            it for it in self._shared if any(f"{at}/".startswith(f"{it}/") for at in {**removed, **written})
        ]:
            self._shared.remove(folder)
            self._lender.unmount(folder)
            self._make_writable(folder)
            write_tree(fs, {folder + path: it for path, it in below(self.host.standard_files, folder).items() if path})
        for path, entry in {**written, **removed}.items():
            if not entry or entry.file_type != "directory" or (self.status(path) or entry).file_type != "directory":
                with suppress(RuntimeError):
                    fs.remove(path, recursive=True)
                self._statuses[path] = None
        for path, entry in written.items():
            with suppress(RuntimeError):  # The shell has removed its folder meanwhile.
                self.put(path, entry)


class _Identity:
    """Lets a tree be a cache's key."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree

    def __hash__(self) -> int:
        return id(self.tree)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and other.tree is self.tree


def _empty_file_system() -> bashkit.FileSystem:
    fs = bashkit.FileSystem()
    for item in fs.read_dir("/"):
        fs.remove(f"/{item['name']}", recursive=True)
    return fs


@lru_cache(maxsize=32)
def _split(standard: _Identity, folders: tuple[str, ...]) -> tuple[dict[str, bashkit.FileSystem], dict[str, Entry]]:
    """A file system for each of the folders, and the files outside them. What only root may read is left empty."""
    systems = {}
    for folder in filter(standard.tree.__contains__, folders):
        systems[folder] = fs = _empty_file_system()
        files = {path: it for path, it in below(standard.tree, folder).items() if path}
        write_tree(fs, {path: it if it.mode & 0o004 else it._replace(content=b"") for path, it in files.items()})
    inside = tuple(f"{folder}/" for folder in systems)
    return systems, {path: it for path, it in standard.tree.items() if not f"{path}/".startswith(inside)}
