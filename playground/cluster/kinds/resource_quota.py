from playground.cluster.apiserver.strategy import Strategy, age_of, columns
from playground.cluster.kinds.podspec.resources import validate_quantity
from playground.machinery import field
from playground.machinery.field import Errors, each_invalid, invalid
from playground.machinery.names import qualified_name_errors
from playground.machinery.objects import Json, dig, name_of
from playground.machinery.quantity import milli

COMPUTE = ("cpu", "memory", "limits.cpu", "limits.memory", "requests.cpu", "requests.memory")
_COUNTS = (
    "configmaps", "persistentvolumeclaims", "pods", "replicationcontrollers", "resourcequotas", "secrets", "services",
    "services.loadbalancers", "services.nodeports",
)  # fmt: skip
_STORAGE = ("ephemeral-storage", "limits.ephemeral-storage", "requests.ephemeral-storage", "requests.storage")
_SCOPES = {
    "Terminating": ("pods", *COMPUTE),
    "NotTerminating": ("pods", *COMPUTE),
    "BestEffort": ("pods",),
    "NotBestEffort": ("pods", *COMPUTE),
    "PriorityClass": ("pods", *COMPUTE),
    "CrossNamespacePodAffinity": ("pods", *COMPUTE),
    "VolumeAttributesClass": ("persistentvolumeclaims", "requests.storage"),
}
_WITH_VALUES = ("PriorityClass", "VolumeAttributesClass")


def validate_resource_name(name: str, path: str) -> Errors:
    errors = qualified_name_errors(name)
    yield from each_invalid(path, name, errors)
    if not errors and "/" not in name and name != "storage" and not _is_standard(name):
        yield invalid(path, name, "must be a standard resource type or fully qualified")


class ResourceQuota(Strategy):
    columns = columns("NAME", "REQUEST", "LIMIT", "AGE")
    subresources = ("status",)

    def row(self, obj: Json, now_ms: int) -> list[str]:
        requests: list[str] = []
        limits: list[str] = []
        for name, hard in sorted(obj["status"].get("hard", {}).items()):
            cell = f"{name}: {dig(obj, 'status', 'used', name, default='0')}/{hard}"
            (limits if name.startswith("limits.") else requests).append(cell)
        return [name_of(obj), ", ".join(requests), ", ".join(limits), age_of(obj, now_ms)]

    def validate(self, obj: Json) -> Errors:
        spec = obj["spec"]
        for name, amount in spec.get("hard", {}).items():
            at = f"spec.hard[{name}]"
            yield from validate_resource_name(name, at)
            if "/" not in name and not _is_standard(name):
                yield invalid(at, name, "must be a standard resource for quota")
            yield from validate_quantity(name, amount, at)
            if name in _COUNTS and milli(amount) % 1000:
                yield invalid(at, amount, "must be an integer")
        scopes = spec.get("scopes", [])
        for scope in scopes:
            yield from _validate_scope(spec, scope, "spec.scopes", scopes)
        yield from _validate_pairs(scopes, "spec.scopes", scopes)
        yield from _validate_selector(spec, "spec.scopeSelector.matchExpressions")

    def validate_update(self, obj: Json, old: Json) -> Errors:
        yield from self.validate(obj)
        if set(obj["spec"].get("scopes", ())) != set(old["spec"].get("scopes", ())):
            yield invalid("spec.scopes", obj["spec"].get("scopes"), "field is immutable")


def _is_standard(name: str) -> bool:
    return name in (*COMPUTE, *_COUNTS, *_STORAGE) or name.removeprefix("requests.").startswith("hugepages-")


def _validate_scope(spec: Json, scope: str, path: str, shown: object, unknown_at: str = "") -> Errors:
    if scope not in _SCOPES:
        yield invalid(path + unknown_at, scope if unknown_at else shown, "unsupported scope")
    elif any(_is_standard(name) and name not in _SCOPES[scope] for name in spec.get("hard", ())):
        yield invalid(path, shown, "unsupported scope applied to resource")


def _validate_pairs(scopes: list[str], path: str, shown: object) -> Errors:
    if any(f"Not{scope}" in scopes for scope in ("BestEffort", "Terminating") if scope in scopes):
        yield invalid(path, shown, "conflicting scopes")


def _validate_selector(spec: Json, path: str) -> Errors:
    requirements = dig(spec, "scopeSelector", "matchExpressions", default=[])
    shown = {
        "MatchExpressions": [
            {"ScopeName": each["scopeName"], "Operator": each["operator"], "Values": each.get("values")}
            for each in requirements
        ]
    }
    for requirement in requirements:
        scope, operator, values = requirement["scopeName"], requirement["operator"], requirement.get("values")
        yield from _validate_scope(spec, scope, path, shown, ".scopeName")
        if scope in _SCOPES and scope not in _WITH_VALUES and operator != "Exists":
            why = (
                "must be 'Exists' when scope is any of ResourceQuotaScopeTerminating, "
                "ResourceQuotaScopeNotTerminating, ResourceQuotaScopeBestEffort, ResourceQuotaScopeNotBestEffort or "
                "ResourceQuotaScopeCrossNamespacePodAffinity"
            )
            yield invalid(f"{path}.operator", operator, why)
        if operator not in ("In", "NotIn", "Exists", "DoesNotExist"):
            yield invalid(f"{path}.operator", operator, "not a valid selector operator")
        elif operator in ("In", "NotIn") and not values:
            why = "must be at least one value when `operator` is 'In' or 'NotIn' for scope selector"
            yield field.required(f"{path}.values", why)
        elif operator in ("Exists", "DoesNotExist") and values:
            why = "must be no value when `operator` is 'Exist' or 'DoesNotExist' for scope selector"
            yield invalid(f"{path}.values", values, why)
    yield from _validate_pairs([each["scopeName"] for each in requirements], path, spec.get("scopes"))
