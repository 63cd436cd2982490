"""One run of a container, as a `Host`."""

import hashlib
import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Protocol

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.network import pod_files
from playground.cluster.network.host_network import ClusterNetwork, HostNetwork
from playground.cluster.network.routing import Outcome
from playground.cluster.node.images import contents
from playground.cluster.node.images.library import Library
from playground.cluster.node.machines.machine import CAPACITY, Machine
from playground.cluster.node.runtime import environment, volumes
from playground.cluster.node.runtime.disks import LASTING, VolumeDisk
from playground.cluster.node.runtime.security import privileges_of, projected_with_group, user_of, with_group
from playground.cluster.node.runtime.state import ContainerRun, PodRecord, RunningServer, RuntimeState
from playground.cluster.node.runtime.system_files import standard_files
from playground.host.filler import has_filler, space_taken
from playground.host.host import Disk, Mount
from playground.host.processes import running
from playground.host.processes.process_host import Listener, ProcessHost
from playground.host.processes.signals import INIT_PID
from playground.host.processes.state import Output, Process, Task
from playground.host.processes.table import ProcessRow
from playground.host.program import Programs
from playground.host.tree import FOLDER, Changes, Entry, Tree, clean, existing
from playground.host.users import ROOT_UID, UnixUser
from playground.machinery.clock import SECOND_MS
from playground.machinery.core.chroot import command_on_node
from playground.machinery.core.pod_spec import is_sidecar, with_ephemeral
from playground.machinery.objects import Json, controller_of, dig, uid_of
from playground.machinery.quantity import parse_quantity
from playground.machinery.records import Records
from playground.machinery.responses import LogLine

LOG_LINES = 1000
LOG_CHARACTERS = 64 * 1024
LINE_CHARACTERS = 16 * 1024
NETWORK_TOPIC = "network"
_PIDS_EACH = 200
_SMALL_TMPFS_BYTES = 64 * 2**20
_KUBELETS_FILES = ("/etc/hosts", "/etc/hostname", "/etc/resolv.conf", "/dev/termination-log")
_PROGRAM_FOLDER = re.compile(r"|(/usr(/local)?)?/s?bin")


class RuntimeServices(Protocol):
    """What a container needs of the runtime around it."""

    api: InternalClient
    network: ClusterNetwork
    library: Library
    common_programs: Programs
    state: RuntimeState

    def programs_of(self, image: Json) -> Programs: ...
    def has_room(self, before: Changes, after: Changes) -> bool: ...
    def containers(self, pod: Json) -> list["Container"]: ...
    def room_at(self, container: "Container", path: str) -> int: ...
    def tmpfs_at(self, container: "Container", path: str) -> tuple[int, int] | None: ...
    def watch(self, pod: Json, topic: str) -> None: ...
    def process_rows(self, container: "Container") -> list[ProcessRow]: ...
    def kernel_files(self, container: "Container") -> Mapping[str, str]: ...
    def touch(self, pod: Json) -> None: ...
    def catch_up(self, pod: Json) -> None: ...
    def end(self, pod: Json, name: str, exit_code: int) -> None: ...
    def execute(self, container: ProcessHost, process: Process, now_ms: int) -> list[Output]: ...


@dataclass
class _NetworkWithAliases(HostNetwork):
    """Only the pod itself has a route to the addresses that it has given itself."""

    aliases: Sequence[str] = ()

    def route(self, address: str, port: int, roll: int = 0, transport: str = "TCP") -> Outcome:
        return super().route(self.address if address in self.aliases else address, port, roll, transport)


