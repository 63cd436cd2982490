"""What a description needs besides the object itself."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from playground.cluster.client import Client
from playground.machinery.core.storage import claim_names
from playground.machinery.core.well_known import MIRROR_ANNOTATION
from playground.machinery.errors import Forbidden
from playground.machinery.objects import Json, controller_uid, dig, labels_of, name_of, namespace_of, uid_of
from playground.machinery.selectors import matches, selector_of


@dataclass
class Surroundings:
    """The objects related to those described. A namespace's are listed once, however many descriptions ask."""

    client: Client
    _indexes: dict[tuple[object, ...], dict[Hashable, list[Json]]] = field(default_factory=dict)

    @property
    def now_ms(self) -> int:
        return self.client.now_ms

    def events_about(self, obj: Json) -> list[Json]:
        # A kubelet gives its node's name in place of the UID, and knows a static pod by another one.
        uids = (
            dig(obj, "metadata", "annotations", MIRROR_ANNOTATION, default=uid_of(obj)),
            name_of(obj) if obj["kind"] == "Node" else None,
        )
        try:
            index = self._index("Event", namespace_of(obj), _subject)
        except Forbidden:
            return []
        events = index.get((obj["kind"], namespace_of(obj), name_of(obj)), [])
        return [event for event in events if event["involvedObject"].get("uid", "") in uids]

    def pods_on(self, node: Json) -> list[Json]:
        return self._index("Pod", "", _node_name).get(name_of(node), [])

    def pods_of(self, owner: Json) -> list[Json]:
        return _selected(owner, self._index("Pod", namespace_of(owner), controller_uid))

    def pods_using(self, claim: Json) -> list[Json]:
        pods = self.client.list("Pod", namespace_of(claim))
        return [pod for pod in pods if name_of(claim) in claim_names(pod)]

    def replica_sets_of(self, owner: Json) -> list[Json]:
        try:
            return _selected(owner, self._index("ReplicaSet", namespace_of(owner), controller_uid))
        except Forbidden:
            return []

    def _index(self, kind: str, namespace: str, key: Callable[[Json], Hashable]) -> dict[Hashable, list[Json]]:
        if (kind, namespace, key) not in self._indexes:
            index: dict[Hashable, list[Json]] = {}
            for obj in self.client.list(kind, namespace):
                index.setdefault(key(obj), []).append(obj)
            self._indexes[kind, namespace, key] = index
        return self._indexes[kind, namespace, key]


def _subject(event: Json) -> Hashable:
    return tuple(event["involvedObject"].get(key, "") for key in ("kind", "namespace", "name"))


def _node_name(pod: Json) -> Hashable:
    return str(pod["spec"].get("nodeName", ""))


def _selected(owner: Json, index: dict[Hashable, list[Json]]) -> list[Json]:
    return [obj for obj in index.get(uid_of(owner), ()) if matches(selector_of(owner), labels_of(obj))]
