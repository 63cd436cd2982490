from collections.abc import Mapping
from functools import lru_cache
from importlib.resources import files

from playground.cluster.apiserver.reader import Reader
from playground.cluster.apiserver.store import Store
from playground.cluster.apiserver.strategy import NONE, age_of, columns
from playground.cluster.kinds.shared import WithSharedObjects, birth_of, stamped
from playground.machinery import field
from playground.machinery.core.conditions import status_with
from playground.machinery.field import Errors, invalid, required
from playground.machinery.objects import Json, condition_of, dig, from_json, key_of, name_of

_QUEUING = {"queues": 64, "handSize": 8, "queueLengthLimit": 50}


class _FlowControl(WithSharedObjects):
    subresources = ("status",)
    has_generation = True

    def first_objects(self, store: Store) -> Mapping[str, Json]:
        return _built_in(self.resource.kind, birth_of(store))


class FlowSchema(_FlowControl):
    columns = columns("NAME", "PRIORITYLEVEL", "MATCHINGPRECEDENCE", "DISTINGUISHERMETHOD", "AGE", "MISSINGPL")

    def row(self, obj: Json, now_ms: int) -> list[str]:
        return [
            name_of(obj),
            _level_of(obj),
            str(obj["spec"]["matchingPrecedence"]),
            dig(obj, "spec", "distinguisherMethod", "type", default=NONE),
            age_of(obj, now_ms),
            dig(condition_of(obj, "Dangling"), "status", default="?"),
        ]

    def row_order(self, obj: Json) -> int:
        return int(obj["spec"]["matchingPrecedence"])

    def set_defaults(self, obj: Json) -> None:
        obj["spec"]["matchingPrecedence"] = obj["spec"].get("matchingPrecedence") or 1000

    def validate(self, obj: Json) -> Errors:
        if not 0 < (precedence := obj["spec"]["matchingPrecedence"]) <= 10000:
            why = "must be a positive value" if precedence < 0 else "must not be greater than 10000"
            yield invalid("spec.matchingPrecedence", precedence, why)
        method = dig(obj, "spec", "distinguisherMethod", "type")
        yield from field.one_of("spec.distinguisherMethod.type", method, ("ByNamespace", "ByUser"))
        if not _level_of(obj):
            yield required("spec.priorityLevelConfiguration.name", "must reference a priority level")


class PriorityLevelConfiguration(_FlowControl):
    columns = columns("NAME", "TYPE", "NOMINALCONCURRENCYSHARES", "QUEUES", "HANDSIZE", "QUEUELENGTHLIMIT", "AGE")

    def row(self, obj: Json, now_ms: int) -> list[str]:
        limited = obj["spec"].get("limited", {})
        numbers = [
            limited.get("nominalConcurrencyShares"),
            *(dig(limited, "limitResponse", "queuing", key) for key in _QUEUING),
        ]
        return [
            name_of(obj),
            obj["spec"]["type"],
            *(NONE if n is None else str(n) for n in numbers),
            age_of(obj, now_ms),
        ]

    def set_defaults(self, obj: Json) -> None:
        if (limited := obj["spec"].get("limited")) is not None:
            limited |= {"nominalConcurrencyShares": 30, "lendablePercent": 0} | limited
            if (queuing := dig(limited, "limitResponse", "queuing")) is not None:
                queuing |= _QUEUING | queuing

    def validate(self, obj: Json) -> Errors:
        spec = obj["spec"]
        yield from field.one_of("spec.type", spec["type"], ("Exempt", "Limited"))
        if spec["type"] == "Limited" and "limited" not in spec:
            yield required("spec.limited", "must not be empty when type is Limited")
        elif "limited" in spec:
            response = dig(spec, "limited", "limitResponse", "type", default="")
            yield from field.one_of("spec.limited.limitResponse.type", response, ("Queue", "Reject"))


def dangling(api: Reader, schema: Json) -> Json:
    return _dangling(schema, exists=bool(api.find("PriorityLevelConfiguration", "", _level_of(schema))))


def _dangling(schema: Json, *, exists: bool) -> Json:
    outcome = "and it exists" if exists else "but there is no such object"
    message = f'This FlowSchema references the PriorityLevelConfiguration object named "{_level_of(schema)}" {outcome}'
    return {
        "type": "Dangling",
        "status": str(not exists),
        "reason": "Found" if exists else "NotFound",
        "message": message,
    }


def _level_of(schema: Json) -> str:
    return str(schema["spec"]["priorityLevelConfiguration"]["name"])


@lru_cache(maxsize=16)
def _built_in(kind: str, born: str) -> dict[str, Json]:
    objects = [each for each in from_json((files(__package__) / "built_in.json").read_bytes()) if each["kind"] == kind]
    for each in objects if kind == "FlowSchema" else ():
        each["status"] = status_with(each, [_dangling(each, exists=True)], born)
    return {key_of(each): stamped(each, born) for each in objects}
