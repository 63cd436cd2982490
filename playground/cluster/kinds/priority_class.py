from playground.cluster.apiserver.strategy import Strategy, age_of, columns
from playground.machinery import field
from playground.machinery.field import Errors, forbidden
from playground.machinery.go.golang import format_value
from playground.machinery.objects import Json, name_of

SYSTEM_PRIORITIES = {"system-cluster-critical": 2_000_000_000, "system-node-critical": 2_000_001_000}
_HIGHEST_USER_PRIORITY = 1_000_000_000


class PriorityClass(Strategy):
    columns = columns("NAME", "VALUE", "GLOBAL-DEFAULT", "AGE", "PREEMPTIONPOLICY")
    has_generation = True

    def row(self, obj: Json, now_ms: int) -> list[str]:
        default = format_value(obj.get("globalDefault", False))
        return [name_of(obj), str(obj["value"]), default, age_of(obj, now_ms), obj["preemptionPolicy"]]

    def set_defaults(self, obj: Json) -> None:
        obj.setdefault("preemptionPolicy", "PreemptLowerPriority")

    def validate(self, obj: Json) -> Errors:
        name = obj["metadata"].get("name", "")
        if name.startswith("system-"):
            if SYSTEM_PRIORITIES.get(name) != obj["value"]:
                known = name in SYSTEM_PRIORITIES
                why = (
                    f"value of {name} PriorityClass must be {SYSTEM_PRIORITIES[name]}"
                    if known
                    else f"{name} is not a known system priority class"
                )
                reserved = "priority class names with 'system-' prefix are reserved for system use only"
                yield forbidden("metadata.name", f"{reserved}. error: {why}")
        elif obj["value"] > _HIGHEST_USER_PRIORITY:
            yield forbidden("value", f"maximum allowed value of a user defined priority is {_HIGHEST_USER_PRIORITY}")
        yield from field.one_of("preemptionPolicy", obj["preemptionPolicy"], ("PreemptLowerPriority", "Never"))

    def validate_update(self, obj: Json, old: Json) -> Errors:
        if obj["value"] != old["value"]:
            yield forbidden("value", "may not be changed in an update.")
        yield from field.immutable("preemptionPolicy", obj["preemptionPolicy"], old["preemptionPolicy"])
