"""Gives a pod its volumes, keeps the projected ones up to date, and drops the disks that nobody needs."""

from typing import NamedTuple

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.node.runtime import volumes
from playground.cluster.node.runtime.disks import LASTING, Disks, VolumeDisk
from playground.cluster.node.runtime.environment import ConfigError
from playground.cluster.node.runtime.state import PodRecord, VolumePlace
from playground.cluster.node.runtime.volume_plugins import mount_failure, set_up_failure
from playground.machinery.core.pod_spec import with_ephemeral
from playground.machinery.objects import Json, key_of


class Mounter(NamedTuple):
    api: InternalClient
    disks: Disks

    def mount(self, pod: Json, state: PodRecord, *, refresh: bool = True) -> bool:
        """Whether every volume that a container mounts is there. One that cannot be updated stays as it was."""
        containers = with_ephemeral(pod["spec"])
        used = {mount["name"] for container in containers for mount in container.get("volumeMounts", ())}
        wanted = [volume for volume in volumes.stored_volumes(pod) if volume["name"] in used]
        for volume in wanted:
            if volume["name"] not in state.volumes or (refresh and volumes.is_projection(volume)):
                self._set_up(pod, state, volume)
        needed = self._disks_of(state)
        self._release(key_of(pod), set(state.disks) - needed)
        if needed:
            state.disks = sorted(needed)
        return len(state.volumes) == len(wanted)

    def unmount(self, key: str, state: PodRecord) -> None:
        self._release(key, set(state.disks))

    def sharing(self, key: str, state: PodRecord) -> list[str]:
        """The pod, and the others that can write to its disks."""
        lasting = (disk for disk, _ in state.volumes.values() if disk.startswith(LASTING))
        return sorted({key, *(user for disk in lasting if disk in self.disks for user in self.disks[disk].users)})

    def _set_up(self, pod: Json, state: PodRecord, volume: Json) -> None:
        if failure := mount_failure(self.api, self.disks, pod, volume):
            self._warn(pod, failure)
            return
        try:
            name, folder, files = volumes.set_up(self.api, pod, volume)
        except ConfigError as error:
            self._warn(pod, set_up_failure(volume["name"], error))
            return
        if key_of(pod) not in (users := self.disks.setdefault(name, VolumeDisk(files)).users):
            users.append(key_of(pod))
        if name == LASTING + (node := pod["spec"]["nodeName"]):
            folder = self.disks.machines[node].real_path(folder)
        state.volumes[volume["name"]] = VolumePlace(name, folder)

    def _warn(self, pod: Json, message: str) -> None:
        self.api.record_event(pod, "Warning", "FailedMount", message, "kubelet", host=pod["spec"]["nodeName"])

    def _disks_of(self, state: PodRecord) -> set[str]:
        pinned = (container.run.pinned for container in state.containers.values() if container.run)
        return {disk for mounted in (state.volumes, *pinned) for disk, _ in mounted.values()}

    def _release(self, key: str, names: set[str]) -> None:
        for name in filter(self.disks.__contains__, names):
            disk = self.disks[name]
            disk.users = [user for user in disk.users if user != key]
            if not disk.users and not (name.startswith(LASTING) and disk.files):
                del self.disks[name]
