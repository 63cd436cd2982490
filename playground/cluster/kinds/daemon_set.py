from playground.cluster.apiserver.strategy import NONE, age_of, columns
from playground.cluster.kinds.workload import (
    SELECTOR_MISMATCH,
    TEMPLATE_COLUMNS,
    Workload,
    amount_of,
    counts,
    immutable_selector,
    template_cells,
    validate_count_or_percent,
    validate_template,
)
from playground.machinery import field
from playground.machinery.core.well_known import TEMPLATE_GENERATION
from playground.machinery.field import Errors, invalid, non_negative
from playground.machinery.metadata import validate_label_selector
from playground.machinery.objects import Json, annotations_of, labels_of, name_of
from playground.machinery.selectors import format_selector, matches

_COUNTS = (
    "desiredNumberScheduled",
    "currentNumberScheduled",
    "numberReady",
    "updatedNumberScheduled",
    "numberAvailable",
)


class DaemonSet(Workload):
    columns = columns(
        "NAME", "DESIRED", "CURRENT", "READY", "UP-TO-DATE", "AVAILABLE", "NODE SELECTOR", "AGE", wide=TEMPLATE_COLUMNS
    )
    subresources = ("status",)
    warns_of_name = False

    def row(self, obj: Json, now_ms: int) -> list[str]:
        nodes = format_selector({"matchLabels": obj["spec"]["template"]["spec"].get("nodeSelector")}) or NONE
        return [name_of(obj), *counts(obj["status"], *_COUNTS), nodes, age_of(obj, now_ms), *template_cells(obj)]

    def set_defaults(self, obj: Json) -> None:
        super().set_defaults(obj)
        obj["spec"].setdefault("revisionHistoryLimit", 10)
        strategy = obj["spec"]["updateStrategy"]
        if strategy.setdefault("type", "RollingUpdate") == "RollingUpdate":
            strategy["rollingUpdate"] = {"maxSurge": 0, "maxUnavailable": 1} | strategy.get("rollingUpdate", {})

    def prepare_for_create(self, obj: Json) -> None:
        super().prepare_for_create(obj)
        given = annotations_of(obj).get(TEMPLATE_GENERATION, "")
        _set_template_generation(obj, max(int(given), 1) if given.isdecimal() and len(given) < 19 else 1)

    def prepare_for_update(self, obj: Json, old: Json) -> None:
        super().prepare_for_update(obj, old)
        changed = obj["spec"]["template"] != old["spec"]["template"]
        _set_template_generation(obj, int(annotations_of(old)[TEMPLATE_GENERATION]) + changed)

    def validate(self, obj: Json) -> Errors:
        spec = obj["spec"]
        selector, labels = spec["selector"], labels_of(spec["template"])
        selector_errors = list(validate_label_selector(selector, "spec.selector"))
        yield from selector_errors
        if not selector_errors and not matches(selector, labels):
            yield invalid("spec.template.metadata.labels", labels or None, SELECTOR_MISMATCH)
        if selector == {}:
            yield invalid("spec.selector", selector, "empty selector is invalid for daemonset")
        yield from validate_template(spec["template"], self.resource.kind)
        yield from non_negative("spec.minReadySeconds", spec.get("minReadySeconds"))
        yield from _validate_strategy(spec["updateStrategy"])
        yield from non_negative("spec.revisionHistoryLimit", spec["revisionHistoryLimit"])

    def validate_update(self, obj: Json, old: Json) -> Errors:
        yield from immutable_selector(obj, old)
        yield from self.validate(obj)


def _set_template_generation(obj: Json, generation: int) -> None:
    obj["metadata"].setdefault("annotations", {})[TEMPLATE_GENERATION] = str(generation)


def _validate_strategy(strategy: Json) -> Errors:
    path, rolling = "spec.updateStrategy.rollingUpdate", strategy.get("rollingUpdate", {})
    unavailable, surge = rolling.get("maxUnavailable", 0), rolling.get("maxSurge", 0)
    if strategy["type"] == "RollingUpdate":
        yield from validate_count_or_percent(unavailable, f"{path}.maxUnavailable", at_most_all=True)
        yield from validate_count_or_percent(surge, f"{path}.maxSurge", at_most_all=True)
        if amount_of(unavailable) and amount_of(surge):
            yield invalid(f"{path}.maxSurge", surge, "may not be set when maxUnavailable is non-zero")
        elif not amount_of(unavailable) and not amount_of(surge):
            yield field.required(f"{path}.maxUnavailable", "cannot be 0 when maxSurge is 0")
    elif strategy["type"] != "OnDelete":
        shown = {"MaxUnavailable": unavailable, "MaxSurge": surge} if "rollingUpdate" in strategy else None
        yield field.unsupported(
            "spec.updateStrategy", {"Type": strategy["type"], "RollingUpdate": shown}, ("RollingUpdate", "OnDelete")
        )
