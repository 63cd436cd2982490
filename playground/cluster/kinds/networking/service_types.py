"""What a Service's spec needs, given its type."""

from playground.machinery.objects import Json


def is_headless(spec: Json) -> bool:
    return spec.get("clusterIP") == "None"


def needs_cluster_ip(spec: Json) -> bool:
    return bool(spec["type"] != "ExternalName")


def needs_node_ports(spec: Json) -> bool:
    return spec["type"] in ("NodePort", "LoadBalancer")


def needs_health_check(spec: Json) -> bool:
    return (spec["type"], spec.get("externalTrafficPolicy")) == ("LoadBalancer", "Local")


def is_externally_accessible(spec: Json) -> bool:
    return needs_node_ports(spec) or (spec["type"] == "ClusterIP" and "externalIPs" in spec)


def node_ports(spec: Json) -> set[int]:
    return {port["nodePort"] for port in spec.get("ports", ()) if "nodePort" in port}
