from playground.cluster.apiserver.strategy import Strategy, age_of, columns
from playground.cluster.kinds.podspec.scheduling import validate_tolerations
from playground.machinery.field import Errors, each_invalid, immutable
from playground.machinery.metadata import validate_labels
from playground.machinery.names import dns_label_errors
from playground.machinery.objects import Json, name_of


class RuntimeClass(Strategy):
    columns = columns("NAME", "HANDLER", "AGE")

    def row(self, obj: Json, now_ms: int) -> list[str]:
        return [name_of(obj), obj["handler"], age_of(obj, now_ms)]

    def validate(self, obj: Json) -> Errors:
        yield from each_invalid("handler", obj["handler"], dns_label_errors(obj["handler"]))
        scheduling = obj.get("scheduling", {})
        yield from validate_labels(scheduling.get("nodeSelector"), "scheduling.nodeSelector")
        yield from validate_tolerations(scheduling, "scheduling")

    def validate_update(self, obj: Json, old: Json) -> Errors:
        yield from self.validate(obj)
        yield from immutable("handler", obj["handler"], old["handler"])
