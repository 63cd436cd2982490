"""A machine's files as installed. They are made from the texts in `standard/`, shared, and never stored."""

import posixpath
import re
from functools import cache, lru_cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import NamedTuple

from playground.cluster.node.machines.credentials import standard_credentials
from playground.cluster.node.machines.state import Role
from playground.host.tree import FOLDER, Entry, Tree, file_entry, with_folders
from playground.host.users import HOME, LEARNER
from playground.machinery.etcd_snapshots import DATABASE, USUAL_FOLDER, WAL, in_use_at

VERSION = "v1.34.3"
MANIFESTS = "/etc/kubernetes/manifests"
UNIT_LINKS = "/etc/systemd/system/multi-user.target.wants"
_LAYERS: dict[Role, tuple[str, ...]] = {
    "bare": ("every",),
    "worker": ("every", "node"),
    "control-plane": ("every", "node", "control-plane"),
}
_PLACE = re.compile(r"\{(name|address|pod_cidr|version)\}")
_PRIVATE = Entry("directory", 0o700)
_LEARNERS = Entry("directory", 0o755, b"", LEARNER.uid, LEARNER.gid)
_EMPTY_FOLDERS = {
    **dict.fromkeys((MANIFESTS, "/etc/ssl/certs", "/etc/modules-load.d", "/etc/sysctl.d", "/var/lib/kubelet"), FOLDER),
    **dict.fromkeys(("/mnt", "/run", "/srv", "/var/log"), FOLDER),
    **dict.fromkeys(("/root", "/etc/cni/net.d"), _PRIVATE),
    "/tmp": Entry("directory", 0o1777),
    HOME: _LEARNERS._replace(mode=0o750),
    # Exercises ask for answers under /opt, as the exams do.
    "/opt": _LEARNERS,
}
_CONTROL_PLANE_FOLDERS = {"/var/lib/etcd": _PRIVATE, "/usr/libexec/kubernetes/kubelet-plugins/volume/exec": FOLDER}
_LINKS = {
    "/lib": "usr/lib",
    "/var/run": "/run",
    **{f"{UNIT_LINKS}/{unit}": f"/usr/lib/systemd/system/{unit}" for unit in ("kubelet.service", "containerd.service")},
}
_PROGRAMS = ("/usr/bin/kubelet", "/usr/bin/containerd", *(f"/usr/local/bin/{name}" for name in ("kubectl", "k", "vim")))


class Installation(NamedTuple):
    """All that a machine's standard files depend on."""

    name: str
    address: str
    pod_cidr: str
    role: Role
    api_address: str
    hosts: str
    """The text of /etc/hosts."""
    issued_ms: int
    """The date of its certificates."""


def data_folder(folder: str = USUAL_FOLDER) -> dict[str, Entry]:
    """As etcd keeps it while it runs."""
    folders = {f"{folder}/member{inner}": _PRIVATE for inner in ("", "/snap", "/wal")}
    contents = {DATABASE: in_use_at(folder), WAL: b""}
    return folders | {f"{folder}/{name}": file_entry(content, 0o600) for name, content in contents.items()}


def program_file(name: str) -> Entry:
    """Run by its path, it calls the program of that name."""
    return file_entry(f'#!/bin/sh\n{name} "$@"\n'.encode(), 0o755)


@lru_cache(maxsize=256)
def standard_files(installation: Installation) -> Tree:
    values = installation._asdict() | {"version": VERSION}
    tree = _EMPTY_FOLDERS | (_CONTROL_PLANE_FOLDERS | data_folder() if installation.role == "control-plane" else {})
    tree |= {path: Entry("symlink", 0o777, target.encode()) for path, target in _LINKS.items()}
    tree |= {path: program_file(posixpath.basename(path)) for path in _PROGRAMS}
    tree |= {"/run/xtables.lock": file_entry(b"", 0o600), "/usr/lib/modules": FOLDER}
    tree["/etc/hosts"] = file_entry(installation.hosts.encode())
    for layer in _LAYERS[installation.role]:
        for path, text in texts_of(layer).items():
            content = _PLACE.sub(lambda place: values[place[1]], text).encode()
            tree[path] = file_entry(content, 0o600 if path.startswith(MANIFESTS) else 0o644)
    name, address, _, role, api_address, _, issued_ms = installation
    return with_folders(tree | standard_credentials(name, address, role, api_address, issued_ms))


@cache
def texts_of(layer: str) -> dict[str, str]:
    """By path, with their places still open."""
    return _texts_under(files(__package__) / "standard" / layer, "")


def _texts_under(folder: Traversable, path: str) -> dict[str, str]:
    texts: dict[str, str] = {}
    for item in folder.iterdir():
        inner = f"{path}/{item.name}"
        texts |= _texts_under(item, inner) if item.is_dir() else {inner: item.read_text("utf-8")}
    return texts
