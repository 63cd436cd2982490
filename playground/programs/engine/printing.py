"""Tables, sizes, ages and `--format`."""

import json
from collections.abc import Mapping, Sequence
from functools import partial

from playground.machinery.objects import Json
from playground.programs.engine.call import EngineCall, EngineError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.printers.go_template import GoTemplate, GoTemplateError
from playground.programs.kubectl.printers.tabwriter import align

FORMAT = Flag("format", "Print with a Go template, or as json.")
QUIET = Flag("quiet", "Print only ids.", "bool", "q")
NO_TRUNC = Flag("no-trunc", "Do not shorten ids and commands.", "bool")
_FUNCTIONS = {"json": partial(json.dumps, separators=(",", ":"))}
_HOUR = 3600
_UNITS = ((730, 365, "years"), (60, 30, "months"), (14, 7, "weeks"), (2, 1, "days"))


def duration(duration_ms: int) -> str:
    seconds = duration_ms // 1000
    if seconds < 60:
        return ("Less than a second", "1 second")[seconds] if seconds < 2 else f"{seconds} seconds"
    if seconds < _HOUR:
        return "About a minute" if seconds < 120 else f"{seconds // 60} minutes"
    hours = round(seconds / _HOUR)
    for least_days, days, unit in _UNITS:
        if hours >= least_days * 24:
            return f"{hours // 24 // days} {unit}"
    return "About an hour" if hours == 1 else f"{hours} hours"


def size(call: EngineCall, size_bytes: float) -> str:
    power = next(power for power in range(4) if size_bytes < 999.5 * 1000**power or power == 3)
    return f"{size_bytes / 1000**power:.3g}{call.either('', ' ')}{('B', 'kB', 'MB', 'GB')[power]}"


def short_id(call: EngineCall, identity: str) -> str:
    return identity if call.flags["no-trunc"] else identity[:12]


def print_rows(call: EngineCall, headings: Mapping[str, str], rows: Sequence[Json]) -> None:
    """The headings are by the fields of a row."""
    layout = call.flags["format"].replace("\\t", "\t")
    if call.flags["quiet"]:
        call.out("".join(f"{row['ID']}\n" for row in rows))
    elif layout == "json" and call.is_podman:
        call.out(f"{json.dumps(rows, indent=4)}\n")
    elif layout in ("", "table"):
        _print_table(call, [list(headings.values()), *([row[field] for field in headings] for row in rows)])
    elif layout.startswith("table "):
        _print_table(call, [[render(call, layout[6:], row)] for row in (headings, *rows)])
    else:
        call.out("".join(f"{render(call, layout, row)}\n" for row in rows))


def _print_table(call: EngineCall, rows: Sequence[Sequence[str]]) -> None:
    text = "".join("\t".join(cells) + "\n" for cells in rows)
    call.out(align(text, min_width=call.either(10, 12), padding=call.either(3, 2)))


def render(call: EngineCall, layout: str, data: Mapping[str, object]) -> str:
    layout = "{{json .}}" if layout == "json" else layout
    parts: list[str] = []
    try:
        GoTemplate(layout, call.context.limits, allow_missing_keys=False, more=_FUNCTIONS).execute(
            dict(data), parts.append
        )
    except GoTemplateError as error:
        raise EngineError(f"template parsing error: {error}", str(error)) from None
    return "".join(parts)
