"""The machine behind a node. It outlives its Node object, and a Node made by hand has none."""

import posixpath
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from typing import Any

from playground.cluster.node.machines.disk import MachineDisk
from playground.cluster.node.machines.health import Health
from playground.cluster.node.machines.standard_files import VERSION, Installation, standard_files
from playground.cluster.node.machines.state import FIRST_ADDRESS, KubeletSettings, MachineState, Role, Unit
from playground.host.filler import has_filler
from playground.host.tree import Entry, Tree, clean, content_of, file_entry, with_folders
from playground.limits import Limits
from playground.machinery.clock import Clock
from playground.machinery.objects import Json
from playground.machinery.pki.kubeadm import installed_ms
from playground.machinery.records import Records

CAPACITY = {"cpu": "2", "memory": "4Gi", "ephemeral-storage": "20Gi", "pods": "110"}
BOOT_PIDS = {"ssh": 598, "containerd": 612, "kubelet": 905}
"""The units that run from the boot on."""
_PERSONAL = ("/home/", "/tmp/", "/root/")
_MOST_LINKS = 40


class Machine:
    def __init__(self, machines: "Machines", name: str) -> None:
        self.machines, self.name = machines, name
        self.disk = MachineDisk(lambda: self.standard_files, partial(machines.note_files, name))
        self.last_manifests: tuple[Tree, str, Any] | None = None
        """What its kubelet made of these files and this folder, so that it need not read them at each look."""

    @property
    def state(self) -> MachineState:
        """Ask for it again after each save."""
        return self.machines.states[self.name]

    @property
    def seen(self) -> MachineState:
        """The state, only for reading."""
        return self.machines.states.peek(self.name)

    @property
    def now_ms(self) -> int:
        return self.machines.clock.now_ms

    @cached_property
    def address(self) -> str:
        return str(FIRST_ADDRESS + self.seen.number)

    @cached_property
    def pod_cidr(self) -> str:
        return f"10.244.{self.seen.number % 256}.0/24"

    @property
    def standard_files(self) -> Tree:
        machines = self.machines
        role, hosts = self.seen.role, machines.hosts_file
        return standard_files(
            Installation(
                self.name, self.address, self.pod_cidr, role, machines.first.address, hosts, machines.issued_ms
            )
        )

    @property
    def files(self) -> Tree:
        return self.disk.files

    @property
    def kubelet_settings(self) -> KubeletSettings:
        """Those of the kubelet that runs, or that ran last."""
        return self.seen.kubelet

    @property
    def is_touched(self) -> bool:
        """Whether anything outside personal folders is not as installed."""
        return bool(self.seen.units) or not all(path.startswith(_PERSONAL) for path in self.disk.saved)

    def version_of(self, package: str) -> str:
        """As installed, which for the kubelet may not be what runs."""
        return self.seen.packages.get(package, VERSION)

    def unit(self, name: str) -> Unit:
        state = self.state
        if name in BOOT_PIDS:
            return state.units.get(name) or Unit("active", state.booted_ms, BOOT_PIDS[name])
        return state.units.get(name) or Unit("inactive")

    def is_active(self, unit: str) -> bool:
        known = self.seen.units.get(unit)
        return known.state == "active" if known else unit in BOOT_PIDS

    def real_path(self, path: str) -> str:
        """With its links followed."""
        files, done, rest, links = self.files, "", clean(path).split("/")[1:], 0
        while rest:
            done = clean(f"{done}/{rest.pop(0)}")
            if (entry := files.get(done)) and entry.file_type == "symlink" and links < _MOST_LINKS:
                target = posixpath.join(posixpath.dirname(done), entry.content.decode(errors="replace"))
                done, rest, links = "", clean(target).split("/")[1:] + rest, links + 1
        return done

    def entry(self, path: str) -> Entry | None:
        return self.files.get(self.real_path(path))

    def read(self, path: str) -> bytes | None:
        """As root would. None unless it is a file."""
        return content_of(self.entry(path))

    def list_dir(self, path: str) -> list[str]:
        inside = f"{self.real_path(path)}/"
        names = (other.removeprefix(inside) for other in self.files if other.startswith(inside))
        return sorted(name for name in names if "/" not in name)

    def write(self, path: str, content: bytes, mode: int = 0o644) -> None:
        self.put(path, file_entry(content, mode))

    def put(self, path: str, entry: Entry) -> None:
        """Makes the folders on the way."""
        files = self.files
        self.disk.files = {**files, **{at: it for at, it in with_folders({path: entry}).items() if at not in files}} | {
            path: entry
        }

    def remove(self, path: str) -> None:
        """With all that is in it."""
        self.disk.files = {at: entry for at, entry in self.files.items() if not f"{at}/".startswith(f"{path}/")}

    def note_change(self) -> None:
        """Something other than a file has been changed by hand."""
        self.machines.learner_revision += 1
        self.machines.on_change(self.name)


