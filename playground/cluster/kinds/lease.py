from playground.cluster.apiserver.strategy import Strategy, age_of, columns
from playground.machinery.field import Errors, invalid, non_negative
from playground.machinery.objects import Json, name_of


class Lease(Strategy):
    columns = columns("NAME", "HOLDER", "AGE")

    def row(self, obj: Json, now_ms: int) -> list[str]:
        return [name_of(obj), obj["spec"].get("holderIdentity", ""), age_of(obj, now_ms)]

    def validate(self, obj: Json) -> Errors:
        if (seconds := obj["spec"].get("leaseDurationSeconds", 1)) <= 0:
            yield invalid("spec.leaseDurationSeconds", seconds, "must be greater than 0")
        yield from non_negative("spec.leaseTransitions", obj["spec"].get("leaseTransitions"))
