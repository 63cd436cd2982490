"""How a controller comes to own objects: it adopts the orphans that its selector matches, and releases the rest."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.apiserver.store import Change
from playground.machinery.errors import NotSimulated
from playground.machinery.objects import (
    Json,
    controller_of,
    controller_uid,
    is_terminating,
    key_of,
    kind_id,
    labels_of,
    name_of,
    namespace_of,
    owner_references,
    uid_of,
)
from playground.machinery.selectors import matches, selector_of


def controller_reference(owner: Json) -> Json:
    identity = {"apiVersion": owner["apiVersion"], "kind": owner["kind"], "name": name_of(owner), "uid": uid_of(owner)}
    return identity | {"controller": True, "blockOwnerDeletion": True}


def find_controller(api: InternalClient, obj: Json, kind: str) -> Json | None:
    """The object's controller, if it exists and is of this kind."""
    reference = controller_of(obj)
    if not reference or reference["kind"] != kind:
        return None
    owner = api.find(kind, namespace_of(obj), reference["name"])
    return owner if owner and uid_of(owner) == reference["uid"] else None


def controlled_by(api: InternalClient, owner: Json, kind: str) -> list[Json]:
    uid, namespace = uid_of(owner), namespace_of(owner)
    return [
        obj
        for obj in api.store.dependents(uid)
        if kind_id(obj) == kind and controller_uid(obj) == uid and namespace_of(obj) == namespace
    ]


def selects(owner: Json, obj: Json) -> bool:
    return matches(selector_of(owner), labels_of(obj))


def require_selected(owner: Json, made: Json) -> None:
    """An owner that does not select what it makes would release it and make another, without end."""
    if not selects(owner, made):
        raise NotSimulated(
            "the selector rejects a label that the controller sets itself; "
            "a real cluster would create objects without end, which is not simulated here"
        )


def update_metadata(api: InternalClient, obj: Json, **fields: object) -> Json:
    return api.update(obj | {"metadata": obj["metadata"] | fields})


def drop_finalizer(api: InternalClient, obj: Json, finalizer: str) -> None:
    obj = api.get(kind_id(obj), namespace_of(obj), name_of(obj))
    if finalizer in (finalizers := obj["metadata"].get("finalizers", ())):
        update_metadata(api, obj, finalizers=[each for each in finalizers if each != finalizer])


def disown(api: InternalClient, obj: Json, *owner_uids: str) -> None:
    kept = [reference for reference in owner_references(obj) if reference["uid"] not in owner_uids]
    update_metadata(api, obj, ownerReferences=kept)


class Claims:
    """The ties between owners of one kind and objects of another."""

    def __init__(self, api: InternalClient, owner_kind: str, kind: str) -> None:
        self._api = api
        self._owner_kind = owner_kind
        self._kind = kind

    @cached_property
    def _orphans(self) -> dict[str, dict[str, Json]]:
        """By namespace and key, so that looking for some to adopt does not mean reading every object."""
        orphans: dict[str, dict[str, Json]] = defaultdict(dict)
        for key, obj in self._api.store.of_kind(self._kind).items():
            if _is_adoptable(obj):
                orphans[namespace_of(obj)][key] = obj
        return orphans

    def owners_to_wake(self, change: Change) -> Iterator[str]:
        """The keys of the owners that a change concerns. It must be told of every change to the owned kind."""
        old, new, namespace = change.old, change.new, namespace_of(change.obj)
        if old and new and (reference := controller_of(new)) and reference is controller_of(old):
            # Most changes are to a status, and leave the object with its owner.
            if reference["kind"] == self._owner_kind:
                yield f"{namespace}/{reference['name']}"
            return
        for obj in (old, new):
            if obj and (reference := controller_of(obj)) and reference["kind"] == self._owner_kind:
                yield f"{namespace}/{reference['name']}"
        if not new or not _is_adoptable(new):
            self._orphans[namespace].pop(key_of(change.obj), None)
            return
        self._orphans[namespace][key_of(new)] = new
        if not old or controller_of(old) or labels_of(old) != labels_of(new):
            for key, owner in self._api.store.of_kind(self._owner_kind).items():
                if namespace_of(owner) == namespace and selects(owner, new):
                    yield key

    def adopt(self, owner: Json, fits: Callable[[Json], bool] = bool) -> None:
        if is_terminating(owner):
            return
        orphans = self._orphans[namespace_of(owner)].values()
        for orphan in sorted((orphan for orphan in orphans if selects(owner, orphan) and fits(orphan)), key=name_of):
            others = [reference for reference in owner_references(orphan) if reference["uid"] != uid_of(owner)]
            update_metadata(self._api, orphan, ownerReferences=[controller_reference(owner), *others])

    def claim(self, owner: Json) -> list[Json]:
        """Adopt and release, and return what the owner has then."""
        self.adopt(owner)
        claimed = []
        for obj in controlled_by(self._api, owner, self._kind):
            if selects(owner, obj):
                claimed.append(obj)
            elif not is_terminating(owner):
                disown(self._api, obj, uid_of(owner))
        return claimed


def _is_adoptable(obj: Json) -> bool:
    return not controller_of(obj) and not is_terminating(obj)
