from playground.cluster.apiserver.strategy import Strategy, columns
from playground.cluster.kinds.resource_quota import validate_resource_name
from playground.machinery import field
from playground.machinery.core.pod_resources import LIMIT_RANGE_BOUNDS
from playground.machinery.field import Errors, each_invalid, invalid
from playground.machinery.names import qualified_name_errors
from playground.machinery.objects import Json, name_of
from playground.machinery.quantity import parse_quantity

_TYPES = ("Pod", "Container", "PersistentVolumeClaim")
_OVERCOMMITTABLE = ("cpu", "memory", "ephemeral-storage", "storage")
# The lower bound, the upper one, the one that is blamed, and what the message calls the two.
_ORDER = (
    ("min", "max", "min", "min", "max"),
    ("min", "defaultRequest", "defaultRequest", "min", "default request"),
    ("defaultRequest", "max", "defaultRequest", "default request", "max"),
    ("defaultRequest", "default", "defaultRequest", "default request", "default limit"),
    ("min", "default", "min", "min", "default"),
    ("default", "max", "max", "default", "max"),
)


class LimitRange(Strategy):
    columns = columns("NAME", "CREATED AT")

    def row(self, obj: Json, now_ms: int) -> list[str]:
        return [name_of(obj), obj["metadata"]["creationTimestamp"]]

    def set_defaults(self, obj: Json) -> None:
        for limit in obj["spec"]["limits"] or ():
            if limit["type"] == "Container":
                for key, source in (("default", "max"), ("defaultRequest", "default"), ("defaultRequest", "min")):
                    if amounts := limit.get(source, {}) | limit.get(key, {}):
                        limit[key] = dict(sorted(amounts.items()))

    def validate(self, obj: Json) -> Errors:
        seen = set()
        for limit, at in field.items(obj["spec"], "limits", "spec"):
            type_ = limit["type"]
            errors = qualified_name_errors(type_)
            yield from each_invalid(f"{at}.type", type_, errors)
            if not errors and "/" not in type_ and type_ not in _TYPES:
                yield invalid(f"{at}.type", type_, "must be a standard limit type or fully qualified")
            if type_ in seen:
                yield field.duplicate(f"{at}.type", type_)
            seen.add(type_)
            yield from _validate_limit(limit, at)


def _validate_limit(limit: Json, path: str) -> Errors:
    bounds = {key: limit.get(key, {}) for key in LIMIT_RANGE_BOUNDS}
    for key in LIMIT_RANGE_BOUNDS:
        if limit["type"] == "Pod" and key.startswith("default") and bounds[key]:
            yield field.forbidden(f"{path}.{key}", "may not be specified when `type` is 'Pod'")
            bounds[key] = {}
        for name in bounds[key]:
            at = f"{path}.{key}[{name}]"
            yield from validate_resource_name(name, at)
    if limit["type"] == "PersistentVolumeClaim" and "storage" not in bounds["min"] | bounds["max"]:
        why = "either minimum or maximum storage value is required, but neither was provided"
        yield field.required(f"{path}.limits", why)
    for name in sorted({name for amounts in bounds.values() for name in amounts}):
        yield from _validate_amounts(
            name, {key: bounds[key][name] for key in LIMIT_RANGE_BOUNDS if name in bounds[key]}, path
        )


def _validate_amounts(name: str, texts: dict[str, str], path: str) -> Errors:
    amounts = {key: parse_quantity(text) for key, text in texts.items()}
    for low, high, blamed, low_title, high_title in _ORDER:
        if low in amounts and high in amounts and amounts[low] > amounts[high]:
            key = "default" if "default" in (low, high) and "defaultRequest" not in (low, high) else blamed
            why = f"{low_title} value {texts[low]} is greater than {high_title} value {texts[high]}"
            yield invalid(f"{path}.{key}[{name}]", texts[blamed], why)
    if (ratio := texts.get("maxLimitRequestRatio")) is not None:
        at = f"{path}.maxLimitRequestRatio[{name}]"
        if parse_quantity(ratio) < 1:
            yield invalid(at, ratio, f"ratio {ratio} is less than 1")
        if (
            amounts.get("min")
            and "max" in amounts
            and parse_quantity(ratio) > (most := amounts["max"] / amounts["min"])
        ):
            yield invalid(at, ratio, f"ratio {ratio} is greater than max/min = {float(most):f}")
    request, default = texts.get("defaultRequest"), texts.get("default")
    if name not in _OVERCOMMITTABLE and request and default and amounts["default"] != amounts["defaultRequest"]:
        why = f"default value {default} must equal to defaultRequest value {request} in {name}"
        yield invalid(f"{path}.defaultRequest[{name}]", request, why)
