"""What a description needs besides the object itself."""

from dataclasses import dataclass
from functools import cached_property

from playground.cluster.api.client import Client
from playground.cluster.api.selectors import matches
from playground.cluster.objects import Json, controller_of, dig, labels_of, name_of, namespace_of, uid_of


@dataclass
class Surroundings:
    """The objects related to those described. Each kind is listed once, however many descriptions ask."""

    client: Client

    @property
    def now_ms(self) -> int:
        return self.client.now_ms

    def events_about(self, obj: Json) -> list[Json]:
        # A kubelet gives its node's name in place of the UID, and knows a static pod by another one.
        uids = (
            dig(obj, "metadata", "annotations", "kubernetes.io/config.mirror", default=uid_of(obj)),
            name_of(obj) if obj["kind"] == "Node" else None,
        )
        events = self._events.get((obj["kind"], namespace_of(obj), name_of(obj)), [])
        return [event for event in events if event["involvedObject"].get("uid", "") in uids]

    def pods_on(self, node: Json) -> list[Json]:
        return self._pods_by_node.get(name_of(node), [])

    def pods_of(self, owner: Json) -> list[Json]:
        return _selected(owner, self._pods_by_controller)

    def replica_sets_of(self, owner: Json) -> list[Json]:
        return _selected(owner, self._replica_sets_by_controller)

    @cached_property
    def _events(self) -> dict[tuple[str, ...], list[Json]]:
        index: dict[tuple[str, ...], list[Json]] = {}
        for event in self.client.list("Event"):
            key = tuple(event["involvedObject"].get(field, "") for field in ("kind", "namespace", "name"))
            index.setdefault(key, []).append(event)
        return index

    @cached_property
    def _pods_by_node(self) -> dict[str, list[Json]]:
        index: dict[str, list[Json]] = {}
        for pod in self.client.list("Pod"):
            index.setdefault(pod["spec"].get("nodeName", ""), []).append(pod)
        return index

    @cached_property
    def _pods_by_controller(self) -> dict[str, list[Json]]:
        return _by_controller(self.client.list("Pod"))

    @cached_property
    def _replica_sets_by_controller(self) -> dict[str, list[Json]]:
        return _by_controller(self.client.list("ReplicaSet"))


def _by_controller(objects: list[Json]) -> dict[str, list[Json]]:
    index: dict[str, list[Json]] = {}
    for obj in objects:
        if owner := controller_of(obj):
            index.setdefault(owner["uid"], []).append(obj)
    return index


def _selected(owner: Json, index: dict[str, list[Json]]) -> list[Json]:
    return [obj for obj in index.get(uid_of(owner), ()) if matches(owner["spec"]["selector"], labels_of(obj))]
