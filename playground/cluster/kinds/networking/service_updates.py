"""What an update of a Service keeps, drops and may not change."""

from playground.cluster.kinds.networking.service_types import (
    is_externally_accessible,
    is_headless,
    needs_cluster_ip,
    needs_health_check,
    needs_node_ports,
    node_ports,
)
from playground.machinery.field import Errors, forbidden, invalid
from playground.machinery.objects import Json

_SET_ONCE = "may not change once set"


def keep_allocated(spec: Json, old: Json) -> None:
    """A manifest need not repeat what the server chose."""
    if needs_cluster_ip(spec) and needs_cluster_ip(old):
        spec.setdefault("clusterIP", old["clusterIP"])
        spec.setdefault("clusterIPs", old["clusterIPs"])
    if spec.get("clusterIP") != old.get("clusterIP") and spec.get("clusterIPs") == old.get("clusterIPs"):
        spec.pop("clusterIPs", None)
    if needs_node_ports(spec) and needs_node_ports(old):
        earlier, taken = {port.get("name"): port.get("nodePort") for port in old["ports"]}, node_ports(spec)
        for port in spec.get("ports", ()):
            if (number := earlier.get(port.get("name"))) and number not in taken:
                port.setdefault("nodePort", number)
    if needs_health_check(spec) and needs_health_check(old):
        spec.setdefault("healthCheckNodePort", old["healthCheckNodePort"])


def drop_unneeded(spec: Json, old: Json) -> None:
    """What the new type has no use for goes, unless the update itself sets it."""
    for needs, keys in (
        (needs_cluster_ip, ("clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy", "internalTrafficPolicy")),
        (needs_health_check, ("healthCheckNodePort",)),
        (_is_load_balancer, ("allocateLoadBalancerNodePorts", "loadBalancerClass")),
        (is_externally_accessible, ("externalTrafficPolicy",)),
    ):
        if needs(old) and not needs(spec):
            for key in keys:
                if spec.get(key) == old.get(key):
                    spec.pop(key, None)
    if needs_node_ports(old) and not needs_node_ports(spec) and node_ports(spec) <= node_ports(old):
        for port in spec.get("ports", ()):
            port.pop("nodePort", None)


def validate_changes(spec: Json, old: Json) -> Errors:
    if needs_cluster_ip(spec) and needs_cluster_ip(old):
        if spec["clusterIPs"][0] != old["clusterIPs"][0]:
            yield invalid("spec.clusterIPs[0]", spec["clusterIPs"], _SET_ONCE)
        if not (is_headless(spec) or is_headless(old)) and spec["ipFamilies"][0] != old["ipFamilies"][0]:
            yield invalid("spec.ipFamilies[0]", spec["ipFamilies"], _SET_ONCE)
    balancer_class = spec.get("loadBalancerClass")
    if _is_load_balancer(spec) and _is_load_balancer(old) and balancer_class != old.get("loadBalancerClass"):
        yield invalid("spec.loadBalancerClass", balancer_class, _SET_ONCE)
    is_checked = needs_health_check(spec) and needs_health_check(old)
    if is_checked and spec["healthCheckNodePort"] != old["healthCheckNodePort"]:
        yield forbidden("spec.healthCheckNodePort", "field is immutable")


def _is_load_balancer(spec: Json) -> bool:
    return bool(spec["type"] == "LoadBalancer")
