"""The kinds of dynamic resource allocation. They are stored, and the scheduler allocates no device."""

from playground.cluster.apiserver.strategy import Strategy, age_of, columns
from playground.machinery import field
from playground.machinery.field import Errors, each_invalid, immutable, items, required
from playground.machinery.names import dns_label_errors
from playground.machinery.objects import Json, dig, is_terminating, name_of


class _Aged(Strategy):
    columns = columns("NAME", "AGE")

    def row(self, obj: Json, now_ms: int) -> list[str]:
        return [name_of(obj), age_of(obj, now_ms)]


class DeviceClass(_Aged):
    has_generation = True

    def validate(self, obj: Json) -> Errors:
        return (required(f"{at}.cel") for each, at in items(obj["spec"], "selectors", "spec") if "cel" not in each)


class ResourceClaimTemplate(_Aged):
    def set_defaults(self, obj: Json) -> None:
        _set_claim_defaults(obj["spec"]["spec"])

    def validate(self, obj: Json) -> Errors:
        return _validate_claim(obj["spec"]["spec"], "spec.spec")

    def validate_update(self, obj: Json, old: Json) -> Errors:
        return immutable("spec", obj["spec"], old["spec"])


class ResourceClaim(Strategy):
    columns = columns("NAME", "STATE", "AGE")
    subresources = ("status",)

    def row(self, obj: Json, now_ms: int) -> list[str]:
        status = obj["status"]
        states = {
            "deleted": is_terminating(obj),
            "allocated": "allocation" in status,
            "reserved": "reservedFor" in status,
        }
        return [name_of(obj), ",".join(filter(states.__getitem__, states)) or "pending", age_of(obj, now_ms)]

    def set_defaults(self, obj: Json) -> None:
        _set_claim_defaults(obj["spec"])

    def validate(self, obj: Json) -> Errors:
        return _validate_claim(obj["spec"], "spec")

    def validate_update(self, obj: Json, old: Json) -> Errors:
        return immutable("spec", obj["spec"], old["spec"])


class ResourceSlice(Strategy):
    columns = columns("NAME", "NODE", "DRIVER", "POOL", "AGE")
    has_generation = True

    def row(self, obj: Json, now_ms: int) -> list[str]:
        spec = obj["spec"]
        return [name_of(obj), spec.get("nodeName", ""), spec["driver"], spec["pool"]["name"], age_of(obj, now_ms)]

    def validate(self, obj: Json) -> Errors:
        spec = obj["spec"]
        yield from (required(f"spec.{path}") for path in ("driver", "pool.name") if not dig(spec, *path.split(".")))
        if (count := spec["pool"]["resourceSliceCount"]) <= 0:
            yield field.invalid("spec.pool.resourceSliceCount", count, "must be greater than zero")
        if not spec.keys() & {"nodeName", "nodeSelector", "allNodes", "perDeviceNodeSelection"}:
            why = "exactly one of `nodeName`, `nodeSelector`, `allNodes`, `perDeviceNodeSelection` is required"
            yield required("spec", why)


def _set_claim_defaults(spec: Json) -> None:
    for request in spec.setdefault("devices", {}).get("requests", ()):
        for each in [request["exactly"]] if "exactly" in request else request.get("firstAvailable", ()):
            if each.setdefault("allocationMode", "ExactCount") == "ExactCount":
                each.setdefault("count", 1)


def _validate_claim(spec: Json, path: str) -> Errors:
    for request, at in items(spec["devices"], "requests", f"{path}.devices"):
        yield from each_invalid(f"{at}.name", request["name"], dns_label_errors(request["name"]))
        if not request.keys() & {"exactly", "firstAvailable"}:
            yield required(at, "exactly one of `exactly` or `firstAvailable` is required")
        elif "exactly" in request and not request["exactly"]["deviceClassName"]:
            yield required(f"{at}.exactly.deviceClassName")
