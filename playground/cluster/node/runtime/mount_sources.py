"""The folders that are made for a container's mounts just before it is created."""

from playground.cluster.node.runtime import host_paths, volumes
from playground.cluster.node.runtime.disks import LASTING, Disks
from playground.cluster.node.runtime.environment import ConfigError
from playground.cluster.node.runtime.security import with_group
from playground.cluster.node.runtime.state import PodRecord
from playground.host.tree import FOLDER, Entry, with_folders
from playground.machinery.objects import Json, dig


def provide(disks: Disks, pod: Json, spec: Json, state: PodRecord, env: dict[str, str]) -> None:
    """The kubelet makes a missing `subPath`, and then containerd a missing hostPath. Raises `ConfigError`."""
    on_node, missing = LASTING + pod["spec"]["nodeName"], []
    for mount in spec.get("volumeMounts", ()):
        name, folder = state.volumes.get(mount["name"], ("", ""))
        sub_path = volumes.sub_path_of(mount, env)
        if name == on_node and not host_paths.type_at(disks, pod, folder):
            if sub_path:
                raise ConfigError(f"stat {folder}: no such file or directory")
            missing.append(folder)
        elif sub_path and name in disks and not name.startswith(volumes.PROJECTED):
            disk, group = disks[name], dig(pod, "spec", "securityContext", "fsGroup")
            top = FOLDER if name == on_node else with_group(Entry("directory", 0o777), group, read_only=False)
            top = disk.files.get(folder) or top
            paths = [folder + path for path in with_folders({sub_path: top})]
            if (new := [path for path in paths if not disk.files.get(path)]) and top.file_type == "directory":
                disk.files = {**disk.files, **dict.fromkeys(new, top)}
    for folder in missing:
        host_paths.create(disks, pod, folder, FOLDER)
