"""`helm show`."""

from collections.abc import Iterator

from playground.machinery.jsonpath.evaluation import JsonPath
from playground.machinery.jsonpath.syntax import JsonPathError
from playground.programs.helm import flags
from playground.programs.helm.charts.chart import Chart
from playground.programs.helm.command import HelmCall, HelmCommand
from playground.programs.helm.data import as_yaml, plain, text_of
from playground.programs.helm.errors import HelmError
from playground.programs.helm.repositories.local import locate_chart
from playground.programs.kubectl.flags import Flag

_PARTS = {
    "all": "Print all of the following",
    "chart": "Print Chart.yaml",
    "crds": "Print what is in crds/",
    "readme": "Print the README",
    "values": "Print values.yaml",
}
_JSONPATH = Flag("jsonpath", "Print only what this JSONPath expression finds.")


def _texts(chart: Chart, part: str) -> Iterator[str]:
    separator = "---\n" if part == "all" else ""
    readmes = [it for name, it in chart.files.items() if name.lower() in ("readme.md", "readme.txt", "readme")]
    if part in ("all", "chart"):
        yield as_yaml(chart.metadata)
    if part in ("all", "values") and "values.yaml" in chart.raw:
        yield separator + text_of(chart.raw["values.yaml"])
    if part in ("all", "readme") and readmes:
        yield separator + text_of(readmes[0])
    if part in ("all", "crds"):
        yield from (("" if it.startswith(b"---") else "---\n") + text_of(it) for _, it in chart.crds())


def _command(part: str) -> HelmCommand:
    def run(call: HelmCall) -> None:
        chart = locate_chart(call, call.args[0])
        if not (expression := call.flags.get("jsonpath")):
            call.out("".join(f"{text}\n" for text in _texts(chart, part)))
            return
        try:
            call.out("".join(JsonPath(expression, allow_missing_keys=True).render(plain(chart.values))))
        except JsonPathError as error:
            raise HelmError(f"error parsing jsonpath {expression}: {error}") from None

    own = (_JSONPATH,) if part == "values" else ()
    return HelmCommand(part, _PARTS[part], run, "[CHART]", (*flags.CHART_SOURCE, *own), (1, 1), ("chart",))


COMMAND = HelmCommand("show", "Print parts of a chart", aliases=("inspect",), subcommands=tuple(map(_command, _PARTS)))
