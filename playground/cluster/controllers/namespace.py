"""The namespace controller: it empties a deleted namespace, pods first, and then lets it go."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.node.heartbeats import LEASE_NAMESPACE
from playground.machinery.clock import SECOND_MS
from playground.machinery.core.conditions import status_with
from playground.machinery.errors import Forbidden
from playground.machinery.objects import Json, dig, is_terminating, kind_id, name_of, namespace_of

DELAY_MS = 5 * SECOND_MS
ALL_CLEAR = {
    "NamespaceDeletionDiscoveryFailure": ("ResourcesDiscovered", "All resources successfully discovered"),
    "NamespaceDeletionGroupVersionParsingFailure": ("ParsedGroupVersions", "All legacy kube types successfully parsed"),
    "NamespaceDeletionContentFailure": (
        "ContentDeleted",
        "All content successfully deleted, may be waiting on finalization",
    ),
    "NamespaceContentRemaining": ("ContentRemoved", "All content successfully removed"),
    "NamespaceFinalizersRemaining": ("ContentHasNoFinalizers", "All content-preserving finalizers finished"),
}


class NamespaceController(Controller):
    """Its memory holds, by namespace, when the next sweep is due."""

    name = "namespace-controller"
    watches = ("*",)

    def keys(self, change: Change) -> Iterator[str]:
        if change.kind == "Namespace":
            yield name_of(change.obj)
        elif not change.new and namespace_of(change.obj):
            yield namespace_of(change.obj)

    def reconcile(self, key: str) -> int | None:
        namespace, now_ms = self.api.find("Namespace", "", key), self.api.clock.now_ms
        if not namespace and key == LEASE_NAMESPACE:
            # The one system namespace that may be deleted comes back.
            with suppress(Forbidden):
                self.api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": key}})
        if not namespace or not is_terminating(namespace) or not dig(namespace, "spec", "finalizers"):
            self.memory.pop(key, None)
            return None
        due_ms: int = self.memory.setdefault(key, now_ms + DELAY_MS)
        if now_ms < due_ms:
            return due_ms
        del self.memory[key]
        self._sweep(namespace)
        return None

    def _sweep(self, namespace: Json) -> None:
        name = name_of(namespace)
        if self._delete_all("Pod", name):
            # While it waits for pods, the real controller reports nothing as remaining.
            self._report(namespace, [])
            return
        kinds = (kind for kind, strategy in self.api.registry.strategies.items() if strategy.resource.namespaced)
        remaining = [obj for kind in kinds for obj in self._delete_all(kind, name)]
        self._report(namespace, remaining)
        if not remaining:
            self.api.finalize_namespace(self.api.get("Namespace", "", name))

    def _delete_all(self, kind: str, namespace: str) -> list[Json]:
        """Delete the objects of a kind, and return those that are still there."""
        for obj in self.api.list(kind, namespace):
            if not is_terminating(obj):
                self.api.delete(kind, namespace, name_of(obj), propagation="Background")
        return self.api.list(kind, namespace)

    def _report(self, namespace: Json, remaining: list[Json]) -> None:
        found = {}
        if remaining:
            of_each = (self.api.registry.resource_of(kind_id(obj)) for obj in remaining)
            resources = Counter(f"{each.plural}.{each.group}" for each in of_each)
            message = f"Some resources are remaining: {_tally(resources, 'has')}"
            found["NamespaceContentRemaining"] = ("SomeResourcesRemain", message)
        if finalizers := Counter(each for obj in remaining for each in obj["metadata"].get("finalizers", ())):
            message = f"Some content in the namespace has finalizers remaining: {_tally(finalizers, 'in')}"
            found["NamespaceFinalizersRemaining"] = ("SomeFinalizersRemain", message)
        conditions = [
            {"type": name, "status": str(name in found), "reason": reason, "message": message}
            for name, (reason, message) in (ALL_CLEAR | found).items()
        ]
        self.api.update_status(namespace, status_with(namespace, conditions, self.api.clock.timestamp()))


def _tally(counts: Counter[str], word: str) -> str:
    return ", ".join(f"{name} {word} {count} resource instances" for name, count in sorted(counts.items()))
