"""The processes of a container and of its process namespace, and what signals do to its servers."""

import zlib
from collections.abc import Iterator
from functools import partial

from playground.cluster.node.machines.systemd import Systemd
from playground.cluster.node.runtime import servers
from playground.cluster.node.runtime.container import Container, containers_of
from playground.cluster.node.runtime.state import RunningServer
from playground.host.processes import running, signals
from playground.host.processes.table import ProcessRow, rows_of
from playground.host.program import ProgramError
from playground.machinery.objects import key_of, uid_of

_PAUSES_UID = 65535
_ENDING = ("TERM", "INT", "QUIT")


def visible_rows(container: Container) -> list[ProcessRow]:
    spec, target = container.pod["spec"], container.spec.get("targetContainerName")
    if spec.get("shareProcessNamespace") or spec.get("hostPID"):
        init = ["/sbin/init"] if spec.get("hostPID") else ["/pause"]
        first = ProcessRow(1, 0, 0 if spec.get("hostPID") else _PAUSES_UID, init, container, lambda name: None)
        rows = [first, *(row for other in _with_own(container) for row in own_rows(other))]
        return [*rows, *_rest_of_node(container)] if spec.get("hostPID") else rows
    owner = target or container.spec["name"]
    sharing = (it for it in _with_own(container) if owner in (it.spec["name"], it.spec.get("targetContainerName")))
    return [row for other in sharing for row in own_rows(other)]


def _rest_of_node(container: Container) -> Iterator[ProcessRow]:
    """Its services and its other pods, each of which gets a range of pids."""
    machine, around = container.machine, container.around
    systemd = Systemd(machine)
    for unit in filter(machine.is_active, systemd.units):
        yield ProcessRow(machine.unit(unit).pid, 1, 0, systemd.command(unit), container, _refuse)
    for pod in around.api.store.pods_on(machine.name):
        if uid_of(pod) != uid_of(container.pod) and (state := around.state.pods.get(key_of(pod))):
            offset = 10_000 * (1 + zlib.crc32(uid_of(pod).encode()) % 400)
            for index, other in enumerate(containers_of(around, pod, state, around.state.disks)):
                shift = offset + 1000 * index
                for row in own_rows(other):
                    yield row._replace(pid=row.pid + shift, parent=row.parent + shift if row.parent else 1)


def _refuse(signal: str) -> None:
    raise ProgramError("signalling a node's service from a pod is not simulated here")


def _with_own(container: Container) -> list[Container]:
    return [container if other.run is container.run else other for other in container.in_same_pod()]


def own_rows(container: Container) -> Iterator[ProcessRow]:
    """A server handles signals itself, so its row takes the place of the command that started it."""
    rows, process = {}, container.run.process
    if process:
        rows = {row.pid: row for row in rows_of(container, process, container.now_ms, partial(_changed, container))}
    for server in container.run.servers:
        pid, entry = server.pid or container.main_pid, servers.entry_of(container, server)
        argv = rows[pid].argv if pid in rows else servers.argv_of(container, server)
        parent = rows[pid].parent if pid in rows else int(pid != container.main_pid)
        title = entry.get("title", "").replace("{command}", " ".join(argv))
        rows[pid] = ProcessRow(
            pid, parent, container.user.uid, argv, container, partial(_signal, container, server), title
        )
        if workers := entry.get("workers"):
            uid = container.user.uid or next(iter(container.image["accounts"].values()), 0)
            for worker in (pid + 28, pid + 29):
                rows[worker] = ProcessRow(worker, pid, uid, argv, container, lambda name: None, workers)
    yield from rows.values()


def _signal(container: Container, server: RunningServer, name: str) -> None:
    """Those that programs such as `nc` open handle no signal, and the catalogue's end in good order."""
    pid, is_deaf = server.pid or container.main_pid, servers.entry_of(container, server).get("ignores_term")
    is_handled = server.index is not None and name != "KILL" and not is_deaf
    if is_handled and name == "HUP":
        servers.reload(container)
    if name not in _ENDING if is_handled else name in signals.HARMLESS or pid == signals.INIT_PID:
        return
    status, process = 0 if is_handled else signals.status_for(name), container.run.process
    if pid == container.main_pid:
        container.run.exit = status
    else:
        container.run.servers.remove(server)
        for task in process.tasks if process else ():
            if task.command and task.command_pid == pid:
                signals.end_command(task, status, container.now_ms)
    _changed(container)


def _changed(container: Container) -> None:
    if process := container.run.process:
        running.hurry(process, container.now_ms)
    container.around.touch(container.pod)
