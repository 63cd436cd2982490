"""Compares two sandboxes, ignoring what varies between runs: generated names, addresses, times and scheduling ties."""

import json
import re
from collections import Counter
from typing import NamedTuple

from playground.cluster.node.machines.machine import Machine
from playground.course.grading.authored import authored_objects, content_of, own_annotations, own_labels
from playground.course.grading.machines import authored_machines, is_system_file
from playground.engine.studio.commands import as_text
from playground.engine.studio.recording import EDIT_COPY
from playground.host.tree import Entry, existing
from playground.host.users import HOME
from playground.machinery.objects import Json, controller_of, dig, is_terminating, name_of, namespace_of
from playground.sandbox.sandbox import Sandbox

_COUNTED_OWNERS = ("ReplicaSet", "DaemonSet", "StatefulSet")
_AGE = re.compile(r"\b(\d+[smhd])+\b")
_GENERATED = re.compile(
    r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d{4}-\d\d-\d\d(T[\d:]{8})?|\b10(\.\d+){3}|kube-api-access-\w+"
    r'|[nN]odePort": \d+|-----BEGIN [^-]+-----[^-]+|[A-Za-z0-9+/]{48,}=*'
)


class FileState(NamedTuple):
    kind: str
    text: str
    is_program: bool


def differences(one: Sandbox, other: Sandbox) -> list[str]:
    """The objects and files that differ, by name."""
    ours, theirs = _outline(one), _outline(other)
    return sorted({name for name, _ in (ours - theirs) + (theirs - ours)})


def files_of(machine: Machine) -> dict[str, FileState]:
    """By their paths from the home folder. Not the system's, binary ones or the copies of `kubectl edit`."""
    return {
        path.removeprefix(f"{HOME}/"): FileState(entry.file_type, text, bool(entry.mode & 0o100))
        for path, entry in existing(machine.disk.saved).items()
        if not (path.startswith(EDIT_COPY) or is_system_file(path)) and (text := as_text(entry.content)) is not None
    }


def _outline(sandbox: Sandbox) -> Counter[tuple[str, str]]:
    outline: Counter[tuple[str, str]] = Counter()
    machines = sandbox.cluster.machines
    for machine in machines.values():
        for path, file in files_of(machine).items():
            name = path if machine is machines.first else f"{machine.name}:{path}"
            outline[name, repr(file._replace(text=_steady(file.text, sandbox)))] += 1
    for name, value in authored_machines(sandbox.cluster).items():
        outline[
            name,
            repr((value.mode, _steady(as_text(value.content) or "", sandbox)) if isinstance(value, Entry) else value),
        ] += 1
    for (kind, _, name), obj in authored_objects(sandbox.cluster).items():
        if kind != "Event":
            outline[f"{kind.lower()}/{name}", _content(obj)] += 1
    for pod in sandbox.cluster.api.list("Pod"):
        if dig(controller_of(pod), "kind") in _COUNTED_OWNERS and not is_terminating(pod):
            labels = ",".join(f"{key}={value}" for key, value in sorted(own_labels(pod).items()))
            images = [container["image"] for container in pod["spec"]["containers"]]
            outline[f"pods -l {labels}", repr((namespace_of(pod), images, dig(pod, "status", "phase")))] += 1
    return outline


def _steady(text: str, sandbox: Sandbox) -> str:
    """Masks what varies between runs in a file that may hold kubectl's output."""
    for pod in sandbox.cluster.api.list("Pod"):
        text = text.replace(name_of(pod), pod["metadata"].get("generateName", name_of(pod)))
    return " ".join(_AGE.sub("", _GENERATED.sub("", text)).split())


def _content(obj: Json) -> str:
    metadata = [namespace_of(obj), own_labels(obj), own_annotations(obj)]
    content = content_of(obj) | {"metadata": metadata, "status": dig(obj, "status", "phase")}
    if obj["kind"] == "Pod":
        content["spec"] = obj["spec"] | {"nodeName": None}
    return _GENERATED.sub("", json.dumps(content, sort_keys=True))
