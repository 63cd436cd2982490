from playground.cluster.apiserver.strategy import Strategy, age_of, columns
from playground.cluster.kinds.workload import validate_count_or_percent
from playground.machinery.field import Errors, invalid, one_of
from playground.machinery.metadata import shown_selector, validate_label_selector
from playground.machinery.names import path_segment_errors
from playground.machinery.objects import Json, name_of

_BOUNDS = ("minAvailable", "maxUnavailable")


class PodDisruptionBudget(Strategy):
    columns = columns("NAME", "MIN AVAILABLE", "MAX UNAVAILABLE", "ALLOWED DISRUPTIONS", "AGE")
    subresources = ("status",)
    has_generation = True

    def row(self, obj: Json, now_ms: int) -> list[str]:
        bounds = (str(obj["spec"].get(key, "N/A")) for key in _BOUNDS)
        return [name_of(obj), *bounds, str(obj["status"]["disruptionsAllowed"]), age_of(obj, now_ms)]

    def name_errors(self, name: str) -> list[str]:
        return path_segment_errors(name)

    def validate(self, obj: Json) -> Errors:
        spec = obj["spec"]
        policy = spec.get("unhealthyPodEvictionPolicy")
        if all(key in spec for key in _BOUNDS):
            shown = {
                "MinAvailable": spec["minAvailable"],
                "Selector": shown_selector(spec.get("selector")),
                "MaxUnavailable": spec["maxUnavailable"],
                "UnhealthyPodEvictionPolicy": policy,
            }
            yield invalid("spec", shown, "minAvailable and maxUnavailable cannot be both set")
        for key in _BOUNDS:
            yield from validate_count_or_percent(spec.get(key, 0), f"spec.{key}", at_most_all=True)
        yield from validate_label_selector(spec.get("selector"), "spec.selector")
        yield from one_of("spec.unhealthyPodEvictionPolicy", policy, ("AlwaysAllow", "IfHealthyBudget"))
