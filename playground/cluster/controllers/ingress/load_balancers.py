"""Gives Services of the type LoadBalancer an address, as a cloud provider would."""

from collections.abc import Iterator

from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.controllers.ingress.address_pool import address_from
from playground.cluster.network.proxies import LOAD_BALANCER_RANGE
from playground.machinery.core.services import load_balancer_addresses
from playground.machinery.objects import Json, key_of


class LoadBalancerController(Controller):
    """Its memory says only that it is installed."""

    name = "service-controller"
    is_in_controller_manager = False
    watches = ("Service",)

    def install(self) -> None:
        self.memory = {"is_installed": True}
        self.revision += 1

    def keys(self, change: Change) -> Iterator[str]:
        if self.memory:
            yield key_of(change.obj)
            if change.old and load_balancer_addresses(change.old) != load_balancer_addresses(change.new or {}):
                services = self.api.store.of_kind("Service").items()
                yield from (key for key, it in services if _wants_address(it) and not load_balancer_addresses(it))

    def reconcile(self, key: str) -> None:
        services = self.api.store.of_kind("Service")
        if not (service := services.get(key)) or not _wants_address(service):
            return
        taken = {address for it in services.values() if it is not service for address in load_balancer_addresses(it)}
        held = "".join(load_balancer_addresses(service)[:1])
        address = address_from(LOAD_BALANCER_RANGE, taken, held, service["spec"].get("loadBalancerIP", ""))
        if not address:
            message = f"Error syncing load balancer: no such address is free in {LOAD_BALANCER_RANGE}"
            self.api.record_event(service, "Warning", "SyncLoadBalancerFailed", message, self.name)
        elif address != held:
            balancer = {"ingress": [{"ip": address, "ipMode": "VIP"}]}
            self.api.update_status(service, service["status"] | {"loadBalancer": balancer})
            self.api.record_event(service, "Normal", "EnsuredLoadBalancer", "Ensured load balancer", self.name)


def _wants_address(service: Json) -> bool:
    """One that names a class is another controller's."""
    return service["spec"]["type"] == "LoadBalancer" and "loadBalancerClass" not in service["spec"]
