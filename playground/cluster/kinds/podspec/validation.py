"""Validation of a pod spec, in the real server's order."""

import re

from playground.cluster.kinds.networking.syntax import validate_ip
from playground.cluster.kinds.podspec import scheduling
from playground.cluster.kinds.podspec.containers import validate_containers
from playground.cluster.kinds.podspec.resources import validate_pod_resources
from playground.cluster.kinds.podspec.security import validate_host_namespaces, validate_pod_security
from playground.cluster.kinds.podspec.volumes import validate_volumes
from playground.machinery import field
from playground.machinery.core.well_known import DELETION_COST
from playground.machinery.field import Errors, each_invalid, invalid, items, required
from playground.machinery.metadata import validate_labels
from playground.machinery.names import dns_label_errors, dns_subdomain_errors, range_errors, search_domain_errors
from playground.machinery.objects import Json, annotations_of

_DNS_POLICIES = ("ClusterFirstWithHostNet", "ClusterFirst", "Default", "None")


def validate_pod_spec(spec: Json, path: str) -> Errors:
    volume_errors, volumes = validate_volumes(spec, path)
    yield from volume_errors
    yield from validate_containers(spec, volumes, path)
    if "resources" in spec:
        yield from validate_pod_resources(spec, path)
    yield from _validate_host_network(spec, path)
    yield from field.one_of(f"{path}.restartPolicy", spec["restartPolicy"], ("Always", "OnFailure", "Never"))
    yield from field.one_of(f"{path}.dnsPolicy", spec["dnsPolicy"], _DNS_POLICIES)
    yield from validate_labels(spec.get("nodeSelector"), f"{path}.nodeSelector")
    yield from validate_pod_security(spec, path)
    yield from scheduling.validate_affinity(spec.get("affinity", {}), f"{path}.affinity")
    yield from _validate_dns_config(spec, f"{path}.dnsConfig")
    yield from scheduling.validate_gates(spec, path)
    yield from scheduling.validate_spread(spec, path)
    yield from validate_host_namespaces(spec, path)
    yield from _validate_references(spec, path, "serviceAccountName", "nodeName")
    if (seconds := spec.get("activeDeadlineSeconds")) is not None:
        yield from each_invalid(f"{path}.activeDeadlineSeconds", seconds, range_errors(seconds, 1, 2**31 - 1))
    for key in ("hostname", "subdomain"):
        if key in spec:
            yield from each_invalid(f"{path}.{key}", spec[key], dns_label_errors(spec[key]))
    yield from scheduling.validate_tolerations(spec, path)
    for alias, at in items(spec, "hostAliases", path):
        yield from validate_ip(alias["ip"], f"{at}.ip")
        for name, name_at in items(alias, "hostnames", at):
            yield from each_invalid(name_at, name, dns_subdomain_errors(name))
    yield from _validate_references(spec, path, "priorityClassName", "runtimeClassName")
    yield from field.one_of(f"{path}.preemptionPolicy", spec.get("preemptionPolicy"), ("PreemptLowerPriority", "Never"))
    if "os" in spec:
        name = spec["os"]["name"]
        yield from field.one_of(f"{path}.os", name, ("linux", "windows")) if name else [required(f"{path}.os.name")]


def validate_pod_annotations(pod: Json, path: str) -> Errors:
    cost = annotations_of(pod).get(DELETION_COST, "0")
    if not re.fullmatch("0|-?[1-9][0-9]{0,9}", cost) or not -(2**31) <= int(cost) < 2**31:
        yield invalid(f"{path}[{DELETION_COST}]", cost, "must be a 32bit integer")


def _validate_references(spec: Json, path: str, *keys: str) -> Errors:
    for key in keys:
        if key in spec:
            yield from each_invalid(f"{path}.{key}", spec[key], dns_subdomain_errors(spec[key]))


def _validate_host_network(spec: Json, path: str) -> Errors:
    for container, container_at in items(spec, "containers", path) if spec.get("hostNetwork") else ():
        for port, at in items(container, "ports", container_at):
            if port.get("hostPort") not in (None, port["containerPort"]):
                yield invalid(
                    f"{at}.hostPort", port["hostPort"], "must match `containerPort` when `hostNetwork` is true"
                )


def _validate_dns_config(spec: Json, path: str) -> Errors:
    config = spec.get("dnsConfig", {})
    if spec["dnsPolicy"] == "None":
        if "dnsConfig" not in spec:
            yield required(path, "must provide `dnsConfig` when `dnsPolicy` is None")
        elif "nameservers" not in config:
            yield required(f"{path}.nameservers", "must provide at least one DNS nameserver when `dnsPolicy` is None")
            return
    if len(config.get("nameservers", ())) > 3:
        yield invalid(f"{path}.nameservers", config["nameservers"], "must not have more than 3 nameservers")
    for address, at in items(config, "nameservers", path):
        yield from validate_ip(address, at)
    if len(config.get("searches", ())) > 32:
        yield invalid(f"{path}.searches", config["searches"], "must not have more than 32 search paths")
    for search, at in items(config, "searches", path):
        if search != ".":
            domain = search.removesuffix(".")
            yield from each_invalid(at, domain, search_domain_errors(domain))
    for option, at in items(config, "options", path):
        if "name" not in option:
            yield required(at, "must not be empty")
