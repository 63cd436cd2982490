"""The fields in which two versions of an object differ, as paths that hold in whatever order a learner lists things."""

import re
from collections.abc import Iterator
from functools import reduce
from operator import getitem
from typing import Any, NamedTuple

from playground.cluster.kinds import BUILT_IN
from playground.course.goals.metadata import field_text
from playground.course.grading.authored import GENERATED_LABELS, LAST_APPLIED, content_of, is_injected
from playground.machinery.decoding import normalize
from playground.machinery.objects import Json, annotations_of, clone, dig, kind_id

FieldKeys = tuple[str | int, ...]

_MAX_FIELDS = 300
_NAMED_BY = {
    "containers": "name",
    "initContainers": "name",
    "env": "name",
    "tolerations": "key",
    "volumeMounts": "mountPath",
    "subjects": "name",
}
_FREELY_NAMED = ("containers", "initContainers", "volumes", "volumeMounts", "ports")
_WRAPPERS = ("spec", "template", "jobTemplate", "containers", "initContainers")
_PROBES = ("livenessProbe", "readinessProbe", "startupProbe")
_TWO_DEEP = ("resources", "affinity", "metadata", "data", "binaryData", "hard", *_PROBES)
# The cluster fills these in, unless a manifest names them.
_ASSIGNED = {"clusterIP", "clusterIPs", "nodePort", "healthCheckNodePort", "ipFamilies", "ipFamilyPolicy", "nodeName"}
_ASSIGNED |= {"priority", "preemptionPolicy", "serviceAccount", "volumeName", "claimRef", "storageClassName"}
# Defaults that admission sets, or that apply only if another field is absent too.
_LATE_DEFAULTS = {("serviceAccountName", "default"), ("completions", "1")}
_ALIASES: dict[str | int, str] = {"serviceAccountName": "serviceAccount"}
_NEVER = {*GENERATED_LABELS, "kubectl.kubernetes.io/restartedAt", "finalizers"}


class Setting(NamedTuple):
    path: str
    """For a goal's `fields`."""
    topic: str
    """What a teacher would ask for as one thing, such as `image`, `env[COLOR]` or `resources.requests`."""
    detail: str
    """The end of the path, within the topic."""
    value: str
    """Empty if the field was removed."""
    keys: FieldKeys
    """The keys of the enclosing value, such as a probe or the list of tolerations."""


class _Leaf(NamedTuple):
    keys: FieldKeys
    path: str
    words: tuple[str, ...]


def changed_settings(old: Json | None, new: Json) -> Iterator[Setting]:
    """Defaults are left out, unless one took the place of a value that somebody chose."""
    chosen = {leaf.path: leaf for leaf in _leaves_of(old)} if old else {}
    for leaf in _leaves_of(new):
        value, before = field_text(leaf.path, new), chosen.pop(leaf.path, None)
        if old and field_text(leaf.path, old) == value:
            continue
        if not _is_default(new, leaf) or (old and before and not _is_default(old, before)):
            yield _setting(leaf, value)
    for leaf in chosen.values():
        if old and not field_text(leaf.path, new) and not _is_default(old, leaf):
            yield _setting(leaf, "")


def _leaves_of(obj: Json) -> list[_Leaf]:
    applied = annotations_of(obj).get(LAST_APPLIED, "")
    assigned = {key for key in _ASSIGNED if f'"{key}"' not in applied}
    if dig(obj, "spec", "clusterIP") == "None":
        assigned.discard("clusterIP")
    leaves = {}
    for leaf in _leaves(content_of(obj), _Leaf((), "", ())):
        is_assigned = leaf.keys[0] == "spec" and assigned.intersection(leaf.keys)
        if not (is_assigned or _NEVER.intersection(leaf.keys) or _is_arbitrary(leaf, obj)):
            leaves[leaf.path] = leaf
    return list(leaves.values())[:_MAX_FIELDS]


def _leaves(value: Any, at: _Leaf) -> Iterator[_Leaf]:
    if isinstance(value, dict) and at.keys[-1:] + tuple(value) != ("emptyDir",):
        for key, item in value.items():
            escaped = re.sub(r"[^\w/-]", r"\\\g<0>", key)
            yield from _leaves(item, _Leaf((*at.keys, key), f"{at.path}.{escaped}", (*at.words, key)))
    elif isinstance(value, list) and all(isinstance(item, dict) for item in value):
        for index, item in enumerate(value):
            if not is_injected(item):
                subscript, name = _address(str(at.keys[-1]), item, len(value))
                words = (*at.words[:-1], f"{at.words[-1]}[{name}]") if name else at.words
                yield from _leaves(item, _Leaf((*at.keys, index), at.path + subscript, words))
    elif value is not None:
        yield at._replace(path=f"{at.path}[*]") if isinstance(value, list) else at


def _address(list_name: str, item: Json, length: int) -> tuple[str, str]:
    """The subscript that finds an item, and the item's name. A lone container may be called anything."""
    if list_name == "containers" and length == 1:
        return "[0]", ""
    key = _NAMED_BY.get(list_name, "")
    if re.fullmatch(r"[\w./:-]+", name := item.get(key, "")):
        return f'[?(@.{key}=="{name}")]', name
    return "[*]", ""


def _is_arbitrary(leaf: _Leaf, obj: Json) -> bool:
    """Whether this is a name that only links parts of a manifest, or one that the cluster gave."""
    if leaf.keys[-1] == "name":
        return any(key in _FREELY_NAMED for key in leaf.keys[-3:-2]) or leaf.keys[-2:-1] == ("metadata",)
    return (leaf.keys[-1], field_text(leaf.path, obj)) in _LATE_DEFAULTS


def _is_default(obj: Json, leaf: _Leaf) -> bool:
    """Whether the API server would put the same value back."""
    if kind_id(obj) not in BUILT_IN.strategies:
        return False
    without = clone(obj)
    del _at(without, leaf.keys[:-1])[leaf.keys[-1]]
    _at(without, leaf.keys[:-1]).pop(_ALIASES.get(leaf.keys[-1]), None)
    kind = BUILT_IN.get(kind_id(obj))
    without = normalize(kind.schema, without)
    kind.strategy.set_defaults(without)
    return field_text(leaf.path, without) == field_text(leaf.path, obj)


def _at(obj: Json, keys: FieldKeys) -> Any:
    value: Any = obj
    return reduce(getitem, keys, value)


def _setting(leaf: _Leaf, value: str) -> Setting:
    words = list(leaf.words)
    container = []
    while len(words) > 1 and words[0].partition("[")[0] in _WRAPPERS:
        word = words.pop(0)
        container += [word] if "[" in word else []
    depth = 2 if words[0] in _TWO_DEEP else 1
    first = next((n for n, key in enumerate(leaf.keys) if isinstance(key, str) and key not in _WRAPPERS), 0)
    keys = leaf.keys[: first + (1 if words[0] in _PROBES else depth)]
    return Setting(leaf.path, ".".join(container + words[:depth]), ".".join(words[depth:][-2:]), value, keys)
