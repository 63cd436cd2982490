from playground.cluster.apiserver.strategy import UNSET, Strategy, age_of, columns
from playground.cluster.kinds.autoscaler.validation import validate_spec
from playground.machinery.core.autoscalers import format_targets, resource_metric, target_of, utilization
from playground.machinery.field import Errors
from playground.machinery.objects import Json, clone, name_of

_USUAL_CPU_PERCENT = 80
_DOUBLING = {"type": "Percent", "value": 100, "periodSeconds": 15}
_USUAL_RULES: dict[str, Json] = {
    "scaleUp": {
        "stabilizationWindowSeconds": 0,
        "selectPolicy": "Max",
        "policies": [{"type": "Pods", "value": 4, "periodSeconds": 15}, _DOUBLING],
    },
    "scaleDown": {"selectPolicy": "Max", "policies": [_DOUBLING]},
}


class HorizontalPodAutoscaler(Strategy):
    columns = columns("NAME", "REFERENCE", "TARGETS", "MINPODS", "MAXPODS", "REPLICAS", "AGE")
    subresources = ("status",)

    def row(self, obj: Json, now_ms: int) -> list[str]:
        obj = self.to_stored(obj)
        spec = obj["spec"]
        counts = spec.get("minReplicas", UNSET), spec["maxReplicas"], obj["status"].get("currentReplicas", 0)
        return [name_of(obj), target_of(obj), format_targets(obj), *map(str, counts), age_of(obj, now_ms)]

    def set_defaults(self, obj: Json) -> None:
        set_spec_defaults(obj["spec"])

    def validate(self, obj: Json) -> Errors:
        return validate_spec(self.to_stored(obj)["spec"])


def set_spec_defaults(spec: Json) -> None:
    spec.setdefault("minReplicas", 1)
    spec["metrics"] = spec.get("metrics") or [resource_metric("cpu", utilization(_USUAL_CPU_PERCENT))]
    for direction, usual in _USUAL_RULES.items() if "behavior" in spec else ():
        rules = clone(usual) | spec["behavior"].get(direction, {})
        # Its feature gate is off in 1.34.
        rules.pop("tolerance", None)
        spec["behavior"][direction] = rules
