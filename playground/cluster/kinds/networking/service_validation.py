"""Validation of a Service's spec."""

from playground.cluster.kinds.networking import syntax
from playground.cluster.kinds.networking.service_types import (
    is_externally_accessible,
    is_headless,
    needs_health_check,
    needs_node_ports,
)
from playground.machinery.field import Errors, duplicate, each_invalid, forbidden, invalid, items, one_of, required
from playground.machinery.metadata import validate_labels
from playground.machinery.names import dns_label_errors, dns_subdomain_errors, port_errors, qualified_name_errors
from playground.machinery.objects import Json, dig

_LONGEST_AFFINITY_SECONDS = 86400
_TRAFFIC_POLICIES = ("Cluster", "Local")
_ONLY_LOAD_BALANCERS = "may only be used when `type` is 'LoadBalancer'"


def validate_service(spec: Json) -> Errors:
    if "ports" not in spec and not is_headless(spec) and spec["type"] != "ExternalName":
        yield required("spec.ports")
    if needs_node_ports(spec) and is_headless(spec):
        yield invalid("spec.clusterIPs[0]", "None", f"may not be set to 'None' for {spec['type']} services")
    if spec["type"] == "ExternalName":
        yield from _validate_external_name(spec)
    yield from _validate_ports(spec)
    yield from validate_labels(spec.get("selector"), "spec.selector")
    yield from _validate_affinity(spec)
    for address, path in items(spec, "externalIPs", "spec"):
        yield from syntax.validate_endpoint_ip(address, path)
    yield from one_of("spec.type", spec["type"], ("ClusterIP", "ExternalName", "LoadBalancer", "NodePort"))
    yield from _validate_port_numbers(spec)
    yield from _validate_load_balancer(spec)
    yield from _validate_traffic(spec)


def validate_cluster_ips(spec: Json) -> Errors:
    addresses, families = spec.get("clusterIPs", []), spec.get("ipFamilies", [])
    if "clusterIP" not in spec and addresses:
        yield invalid("spec.clusterIPs", addresses, "must be empty when `clusterIP` is not specified")
    elif addresses and addresses[0] != spec["clusterIP"]:
        yield invalid("spec.clusterIPs", addresses, "first value must match `clusterIP`")
    for index, family in enumerate(families):
        yield from one_of(f"spec.ipFamilies[{index}]", family, ("IPv4", "IPv6"))
        if families.index(family) < index:
            yield duplicate(f"spec.ipFamilies[{index}]", family)
    yield from one_of(
        "spec.ipFamilyPolicy", spec["ipFamilyPolicy"], ("PreferDualStack", "RequireDualStack", "SingleStack")
    )
    if addresses[:1] == ["None"]:
        if len(addresses) > 1:
            yield invalid("spec.clusterIPs", addresses, "'None' must be the first and only value")
        return
    for address, path in items(spec, "clusterIPs", "spec"):
        yield from syntax.validate_ip(address, path)
    found = [syntax.family_of(address) for address in addresses]
    if len(found) > 2:
        yield invalid("spec.clusterIPs", addresses, "may only hold up to 2 values")
    if all(found):
        if len(found) > 1 and len(set(found)) == 1:
            yield invalid("spec.clusterIPs", addresses, "may specify no more than one IP for each IP family")
        for index, (address, family) in enumerate(zip(addresses, families, strict=False)):
            if family in ("IPv4", "IPv6") and family != found[index]:
                why = f"expected an {family} value as indicated by `ipFamilies[{index}]`"
                yield invalid(f"spec.clusterIPs[{index}]", address, why)


def _validate_external_name(spec: Json) -> Errors:
    for key in ("clusterIPs", "ipFamilies", "ipFamilyPolicy"):
        if key in spec:
            yield forbidden(f"spec.{key}", "may not be set for ExternalName services")
    if name := spec.get("externalName", "").removesuffix("."):
        yield from each_invalid("spec.externalName", name, dns_subdomain_errors(name))
    else:
        yield required("spec.externalName")


