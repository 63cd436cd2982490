"""Whether a change is only a means to an end: without it, something that the solution repaired is broken again.

The goal for the repair then covers the change, and accepts any other repair too.
"""

from contextlib import suppress

from playground.cluster.cluster import Cluster
from playground.course.grading.grader import as_written, grade
from playground.course.grading.workloads import identity_of
from playground.course.suggestions.offers import Offers
from playground.course.suggestions.settings import FieldKeys
from playground.machinery.clock import SECOND_MS
from playground.machinery.core.conditions import is_active
from playground.machinery.errors import StatusError
from playground.machinery.objects import Json, clone, controller_of, dig, kind_id, name_of, namespace_of

_SETTLING_MS = 30 * SECOND_MS
_IMMUTABLE = ("Pod", "Job")


def is_means(offers: Offers, obj: Json, keys: FieldKeys = ()) -> bool:
    """Tests the change at these keys of the object. Without keys, it tests the object's creation or deletion."""
    if not offers.repairs:
        return False
    old, new = offers.old(obj), offers.after.get(identity_of(obj))
    undone = _with_part_of(old, new, keys) if old and new else old
    try:
        broken = _broken_goals(offers, obj, undone)
    except StatusError:
        return False
    # New pods alone may break a goal, which then says nothing about this change.
    return bool(broken and broken - _broken_goals(offers, None, None))


def _with_part_of(old: Json, new: Json, keys: FieldKeys) -> Json:
    undone: Json = clone(new)
    parent, part = _at(undone, keys[:-1]), _at(old, keys)
    if isinstance(parent, dict):
        parent.pop(keys[-1], None)
        parent.update({} if part is None else {keys[-1]: clone(part)})
        return undone
    return _with_part_of(old, new, keys[:-1])


def _at(value: object, keys: FieldKeys) -> object:
    for key in keys:
        is_item = isinstance(value, list) and isinstance(key, int) and key < len(value)
        value = value[key] if is_item else value.get(key) if isinstance(value, dict) else None  # type: ignore[index]
    return value


def _broken_goals(offers: Offers, obj: Json | None, undone: Json | None) -> set[str]:
    """The goals that fail once the object is replaced by `undone`, or deleted, and the pods are created again."""
    copy = offers.solved.with_fresh_shell()
    cluster = copy.cluster
    if obj:
        _put(cluster, obj, undone)
    namespaces = {goal.namespace for goal in offers.repairs}
    pods = [pod for namespace in sorted(namespaces) for pod in cluster.api.list("Pod", namespace) if is_active(pod)]
    bare = [as_written(cluster, pod) for pod in pods if not controller_of(pod)]
    for pod in pods:
        cluster.api.delete(*identity_of(pod), grace_seconds=0)
    cluster.manager.settle()
    for manifest in bare:
        with suppress(StatusError):
            cluster.api.create(manifest)
    copy.advance_to(cluster.now_ms + _SETTLING_MS)
    return {goal.id for goal in offers.repairs if not grade(goal, copy).met}


def _put(cluster: Cluster, obj: Json, undone: Json | None) -> None:
    api, current = cluster.api, cluster.api.find(*identity_of(obj))
    if current and undone and kind_id(obj) not in _IMMUTABLE:
        api.update(clone(undone))
        return
    if current and undone and kind_id(obj) == "Pod":
        undone = as_written(cluster, undone)
    if current:
        api.delete(*identity_of(obj), grace_seconds=0, propagation="Background")
        cluster.manager.settle()
    if undone:
        metadata = {"name": name_of(obj), "labels": dig(undone, "metadata", "labels", default={})}
        manifest = clone(
            undone | {"metadata": metadata | ({"namespace": namespace_of(obj)} if namespace_of(obj) else {})}
        )
        if kind_id(obj) == "Job":
            manifest["spec"]["manualSelector"] = True  # It keeps the labels that were generated for it.
        api.create(manifest)
