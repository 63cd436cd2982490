"""Compares two sandboxes, ignoring what varies between runs: generated names, addresses, times and scheduling ties."""

import json
import re
from collections import Counter
from typing import NamedTuple

from playground.course.grading.authored import authored_objects, content_of, own_annotations, own_labels
from playground.engine.studio.commands import as_text
from playground.engine.studio.recording import EDIT_COPY
from playground.host.users import HOME
from playground.machinery.objects import Json, controller_of, dig, is_terminating, name_of, namespace_of
from playground.sandbox.sandbox import Sandbox

_COUNTED_OWNERS = ("ReplicaSet", "DaemonSet", "StatefulSet")
_AGE = re.compile(r"\b(\d+[smhd])+\b")
_GENERATED = re.compile(
    r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d{4}-\d\d-\d\d(T[\d:]{8})?|\b10(\.\d+){3}|kube-api-access-\w+"
    r'|[nN]odePort": \d+'
)


class FileState(NamedTuple):
    kind: str
    text: str
    is_program: bool


def differences(one: Sandbox, other: Sandbox) -> list[str]:
    """The objects and files that differ, by name."""
    ours, theirs = _outline(one), _outline(other)
    return sorted({name for name, _ in (ours - theirs) + (theirs - ours)})


def files_of(sandbox: Sandbox) -> dict[str, FileState]:
    """By their paths from the home folder. Binary files and the copies of `kubectl edit` are left out."""
    return {
        path.removeprefix(f"{HOME}/"): FileState(entry.file_type, text, bool(entry.mode & 0o100))
        for path, entry in sandbox.tree.items()
        if not path.startswith(EDIT_COPY) and (text := as_text(entry.content)) is not None
    }


def _outline(sandbox: Sandbox) -> Counter[tuple[str, str]]:
    files = files_of(sandbox).items()
    outline = Counter((name, repr(file._replace(text=_steady(file.text, sandbox)))) for name, file in files)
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
