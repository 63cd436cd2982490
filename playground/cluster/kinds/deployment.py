from playground.cluster.apiserver.strategy import age_of, columns
from playground.cluster.kinds.workload import (
    TEMPLATE_COLUMNS,
    Workload,
    amount_of,
    counts,
    template_cells,
    validate_count_or_percent,
    validate_replica_counts,
    validate_replicated,
)
from playground.machinery import field
from playground.machinery.field import Errors, invalid, non_negative
from playground.machinery.objects import Json, annotations_of, name_of


class Deployment(Workload):
    columns = columns("NAME", "READY", "UP-TO-DATE", "AVAILABLE", "AGE", wide=TEMPLATE_COLUMNS)
    subresources = ("status", "scale")
    metadata_written_with_status = ("annotations",)

    def row(self, obj: Json, now_ms: int) -> list[str]:
        ready, *others = counts(obj["status"], "readyReplicas", "updatedReplicas", "availableReplicas")
        return [name_of(obj), f"{ready}/{obj['spec']['replicas']}", *others, age_of(obj, now_ms), *template_cells(obj)]

    def set_defaults(self, obj: Json) -> None:
        super().set_defaults(obj)
        spec = obj["spec"] = {"replicas": 1, "revisionHistoryLimit": 10, "progressDeadlineSeconds": 600} | obj["spec"]
        strategy = spec["strategy"]
        if strategy.setdefault("type", "RollingUpdate") == "RollingUpdate":
            strategy["rollingUpdate"] = {"maxSurge": "25%", "maxUnavailable": "25%"} | strategy.get("rollingUpdate", {})

    def starts_generation(self, obj: Json, old: Json) -> bool:
        # Annotations count, because the controller copies them to the ReplicaSet.
        return super().starts_generation(obj, old) or annotations_of(obj) != annotations_of(old)

    def validate(self, obj: Json) -> Errors:
        spec = obj["spec"]
        yield from non_negative("spec.replicas", spec["replicas"])
        yield from validate_replicated(spec)
        yield from _validate_strategy(spec["strategy"])
        for key in ("minReadySeconds", "revisionHistoryLimit", "progressDeadlineSeconds"):
            yield from non_negative(f"spec.{key}", spec.get(key))
        if (deadline := spec["progressDeadlineSeconds"]) <= spec.get("minReadySeconds", 0):
            yield invalid("spec.progressDeadlineSeconds", deadline, "must be greater than minReadySeconds")

    def validate_status(self, obj: Json) -> Errors:
        yield from super().validate_status(obj)
        yield from validate_replica_counts(obj["status"], "updatedReplicas")


def _validate_strategy(strategy: Json) -> Errors:
    path, rolling = "spec.strategy.rollingUpdate", strategy.get("rollingUpdate")
    if strategy["type"] == "RollingUpdate":
        unavailable, surge = strategy["rollingUpdate"]["maxUnavailable"], strategy["rollingUpdate"]["maxSurge"]
        yield from validate_count_or_percent(unavailable, f"{path}.maxUnavailable", at_most_all=False)
        yield from validate_count_or_percent(surge, f"{path}.maxSurge", at_most_all=False)
        if amount_of(unavailable) == amount_of(surge) == 0:
            yield invalid(f"{path}.maxUnavailable", unavailable, "may not be 0 when `maxSurge` is 0")
        yield from validate_count_or_percent(unavailable, f"{path}.maxUnavailable", at_most_all=True)
    elif strategy["type"] != "Recreate":
        bounds = {"MaxUnavailable": "maxUnavailable", "MaxSurge": "maxSurge"}
        shown = None if rolling is None else {name: rolling.get(key, 0) for name, key in bounds.items()}
        yield field.unsupported(
            "spec.strategy", {"Type": strategy["type"], "RollingUpdate": shown}, ("Recreate", "RollingUpdate")
        )
    elif rolling is not None:
        yield field.forbidden(path, "may not be specified when strategy `type` is 'Recreate'")
