"""`helm pull`."""

import posixpath

from playground.programs.helm import flags
from playground.programs.helm.charts.archive import pack, packed_files
from playground.programs.helm.command import HelmCall, HelmCommand
from playground.programs.helm.errors import HelmError
from playground.programs.helm.repositories.local import remote_chart
from playground.programs.kubectl.flags import Flag


def run(call: HelmCall) -> None:
    destination = call.flags["destination"]
    for reference in call.args:
        chart = remote_chart(call, reference)
        if not call.flags["untar"]:
            if not call.files.is_dir(destination):
                raise HelmError(
                    f"open {posixpath.normpath(f'{destination}/{chart.archive_name}')}: no such file or directory"
                )
            call.write(f"{destination}/{chart.archive_name}", pack(chart))
            continue
        folder = posixpath.join(destination, call.flags["untardir"])
        if call.files.exists(taken := posixpath.normpath(f"{folder}/{chart.name}")):
            raise HelmError(f"failed to untar: a file or directory with the name {taken} already exists")
        for path, content in packed_files(chart):
            call.write(f"{folder}/{path}", content)


COMMAND = HelmCommand(
    "pull",
    "Download a chart from a repository",
    run,
    "[chart URL | repo/chartname] [...]",
    (
        *flags.CHART_SOURCE,
        Flag("destination", "The folder to write to.", short="d", default="."),
        Flag("untar", "Unpack the chart.", "bool"),
        Flag("untardir", "With --untar, the folder to unpack into.", default="."),
    ),
    counts=(1, None),
    arguments=("chart",),
    aliases=("fetch",),
)
