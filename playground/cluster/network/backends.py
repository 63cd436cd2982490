"""Where a Service leads, as kube-proxy and cluster DNS read it from EndpointSlices."""

from collections.abc import Iterable
from typing import NamedTuple, Self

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


class ServiceRules(NamedTuple):
    """What one node's kube-proxy has written into the kernel."""

    services: Iterable[Json]
    slices: Iterable[Json]

    @classmethod
    def current(cls, api: Reader) -> Self:
        return cls(api.store.of_kind("Service").values(), api.store.of_kind("EndpointSlice").values())

    def slices_of(self, service: Json) -> list[Json]:
        name, namespace = name_of(service), namespace_of(service)
        return [it for it in self.slices if labels_of(it).get(SERVICE_NAME) == name and namespace_of(it) == namespace]


def slices_of(api: Reader, service: Json) -> list[Json]:
    return ServiceRules.current(api).slices_of(service)


def backends_of(slices: Iterable[Json], service_port: Json) -> list[Backend]:
    """The endpoints behind one port of a Service, ready or not."""
    return [
        Backend(endpoint, port["port"])
        for each in slices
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
