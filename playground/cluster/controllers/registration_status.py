"""The one condition that the API server keeps on each APIService, FlowSchema and ServiceCIDR."""

from collections.abc import Callable, Iterator

from playground.cluster.apiserver.reader import Reader
from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.kinds.api_service import availability
from playground.cluster.kinds.flow_control.strategies import dangling
from playground.cluster.kinds.networking.address_ranges import READY
from playground.machinery.core.conditions import status_with
from playground.machinery.objects import Json

_CONDITIONS: dict[str, Callable[[Reader, Json], Json]] = {
    "APIService": availability,
    "FlowSchema": dangling,
    "ServiceCIDR": lambda api, obj: READY,
}
_DEPENDENTS = {"Service": "APIService", "EndpointSlice": "APIService", "PriorityLevelConfiguration": "FlowSchema"}


class RegistrationStatusController(Controller):
    """A key is a kind."""

    name = "registration-status"
    is_in_controller_manager = False
    watches = (*_CONDITIONS, *_DEPENDENTS)

    def keys(self, change: Change) -> Iterator[str]:
        kind = _DEPENDENTS.get(change.kind, change.kind)
        if kind == "FlowSchema" or self.api.store.of_kind(kind):
            yield kind

    def reconcile(self, key: str) -> None:
        for obj in self.api.list(key):
            self.api.update_status(obj, status_with(obj, [_CONDITIONS[key](self.api, obj)], self.api.clock.timestamp()))
