"""How much of a quota an object uses. Amounts are quantities, so that they keep the notation they were written in."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

from playground.cluster.kinds.podspec.resources import qos_class
from playground.machinery.core.conditions import has_ended
from playground.machinery.core.pod_resources import pod_limits, pod_requests
from playground.machinery.core.pod_spec import all_containers
from playground.machinery.discovery import Resource
from playground.machinery.objects import Json, dig, kind_id
from playground.machinery.quantity import format_quantity, parse_quantity
from playground.machinery.selectors import matches_requirement

Usage = dict[str, str]

_COUNTED_BY_PLURAL = (
    "ConfigMap",
    "PersistentVolumeClaim",
    "ReplicationController",
    "ResourceQuota",
    "Secret",
    "Service",
)
_COMPUTE = ("cpu", "memory", "ephemeral-storage")
_CLASS_SUFFIX = ".storageclass.storage.k8s.io/"


def add(first: str, second: str, sign: int = 1) -> str:
    amount = parse_quantity(first)
    return format_quantity(amount + sign * parse_quantity(second), (first if amount else second).endswith("i"))


def total(usages: Iterable[Mapping[str, str]], start: Mapping[str, str]) -> Usage:
    """Only the resources in `start` are summed."""
    sums = dict(start)
    for usage in usages:
        sums |= {name: add(sums[name], amount) for name, amount in usage.items() if name in sums}
    return sums


def kind_using(name: str, resources: Iterable[Resource]) -> str | None:
    """The kind whose objects use one of a quota's resources, or None if nothing tracks it."""
    for resource in resources:
        kind = resource.kind_id
        if name == f"count/{resource.qualified_plural}" or (kind in _COUNTED_BY_PLURAL and name == resource.plural):
            return kind if resource.namespaced and kind != "Event" else None
    if name.startswith("services."):
        return "Service"
    if name == "requests.storage" or _CLASS_SUFFIX in name:
        return "PersistentVolumeClaim"
    return "Pod" if "/" not in name or name.startswith("requests.") else None


def usage_of(resource: Resource, obj: Json) -> Usage:
    kind = resource.kind_id
    usage = {f"count/{resource.qualified_plural}": "1"} | ({resource.plural: "1"} if kind in _COUNTED_BY_PLURAL else {})
    if kind == "Pod" and not has_ended(obj):
        return usage | _pod_usage(obj)
    if kind == "Service":
        return usage | _service_usage(obj["spec"])
    if kind == "PersistentVolumeClaim":
        own = {resource.plural: "1", "requests.storage": dig(obj, "spec", "resources", "requests", "storage")}
        storage_class = obj["spec"].get("storageClassName", "")
        return usage | own | {f"{storage_class}{_CLASS_SUFFIX}{name}": amount for name, amount in own.items()}
    return usage


def in_scope(quota: Json, obj: Json) -> bool:
    spec = quota["spec"]
    requirements = [{"scopeName": scope, "operator": "Exists"} for scope in spec.get("scopes", ())]
    requirements += dig(spec, "scopeSelector", "matchExpressions", default=[])
    return all(_meets(requirement, obj) for requirement in requirements)


def pod_amounts(pod: Json, side: str) -> Usage:
    """A pod's `requests` or `limits` as a whole."""
    holders = [pod["spec"], *all_containers(pod["spec"])]
    amounts = {}
    for name, number in (pod_requests(pod) if side == "requests" else pod_limits(pod)).items():
        first = next(filter(None, (dig(holder, "resources", side, name) for holder in holders)), "")
        amounts[name] = format_quantity(Fraction(number, 1000 if name == "cpu" else 1), first.endswith("i"))
    return amounts


def _pod_usage(pod: Json) -> Usage:
    usage = {"pods": "1"}
    for name, amount in pod_amounts(pod, "requests").items():
        usage[f"requests.{name}"] = amount
        if "/" not in name:
            usage[name] = amount
    return usage | {f"limits.{name}": n for name, n in pod_amounts(pod, "limits").items() if name in _COMPUTE}


def _service_usage(spec: Json) -> Usage:
    ports, is_balancer = spec.get("ports", ()), spec["type"] == "LoadBalancer"
    all_ports = spec["type"] == "NodePort" or (is_balancer and spec.get("allocateLoadBalancerNodePorts", True))
    node_ports = sum(1 for port in ports if all_ports or port.get("nodePort"))
    return {"services.loadbalancers": str(int(is_balancer)), "services.nodeports": str(node_ports)}


def _meets(requirement: Json, obj: Json) -> bool:
    scope, spec = requirement["scopeName"], obj.get("spec", {})
    if kind_id(obj) != ("PersistentVolumeClaim" if scope == "VolumeAttributesClass" else "Pod"):
        return False
    if scope.endswith("Class"):
        name = spec.get("priorityClassName") or spec.get("volumeAttributesClassName")
        return matches_requirement(requirement | {"key": scope}, {scope: name} if name else {})
    if scope == "CrossNamespacePodAffinity":
        return any(term.keys() & {"namespaces", "namespaceSelector"} for term in _affinity_terms(spec))
    holds = "activeDeadlineSeconds" in spec if scope.endswith("Terminating") else qos_class(spec) == "BestEffort"
    return holds != str(scope).startswith("Not")


def _affinity_terms(spec: Json) -> list[Json]:
    return [
        term.get("podAffinityTerm", term)
        for side in ("podAffinity", "podAntiAffinity")
        for terms in dig(spec, "affinity", side, default={}).values()
        for term in terms
    ]
