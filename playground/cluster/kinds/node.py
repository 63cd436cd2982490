from collections.abc import Mapping
from typing import ClassVar

from playground.cluster.apiserver.strategy import NONE, Strategy, age_of, columns
from playground.cluster.kinds.networking.syntax import validate_cidr
from playground.cluster.kinds.podspec.resources import validate_quantity
from playground.machinery import field
from playground.machinery.core.nodes import node_roles
from playground.machinery.core.taints import TAINT_EFFECTS
from playground.machinery.field import Errors, each_invalid, items
from playground.machinery.names import label_value_errors, qualified_name_errors
from playground.machinery.objects import Json, condition_of, dig, name_of


class Node(Strategy):
    columns = columns(
        *("NAME", "STATUS", "ROLES", "AGE", "VERSION"),
        wide=("INTERNAL-IP", "EXTERNAL-IP", "OS-IMAGE", "KERNEL-VERSION", "CONTAINER-RUNTIME"),
    )
    subresources = ("status",)
    keeps_status_on_create = True
    """A node registers itself with its status."""
    selectable_fields: ClassVar[Mapping[str, str]] = {"spec.unschedulable": "false"}

    def row(self, obj: Json, now_ms: int) -> list[str]:
        info = obj["status"]["nodeInfo"]
        addresses = {each["type"]: each["address"] for each in reversed(obj["status"].get("addresses", ()))}
        return [
            name_of(obj),
            node_status(obj),
            ",".join(node_roles(obj)) or NONE,
            age_of(obj, now_ms),
            info["kubeletVersion"],
            *(addresses.get(kind, NONE) for kind in ("InternalIP", "ExternalIP")),
            *(info[key] or "<unknown>" for key in ("osImage", "kernelVersion", "containerRuntimeVersion")),
        ]

    def set_defaults(self, obj: Json) -> None:
        if "capacity" in obj["status"]:
            obj["status"].setdefault("allocatable", obj["status"]["capacity"])
        spec = obj["spec"]
        if "podCIDRs" in spec:
            spec.setdefault("podCIDR", spec["podCIDRs"][0])
        if "podCIDR" in spec and spec["podCIDR"] != spec.get("podCIDRs", [""])[0]:
            spec["podCIDRs"] = [spec["podCIDR"]]

    def validate(self, obj: Json) -> Errors:
        seen = set()
        # The real server reports taints under `metadata`, where they once were.
        for taint, at in items(obj["spec"], "taints", "metadata"):
            key, value, effect = taint["key"], taint.get("value", ""), taint["effect"]
            yield from each_invalid(f"{at}.key", key, qualified_name_errors(key))
            if errors := label_value_errors(value):
                yield field.invalid(f"{at}.value", value, ";".join(errors))
            yield from (
                field.one_of(f"{at}.effect", effect, TAINT_EFFECTS) if effect else [field.required(f"{at}.effect")]
            )
            if (key, effect) in seen:
                shown = {"Key": key, "Value": value, "Effect": effect, "TimeAdded": taint.get("timeAdded")}
                yield field.duplicate(at, shown, "taints must be unique by key and effect pair")
            seen.add((key, effect))
        yield from self.validate_status(obj)
        for cidr, at in items(obj["spec"], "podCIDRs", "spec"):
            yield from validate_cidr(cidr, at)

    def validate_status(self, obj: Json) -> Errors:
        for key in ("capacity", "allocatable"):
            for name, text in obj["status"].get(key, {}).items():
                yield from validate_quantity(name, text, f"status.{key}.{name}")

    def validate_update(self, obj: Json, old: Json) -> Errors:
        yield from self.validate(obj)
        for key, what in (("podCIDRs", "podCIDR"), ("providerID", "providerID")):
            if key in old["spec"] and obj["spec"].get(key) != old["spec"][key]:
                yield field.forbidden(f"spec.{key}", f'node updates may not change {what} except from "" to valid')


def node_status(node: Json) -> str:
    """The STATUS column."""
    ready = dig(condition_of(node, "Ready"), "status")
    status = "Unknown" if ready is None else "Ready" if ready == "True" else "NotReady"
    return f"{status},SchedulingDisabled" if node["spec"].get("unschedulable") else status
