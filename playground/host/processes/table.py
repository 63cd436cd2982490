"""What `ps` lists and `kill` reaches."""

import posixpath
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple, Protocol

from playground.host.host import Disk
from playground.host.processes import signals
from playground.host.processes.state import Output, Process, Task
from playground.host.tree import Tree
from playground.host.users import UnixUser


class RowHost(Protocol):
    """What /proc asks of the host that a process runs on."""

    @property
    def user(self) -> UnixUser: ...

    @property
    def disk(self) -> Disk: ...

    @property
    def env(self) -> Mapping[str, str]: ...

    def files(self) -> Tree: ...

    def kernel_files(self) -> Mapping[str, str]: ...

    def privileges(self) -> Mapping[str, object]: ...

    def log(self, output: Output) -> None: ...


class ProcessRow(NamedTuple):
    pid: int
    parent: int
    uid: int
    argv: Sequence[str]
    host: RowHost
    signal: Callable[[str], None]
    title: str = ""
    """What it shows in the place of its arguments."""

    @property
    def name(self) -> str:
        return posixpath.basename(self.argv[0])[:15]

    @property
    def command(self) -> str:
        return self.title or " ".join(self.argv).replace("\n", " ")


def rows_of(host: RowHost, process: Process, now_ms: int, changed: Callable[[], None]) -> Iterator[ProcessRow]:
    """Each task, and the command that it waits for. `changed` is called after a signal."""

    def send(task: Task, to_command: bool, name: str) -> None:
        if to_command:
            signals.signal_command(task, name, now_ms)
        else:
            signals.signal_task(process, task, name, now_ms)
        changed()

    pids, uid = {task.id: task.pid for task in process.tasks}, host.user.uid
    for task in process.tasks:
        if task.is_killed or not task.script.strip():
            continue
        parent = 0 if task.parent is None else pids.get(task.parent, signals.INIT_PID)
        argv = (task.is_replaced and task.command) or task.argv or process.argv
        yield ProcessRow(task.pid, parent, uid, argv, host, partial(send, task, False))
        if task.command and not task.is_replaced:
            yield ProcessRow(task.command_pid, task.pid, uid, task.command, host, partial(send, task, True))
