"""The disks of volumes. That of a hostPath is its machine's, and is stored there."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from playground.cluster.node.machines.machine import Machine, Machines
from playground.host.host import Disk
from playground.host.tree import Changes
from playground.machinery.objects import Json
from playground.machinery.records import Records

LASTING = "lasting:"
"""Begins the name of a disk that outlives its pods. A machine's name or a PersistentVolume's uid follows."""


@dataclass(slots=True)
class VolumeDisk(Disk):
    users: list[str] = field(default_factory=list)
    """The keys of pods."""
    charged_to: str = ""
    """Of a tmpfs, the container whose memory it counts as."""


class _MachineVolume(VolumeDisk):
    __slots__ = ("_machine",)

    def __init__(self, machine: Machine) -> None:
        self._machine = machine

    @property
    def files(self) -> Changes:
        return self._machine.disk.files

    @files.setter
    def files(self, files: Changes) -> None:
        self._machine.disk.files = files

    @property
    def users(self) -> list[str]:
        return self._machine.state.mounted_by

    @users.setter
    def users(self, users: list[str]) -> None:
        self._machine.state.mounted_by = users


class Disks(Records[VolumeDisk]):
    """A machine's disk can be asked for, but is not among those that are listed."""

    def __init__(self, dumped: Mapping[str, Json], machines: Machines) -> None:
        super().__init__(VolumeDisk, dumped)
        self.machines = machines

    def __getitem__(self, name: str) -> VolumeDisk:
        return _MachineVolume(machine) if (machine := self._machine(name)) else super().__getitem__(name)

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or self._machine(str(name)) is not None

    def copy_of(self, keys: Iterable[str]) -> Records[VolumeDisk]:
        names = list(keys)
        copy = super().copy_of(names)
        for name in filter(self._machine, names):
            copy[name] = VolumeDisk(self[name].files, list(self[name].users))
        return copy

    def _machine(self, name: str) -> Machine | None:
        return self.machines.get(name.removeprefix(LASTING)) if name.startswith(LASTING) else None
