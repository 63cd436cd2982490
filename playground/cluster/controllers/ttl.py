"""The TTL controller: it tells kubelets how long to cache objects, which in a small cluster is not at all."""

from collections.abc import Iterator

from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.controllers.ownership import update_metadata
from playground.machinery.objects import annotations_of, name_of

TTL = "node.alpha.kubernetes.io/ttl"


class TtlController(Controller):
    name = "ttl-controller"
    watches = ("Node",)

    def keys(self, change: Change) -> Iterator[str]:
        yield name_of(change.obj)

    def reconcile(self, key: str) -> None:
        node = self.api.find("Node", "", key)
        if node and annotations_of(node).get(TTL) != "0":
            update_metadata(self.api, node, annotations=annotations_of(node) | {TTL: "0"})
