"""`helm history`."""

from playground.machinery.clock import format_timestamp
from playground.programs.helm import flags
from playground.programs.helm.command import HelmCall, HelmCommand
from playground.programs.helm.errors import HelmError
from playground.programs.helm.printing import print_output, table
from playground.programs.helm.releases.report import clock_time
from playground.programs.helm.releases.storage import NOT_FOUND, Storage, is_release_name
from playground.programs.kubectl.flags import Flag

_KEYS = ("revision", "updated", "status", "chart", "app_version", "description")


def run(call: HelmCall) -> None:
    storage, name = Storage(call), call.args[0]
    if not is_release_name(name):
        raise HelmError(f"release name is invalid: {name}")
    if not (history := storage.history(name)):
        raise HelmError(NOT_FOUND)
    written = clock_time if call.flags["output"] == "table" else format_timestamp
    rows = [
        (
            each.revision,
            written(each.last_deployed_ms),
            each.status,
            each.chart_label,
            each.app_version,
            each.description,
        )
        for each in history[max(len(history) - call.flags["max"], 0) :]
    ]
    header = [key.upper().replace("_", " ") for key in _KEYS]
    print_output(call, [dict(zip(_KEYS, row, strict=True)) for row in rows], lambda: table([header, *rows]))


COMMAND = HelmCommand(
    "history",
    "List a release's revisions",
    run,
    "RELEASE_NAME",
    (flags.OUTPUT, Flag("max", "List at most this many, the latest.", "int", default=256)),
    counts=(1, 1),
    arguments=("release",),
    aliases=("hist",),
)
