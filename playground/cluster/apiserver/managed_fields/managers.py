"""An object's `managedFields`, which are worked out when somebody asks.

The store keeps a short record beside each object that a client has written, and none for any other. Two owners are
implied: the creator has every field that nobody else has, and the kind's controller has the status. So a write
records only what it changed, and controllers' writes to their own objects record nothing.
"""

from dataclasses import dataclass, replace
from typing import Self

from playground.cluster.apiserver.managed_fields.field_sets import (
    Difference,
    FieldSet,
    additions,
    from_fields_v1,
    is_step,
    to_fields_v1,
)
from playground.cluster.apiserver.managed_fields.implied import (
    COMPONENTS,
    as_created,
    creator_of,
    status_time,
    status_writer,
)
from playground.cluster.apiserver.registry import Kind
from playground.cluster.apiserver.store import ManagerRecord
from playground.machinery.objects import Json, dig, from_json, to_json
from playground.machinery.openapi.go_types import zero_value

NOBODY = ""
"""The manager of what the server filled in, and all inside it, so that the creator is not taken to own that."""
_NEVER_OWNED = {
    (),
    *((f"f:{key}",) for key in ("apiVersion", "kind", "metadata")),
    *(
        ("f:metadata", f"f:{key}")
        for key in (
            *("name", "namespace", "creationTimestamp", "selfLink", "uid", "generation", "resourceVersion"),
            *("deletionTimestamp", "deletionGracePeriodSeconds"),
        )
    ),
}
_MOST_UPDATERS = 10


@dataclass(frozen=True)
class Manager:
    name: str
    operation: str
    api_version: str
    subresource: str = ""
    time: str = ""
    fields: FieldSet | None = None
    """None for the creator, while it owns whatever nobody else does."""

    @property
    def identity(self) -> tuple[str, ...]:
        return self.name, self.operation, self.api_version if self.operation == "Update" else "", self.subresource


