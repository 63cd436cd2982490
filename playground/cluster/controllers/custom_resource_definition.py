"""The API server's own controllers for CustomResourceDefinitions: naming, establishing and finalizing."""

from collections.abc import Iterator

from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.controllers.ownership import drop_finalizer
from playground.cluster.kinds.custom.definition import CLEANUP
from playground.cluster.kinds.custom.names import named_status
from playground.cluster.kinds.custom.serving import DEFINITION, serve_definitions
from playground.machinery.core.conditions import status_with
from playground.machinery.objects import Json, is_terminating, kind_id, name_of, namespace_of

_DELETING = {
    "type": "Terminating",
    "status": "True",
    "reason": "InstanceDeletionInProgress",
    "message": "CustomResource deletion is in progress",
}


class DefinitionController(Controller):
    """A key is an API group, since the definitions in one compete for names.

    Its memory says only that there are definitions, which a loaded cluster must serve again.
    """

    name = "crd-controller"
    is_in_controller_manager = False
    watches = ("*",)

    def keys(self, change: Change) -> Iterator[str]:
        if change.kind == DEFINITION:
            yield change.obj["spec"]["group"]
        elif change.kind == "Service" or not change.new:
            for crd in self.api.store.of_kind(DEFINITION).values():
                if is_terminating(crd) or "webhook" in crd["spec"]["conversion"]:
                    yield crd["spec"]["group"]

    def reconcile(self, key: str) -> None:
        for name in map(name_of, self._in_group(key)):
            crd, now = self.api.get(DEFINITION, "", name), self.api.clock.timestamp()
            rivals = [each for each in self._in_group(key) if name_of(each) != name]
            crd = self.api.update_status(crd, named_status(crd, rivals, now))
            if is_terminating(crd) and CLEANUP in crd["metadata"].get("finalizers", ()):
                self._finalize(self.api.update_status(crd, status_with(crd, [_DELETING], now)))
        self._serve()

    def load(self, memory: Json) -> None:
        super().load(memory)
        if not any(each.custom for each in self.api.registry.resources):  # A copy has them already.
            serve_definitions(self.api)

    def install_bundle(self, name: str) -> None:
        """Give the cluster a set of definitions that ships with the playground."""
        self.api.store.bundles += (name,)
        self.revision += 1
        self._serve()

    def _serve(self) -> None:
        serve_definitions(self.api)
        self.memory = {"has_definitions": True} if self.api.list(DEFINITION) else {}

    def _in_group(self, group: str) -> list[Json]:
        return [crd for crd in self.api.list(DEFINITION) if crd["spec"]["group"] == group]

    def _finalize(self, crd: Json) -> None:
        kind = kind_id({"apiVersion": f"{crd['spec']['group']}/v1", "kind": crd["status"]["acceptedNames"]["kind"]})
        is_served = any(each.custom and each.qualified_plural == name_of(crd) for each in self.api.registry.resources)
        for obj in self.api.list(kind):
            if is_served and not is_terminating(obj):
                self.api.delete(kind, namespace_of(obj), name_of(obj))
        if not (is_served and self.api.list(kind)):
            drop_finalizer(self.api, crd, CLEANUP)
