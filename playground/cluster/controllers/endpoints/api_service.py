"""The API server keeps up its own Service, so that `delete all --all` does no harm."""

from collections.abc import Iterator
from contextlib import suppress

from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.controllers.endpoints.mirroring import SKIP_MIRROR
from playground.cluster.network.addresses import API_ADDRESS
from playground.machinery.core.well_known import SERVICE_NAME
from playground.machinery.errors import StatusError
from playground.machinery.objects import Json, key_of, labels_of

KEY = "default/kubernetes"
_NAME = {"name": "kubernetes", "namespace": "default"}
_PORT = {"name": "https", "port": 6443}
API_SERVICE: Json = {
    "kind": "Service",
    "metadata": _NAME | {"labels": {"component": "apiserver", "provider": "kubernetes"}},
    "spec": {"clusterIP": API_ADDRESS, "ports": [_PORT | {"port": 443, "targetPort": _PORT["port"]}]},
}


def api_endpoints(address: str) -> list[Json]:
    endpoints = {
        "kind": "Endpoints",
        "metadata": _NAME | {"labels": {SKIP_MIRROR: "true"}},
        "subsets": [{"addresses": [{"ip": address}], "ports": [_PORT]}],
    }
    endpoint_slice = {
        "kind": "EndpointSlice",
        "metadata": _NAME | {"labels": {SERVICE_NAME: "kubernetes"}},
        "addressType": "IPv4",
        "endpoints": [{"addresses": [address], "conditions": {"ready": True}}],
        "ports": [_PORT],
    }
    return [endpoints, endpoint_slice]


class ApiServiceController(Controller):
    """Its keys are kinds. Its memory holds, by kind, the deleted object that is to be made again."""

    name = "kubernetes-service-controller"
    is_in_controller_manager = False
    watches = ("Service", "Endpoints", "EndpointSlice")

    def keys(self, change: Change) -> Iterator[str]:
        if not change.new and key_of(change.obj) == KEY:
            self.memory[change.kind] = API_SERVICE if change.kind == "Service" else change.obj
            yield change.kind

    def reconcile(self, key: str) -> None:
        obj = self.memory.pop(key)
        # Without its owners, or the garbage collector could delete it again without end.
        with suppress(StatusError):
            self.api.create(obj | {"metadata": _NAME | {"labels": labels_of(obj)}})
