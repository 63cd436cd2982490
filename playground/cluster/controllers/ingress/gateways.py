"""Writes the status of GatewayClasses, Gateways and HTTPRoutes."""

from collections import Counter
from collections.abc import Iterable, Iterator

from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.controllers.ingress.address_pool import address_from
from playground.cluster.network import proxies
from playground.cluster.network.ingress.listeners import ROUTE_KIND, Attachment, Listener, attachments_of, listeners_of
from playground.cluster.network.ingress.references import route_targets
from playground.cluster.network.proxies import GATEWAY, GATEWAY_CLASS, GATEWAY_CONTROLLER, GATEWAY_RANGE, HTTP_ROUTE
from playground.machinery.addresses import is_within
from playground.machinery.core.conditions import stamped
from playground.machinery.objects import Json, dig, key_of

Verdict = tuple[str, str, str, str]
"""A condition's type, status, reason and message."""

_WAITING = [(kind, "Unknown", "Pending", "Waiting for controller") for kind in ("Accepted", "Programmed")]
_RESOLVED = ("ResolvedRefs", "True", "ResolvedRefs", "All references are resolved")
_FLAWS = {
    "no-service": ("BackendNotFound", "Service {0}/{1} does not exist"),
    "no-port": ("BackendNotFound", "Service {0}/{1} has no such TCP port"),
    "other-kind": ("InvalidKind", "Backend {0}/{1} is not a Service"),
    "not-granted": ("RefNotPermitted", "No ReferenceGrant permits the reference to {0}/{1}"),
    "no-certificate": ("InvalidCertificateRef", "Secret {0}/{1} does not exist, or holds no valid certificate and key"),
}
_ATTACHMENTS = {
    "Accepted": "The route is accepted",
    "NoMatchingParent": "No listener has this sectionName and port",
    "NotAllowedByListeners": "No listener allows this route",
    "NoMatchingListenerHostname": "No listener shares a hostname with this route",
}


