"""`helm package`."""

import posixpath
from dataclasses import replace

from playground.programs.helm import flags
from playground.programs.helm.charts.archive import pack
from playground.programs.helm.charts.loading import load_chart
from playground.programs.helm.charts.metadata import parse_version
from playground.programs.helm.command import HelmCall, HelmCommand
from playground.programs.helm.errors import HelmError
from playground.programs.helm.repositories.dependencies import update_dependencies
from playground.programs.kubectl.flags import Flag


def run(call: HelmCall) -> None:
    if not call.args:
        raise HelmError("need at least one argument, the path to the chart")
    changes = {"version": call.flags["version"], "appVersion": call.flags["app-version"]}
    destination = call.files.absolute(".") if call.flags["destination"] == "." else call.flags["destination"]
    for path in call.args:
        if not call.files.exists(path):
            raise HelmError(f"stat {path}: no such file or directory")
        if call.flags["dependency-update"]:
            update_dependencies(call, path)
        chart = load_chart(call.files, path, call.limits)
        chart = replace(chart, metadata=chart.metadata | {key: text for key, text in changes.items() if text})
        if not parse_version(chart.version):
            raise HelmError("invalid semantic version")
        if missing := chart.missing_dependencies:
            raise HelmError(f"found in Chart.yaml, but missing in charts/ directory: {', '.join(missing)}")
        archive = posixpath.normpath(posixpath.join(destination, chart.archive_name))
        call.write(archive, pack(chart, call.now_ms // 1000))
        call.out(f"Successfully packaged chart and saved it to: {archive}\n")


COMMAND = HelmCommand(
    "package",
    "Pack a chart's folder into a .tgz file",
    run,
    "[CHART_PATH] [...]",
    (
        replace(flags.DEPENDENCY_UPDATE, short="u"),
        Flag("app-version", "Set the chart's appVersion."),
        Flag("version", "Set the chart's version."),
        Flag("destination", "The folder to write to.", short="d", default="."),
        Flag("sign", "Sign the archive.", "bool", simulated=False),
    ),
    arguments=("file",),
)