def _validate_ports(spec: Json) -> Errors:
    names = set()
    for port, path in items(spec, "ports", "spec"):
        if name := port.get("name"):
            yield from each_invalid(f"{path}.name", name, dns_label_errors(name))
            if name in names:
                yield duplicate(f"{path}.name", name)
            names.add(name)
        elif len(spec["ports"]) > 1:
            yield required(f"{path}.name")
        yield from each_invalid(f"{path}.port", port["port"], port_errors(port["port"]))
        yield from syntax.validate_protocol(port, path)
        yield from each_invalid(f"{path}.targetPort", port["targetPort"], port_errors(port["targetPort"]))
        yield from syntax.validate_app_protocol(port, path)


def _validate_port_numbers(spec: Json) -> Errors:
    exposed = [(port, f"{path}.nodePort") for port, path in items(spec, "ports", "spec") if "nodePort" in port]
    if spec["type"] == "ClusterIP":
        yield from (forbidden(path, "may not be used when `type` is 'ClusterIP'") for _, path in exposed)
    seen = set()
    for port, path in exposed:
        if (key := ("nodePort", port["protocol"], port["nodePort"])) in seen:
            yield duplicate(path, port["nodePort"])
        seen.add(key)
    for port, path in items(spec, "ports", "spec"):
        if (key := ("port", port["protocol"], port["port"])) in seen:
            shown = {"Name": "", "Protocol": port["protocol"], "AppProtocol": None, "Port": port["port"]}
            yield duplicate(path, shown | {"TargetPort": 0, "NodePort": 0})
        seen.add(key)


def _validate_affinity(spec: Json) -> Errors:
    yield from one_of("spec.sessionAffinity", spec["sessionAffinity"], ("ClientIP", "None"))
    seconds = dig(spec, "sessionAffinityConfig", "clientIP", "timeoutSeconds")
    if spec["sessionAffinity"] == "ClientIP" and not 0 < seconds <= _LONGEST_AFFINITY_SECONDS:
        why = f"must be greater than 0 and less than {_LONGEST_AFFINITY_SECONDS}"
        yield invalid("spec.sessionAffinityConfig.clientIP.timeoutSeconds", seconds, why)


def _validate_load_balancer(spec: Json) -> Errors:
    is_balanced = spec["type"] == "LoadBalancer"
    if "loadBalancerSourceRanges" in spec and not is_balanced:
        yield forbidden("spec.LoadBalancerSourceRanges", _ONLY_LOAD_BALANCERS)
    for index, cidr in enumerate(spec.get("loadBalancerSourceRanges", ())):
        yield from syntax.validate_cidr(cidr.strip(), f"spec.LoadBalancerSourceRanges[{index}]")
    for key in ("allocateLoadBalancerNodePorts", "loadBalancerClass"):
        if key in spec and not is_balanced:
            yield forbidden(f"spec.{key}", _ONLY_LOAD_BALANCERS)
    if is_balanced and (name := spec.get("loadBalancerClass")) is not None:
        yield from each_invalid("spec.loadBalancerClass", name, qualified_name_errors(name))


def _validate_traffic(spec: Json) -> Errors:
    policy = spec.get("externalTrafficPolicy")
    if is_externally_accessible(spec):
        yield from one_of("spec.externalTrafficPolicy", policy, _TRAFFIC_POLICIES)
    elif policy:
        yield invalid("spec.externalTrafficPolicy", policy, "may only be set for externally-accessible services")
    if "healthCheckNodePort" in spec and not needs_health_check(spec):
        why = "may only be set when `type` is 'LoadBalancer' and `externalTrafficPolicy` is 'Local'"
        yield invalid("spec.healthCheckNodePort", spec["healthCheckNodePort"], why)
    yield from one_of("spec.internalTrafficPolicy", spec.get("internalTrafficPolicy"), _TRAFFIC_POLICIES)
    yield from one_of(
        "spec.trafficDistribution", spec.get("trafficDistribution"), ("PreferClose", "PreferSameZone", "PreferSameNode")
    )
