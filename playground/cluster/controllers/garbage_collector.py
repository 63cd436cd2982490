"""The garbage collector: what becomes of dependents when their owners are deleted."""

from collections.abc import Iterator
from contextlib import suppress

from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.controllers.ownership import disown, drop_finalizer, update_metadata
from playground.machinery.errors import StatusError
from playground.machinery.objects import (
    Json,
    is_terminating,
    key_of,
    kind_id,
    name_of,
    namespace_of,
    owner_references,
    uid_of,
)

ORPHAN = "orphan"
FOREGROUND = "foregroundDeletion"


class GarbageCollector(Controller):
    """A key is a kind id, a colon and `namespace/name`."""

    name = "garbage-collector"
    watches = ("*",)

    def keys(self, change: Change) -> Iterator[str]:
        old, new = change.old, change.new
        if not new:
            yield from map(_key, self.api.store.dependents(uid_of(change.obj)))
        elif _waits_on(new, ORPHAN) or _waits_on(new, FOREGROUND):
            yield _key(new)
        before, after = (owner_references(obj) if obj else [] for obj in (old, new))
        if before != after:
            if new and any(not self._is_solid(new, each) or self._is_misplaced(new, each) for each in after):
                yield _key(new)
            for reference in before:
                if (owner := self._find_owner(change.obj, reference)) and _waits_on(owner, FOREGROUND):
                    yield _key(owner)

    def reconcile(self, key: str) -> None:
        kind, _, object_key = key.partition(":")
        obj = self.api.store.of_kind(kind).get(object_key)
        if not obj:
            return
        if _waits_on(obj, ORPHAN):
            for dependent in self.api.store.dependents(uid_of(obj)):
                disown(self.api, dependent, uid_of(obj))
            drop_finalizer(self.api, obj, ORPHAN)
        elif _waits_on(obj, FOREGROUND):
            for dependent in self.api.store.dependents(uid_of(obj)):
                self._collect(dependent)
            if not any(_blocks(dependent, obj) for dependent in self.api.store.dependents(uid_of(obj))):
                drop_finalizer(self.api, obj, FOREGROUND)
        else:
            self._collect(obj)

    def _collect(self, obj: Json) -> None:
        """Delete an object whose owners are all gone or going; if some remain, forget the others."""
        references = owner_references(obj)
        for reference in references:
            if self._is_misplaced(obj, reference):
                self._report_misplaced(obj, reference)
        lost = [reference for reference in references if not self._is_solid(obj, reference)]
        if not lost or is_terminating(obj):
            return
        if len(lost) < len(references):
            disown(self.api, obj, *(reference["uid"] for reference in lost))
            return
        finalizers, dependents = obj["metadata"].get("finalizers", ()), self.api.store.dependents(uid_of(obj))
        awaited = any(self._find_owner(obj, reference) for reference in lost)
        if awaited and dependents:
            propagation = "Foreground"
            if any(_waits_on(dependent, FOREGROUND) for dependent in dependents):
                # Owners in a circle would wait for each other for ever.
                unblocked = [reference | {"blockOwnerDeletion": False} for reference in references]
                update_metadata(self.api, obj, ownerReferences=unblocked)
        else:
            propagation = (
                "Orphan" if ORPHAN in finalizers else "Foreground" if FOREGROUND in finalizers else "Background"
            )
        with suppress(StatusError):  # Some objects, such as the default namespace, may not be deleted.
            self.api.delete(kind_id(obj), namespace_of(obj), name_of(obj), propagation=propagation)

    def _is_misplaced(self, obj: Json, reference: Json) -> bool:
        """An owner must be in its dependent's namespace, or in none."""
        kind = self.api.registry.find(reference["apiVersion"], reference["kind"])
        if not kind or not kind.resource.namespaced or self._find_owner(obj, reference):
            return False
        owners = self.api.store.of_kind(kind.resource.kind_id).values()
        return any(uid_of(each) == reference["uid"] and namespace_of(each) != namespace_of(obj) for each in owners)

    def _report_misplaced(self, obj: Json, reference: Json) -> None:
        namespace = namespace_of(obj)
        identity = f"namespace: {namespace}, name: {reference['name']}, uid: {reference['uid']}"
        owner = f"{reference['apiVersion']}/{reference['kind']}, {identity}"
        message = f'ownerRef [{owner}] does not exist in namespace "{namespace}"'
        self.api.record_event(obj, "Warning", "OwnerRefInvalidNamespace", message, "garbage-collector-controller")

    def _is_solid(self, obj: Json, reference: Json) -> bool:
        """An owner that cannot be looked up counts as present."""
        kind = self.api.registry.find(reference["apiVersion"], reference["kind"])
        if not kind or (kind.resource.namespaced and not namespace_of(obj)):
            return True
        owner = self._find_owner(obj, reference)
        return owner is not None and not _waits_on(owner, FOREGROUND)

    def _find_owner(self, obj: Json, reference: Json) -> Json | None:
        kind = self.api.registry.find(reference["apiVersion"], reference["kind"])
        if not kind:
            return None
        namespace = namespace_of(obj) if kind.resource.namespaced else ""
        owner = self.api.find(kind.resource.kind_id, namespace, reference["name"])
        return owner if owner and uid_of(owner) == reference["uid"] else None


def _key(obj: Json) -> str:
    return f"{kind_id(obj)}:{key_of(obj)}"


def _waits_on(obj: Json, finalizer: str) -> bool:
    return is_terminating(obj) and finalizer in obj["metadata"].get("finalizers", ())


def _blocks(dependent: Json, owner: Json) -> bool:
    references = owner_references(dependent)
    return any(each["uid"] == uid_of(owner) and each.get("blockOwnerDeletion") for each in references)
