"""ServiceCIDR and IPAddress, which show the addresses that Services may have and those that they do have."""

from collections.abc import Mapping
from ipaddress import IPv4Network

from playground.cluster.apiserver.deletion import without_finalizer
from playground.cluster.apiserver.store import Store
from playground.cluster.apiserver.strategy import age_of, columns
from playground.cluster.kinds.networking.syntax import family_of, validate_cidr, validate_ip
from playground.cluster.kinds.shared import WithSharedObjects, birth_of, stamped
from playground.machinery.field import Errors, immutable, items, required
from playground.machinery.objects import Json, is_terminating, name_of, namespace_of

READY = {"type": "Ready", "status": "True", "reason": "", "message": "Kubernetes Service CIDR is ready"}
_FIRST_RANGE = "10.96.0.0/12"
_FINALIZER = "networking.k8s.io/service-cidr-finalizer"
_LABELS = {"ipaddress.kubernetes.io/ip-family": "IPv4", "ipaddress.kubernetes.io/managed-by": "ipallocator.k8s.io"}


def service_ranges(store: Store) -> list[IPv4Network]:
    """The first is the cluster's own, which cannot go away."""
    added = (it for it in store.of_kind("ServiceCIDR").values() if not is_terminating(it))
    cidrs = (cidr for it in added for cidr in it["spec"]["cidrs"] if ":" not in cidr)
    return [IPv4Network(cidr, strict=False) for cidr in dict.fromkeys((_FIRST_RANGE, *cidrs))]


class ServiceCIDR(WithSharedObjects):
    columns = columns("NAME", "CIDRS", "AGE")
    subresources = ("status",)

    def row(self, obj: Json, now_ms: int) -> list[str]:
        return [name_of(obj), ",".join(obj["spec"]["cidrs"]), age_of(obj, now_ms)]

    def first_objects(self, store: Store) -> Mapping[str, Json]:
        status = {"conditions": [READY | {"lastTransitionTime": birth_of(store)}]}
        obj = self.new("kubernetes", spec={"cidrs": [_FIRST_RANGE]}, status=status)
        self.prepare_for_create(obj)
        return {"/kubernetes": stamped(obj, birth_of(store))}

    def prepare_for_create(self, obj: Json) -> None:
        obj["metadata"]["finalizers"] = sorted({*obj["metadata"].get("finalizers", ()), _FINALIZER})

    def prepare_for_deletion(self, obj: Json) -> Json:
        """The range that Services have their addresses from is held for them."""
        return obj if name_of(obj) == "kubernetes" else without_finalizer(obj, _FINALIZER)

    def validate(self, obj: Json) -> Errors:
        if "cidrs" not in obj["spec"]:
            yield required("spec.cidrs", "at least one CIDR required")
        for cidr, at in items(obj["spec"], "cidrs", "spec"):
            yield from validate_cidr(cidr, at)

    def validate_update(self, obj: Json, old: Json) -> Errors:
        return immutable("spec.cidrs", obj["spec"].get("cidrs"), old["spec"]["cidrs"])


class IPAddress(WithSharedObjects):
    columns = columns("NAME", "PARENTREF")

    def row(self, obj: Json, now_ms: int) -> list[str]:
        parent = obj["spec"]["parentRef"]
        resource = ".".join(filter(None, (parent["resource"], parent.get("group"))))
        return [name_of(obj), "/".join(filter(None, (resource.lower(), parent.get("namespace"), parent["name"])))]

    def first_objects(self, store: Store) -> Mapping[str, Json]:
        addresses = {}
        for service in store.of_kind("Service").values():
            if family_of(address := service["spec"].get("clusterIP", "")):
                parent = {"name": name_of(service), "namespace": namespace_of(service), "resource": "services"}
                obj = self.new(address, spec={"parentRef": parent})
                obj["metadata"]["labels"] = _LABELS
                addresses[f"/{address}"] = stamped(obj, service["metadata"]["creationTimestamp"])
        return addresses

    def name_errors(self, name: str) -> list[str]:
        return [error.message.partition('": ')[2] for error in validate_ip(name, "")]

    def validate(self, obj: Json) -> Errors:
        if not any((parent := obj["spec"].get("parentRef") or {}).values()):
            yield required("spec.parentRef")
        else:
            yield from (required(f"spec.parentRef.{key}") for key in ("resource", "name") if not parent[key])
