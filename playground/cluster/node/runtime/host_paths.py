"""What a volume on the node's own disk demands of its path."""

import posixpath

from playground.cluster.node.runtime.disks import LASTING, Disks
from playground.cluster.node.runtime.environment import ConfigError
from playground.host.tree import FOLDER, Entry, clean, file_entry, with_folders
from playground.machinery.objects import Json

_DEMANDS = {
    "Directory": "directory",
    "File": "file",
    "Socket": "socket file",
    "CharDevice": "character device",
    "BlockDevice": "block device",
}
# A tree of files has no such entries.
_SPECIAL_FILES = {
    **dict.fromkeys(("/run/containerd/containerd.sock", "/var/run/containerd/containerd.sock"), "socket file"),
    **dict.fromkeys(("/dev/kmsg", "/dev/null", "/dev/random", "/dev/urandom", "/dev/zero"), "character device"),
}


def type_at(disks: Disks, pod: Json, path: str) -> str:
    """Of what the pod's node has there; empty if it has nothing."""
    if not path or path in _SPECIAL_FILES:
        return _SPECIAL_FILES.get(path, "directory")
    entry = disks.machines[pod["spec"]["nodeName"]].entry(path)
    return entry.file_type if entry else ""


def check(disks: Disks, pod: Json, host_path: Json) -> None:
    """Create what the type says to create. Raises `ConfigError`."""
    path, wanted = disks.machines[pod["spec"]["nodeName"]].real_path(host_path["path"]), host_path.get("type", "")
    found = type_at(disks, pod, path)
    if not found and wanted == "DirectoryOrCreate":
        create(disks, pod, path, FOLDER)
    elif not found and wanted == "FileOrCreate":
        if type_at(disks, pod, clean(posixpath.dirname(path))) != "directory":
            raise ConfigError(f"open {path}: no such file or directory")
        create(disks, pod, path, file_entry(b""))
    elif wanted and found != (demand := _DEMANDS[wanted.removesuffix("OrCreate")]):
        raise ConfigError(f"hostPath type check failed: {host_path['path']} is not a {demand}")


def create(disks: Disks, pod: Json, path: str, entry: Entry) -> None:
    disk = disks[LASTING + pod["spec"]["nodeName"]]
    new = {at: it for at, it in with_folders({path: entry}).items() if not disk.files.get(at)}
    for at in list(new)[:1]:
        if type_at(disks, pod, parent := clean(posixpath.dirname(at))) != "directory":
            raise ConfigError(f"mkdir {parent}: not a directory")
    disk.files = {**disk.files, **new}