class GatewayController(Controller):
    """It has one key, since routes and Gateways decide each other's status."""

    name = "nginx-gateway-controller"
    is_in_controller_manager = False
    watches = (GATEWAY_CLASS, GATEWAY, HTTP_ROUTE, proxies.REFERENCE_GRANT, "Service", "Secret", "Namespace")

    def keys(self, change: Change) -> Iterable[str]:
        matters = change.kind in (GATEWAY_CLASS, GATEWAY, HTTP_ROUTE) or self.api.store.of_kind(GATEWAY)
        return [""] if matters and proxies.has_controller(self.api.store) else []

    def reconcile(self, key: str) -> None:
        api, attached = self.api, Counter[tuple[str, str]]()
        for it in proxies.understood(api, GATEWAY_CLASS):
            if it["spec"]["controllerName"] == GATEWAY_CONTROLLER:
                accepted = ("Accepted", "True", "Accepted", proxies.CLASS_ACCEPTED)
                api.update_status(it, {"conditions": self._conditions(it, it.get("status"), [accepted])})
        for route in proxies.understood(api, HTTP_ROUTE):
            ours = [it for it in attachments_of(api, route) if it.gateway and proxies.serves_gateway(api, it.gateway)]
            attached.update({(key_of(it.gateway), it.spec["name"]) for each in ours for it in each.listeners})
            self._report_route(route, ours)
        for gateway in proxies.understood(api, GATEWAY):
            if proxies.serves_gateway(api, gateway):
                self._report_gateway(gateway, attached)
            elif is_within(proxies.gateway_address(gateway), str(GATEWAY_RANGE)):
                api.update_status(gateway, {"conditions": self._conditions(gateway, gateway["status"], _WAITING)})

    def _report_route(self, route: Json, attachments: list[Attachment]) -> None:
        """What other controllers have written stays."""
        earlier = dig(route, "status", "parents", default=[])
        parents = [it for it in earlier if it["controllerName"] != GATEWAY_CONTROLLER]
        for reference, _, listeners, reason in attachments:
            own = {"parentRef": reference, "controllerName": GATEWAY_CONTROLLER}
            before = next((it for it in earlier if own.items() <= it.items()), None)
            verdicts: list[Verdict] = [("Accepted", str(bool(listeners)), reason, _ATTACHMENTS[reason])]
            verdicts.append(next(self._unresolved(route), _RESOLVED))
            parents.append(own | {"conditions": self._conditions(route, before, verdicts)})
        if parents != earlier:
            self.api.update_status(route, {"parents": parents})

    def _unresolved(self, route: Json) -> Iterator[Verdict]:
        for number, rule in enumerate(route["spec"]["rules"]):
            for target in route_targets(route, number):
                if flaw := target.flaw(self.api):
                    yield _not_resolved(flaw, target.namespace, target.name)
            if any(it["type"] == "ExtensionRef" for it in rule.get("filters", ())):
                yield "ResolvedRefs", "False", "InvalidKind", "This controller has no extension filters"

    def _report_gateway(self, gateway: Json, attached: Counter[tuple[str, str]]) -> None:
        others = (it for it in self.api.store.of_kind(GATEWAY).values() if key_of(it) != key_of(gateway))
        wanted = next((it.get("value", "") for it in gateway["spec"].get("addresses", ())), "")
        taken, listeners = set(map(proxies.gateway_address, others)), listeners_of(gateway)
        address = address_from(GATEWAY_RANGE, taken, proxies.gateway_address(gateway), wanted)
        broken = [it.spec["name"] for it in listeners if not it.works(self.api)]
        accepted = ("Accepted", "True", "Accepted", "The Gateway is accepted")
        programmed = ("Programmed", "True", "Programmed", "The Gateway is programmed")
        if broken:
            message = f"These listeners are not valid: {', '.join(broken)}"
            accepted = ("Accepted", str(len(broken) < len(listeners)), "ListenersNotValid", message)
        if len(broken) == len(listeners):
            programmed = ("Programmed", "False", "Invalid", "No listener is valid")
        elif not address:
            reason = "AddressNotUsable" if wanted else "AddressNotAssigned"
            programmed = ("Programmed", "False", reason, f"No such address is free in {GATEWAY_RANGE}")
        status: Json = {"addresses": [{"type": "IPAddress", "value": address}]} if address else {}
        status["conditions"] = self._conditions(gateway, gateway.get("status"), [accepted, programmed])
        status["listeners"] = [self._listener(it, attached[key_of(gateway), it.spec["name"]]) for it in listeners]
        self.api.update_status(gateway, status)

    def _listener(self, listener: Listener, routes: int) -> Json:
        gateway, name = listener.gateway, listener.spec["name"]
        accepted = ("Accepted", "True", "Accepted", "The listener is accepted")
        programmed = ("Programmed", "True", "Programmed", "The listener is programmed")
        conflicted, resolved = ("Conflicted", "False", "NoConflicts", "No conflicts"), _RESOLVED
        if not listener.is_supported:
            accepted = ("Accepted", "False", "UnsupportedProtocol", "Only HTTP and HTTPS are simulated here")
        if listener.is_conflicted:
            conflicted = ("Conflicted", "True", "ProtocolConflict", "HTTP and HTTPS cannot share a port")
            accepted = ("Accepted", "False", *conflicted[2:])
        if not listener.works(self.api):
            programmed = ("Programmed", "False", "Invalid", "The listener is not valid")
        if (flaw := listener.certificate_flaw(self.api))[0]:
            resolved = _not_resolved(*flaw)
        elif any(kind != ROUTE_KIND for kind in listener.route_kinds):
            resolved = ("ResolvedRefs", "False", "InvalidRouteKinds", "Only HTTPRoute is simulated here")
        before = next((it for it in dig(gateway, "status", "listeners", default=()) if it["name"] == name), None)
        return {
            "name": name,
            "attachedRoutes": routes,
            "supportedKinds": [ROUTE_KIND] if listener.is_supported and ROUTE_KIND in listener.route_kinds else [],
            "conditions": self._conditions(gateway, before, [accepted, programmed, resolved, conflicted]),
        }

    def _conditions(self, obj: Json, before: Json | None, verdicts: Iterable[Verdict]) -> list[Json]:
        """`before` is the part of the status that has held them so far."""
        now, seen = self.api.clock.timestamp(), {"observedGeneration": obj["metadata"]["generation"]}
        conditions = (dict(zip(("type", "status", "reason", "message"), it, strict=True)) for it in verdicts)
        return [stamped({"status": before or {}}, condition | seen, now) for condition in conditions]


def _not_resolved(flaw: str, namespace: str, name: str) -> Verdict:
    reason, message = _FLAWS[flaw]
    return "ResolvedRefs", "False", reason, message.format(namespace, name)
