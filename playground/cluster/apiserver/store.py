"""The cluster's objects, and a log of who wrote each and why."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from playground.cluster.apiserver.change_log import ChangeLog
from playground.cluster.apiserver.options import USUAL_OPTIONS
from playground.cluster.apiserver.request import Cause, Request
from playground.machinery.clock import Clock
from playground.machinery.objects import Json, key_of, kind_id, owner_references, uid_of

EVENTS_KEPT = 1000
WRITES_KEPT = 2000
ManagerRecord = list[list[str]]
"""For each field manager of an object: name, operation, API version, subresource, time, and FieldsV1 as text."""


class Write(NamedTuple):
    revision: int
    time_ms: int
    actor: str
    """The request's field manager."""
    verb: str
    kind: str
    key: str
    uid: str
    cause: Cause
    user: str
    """Empty for the cluster's own components."""


@dataclass(slots=True)
class Change:
    """One write as a watcher sees it: `old` is None for a creation, `new` for a removal."""

    kind: str
    old: Json | None
    new: Json | None
    revision: int
    request: Request
    obj: Json = field(init=False)

    def __post_init__(self) -> None:
        obj = self.new or self.old
        assert obj is not None
        self.obj = obj


class Store:
    """Objects by kind id and key. Events are a ring buffer, and stay out of the log of writes."""

    def __init__(self, clock: Clock, events_kept: int = EVENTS_KEPT) -> None:
        self.clock = clock
        self.events_kept = events_kept
        self.gets_default_accounts = True
        """Whether their controller works. Like the next, it follows from the control plane, and is not saved here."""
        self.options = USUAL_OPTIONS
        """Of the API server that it stands behind."""
        self.revision = 0
        self.events_revision = 0
        """Of the last write to an Event, or 0 if there was none since the load."""
        self.learner_revision = 0
        """Likewise of the last write by a command or to a Node, but not of those that carry it out."""
        self.writes: deque[Write] = deque(maxlen=WRITES_KEPT)
        self.field_managers: dict[str, ManagerRecord] = {}
        """By uid, for the objects that a client has written. A record is replaced, never changed."""
        self.bundles: tuple[str, ...] = ()
        """The names of the shipped sets of CustomResourceDefinitions that this cluster has without storing them."""
        self.changes = ChangeLog()
        self.watchers: list[Callable[[Change], None]] = []
        self._objects: dict[str, dict[str, Json]] = defaultdict(dict)
        self._by_owner: dict[str, set[tuple[str, str]]] = defaultdict(set)
        self._pods_by_node: dict[str, set[str]] = defaultdict(set)
        self._similar_events: dict[tuple[str, ...], tuple[str, ...]] = {}

    def fill_from(self, other: "Store") -> None:
        """Become a copy that shares the objects. Much quicker than restoring each."""
        self.revision = other.revision
        self.writes.extend(other.writes)
        self.field_managers, self.bundles = other.field_managers.copy(), other.bundles
        kinds = [kind for kind in other._objects if kind != "Event" or self.events_kept]
        self._objects.update({kind: other._objects[kind].copy() for kind in kinds})
        self._by_owner.update({uid: keys.copy() for uid, keys in other._by_owner.items()})
        self._pods_by_node.update({name: keys.copy() for name, keys in other._pods_by_node.items()})
        self._similar_events.update(other._similar_events if self.events_kept else {})

    def of_kind(self, kind: str) -> Mapping[str, Json]:
        """Objects by key, oldest first."""
        return self._objects[kind]

    def everything(self) -> Iterator[Json]:
        """Every object but Events, by kind and then oldest first."""
        for kind in sorted(self._objects.keys() - {"Event"}):
            yield from self._objects[kind].values()

    def by_kind(self) -> dict[str, dict[str, Json]]:
        """The same objects by kind and key, in dicts that later writes leave alone."""
        return {kind: objects.copy() for kind, objects in sorted(self._objects.items()) if objects and kind != "Event"}

    def count(self) -> int:
        events = len(self._objects["Event"])
        return sum(map(len, self._objects.values())) - events

    def dependents(self, owner_uid: str) -> list[Json]:
        return [self._objects[kind][key] for kind, key in sorted(self._by_owner.get(owner_uid, ()))]

    def pods_on(self, node_name: str) -> list[Json]:
        """The pods bound to a node; for the empty name, those that are bound to none."""
        return [self._objects["Pod"][key] for key in sorted(self._pods_by_node.get(node_name, ()))]

    def similar_events(self, event: Json) -> list[Json]:
        """The Events of the same type, from the same component and about the same object."""
        return [self._objects["Event"][key] for key in sorted(self._similar_events.get(_topic(event), ()))]

    def put(self, obj: Json, request: Request) -> Json:
        """Store an object, which from now on must not be changed."""
        self.revision += 1
        obj = obj | {"metadata": obj["metadata"] | {"resourceVersion": str(self.revision)}}
        old = self.restore(obj)
        self._announce("update" if old else "create", Change(kind_id(obj), old, obj, self.revision, request))
        events = self._objects["Event"]
        if len(events) > self.events_kept:
            self._unindex(oldest := events.pop(next(iter(events))))
            self.field_managers.pop(uid_of(oldest), None)
        return obj

    def remove(self, obj: Json, request: Request) -> None:
        self.revision += 1
        old = self._objects[kind_id(obj)].pop(key_of(obj))
        self._unindex(old)
        self.field_managers.pop(uid_of(old), None)
        self._announce("delete", Change(kind_id(obj), old, None, self.revision, request))

    def restore(self, obj: Json) -> Json | None:
        """Hold an object without counting a write, and return the one that it replaces."""
        kind, key = kind_id(obj), key_of(obj)
        old = self._objects[kind].get(key)
        self._objects[kind][key] = obj
        if old is None:
            self._index(kind, key, obj)
        elif _indexed(kind, old) != _indexed(kind, obj):
            self._unindex(old)
            self._index(kind, key, obj)
        return old

    def forget(self, obj: Json) -> None:
        """Drop a note without counting a write."""
        self._unindex(self._objects[kind_id(obj)].pop(key_of(obj)))

    def load(self, by_kind: Mapping[str, Mapping[str, Json]]) -> None:
        """Fill an empty store."""
        for kind, objects in by_kind.items():
            self._objects[kind].update(objects)
            for key, obj in objects.items():
                self._index(kind, key, obj)

    def _index(self, kind: str, key: str, obj: Json) -> None:
        for owner in owner_references(obj):
            self._by_owner[owner["uid"]].add((kind, key))
        if kind == "Pod":
            self._pods_by_node[obj["spec"].get("nodeName", "")].add(key)
        elif kind == "Event":
            topic = _topic(obj)
            self._similar_events[topic] = (*self._similar_events.get(topic, ()), key)

    def _unindex(self, obj: Json) -> None:
        kind, key = kind_id(obj), key_of(obj)
        for owner in owner_references(obj):
            self._by_owner[owner["uid"]].discard((kind, key))
            if not self._by_owner[owner["uid"]]:
                del self._by_owner[owner["uid"]]
        if kind == "Pod":
            self._pods_by_node[obj["spec"].get("nodeName", "")].discard(key)
        elif kind == "Event":
            topic = _topic(obj)
            if others := tuple(other for other in self._similar_events.pop(topic) if other != key):
                self._similar_events[topic] = others

    def _announce(self, verb: str, change: Change) -> None:
        request = change.request
        if change.kind == "Event":
            self.events_revision = self.revision
            if request.user:
                self.learner_revision = self.revision
        else:
            if isinstance(request.cause, str) or change.kind == "Node":
                self.learner_revision = self.revision
            key, uid = key_of(change.obj), uid_of(change.obj)
            actor, user = request.field_manager, request.user.name if request.user else ""
            self.writes.append(
                Write(self.revision, self.clock.now_ms, actor, verb, change.kind, key, uid, request.cause, user)
            )
        self.changes.append(
            self.revision, self.clock.now_ms, change.kind, change.old, change.new, by_client=bool(request.user)
        )
        for watcher in self.watchers:
            watcher(change)


def _indexed(kind: str, obj: Json) -> object:
    """All that the indexes read of an object. Most writes leave it as it is."""
    place = obj["spec"].get("nodeName") if kind == "Pod" else _topic(obj) if kind == "Event" else None
    return owner_references(obj), place


def _topic(event: Json) -> tuple[str, ...]:
    subject = event["involvedObject"].get
    about = subject("kind", ""), subject("namespace", ""), subject("name", ""), subject("uid", "")
    return *about, event["source"].get("component", ""), event.get("type", "")
