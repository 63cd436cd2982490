"""The kinds that CSI drivers use. They are stored, and no driver acts on them."""

from collections.abc import Mapping

from playground.cluster.apiserver.deletion import without_finalizer
from playground.cluster.apiserver.store import Store
from playground.cluster.apiserver.strategy import UNSET, Strategy, age_of, columns
from playground.cluster.kinds.shared import WithSharedObjects, stamped
from playground.cluster.network.addresses import has_system_pods
from playground.machinery import field
from playground.machinery.field import Errors, each_invalid, forbidden, immutable, items, required
from playground.machinery.go.golang import format_value
from playground.machinery.names import dns_subdomain_errors
from playground.machinery.objects import Json, name_of, uid_of

_DRIVER_DEFAULTS = {
    "attachRequired": True,
    "fsGroupPolicy": "ReadWriteOnceWithFSType",
    **dict.fromkeys(("podInfoOnMount", "requiresRepublish", "seLinuxMount", "storageCapacity"), False),
}
_PROTECTION = "kubernetes.io/vac-protection"


class CSIDriver(Strategy):
    columns = columns(
        "NAME",
        "ATTACHREQUIRED",
        "PODINFOONMOUNT",
        "STORAGECAPACITY",
        "TOKENREQUESTS",
        "REQUIRESREPUBLISH",
        "MODES",
        "AGE",
    )

    def row(self, obj: Json, now_ms: int) -> list[str]:
        spec = obj["spec"]
        return [
            name_of(obj),
            *(format_value(spec[key]) for key in ("attachRequired", "podInfoOnMount", "storageCapacity")),
            ",".join(each["audience"] for each in spec["tokenRequests"]) if "tokenRequests" in spec else UNSET,
            format_value(spec["requiresRepublish"]),
            ",".join(spec["volumeLifecycleModes"]),
            age_of(obj, now_ms),
        ]

    def set_defaults(self, obj: Json) -> None:
        obj["spec"] = _DRIVER_DEFAULTS | {"volumeLifecycleModes": ["Persistent"]} | obj["spec"]

    def validate(self, obj: Json) -> Errors:
        spec = obj["spec"]
        yield from field.one_of(
            "spec.fsGroupPolicy", spec["fsGroupPolicy"], ("File", "None", "ReadWriteOnceWithFSType")
        )
        for mode in spec["volumeLifecycleModes"]:
            yield from field.one_of("spec.volumeLifecycleModes", mode, ("Persistent", "Ephemeral"))

    def validate_update(self, obj: Json, old: Json) -> Errors:
        yield from self.validate(obj)
        for key, shown in (("attachRequired", "attachedRequired"), ("volumeLifecycleModes", "volumeLifecycleModes")):
            yield from immutable(f"spec.{shown}", obj["spec"][key], old["spec"][key])


class CSINode(WithSharedObjects):
    columns = columns("NAME", "DRIVERS", "AGE")

    def row(self, obj: Json, now_ms: int) -> list[str]:
        return [name_of(obj), str(len(obj["spec"]["drivers"] or ())), age_of(obj, now_ms)]

    def first_objects(self, store: Store) -> Mapping[str, Json]:
        """Each real kubelet registers one."""
        nodes = store.of_kind("Node") if has_system_pods(store) else {}
        return {key: self._of(node) for key, node in nodes.items()}

    def _of(self, node: Json) -> Json:
        owner = {"apiVersion": "v1", "kind": "Node", "name": name_of(node), "uid": uid_of(node)}
        obj = self.new(name_of(node), spec={"drivers": None})
        obj["metadata"]["ownerReferences"] = [owner]
        return stamped(obj, node["metadata"]["creationTimestamp"])

    def validate(self, obj: Json) -> Errors:
        for driver, at in items(obj["spec"], "drivers", "spec"):
            yield from (required(f"{at}.{key}") for key in ("name", "nodeID") if not driver[key])


class CSIStorageCapacity(Strategy):
    columns = columns("NAME", "CREATED AT")

    def row(self, obj: Json, now_ms: int) -> list[str]:
        return [name_of(obj), obj["metadata"]["creationTimestamp"]]

    def validate(self, obj: Json) -> Errors:
        return each_invalid("storageClassName", obj["storageClassName"], dns_subdomain_errors(obj["storageClassName"]))


class VolumeAttachment(Strategy):
    columns = columns("NAME", "ATTACHER", "PV", "NODE", "ATTACHED", "AGE")
    subresources = ("status",)

    def row(self, obj: Json, now_ms: int) -> list[str]:
        spec, attached = obj["spec"], format_value(obj["status"]["attached"])
        volume = spec["source"].get("persistentVolumeName", "")
        return [name_of(obj), spec["attacher"], volume, spec["nodeName"], attached, age_of(obj, now_ms)]

    def validate(self, obj: Json) -> Errors:
        spec = obj["spec"]
        if not spec["attacher"]:
            yield required("spec.attacher")
        if not spec["source"]:
            yield required("spec.source", "must specify exactly one of inlineVolumeSpec and persistentVolumeName")
        for key in ("nodeName", "attacher"):
            yield from each_invalid(f"spec.{key}", spec[key], dns_subdomain_errors(spec[key]))

    def validate_update(self, obj: Json, old: Json) -> Errors:
        return immutable("spec", obj["spec"], old["spec"])


class VolumeAttributesClass(Strategy):
    columns = columns("NAME", "DRIVERNAME", "AGE")

    def row(self, obj: Json, now_ms: int) -> list[str]:
        return [name_of(obj), obj["driverName"], age_of(obj, now_ms)]

    def prepare_for_create(self, obj: Json) -> None:
        obj["metadata"]["finalizers"] = [*{*obj["metadata"].get("finalizers", ())} - {_PROTECTION}, _PROTECTION]
        obj["metadata"]["finalizers"].sort()

    def prepare_for_deletion(self, obj: Json) -> Json:
        return without_finalizer(obj, _PROTECTION)

    def validate(self, obj: Json) -> Errors:
        if not obj["driverName"]:
            yield required("driverName")
        if "parameters" not in obj:
            yield required("parameters", "must contain at least one key/value pair")

    def validate_update(self, obj: Json, old: Json) -> Errors:
        changed = (key for key in ("driverName", "parameters") if obj.get(key) != old.get(key))
        return (forbidden(key, f"updates to {key} are forbidden.") for key in changed)