class Container(ProcessHost):
    def __init__(
        self,
        around: RuntimeServices,
        pod: Json,
        spec: Json,
        state: PodRecord,
        run: ContainerRun,
        disks: Records[VolumeDisk],
    ) -> None:
        self.around, self.pod, self.spec, self.state, self.run, self.disks = around, pod, spec, state, run, disks
        self.limits, self.disk = around.api.limits, run.disk

    def in_same_pod(self) -> list["Container"]:
        """The running ones, itself among them."""
        return containers_of(self.around, self.pod, self.state, self.disks)

    @property
    def machine(self) -> Machine:
        return self.around.state.disks.machines[self.pod["spec"]["nodeName"]]

    @property
    def image(self) -> Json:
        return self.around.library.entry(self.run.image, self.run.image_id)

    @property
    def name(self) -> str:
        return pod_files.host_name_of(self.pod, self.state.dns)

    @property
    def full_name(self) -> str:
        return self.name if self.pod["spec"].get("hostNetwork") else pod_files.full_name_of(self.pod, self.state.dns)

    @cached_property
    def user(self) -> UnixUser:
        return user_of(self.pod, self.spec, self.image["user"], contents.accounts_of(self.image))

    @property
    def dialect(self) -> Literal["gnu", "busybox"]:
        return "gnu" if self.image["base"] == "debian" else "busybox"

    @property
    def version(self) -> str:
        return str(self.image["version"])

    @property
    def now_ms(self) -> int:
        return self.around.api.clock.now_ms

    @property
    def sysctls(self) -> dict[str, str]:
        return {it["name"]: it["value"] for it in dig(self.pod, "spec", "securityContext", "sysctls", default=())}

    def may_bind(self, port: int) -> bool:
        """containerd opens the low ports to every user, but only in a pod's own network."""
        usual = "1024" if self.pod["spec"].get("hostNetwork") else "0"
        lowest = self.sysctls.get("net.ipv4.ip_unprivileged_port_start", usual)
        return not lowest.isdecimal() or port >= int(lowest[:9]) or self.user.can("NET_BIND_SERVICE")

    def privileges(self) -> Mapping[str, object]:
        return privileges_of(self.pod, self.spec, self.user)

    def kernel_files(self) -> Mapping[str, str]:
        return self.around.kernel_files(self)

    def is_read_only_at(self, path: str) -> bool:
        if self.mount_at(path) or not path.startswith(("/dev", "/proc", "/sys")):
            return super().is_read_only_at(path)
        return path.startswith(("/proc", "/sys"))

    def is_mount_point(self, path: str) -> bool:
        return path in _KUBELETS_FILES or super().is_mount_point(path)

    @property
    def working_dir(self) -> str:
        return clean(self.spec.get("workingDir") or self.image["working_dir"]) or "/"

    @cached_property
    def env(self) -> dict[str, str]:
        return environment.complete(self.around.api, self.pod, self.image, self.run, is_root=self.user.uid == ROOT_UID)

    @cached_property
    def standard_files(self) -> Tree:
        return standard_files(
            self.pod,
            self.machine,
            self.state.dns,
            self.image,
            self.working_dir,
            [mount.path for mount in self.volume_mounts],
        )

    @cached_property
    def volume_mounts(self) -> list[volumes.VolumeMount]:
        """The mounts without their files."""
        return volumes.mounts_of(self.pod, self.spec, self.state.volumes, self.run)

    @cached_property
    def mounts(self) -> list[Mount]:
        return [
            Mount(it.path, self._disk_of(it), it.sub_path, it.read_only, self._top_of(it.disk))
            for it in self.volume_mounts
        ]

    def files(self) -> Tree:
        """With a projected volume's files in the place of their links, as a program that opens them sees them."""
        seen = dict(super().files())
        for mount in self.volume_mounts:
            if not mount.sub_path and (files := self._projected(mount.disk)):
                seen = {path: entry for path, entry in seen.items() if not path.startswith(f"{mount.path}/..")}
                shown = {
                    mount.path + path: entry for path, entry in projected_with_group(files, self._fs_group).items()
                }
                seen |= {
                    path: it for path, it in shown.items() if (at := self.mount_at(path)) and at.path == mount.path
                }
        return seen

    @property
    def is_read_only(self) -> bool:
        return bool(dig(self.spec, "securityContext", "readOnlyRootFilesystem"))

    @property
    def programs(self) -> Programs:
        return self.around.programs_of(self.image)

    @cached_property
    def installed(self) -> frozenset[str]:
        return contents.installed_in(self.image)

    @property
    def own_programs(self) -> list[str]:
        return contents.own_programs_of(self.image)

    @property
    def stand_in(self) -> str:
        return contents.STAND_IN if self.image.get("is_plain") else ""

    @property
    def is_meant_to_end(self) -> bool:
        """As an init container or a Job's is, so that a program which is not simulated should end too."""
        if any(each["name"] == self.spec["name"] for each in self.pod["spec"].get("initContainers", ())):
            return not is_sidecar(self.spec)
        return bool(dig(controller_of(self.pod), "kind") == "Job")

    @property
    def main_pid(self) -> int:
        """It is process 1, unless the container shares another's processes."""
        spec = self.pod["spec"]
        if not (spec.get("shareProcessNamespace") or spec.get("hostPID") or self.spec.get("targetContainerName")):
            return INIT_PID
        return 7 + _PIDS_EACH * [it["name"] for it in with_ephemeral(spec)].index(self.spec["name"])

    @property
    def network(self) -> HostNetwork:
        network = self.around.network.of_pod(self.pod)
        added = [address.partition("/")[0] for addresses in self.state.interfaces.values() for address in addresses]
        return _NetworkWithAliases(network.cluster, network.source, aliases=added) if added else network

    @property
    def added_interfaces(self) -> dict[str, list[str]]:
        return self.state.interfaces

    @property
    def watches_network(self) -> bool:
        return NETWORK_TOPIC in self.state.topics

    def watch_network(self) -> None:
        self.around.watch(self.pod, NETWORK_TOPIC)

    def find_program(self, word: str) -> str | None:
        folder, name = posixpath.split(word)
        if name in self.own_programs:
            return name
        is_there = name in self.installed and _PROGRAM_FOLDER.fullmatch(folder)
        return name if is_there and not (folder and self.entry(word)) else None

    def spawn(self, argv: Sequence[str], stdin: str = "", *, interactive: bool = False) -> Process:
        """Raises `StartError`, but an unknown image may well have its main program, which is taken for a server."""
        is_main = not (self.run.process or self.run.servers)
        if is_main and self.spec.get("stdin") and self._awaits_attach(argv):
            argv = ["sh"]
        seconds = (self.now_ms - self.run.started_ms) // SECOND_MS
        adopted = self.run.process.tasks if self.run.process else ()
        guest_pid = max([self.main_pid + 40 + seconds % 20 * 2, *(task.pid + 3 for task in adopted)])
        return running.spawn(
            self,
            argv,
            self.now_ms,
            pid=self.main_pid if is_main else guest_pid,
            stdin=stdin,
            holds_input=is_main and bool(self.spec.get("stdin")),
            interactive=interactive,
            stand_in=self.stand_in if is_main and not interactive else "",
        )

    def adopt(self, orphans: Sequence[Task]) -> None:
        """Beside a server, they need a process to belong to, whose own task does nothing."""
        if not self.run.process:
            self.run.process = Process([], [Task(1, "", pid=self.main_pid)], count=1, pid=self.main_pid)
        running.adopt(self.run.process, orphans, self.now_ms)

    def listen(self, listener: Listener, now_ms: int) -> bool:
        if any(it.port == listener.port and it.transport == "TCP" for it in self.network.listening()):
            return False
        program, port, address, root, config, task, ends_after_one = listener
        server = RunningServer(now_ms, ports=[port], root=root, address=address, daemon=program, config=config)
        server.task, server.ends_after_one = task, ends_after_one
        self.run.servers.append(server)
        return True

    def resume_task(self, task_id: int) -> None:
        """One that paused for ever goes on."""
        process, now_ms = self.run.process, self.now_ms
        for task in process.tasks if process else ():
            if process and task.id == task_id and task.wake_ms is None and not task.waits:
                task.wake_ms = process.wake_ms = process.due_ms = now_ms
                self.around.touch(self.pod)

    def count_servers(self) -> int:
        return len(self.run.servers)

    def give_servers_pid(self, first: int, pid: int, argv: Sequence[str]) -> None:
        for server in self.run.servers[first:]:
            server.pid, server.argv = pid, list(argv)

    def stop_servers(self, pid: int) -> None:
        self.run.servers = [server for server in self.run.servers if server.pid != pid]

    def process_rows(self) -> list[ProcessRow]:
        return self.around.process_rows(self)

    def stop_signal(self) -> None:
        """Send the main process the signal that asks it to end."""
        for row in self.process_rows():
            if row.pid == self.main_pid:
                row.signal(self.image["stop_signal"])

    def seed(self, number: int) -> int:
        text = f"{uid_of(self.pod)}/{self.spec['name']}/{self.run.started_ms}/{number}"
        return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=4).digest()) // 2

    def roll(self) -> int:
        self.run.rolls += 1
        return self.seed(self.run.rolls)

    def has_room(self, before: Changes, after: Changes) -> bool:
        return self.around.has_room(before, after)

    def room_at(self, path: str) -> int:
        return self.around.room_at(self, path)

    def space_at(self, path: str, *, is_tmpfs: bool) -> tuple[int, int]:
        if is_tmpfs:
            return self.around.tmpfs_at(self, path) or (_SMALL_TMPFS_BYTES, 0)
        size = int(parse_quantity(CAPACITY["ephemeral-storage"]))
        return size, size - self.room_at(path)

    def save(self, mount: Mount | None, changes: Changes) -> bool:
        """Only what comes from a device can be large enough to fill a node's disk."""
        folder, before = mount.path if mount else "", mount.files() if mount else self.disk.files
        gain = space_taken(changes) - space_taken({path: before.get(path) for path in changes})
        large = next((path for path, it in changes.items() if it and has_filler(it.content)), None)
        is_tmpfs = bool(gain > 0 and mount and self.around.tmpfs_at(self, folder))
        if (large is not None or is_tmpfs) and gain > max(0, self.room_at(folder + (large or ""))):
            return False
        if is_tmpfs and mount and isinstance(mount.disk, VolumeDisk):
            mount.disk.charged_to = self.spec["name"]
        return super().save(mount, changes)

    def log(self, output: Output) -> None:
        run = self.run
        *whole, rest = output.text[-LOG_CHARACTERS:].split("\n")
        if run.line_is_open and run.log:
            begun = run.log.pop().text
            whole, rest = ([begun + whole[0], *whole[1:]], rest) if whole else ([], begun + rest)
        run.line_is_open = bool(rest)
        if rest:
            whole.append(rest)
        run.log += (LogLine(output.time_ms, line[:LINE_CHARACTERS]) for line in whole)

    def rotate_log(self) -> None:
        lines, size, kept = self.run.log, 0, 0
        for _, text in reversed(lines[-LOG_LINES:]):
            size += len(text)
            if size > LOG_CHARACTERS:
                break
            kept += 1
        if kept < len(lines):
            self.run.log, self.run.rotated = lines[-kept:], True

    def clear_log(self) -> None:
        self.run.log, self.run.rotated = [], True

    def _awaits_attach(self, argv: Sequence[str]) -> bool:
        """A `chroot` into the node is run by the terminal that attaches, as `kubectl debug -it` does at once."""
        command = command_on_node(self.pod, self.spec, self.image["user"], argv)
        return command == [] or (command is not None and self.pod["spec"]["restartPolicy"] == "Never")

    def _disk_of(self, mount: volumes.VolumeMount) -> Disk:
        """Writes to a projected volume, or to one that is gone, end up on a disk that nobody keeps."""
        if (files := self._projected(mount.disk)) is None:
            return self.disks.get(mount.disk) or Disk()
        # A subPath is bound to the file itself, and not to its link.
        if not mount.sub_path:
            strays = volumes.stray_folders(files, self.pod, self._names_of(mount.disk))
            files = {**volumes.behind_links(files, self.pod, mount.disk), **strays}
        return Disk(projected_with_group(files, self._fs_group))

    def _projected(self, disk: str) -> Tree | None:
        if not disk:
            return volumes.token_files(self.around.api, self.pod)
        if not disk.startswith(volumes.PROJECTED) or disk not in self.disks:
            return None
        return volumes.with_fresh_tokens(
            existing(self.disks[disk].files), self.around.api, self.pod, self._names_of(disk)
        )

    def _names_of(self, disk: str) -> set[str]:
        """Of the pod's volumes on it."""
        return {name for name, (its, _) in self.state.volumes.items() if its == disk}

    def _top_of(self, disk: str) -> Entry:
        """Anybody may write to a volume that was made for the pod or its claim, but not to a folder of the node."""
        if disk == LASTING + self.pod["spec"].get("nodeName", ""):
            return FOLDER
        is_projected = not disk or disk.startswith(volumes.PROJECTED)
        return with_group(Entry("directory", 0o777), self._fs_group, read_only=is_projected)

    @property
    def _fs_group(self) -> int | None:
        group: int | None = dig(self.pod, "spec", "securityContext", "fsGroup")
        return group


def containers_of(around: RuntimeServices, pod: Json, state: PodRecord, disks: Records[VolumeDisk]) -> list[Container]:
    """The running ones."""
    return [Container(around, pod, spec_of(pod, name), state, run, disks) for name, run in state.live_runs()]


def spec_of(pod: Json, name: str) -> Json:
    return next(container for container in with_ephemeral(pod["spec"]) if container["name"] == name)
