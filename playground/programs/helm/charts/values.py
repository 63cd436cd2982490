"""How the values that a user gives combine with those of a chart and its subcharts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from playground.limits import Limits
from playground.machinery.manifests.tally import ValueCount
from playground.machinery.objects import Json, clone
from playground.programs.helm.charts.chart import Chart
from playground.programs.helm.data import documents_of, read_yaml, show, text_of, type_of, with_floats
from playground.programs.helm.errors import HelmError, doing


def read_values(content: bytes, limits: Limits) -> Json:
    values: Json = {}
    tally = ValueCount()
    with doing("cannot unmarshal yaml document"):
        for document in documents_of(text_of(content)):
            values = overlay(values, with_floats(read_yaml(document, limits, tally=tally)))
    return values


def overlay(below: Json, above: Json) -> Json:
    """Of two values files, the later wins."""
    merged = dict(below)
    for key, value in above.items():
        both_maps = isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = overlay(merged[key], value) if both_maps else value
    return merged


@dataclass(frozen=True)
class Coalescer:
    """Fills in given values from defaults. A given null removes the default, unless nulls are kept for later."""

    warn: Callable[[str], None] = lambda _: None
    keeps_nulls: bool = False

    def chart(self, chart: Chart, given: Json) -> Json:
        return self._chart(chart, clone(given), chart.name)

    def tables(self, given: Json, defaults: Json, path: str = "") -> Json:
        """Changes `given` in place."""
        for key, default in defaults.items():
            inner = f"{path}.{key}".removeprefix(".")
            if key not in given:
                given[key] = default
            elif given[key] is None:
                if default is not None and not self.keeps_nulls:
                    del given[key]
            elif isinstance(default, dict) and isinstance(given[key], dict):
                self.tables(given[key], default, inner)
            elif isinstance(default, dict):
                self.warn(f"warning: cannot overwrite table with non table for {inner} ({show(default)})")
            elif isinstance(given[key], dict) and default is not None:
                self.warn(f"warning: destination for {inner} is a table. Ignoring non-table value ({show(default)})")
        return given

    def _chart(self, chart: Chart, values: Json, path: str) -> Json:
        keeping, subchart_names = Coalescer(self.warn, keeps_nulls=True), {each.name for each in chart.subcharts}
        for key, default in clone(chart.values).items():
            if key not in values:
                if self.keeps_nulls or default is not None:
                    values[key] = default if self.keeps_nulls else _without_nulls(default)
            elif values[key] is None and not self.keeps_nulls:
                del values[key]
            elif isinstance(values[key], dict) and isinstance(default, dict):
                if self.keeps_nulls or key in subchart_names:
                    keeping.tables(values[key], default, f"{path}.{key}")
                else:
                    self.tables(values[key], _without_nulls(default), f"{path}.{key}")
            elif isinstance(values[key], dict) and default is not None:
                self.warn(f"warning: skipped value for {path}.{key}: Not a table.")
        for subchart in chart.subcharts:
            own = values.setdefault(subchart.name, {})
            if not isinstance(own, dict):
                shown = show(own) if isinstance(own, bool) else f"%!t({type_of(own)}={show(own)})"
                raise HelmError(f"type mismatch on {subchart.name}: {shown}")
            above, below = values.get("global", {}), own.get("global", {})
            if isinstance(above, dict) and isinstance(below, dict):
                own["global"] = keeping.tables(clone(above), below, f"{path}.global")
            self._chart(subchart, own, f"{path}.{subchart.name}")
        return values


def _without_nulls(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {key: _without_nulls(item) for key, item in value.items() if item is not None}
