from playground.cluster.apiserver.strategy import NONE, Strategy, age_of, columns
from playground.machinery import field
from playground.machinery.field import Errors
from playground.machinery.objects import Json, controller_of, name_of


class ControllerRevision(Strategy):
    columns = columns("NAME", "CONTROLLER", "REVISION", "AGE")

    def row(self, obj: Json, now_ms: int) -> list[str]:
        controller = NONE
        if owner := controller_of(obj):
            group = owner["apiVersion"].rpartition("/")[0]
            controller = f"{owner['kind'].lower()}.{group}".rstrip(".") + f"/{owner['name']}"
        return [name_of(obj), controller, str(obj["revision"]), age_of(obj, now_ms)]

    def validate(self, obj: Json) -> Errors:
        if obj["data"] is None:
            yield field.required("data", "data is mandatory")
        yield from field.non_negative("revision", obj["revision"])

    def validate_update(self, obj: Json, old: Json) -> Errors:
        yield from self.validate(obj)
        yield from field.immutable("data", obj["data"], old["data"])
