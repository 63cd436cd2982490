"""Following one write through the pipeline, to record who owns what after it."""

from dataclasses import dataclass
from typing import Self

from playground.cluster.apiserver.managed_fields.implied import manager_of
from playground.cluster.apiserver.managed_fields.managers import Manager, Managers, shares_status
from playground.cluster.apiserver.registry import Kind
from playground.cluster.apiserver.request import Request
from playground.cluster.apiserver.store import ManagerRecord, Store
from playground.machinery.objects import Json, clone, uid_of


@dataclass
class Tracked:
    managers: Managers
    sent: Json
    """The object before admission and the strategy changed it."""
    before: ManagerRecord

    @classmethod
    def begin(
        cls, store: Store, request: Request, kind: Kind, old: Json | None, obj: Json, applied: Managers | None = None
    ) -> Self | None:
        """None for a write that leaves no record. This takes `managedFields` out of `obj`."""
        entries = obj["metadata"].pop("managedFields", None)
        record = store.field_managers.get(uid_of(old)) if old else None
        if record is None and not request.user:
            return None
        managers = Managers.of(kind, old, record) if old else Managers(kind, [])
        before = managers.record() if record is None else record
        writer = Manager(
            manager_of(request), "Update", kind.resource.api_version, request.subresource, store.clock.timestamp()
        )
        if applied:
            managers = applied
        elif old and request.subresource == "scale" and not managers.owns(old, kind.strategy.scale_paths[0]):
            # The Scale then has no managers, and Kubernetes starts none on an update.
            return cls(managers, old, before)
        elif old:
            managers = (Managers.sent(kind, entries) if entries and not request.subresource else None) or managers
            managers.note_update(writer, old, obj)
        else:
            managers.put(writer)
        return cls(managers, clone(obj), before)

    @classmethod
    def of_status(cls, store: Store, request: Request, kind: Kind, old: Json, obj: Json) -> Self | None:
        """A controller owns the status anyway. Its write counts if it annotates, or if a client owns a part."""
        if (record := store.field_managers.get(uid_of(old))) is None:
            return None
        if not shares_status(record):
            if obj["metadata"] == old["metadata"]:
                return None
            obj = old | {"metadata": obj["metadata"]}
        return cls.begin(store, request._replace(subresource="status", user=None), kind, old, obj)

    @classmethod
    def of_binding(cls, store: Store, kind: Kind, pod: Json, bound: Json) -> Self | None:
        if (record := store.field_managers.get(uid_of(pod))) is None:
            return None
        return cls(Managers.of(kind, pod, record), pod, record).finish(bound)

    def finish(self, obj: Json) -> Self:
        self.managers.note_server_changes(self.sent, obj)
        return self

    @property
    def changes_owners(self) -> bool:
        """A later time alone is no reason for a write."""
        old, new = (sorted(each[:4] + each[5:] for each in it) for it in (self.before, self.managers.record()))
        return old != new
