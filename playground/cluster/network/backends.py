"""Where a Service leads, as kube-proxy and cluster DNS read it from EndpointSlices."""

from typing import NamedTuple

from playground.cluster.apiserver.reader import Reader
from playground.machinery.core.services import is_ready
from playground.machinery.core.well_known import SERVICE_NAME, ZONE
from playground.machinery.objects import Json, dig, labels_of, name_of, namespace_of


class Backend(NamedTuple):
    endpoint: Json
    port: int

    @property
    def address(self) -> str:
        address: str = self.endpoint["addresses"][0]
        return address


def slices_of(api: Reader, service: Json) -> list[Json]:
    name, namespace, slices = name_of(service), namespace_of(service), api.store.of_kind("EndpointSlice").values()
    return [each for each in slices if labels_of(each).get(SERVICE_NAME) == name and namespace_of(each) == namespace]


def backends_of(api: Reader, service: Json, service_port: Json) -> list[Backend]:
    """The endpoints behind one port of a Service, ready or not."""
    return [
        Backend(endpoint, port["port"])
        for each in slices_of(api, service)
        if each["addressType"] == "IPv4"
        for port in each["ports"] or ()
        if "port" in port
        and (port["name"], port["protocol"]) == (service_port.get("name", ""), service_port["protocol"])
        for endpoint in each["endpoints"] or ()
    ]


def usable(backends: list[Backend]) -> list[Backend]:
    """The ready ones; failing that, those that still serve while they terminate."""
    return [each for each in backends if is_ready(each.endpoint)] or [
        each
        for each in backends
        if dig(each.endpoint, "conditions", "terminating") and dig(each.endpoint, "conditions", "serving", default=True)
    ]


def preferred(backends: list[Backend], node: Json | None) -> list[Backend]:
    """Those that are hinted for a node or else for its zone, provided that all of them carry such hints."""
    zone = labels_of(node or {}).get(ZONE)
    for key, name in (("forNodes", dig(node, "metadata", "name")), ("forZones", zone)):
        hints = [dig(each.endpoint, "hints", key, default=()) for each in backends]
        near = [each for each, hinted in zip(backends, hints, strict=True) if {"name": name} in hinted]
        if near and all(hints):
            return near
    return backends
