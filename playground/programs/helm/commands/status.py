"""`helm status`."""

from playground.programs.helm import flags
from playground.programs.helm.command import HelmCall, HelmCommand
from playground.programs.helm.printing import print_output
from playground.programs.helm.releases.report import live_tables, objects_json, report, tables_text
from playground.programs.helm.releases.storage import Storage


def run(call: HelmCall) -> None:
    release = Storage(call).revision(call.args[0], call.flags["revision"])
    data, tables = release.to_json(), live_tables(call, release)
    del data["chart"]
    if tables:
        data["info"]["resources"] = objects_json(tables)
    print_output(call, data, lambda: report(release, tables=tables_text(tables)))


COMMAND = HelmCommand(
    "status",
    "Show a release's state, objects and notes",
    run,
    "RELEASE_NAME",
    (flags.REVISION, flags.OUTPUT),
    counts=(1, 1),
    arguments=("release",),
)
