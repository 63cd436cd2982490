from collections.abc import Iterator, Mapping
from typing import ClassVar

from playground.cluster.apiserver.store import Store
from playground.cluster.apiserver.strategy import NONE, Strategy, age_of, columns
from playground.cluster.kinds.networking import allocation, service_updates
from playground.cluster.kinds.networking.service_types import is_externally_accessible, is_headless
from playground.cluster.kinds.networking.service_validation import validate_service
from playground.cluster.kinds.networking.syntax import cidr_warnings, validate_ip
from playground.machinery.core.services import load_balancer_addresses, load_balancer_points
from playground.machinery.dice import Dice
from playground.machinery.field import Errors, forbidden, items
from playground.machinery.names import dns_1035_label_errors
from playground.machinery.objects import Json, annotations_of, name_of
from playground.machinery.selectors import format_selector

_AFFINITY_SECONDS = 10800
_IGNORED_IF_HEADLESS = ("loadBalancerIP", "externalIPs")
_OLD_TOPOLOGY_ANNOTATION = "service.kubernetes.io/topology-aware-hints"


class Service(Strategy):
    columns = columns("NAME", "TYPE", "CLUSTER-IP", "EXTERNAL-IP", "PORT(S)", "AGE", wide=("SELECTOR",))
    subresources = ("status",)
    selectable_fields: ClassVar[Mapping[str, str]] = {"spec.clusterIP": "", "spec.type": ""}

    def row(self, obj: Json, now_ms: int) -> list[str]:
        spec = obj["spec"]
        ports = ",".join(map(_shown_port, spec.get("ports", ())))
        selector = format_selector({"matchLabels": spec.get("selector")})
        cells = spec.get("clusterIP"), _external_address(obj), ports, age_of(obj, now_ms), selector
        return [name_of(obj), spec["type"], *(cell or NONE for cell in cells)]

    def name_errors(self, name: str) -> list[str]:
        return dns_1035_label_errors(name)

    def set_defaults(self, obj: Json) -> None:
        spec = obj["spec"]
        spec.setdefault("type", "ClusterIP")
        if spec.setdefault("sessionAffinity", "None") == "None":
            spec.pop("sessionAffinityConfig", None)
        elif spec["sessionAffinity"] == "ClientIP":
            config = spec.setdefault("sessionAffinityConfig", {})
            config.setdefault("clientIP", {}).setdefault("timeoutSeconds", _AFFINITY_SECONDS)
        for port in spec.get("ports", ()):
            port.setdefault("protocol", "TCP")
            port["targetPort"] = port["targetPort"] or port["port"]
        if is_externally_accessible(spec):
            spec.setdefault("externalTrafficPolicy", "Cluster")
        if spec["type"] != "ExternalName":
            spec.setdefault("internalTrafficPolicy", "Cluster")
        if spec["type"] == "LoadBalancer":
            spec.setdefault("allocateLoadBalancerNodePorts", True)
            for point in load_balancer_points(obj):
                if "ip" in point:
                    point.setdefault("ipMode", "VIP")

    def assign(self, store: Store, dice: Dice, obj: Json, old: Json | None, *, dry_run: bool) -> None:
        if old:
            service_updates.keep_allocated(obj["spec"], old["spec"])
        allocation.allocate(store, dice, obj, old, dry_run=dry_run)

    def prepare_for_update(self, obj: Json, old: Json) -> None:
        service_updates.drop_unneeded(obj["spec"], old["spec"])
        if obj["spec"]["type"] != "LoadBalancer":
            obj["status"] = obj["status"] | {"loadBalancer": {}}

    def validate(self, obj: Json) -> Errors:
        return validate_service(obj["spec"])

    def validate_update(self, obj: Json, old: Json) -> Errors:
        yield from service_updates.validate_changes(obj["spec"], old["spec"])
        yield from validate_service(obj["spec"])

    def validate_status(self, obj: Json) -> Errors:
        if load_balancer_points(obj) and obj["spec"]["type"] != "LoadBalancer":
            yield forbidden("status.loadBalancer.ingress", "may only be used when `spec.type` is 'LoadBalancer'")
        else:
            yield from validate_load_balancer(obj)

    def warnings(self, obj: Json, old: Json | None) -> Iterator[str]:
        spec = obj["spec"]
        if _OLD_TOPOLOGY_ANNOTATION in annotations_of(obj):
            advice = "please use service.kubernetes.io/topology-mode instead"
            yield f"annotation {_OLD_TOPOLOGY_ANNOTATION} is deprecated, {advice}"
        if is_headless(spec):
            yield from (f"spec.{key} is ignored for headless services" for key in _IGNORED_IF_HEADLESS if key in spec)
            if spec["sessionAffinity"] != "None":
                yield "spec.SessionAffinity is ignored for headless services"
        for cidr, path in items(spec, "loadBalancerSourceRanges", "spec"):
            yield from cidr_warnings(cidr, path)
        if spec["type"] == "ExternalName" and "externalIPs" in spec:
            yield 'spec.externalIPs is ignored when spec.type is "ExternalName"'
        if spec["type"] != "ExternalName" and "externalName" in spec:
            yield 'spec.externalName is ignored when spec.type is not "ExternalName"'


def validate_load_balancer(obj: Json) -> Errors:
    for index, point in enumerate(load_balancer_points(obj)):
        if "ip" in point:
            yield from validate_ip(point["ip"], f"status.loadBalancer.ingress[{index}].ip")


def _shown_port(port: Json) -> str:
    node_port = f":{port['nodePort']}" if "nodePort" in port else ""
    return f"{port['port']}{node_port}/{port['protocol']}"


def _external_address(service: Json) -> str:
    spec = service["spec"]
    if spec["type"] == "ExternalName":
        return str(spec["externalName"])
    addresses = ",".join([*load_balancer_addresses(service), *spec.get("externalIPs", ())])
    return addresses or ("<pending>" if spec["type"] == "LoadBalancer" else "")
