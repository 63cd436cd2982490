"""`helm dependency`."""

import posixpath
from collections.abc import Callable

from playground.machinery.go.golang import quote
from playground.machinery.objects import Json
from playground.programs.helm.charts.chart import Chart
from playground.programs.helm.charts.loading import load_chart
from playground.programs.helm.charts.metadata import satisfies
from playground.programs.helm.command import HelmCall, HelmCommand
from playground.programs.helm.printing import table
from playground.programs.helm.repositories.dependencies import build_dependencies, update_dependencies
from playground.programs.helm.repositories.sources import charts_in
from playground.programs.kubectl.flags import Flag

_SKIP_REFRESH = Flag("skip-refresh", "Do not update the repositories' indexes first.", "bool")
_WIDEST = Flag("max-col-width", "Cut cells to this width.", "int", default=80)


def _list(call: HelmCall, path: str) -> None:
    chart, folder = load_chart(call.files, path, call.limits), posixpath.normpath(f"{path}/charts")
    if not chart.dependencies:
        call.out(f"WARNING: no dependencies at {folder}\n")
        return
    rows = [(it["name"], it.get("version", ""), it["repository"], _status(chart, it)) for it in chart.dependencies]
    call.out(table([("NAME", "VERSION", "REPOSITORY", "STATUS"), *rows], call.flags["max-col-width"]) + "\n")
    for each in charts_in(call, folder):
        if each.name not in (row[0] for row in rows):
            name = each.archive_name if f"charts/{each.archive_name}" in chart.raw else each.name
            call.out(f"WARNING: {quote(f'{folder}/{name}')} is not in Chart.yaml.\n")


def _status(chart: Chart, dependency: Json) -> str:
    found = [each for each in chart.subcharts if each.name == dependency["name"]]
    packed = [each for each in found if f"charts/{each.archive_name}" in chart.raw]
    if len(packed) > 1 or not found:
        return "too many matches" if found else "missing"
    if not satisfies((packed or found)[0].version, dependency.get("version", "")):
        return "wrong version" if dependency.get("version") else "invalid version"
    return "ok" if packed else "unpacked"


def _command(name: str, summary: str, act: Callable[[HelmCall, str], None], flag: Flag, *aliases: str) -> HelmCommand:
    def run(call: HelmCall) -> None:
        act(call, posixpath.normpath(call.args[0]) if call.args else ".")

    return HelmCommand(name, summary, run, "CHART", (flag,), (0, 1), ("file",), aliases)


COMMAND = HelmCommand(
    "dependency",
    "Fetch or list a chart's subcharts",
    aliases=("dep", "dependencies"),
    subcommands=(
        _command("build", "Fill charts/ with the versions in Chart.lock", build_dependencies, _SKIP_REFRESH),
        _command("list", "List the dependencies, and whether they are there", _list, _WIDEST, "ls"),
        _command(
            "update", "Fill charts/ from Chart.yaml, and write Chart.lock", update_dependencies, _SKIP_REFRESH, "up"
        ),
    ),
)
