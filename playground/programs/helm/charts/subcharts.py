"""Which subcharts take part in a release, under which names, and what they export."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count

from playground.machinery.objects import Json, clone, dig
from playground.programs.helm.charts.chart import Chart
from playground.programs.helm.charts.metadata import satisfies
from playground.programs.helm.charts.values import Coalescer
from playground.programs.helm.errors import log_line, past_limit

MAX_SUBCHARTS = 100


def with_enabled_subcharts(chart: Chart, given: Json, err: Callable[[str], None]) -> Chart:
    return _imported(_enabled(chart, given, None, count(1)), err)


def _enabled(chart: Chart, given: Json, tags: Json | None, counter: Iterator[int]) -> Chart:
    def is_declared_by(each: Chart, dependency: Json) -> bool:
        return each.name == dependency["name"] and satisfies(each.version, dependency.get("version", ""))

    if not chart.dependencies:
        return chart
    subcharts = [each for each in chart.subcharts if not any(is_declared_by(each, it) for it in chart.dependencies)]
    dependencies = [each | {"name": each.get("alias") or each["name"], "enabled": True} for each in chart.dependencies]
    for declared, renamed in zip(chart.dependencies, dependencies, strict=True):
        if found := next((each for each in chart.subcharts if is_declared_by(each, declared)), None):
            subcharts.append(replace(found, metadata=found.metadata | {"name": renamed["name"]}))
            # Aliases of aliases multiply.
            if any(next(counter) > MAX_SUBCHARTS for _ in _family(found)):
                raise past_limit(f"{MAX_SUBCHARTS} subcharts")
    values = Coalescer().chart(replace(chart, subcharts=subcharts), given)
    tags = dig(values, "tags", default={}) if tags is None else tags
    off = {each["name"] for each in dependencies if not _is_enabled(each, values, tags)}
    return replace(
        chart,
        metadata=chart.metadata | {"dependencies": [each for each in dependencies if each["name"] not in off]},
        subcharts=[_enabled(each, values[each.name], tags, counter) for each in subcharts if each.name not in off],
    )


def _family(chart: Chart) -> Iterator[Chart]:
    yield chart
    for each in chart.subcharts:
        yield from _family(each)


def _is_enabled(dependency: Json, values: Json, tags: Json) -> bool:
    for path in dependency.get("condition", "").strip().split(","):
        if isinstance(switch := dig(values, *path.split(".")), bool):
            return switch
    switches = [switch for tag in dependency.get("tags", ()) if isinstance(switch := dig(tags, tag), bool)]
    return any(switches) or not switches


def _imported(chart: Chart, err: Callable[[str], None]) -> Chart:
    chart = replace(chart, subcharts=[_imported(each, err) for each in chart.subcharts])
    if not chart.dependencies:
        return chart
    merger = Coalescer(keeps_nulls=True)
    values = merger.chart(chart, {})
    for dependency in chart.dependencies:
        for entry in dependency.get("import-values", ()):
            is_pair = isinstance(entry, dict)
            child, parent = (
                (str(entry.get("child")), str(entry.get("parent"))) if is_pair else (f"exports.{entry}", ".")
            )
            path = [dependency["name"], *child.split(".")]
            if missing := next(
                (key for at, key in enumerate(path, 1) if not isinstance(dig(values, *path[:at]), dict)), ""
            ):
                fields = ({"chart": path[0]} if is_pair else {}) | {"error": f'"{missing}" is not a table'}
                err(log_line("WARN", f"ImportValues missing table{' from chart' if is_pair else ''}", **fields))
                continue
            table = clone(dig(values, *path))
            for key in parent.split(".")[::-1] if parent != "." else ():
                table = {key: table}
            merger.tables(values, table)
    return replace(chart, values=values)
