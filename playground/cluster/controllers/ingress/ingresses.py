"""Gives each Ingress that the controller serves its address, and takes that from one that it no longer serves."""

from collections.abc import Iterable

from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.network.proxies import INGRESS_ADDRESS, has_controller, serves_ingress
from playground.machinery.core.services import load_balancer_points
from playground.machinery.objects import key_of

_POINTS = [{"ip": INGRESS_ADDRESS}]


class IngressController(Controller):
    name = "nginx-ingress-controller"
    is_in_controller_manager = False
    watches = ("Ingress", "IngressClass")

    def keys(self, change: Change) -> Iterable[str]:
        if not has_controller(self.api.store):
            return ()
        return [key_of(change.obj)] if change.kind == "Ingress" else list(self.api.store.of_kind("Ingress"))

    def reconcile(self, key: str) -> None:
        if not (ingress := self.api.store.of_kind("Ingress").get(key)):
            return
        is_served = serves_ingress(self.api, ingress)
        if is_served != (load_balancer_points(ingress) == _POINTS):
            self.api.update_status(ingress, {"loadBalancer": {"ingress": _POINTS} if is_served else {}})
            self.api.record_event(ingress, "Normal", "Sync", "Scheduled for sync", self.name)
