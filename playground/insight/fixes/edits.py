"""Edits to a pod's spec, and the commands that make them on the pod or on its top owner."""

import json
import re
import shlex
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from playground.cluster.cluster import Cluster
from playground.machinery.objects import Json, clone, controller_of, name_of, namespace_of

FieldPath = tuple[str | int, ...]

_TEMPLATE: FieldPath = ("spec", "template", "spec")
_CHANGEABLE_IN_A_POD = ("tolerations", "schedulingGates")
_KEEP_THEIR_PODS = ("ReplicaSet", "StatefulSet")
"""These kinds do not replace a waiting pod when their template changes."""


class Edit(NamedTuple):
    verb: Literal["set", "append", "remove"]
    path: FieldPath
    value: Any = None


_FRESH_JOB = [Edit("remove", ("spec", "selector"))] + [
    Edit("remove", ("spec", "template", "metadata", "labels", key))
    for key in ("controller-uid", "batch.kubernetes.io/controller-uid")
]


def owners_of(cluster: Cluster, pod: Json) -> list[Json]:
    """The pod's controller, that one's controller, and so on."""
    owners: list[Json] = []
    while reference := controller_of(owners[-1] if owners else pod):
        owner = cluster.store.of_kind(reference["kind"]).get(f"{namespace_of(pod)}/{reference['name']}")
        if owner is None or owner in owners:
            break
        owners.append(owner)
    return owners


def edit_commands(pod: Json, owners: list[Json], fellows: list[Json], edits: list[Edit]) -> Iterator[str]:
    if not owners:
        is_allowed = all(edit.path[0] in _CHANGEABLE_IN_A_POD for edit in edits)
        yield (_patch if is_allowed else _replace)(pod, _under(("spec",), edits))
        return
    top = owners[-1]
    if top["kind"] == "CronJob":
        yield _patch(top, _under(("spec", "jobTemplate", *_TEMPLATE), edits))
    if owners[0]["kind"] == "Job":
        yield _replace(owners[0], _under(_TEMPLATE, edits) + _FRESH_JOB)
        return
    yield _patch(top, _under(_TEMPLATE, edits))
    if top["kind"] in _KEEP_THEIR_PODS:
        waiting = {name_of(pod), *(name_of(each) for each in fellows if not each["spec"].get("nodeName"))}
        yield f"kubectl delete pod {' '.join(sorted(waiting))} -n {namespace_of(pod)}"


def compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def _under(prefix: FieldPath, edits: list[Edit]) -> list[Edit]:
    return [edit._replace(path=prefix + edit.path) for edit in edits]


def _named(obj: Json) -> str:
    return f"{obj['kind'].lower()} {shlex.quote(name_of(obj))} -n {namespace_of(obj)}"


def _patch(obj: Json, edits: list[Edit]) -> str:
    operations = []
    for verb, path, value in _fitted(obj, edits):
        steps = [str(step).replace("~", "~0").replace("/", "~1") for step in path] + ["-"] * (verb == "append")
        operation = {"op": "remove" if verb == "remove" else "add", "path": "/" + "/".join(steps)}
        operations.append(operation if verb == "remove" else operation | {"value": value})
    return f"kubectl patch {_named(obj)} --type=json -p {shlex.quote(compact(operations))}"


def _replace(obj: Json, edits: list[Edit]) -> str:
    filters = []
    for verb, path, value in _fitted(obj, edits):
        place = "".join(f".{step}" if re.fullmatch("[a-zA-Z]+", str(step)) else f"[{compact(step)}]" for step in path)
        forms = {"set": f"{place} = {compact(value)}", "append": f"{place} += [{compact(value)}]"}
        filters.append(forms.get(verb, f"del({place})"))
    return f"kubectl get {_named(obj)} -o json | jq {shlex.quote(' | '.join(filters))} | kubectl replace --force -f -"


def _fitted(obj: Json, edits: Iterable[Edit]) -> Iterator[Edit]:
    """The edits as this object needs them: a template may lack what its pods were given on admission."""
    obj = clone(obj)
    for verb, path, value in edits:
        parent: Any = obj
        depth = 0
        while depth < len(path) - 1 and _has(parent, path[depth]):
            parent, depth = parent[path[depth]], depth + 1
        step = path[depth]
        if not _has(parent, step):
            if verb == "remove" or any(isinstance(each, int) for each in path[depth:]):
                continue
            value = [value] if verb == "append" else value
            for key in reversed(path[depth + 1 :]):
                value = {key: value}
            verb, path = "set", path[: depth + 1]
        if verb == "remove":
            del parent[step]
        elif verb == "append":
            parent[step].append(clone(value))
        else:
            parent[step] = clone(value)
        yield Edit(verb, path, value)


def _has(parent: Any, step: str | int) -> bool:
    return step < len(parent) if isinstance(step, int) else step in parent
