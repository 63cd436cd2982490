"""Writes commands for an author's edits and uploads, and look-ups in place of generated pod names."""

import json
import re
import shlex
from pathlib import Path
from typing import Any

from playground.cluster.apiserver.store import Change
from playground.cluster.cluster import Cluster
from playground.cluster.kinds import BUILT_IN
from playground.course.format.encoding import to_text
from playground.course.grading.authored import own_annotations, own_labels
from playground.course.problems import LessonError
from playground.host.bash import joiners
from playground.host.bash.shell_state import ShellState
from playground.machinery.objects import Json, controller_of, labels_of, name_of, namespace_of
from playground.programs.kubectl.writing.patch_maker import UNTYPED, two_way_patch


def as_text(content: bytes) -> str | None:
    """A file as a lesson can hold it, or None if it is no plain text, or too long."""
    try:
        text = to_text(Path(), content)
    except LessonError:
        return None
    return text if text.strip() else ""


def writing(path: str, text: str, cluster: Cluster) -> str:
    end = "EOF"
    while end in text.split("\n"):
        end += "_"
    escaped = re.sub(r"[\\$`]", r"\\\g<0>", text)
    if (looked_up := with_lookups(escaped, cluster)) != escaped:
        return f"cat > {shlex.quote(path)} <<{end}\n{looked_up}{end}"
    return f"cat > {shlex.quote(path)} <<'{end}'\n{text}{end}"


def patching(change: Change) -> str:
    """What `kubectl edit` sent."""
    assert change.old
    assert change.new
    is_custom = change.kind not in BUILT_IN.strategies
    schema = UNTYPED if is_custom else BUILT_IN.get(change.kind).schema
    patch = _without_order(two_way_patch(schema, _editable(change.old), _editable(change.new)))
    target = f"{change.kind.lower()} {name_of(change.new)}{_namespace_flag(change.new)}{' --type=merge' * is_custom}"
    return f"kubectl patch {target} -p {shlex.quote(json.dumps(patch, ensure_ascii=False))}"


def becoming(shell: ShellState, other: ShellState) -> list[str]:
    """The commands that give a shell the other's folder, variables, functions and aliases."""
    return [
        *([shlex.join(["cd", joiners.restored(other.cwd)])] if other.cwd != shell.cwd else []),
        *(f"unset {name}" for name in shell.env if name not in other.env and name != "OLDPWD"),
        *(line for line in other.declarations if line not in shell.declarations and "OLDPWD=" not in line),
        *(
            shlex.join(["alias", f"{name}={text}"])
            for name, text in sorted(other.aliases.items() - shell.aliases.items())
        ),
    ]


def tolerating_failure(command: str) -> str:
    return f"{{ {command}\n}} || true" if "\n" in command or "#" in command else f"{command} || true"


def with_lookups(command: str, cluster: Cluster) -> str:
    """Replaces each generated pod name by a `$(…)` that finds the matching pod in another cluster."""
    pods = [pod for pod in cluster.api.list("Pod") if "generateName" in pod["metadata"]]
    for pod in pods:
        owner, labels = (controller_of(pod) or {}).get("kind"), own_labels(pod)
        if name_of(pod) not in command or owner == "StatefulSet" or not labels:
            continue
        query = f"{_namespace_flag(pod)} -l {','.join(f'{key}={value}' for key, value in labels.items())}"
        index = 0
        if owner == "DaemonSet":
            query += f" --field-selector spec.nodeName={pod['spec'].get('nodeName', '')}"
        else:
            index = sorted(
                name_of(other)
                for other in pods
                if namespace_of(other) == namespace_of(pod) and labels.items() <= labels_of(other).items()
            ).index(name_of(pod))
        lookup = f"$(kubectl get pods{query} -o jsonpath='{{.items[{index}].metadata.name}}')"
        command = command.replace(name_of(pod), lookup)
    return command


def _editable(obj: Json) -> Json:
    metadata = {
        key: value
        for key, value in obj["metadata"].items()
        if key not in ("resourceVersion", "generation", "managedFields")
    }
    return obj | {"status": {}, "metadata": metadata | {"labels": labels_of(obj), "annotations": own_annotations(obj)}}


def _without_order(patch: Any) -> Any:
    if isinstance(patch, dict):
        return {key: _without_order(value) for key, value in patch.items() if not key.startswith("$setElementOrder")}
    return [_without_order(item) for item in patch] if isinstance(patch, list) else patch


def _namespace_flag(obj: Json) -> str:
    return "" if namespace_of(obj) in ("", "default") else f" -n {namespace_of(obj)}"
