from playground.cluster.apiserver.strategy import age_of, columns
from playground.cluster.kinds.workload import (
    TEMPLATE_COLUMNS,
    Workload,
    counts,
    template_cells,
    validate_replica_counts,
    validate_replicated,
)
from playground.machinery.field import Errors, non_negative
from playground.machinery.objects import Json, name_of


class ReplicaSet(Workload):
    columns = columns("NAME", "DESIRED", "CURRENT", "READY", "AGE", wide=TEMPLATE_COLUMNS)
    subresources = ("status", "scale")

    def row(self, obj: Json, now_ms: int) -> list[str]:
        replicas = [str(obj["spec"]["replicas"]), *counts(obj["status"], "replicas", "readyReplicas")]
        return [name_of(obj), *replicas, age_of(obj, now_ms), *template_cells(obj)]

    def set_defaults(self, obj: Json) -> None:
        super().set_defaults(obj)
        obj["spec"].setdefault("replicas", 1)

    def validate(self, obj: Json) -> Errors:
        for key in ("replicas", "minReadySeconds"):
            yield from non_negative(f"spec.{key}", obj["spec"].get(key))
        yield from validate_replicated(obj["spec"])

    def validate_status(self, obj: Json) -> Errors:
        yield from super().validate_status(obj)
        yield from validate_replica_counts(obj["status"], "fullyLabeledReplicas")
