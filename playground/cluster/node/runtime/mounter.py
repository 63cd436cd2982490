"""Gives a pod its volumes, keeps the projected ones up to date, and drops the disks that nobody needs."""

from typing import NamedTuple

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.node.runtime import volumes
from playground.cluster.node.runtime.environment import ConfigError
from playground.machinery.core.pod_spec import all_containers
from playground.machinery.objects import Json, dig, key_of


class Mounter(NamedTuple):
    api: InternalClient
    disks: Json
    """By name, each with its `files` and its `users`, the keys of pods."""

    def mount(self, pod: Json, state: Json) -> bool:
        """Whether every volume that a container mounts is there. One that cannot be updated stays as it was."""
        containers = all_containers(pod["spec"])
        used = {mount["name"] for container in containers for mount in container.get("volumeMounts", ())}
        wanted = [volume for volume in volumes.stored_volumes(pod) if volume["name"] in used]
        for volume in wanted:
            if volume["name"] not in state["volumes"] or volumes.is_projection(volume):
                self._set_up(pod, state, volume)
        needed = self._disks_of(state)
        self._release(key_of(pod), set(state.get("disks", ())) - needed)
        if needed:
            state["disks"] = sorted(needed)
        return len(state["volumes"]) == len(wanted)

    def unmount(self, key: str, state: Json) -> None:
        self._release(key, set(state.get("disks", ())))

    def sharing(self, key: str, state: Json) -> list[str]:
        """The pod, and the others that can write to its disks."""
        lasting = (disk for disk, _ in state["volumes"].values() if disk.startswith(volumes.LASTING))
        return sorted({key, *(user for disk in lasting for user in dig(self.disks, disk, "users", default=()))})

    def _set_up(self, pod: Json, state: Json, volume: Json) -> None:
        try:
            name, folder, files = volumes.set_up(self.api, pod, volume)
        except ConfigError as error:
            message = f'MountVolume.SetUp failed for volume "{volume["name"]}" : {error}'
            self.api.record_event(pod, "Warning", "FailedMount", message, "kubelet", host=pod["spec"]["nodeName"])
            return
        self.disks.setdefault(name, {"files": files, "users": {}})["users"][key_of(pod)] = 1
        state["volumes"][volume["name"]] = [name, folder]

    def _disks_of(self, state: Json) -> set[str]:
        pinned = (dig(container, "run", "pinned", default={}) for container in state["containers"].values())
        return {disk for mounted in (state["volumes"], *pinned) for disk, _ in mounted.values()}

    def _release(self, key: str, names: set[str]) -> None:
        for name in names & self.disks.keys():
            disk = self.disks[name]
            disk["users"].pop(key, None)
            if not disk["users"] and not (name.startswith(volumes.LASTING) and disk["files"]):
                del self.disks[name]