class Managers:
    """The managers of one object during one request."""

    def __init__(self, kind: Kind, managers: list[Manager]) -> None:
        self.kind = kind
        self.all = managers

    @classmethod
    def of(cls, kind: Kind, obj: Json, record: ManagerRecord | None) -> Self:
        if record is not None:
            return cls(kind, [Manager(a, b, c, d, e, _parse(fields)) for a, b, c, d, e, fields in record])
        creator = Manager(creator_of(obj), "Update", obj["apiVersion"], "", obj["metadata"]["creationTimestamp"])
        managers = cls(kind, [creator])
        managers.note_server_changes(as_created(obj), obj)
        return managers

    @classmethod
    def sent(cls, kind: Kind, entries: list[Json]) -> Self | None:
        """Those that a client wrote into `managedFields`. None if they make no sense, and are to be ignored."""
        if entries == [{}]:
            return cls(kind, [])
        managers = []
        for entry in entries:
            fields = set(from_fields_v1(entry["fieldsV1"])) if isinstance(entry.get("fieldsV1"), dict) else set()
            is_whole = entry.get("apiVersion") and entry.get("fieldsType") == "FieldsV1"
            is_readable = all(is_step(step) for path in fields for step in path)
            if not (is_whole and is_readable and entry.get("operation") in ("Apply", "Update")):
                return None
            name, place = entry.get("manager", "unknown"), entry.get("subresource", "")
            managers.append(
                Manager(name, entry["operation"], entry["apiVersion"], place, entry.get("time", ""), fields)
            )
        return cls(kind, managers) if managers else None

    def record(self) -> ManagerRecord:
        return [
            [each.name, each.operation, each.api_version, each.subresource, each.time, _text(each.fields)]
            for each in self.all
        ]

    def shown_in(self, obj: Json) -> Json:
        """The object with its `managedFields`."""
        self.spell_out(obj, with_status=True)
        entries = (
            {
                "apiVersion": each.api_version,
                "fieldsType": "FieldsV1",
                "fieldsV1": to_fields_v1(each.fields or set()),
                "manager": each.name,
                "operation": each.operation,
                "subresource": each.subresource,
                "time": each.time,
            }
            # Commands take no time here, so those of one second stay in the order of their writes.
            for each in sorted(self.all, key=lambda it: (it.operation, it.time))
        )
        shown = [{key: value for key, value in entry.items() if value} for entry in entries]
        return obj | {"metadata": obj["metadata"] | {"managedFields": shown}} if shown else obj

    def find(self, like: Manager) -> Manager | None:
        return next((each for each in self.all if each.identity == like.identity), None)

    def owns(self, obj: Json, json_path: str) -> bool:
        """Whether anybody owns a field such as `.spec.replicas`."""
        keys = json_path.split(".")[1:]
        path = tuple(f"f:{key}" for key in keys)
        owners = [each.name for each in self.all if path in (each.fields or ())]
        if owners:
            return owners != [NOBODY]
        return dig(obj, *keys) is not None and any(each.fields is None for each in self.all)

    def ownable(self, fields: FieldSet, subresource: str) -> FieldSet:
        """Less what the server sets, and what a write to this subresource cannot change."""
        fields = fields - _NEVER_OWNED
        if subresource == "status":
            writable = [("f:metadata", f"f:{key}") for key in self.kind.strategy.metadata_written_with_status]
            return {path for path in fields if path[0] == "f:status" or path[:2] in writable}
        return {path for path in fields if path[0] != "f:status"} if self.kind.strategy.guards_status else fields

    def note_update(self, writer: Manager, old: Json, new: Json) -> None:
        """An object whose managers were cleared has none until somebody applies to it."""
        difference = Difference(self.kind.schema, old, new)
        changed = self.ownable(difference.changed, writer.subresource)
        if self.all:
            self.take(changed | self.ownable(difference.removed, writer.subresource))
            self._give(writer, changed)
            self._merge_ancient()

    def note_server_changes(self, sent: Json, stored: Json) -> None:
        if any(each.fields is None for each in self.all):
            added = self.ownable(set(additions(self.kind.schema, sent, stored)), "")
            self._give(Manager(NOBODY, "Update", stored["apiVersion"]), added)

    def take(self, fields: FieldSet) -> None:
        """Nobody owns these any more."""
        left = (replace(each, fields=each.fields - fields) if each.fields else each for each in self.all)
        self.all = [each for each in left if each.fields is None or each.fields]

    def put(self, manager: Manager) -> None:
        others = [each for each in self.all if each.identity != manager.identity]
        self.all = others if manager.fields == set() else [*others, manager]

    def spell_out(self, obj: Json, *, with_status: bool) -> None:
        """Give the implied owners their fields."""
        if not self.all:
            return
        owned = set[tuple[str, ...]]().union(*(each.fields or () for each in self.all))
        empty = {} if self.kind.resource.custom else zero_value(self.kind.schema)
        unowned = Difference(self.kind.schema, empty, obj).changed - owned
        filled_in = {path for each in self.all if each.name == NOBODY for path in each.fields or ()}
        rest = {it for it in self.ownable(unowned, "") if all(it[:depth] not in filled_in for depth in range(len(it)))}
        named = (replace(each, fields=rest) if each.fields is None else each for each in self.all)
        self.all = [each for each in named if each.fields and each.name != NOBODY]
        if with_status and self.kind.strategy.guards_status:
            name, fields = status_writer(obj, {path for path in unowned if path[0] == "f:status"})
            self._give(Manager(name, "Update", obj["apiVersion"], "status", status_time(obj)), fields)

    def _give(self, writer: Manager, fields: FieldSet) -> None:
        if fields:
            earlier = self.find(writer) or replace(writer, fields=set())
            self.put(replace(writer, fields=None if earlier.fields is None else earlier.fields | fields))

    def _merge_ancient(self) -> None:
        updaters = [each for each in self.all if each.operation == "Update" and each.name != NOBODY]
        explicit = sorted((each for each in updaters if each.fields), key=lambda each: (each.time, each.name))
        if len(updaters) > _MOST_UPDATERS:
            oldest = [each for each in explicit if each.name != "ancient-changes"]
            for each in oldest[: 2 if len(oldest) == len(explicit) else 1]:
                self.all.remove(each)
                self._give(Manager("ancient-changes", "Update", each.api_version, "", each.time), each.fields or set())


def shares_status(record: ManagerRecord) -> bool:
    """Whether a client owns part of the status, so that a controller's writes to it must be followed."""
    return any(subresource == "status" and name not in COMPONENTS for name, _, _, subresource, _, _ in record)


def _parse(text: str) -> FieldSet | None:
    return set(from_fields_v1(from_json(text.encode()))) if text else None


def _text(fields: FieldSet | None) -> str:
    return "" if fields is None else to_json(to_fields_v1(fields)).decode()