class Machines(Mapping[str, Machine]):
    """By name. The first is the control plane's, which the terminal is on."""

    def __init__(self, clock: Clock, limits: Limits, on_change: Callable[[str], None]) -> None:
        self.clock, self.limits, self.on_change = clock, limits, on_change
        self.states: Records[MachineState] = Records(MachineState, {})
        self.health = Health()
        """Of the control plane that runs on them. Its controller keeps and saves it."""
        self.learner_revision = 0
        """Rises with what a command does to a machine, but not with what a pod does."""
        self.is_booting = False
        """While a new cluster starts, its standard files need no checking."""
        self.dial_etcd: Callable[[Machine, str, bytes | None, bytes], object] = lambda *_: ""
        """The control plane puts its own in this place."""
        self._machines: dict[str, Machine] = {}
        self._hosts_file = ""

    def __getitem__(self, name: str) -> Machine:
        if name not in self._machines:
            if name not in self.states:
                raise KeyError(name)
            self._machines[name] = Machine(self, name)
        return self._machines[name]

    def __contains__(self, name: object) -> bool:
        return name in self.states

    def __iter__(self) -> Iterator[str]:
        return iter(self.states)

    def __len__(self) -> int:
        return len(self.states)

    @cached_property
    def first(self) -> Machine:
        return self[next(iter(self.states))]

    @property
    def are_kubeadms(self) -> bool:
        """Whether the control plane runs on them. Otherwise it is simply there, as in a cluster without system pods."""
        return self.first.seen.role == "control-plane"

    @property
    def issued_ms(self) -> int:
        return installed_ms(self.first.seen.booted_ms)

    @property
    def hosts_file(self) -> str:
        if not self._hosts_file:
            lines = (f"{FIRST_ADDRESS + number} {name}\n" for number, name in enumerate(self))
            self._hosts_file = "127.0.0.1 localhost\n" + "".join(lines)
        return self._hosts_file

    def at(self, address: str) -> Machine | None:
        return next((machine for machine in self.values() if machine.address == address), None)

    def add(self, name: str, role: Role) -> Machine:
        self.states[name] = MachineState(len(self), self.clock.now_ms, role)
        self._hosts_file = ""
        return self[name]

    def note_files(self, name: str, paths: list[str]) -> None:
        """Nothing on a machine reads personal folders, unless it was told to."""
        state, files = self.states[name], self[name].disk.saved
        minds_space = state.pressures or any((entry := files.get(it)) and has_filler(entry.content) for it in paths)
        if state.units or minds_space or not all(path.startswith(_PERSONAL) for path in paths):
            self.on_change(name)

    @property
    def revision(self) -> int:
        """Without the first machine's files, which have their own."""
        first = next(iter(self.states), "")
        return self.states.revision() + sum(it.disk.revision for name, it in self._machines.items() if name != first)

    def dump(self, *, with_first_files: bool) -> Json:
        kept = list(self)[0 if with_first_files else 1 :]
        disks = {name: self._machines[name].disk for name in kept if name in self._machines}
        return {
            "states": self.states.dump(),
            "files": {name: disk.dump() for name, disk in disks.items() if disk.saved},
        }

    def load(self, data: Json) -> None:
        self.states = Records(MachineState, data["states"])
        for name, files in data["files"].items():
            self[name].disk.load(files)

    def fill_from(self, other: "Machines") -> None:
        self.states = other.states.copy()
        for name, machine in other._machines.items():
            if machine.disk.saved:
                self[name].disk.saved = machine.disk.saved
