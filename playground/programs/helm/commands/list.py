"""`helm list`."""

from collections.abc import Iterable

from gotpl._compat import goregexp

from playground.machinery.selectors import SelectorError, matches, parse_selector
from playground.programs.helm import flags
from playground.programs.helm.command import HelmCall, HelmCommand
from playground.programs.helm.errors import HelmError
from playground.programs.helm.printing import print_output, table
from playground.programs.helm.releases.release import Release
from playground.programs.helm.releases.storage import Storage
from playground.programs.helm.templates.objects import Time
from playground.programs.kubectl.flags import Flag

_KEYS = ("name", "namespace", "revision", "updated", "status", "chart", "app_version")
_STATES = ("deployed", "failed", "pending", "superseded", "uninstalled", "uninstalling")


def run(call: HelmCall) -> None:
    options = call.flags
    found = sorted(_chosen(call), key=lambda each: each.last_deployed_ms if options["date"] else each.name)
    found = (found[::-1] if options["reverse"] else found)[max(options["offset"], 0) :][
        : max(options["max"], 0) or None
    ]
    if options["short"]:
        print_output(call, [each.name for each in found], lambda: "".join(f"{each.name}\n" for each in found))
        return
    rows = []
    for each in found:
        time = Time.at(each.last_deployed_ms // 1000 * 1000)
        updated = time.Format(options["time-format"]) if options["time-format"] else str(time)
        rows.append(
            (each.name, each.namespace, str(each.revision), updated, each.status, each.chart_label, each.app_version)
        )
    header = [] if options["no-headers"] else [[key.upper().replace("_", " ") for key in _KEYS]]
    print_output(call, [dict(zip(_KEYS, row, strict=True)) for row in rows], lambda: table([*header, *rows]))


def _chosen(call: HelmCall) -> Iterable[Release]:
    storage, states = Storage(call), tuple(state for state in _STATES if call.flags[state])
    try:
        pattern, selector = goregexp.compile(call.flags["filter"]), parse_selector(call.flags["selector"])
    except ValueError as error:
        raise HelmError(str(error) if isinstance(error, SelectorError) else f"error parsing regexp: {error}") from None
    found = storage.everything(None if call.flags["all-namespaces"] else call.namespace)
    found.sort(key=lambda each: (each.namespace, each.revision))
    latest = found if states == ("superseded",) else {(each.namespace, each.name): each for each in found}.values()
    for each in latest:
        labels = each.labels | {
            "name": each.name,
            "owner": "helm",
            "status": each.status,
            "version": str(each.revision),
        }
        if each.status.startswith(states or "") and pattern.matches(each.name) and matches(selector, labels):
            yield each


COMMAND = HelmCommand(
    "list",
    "List the releases in a namespace",
    run,
    flags=(
        flags.OUTPUT,
        *(Flag(state, f"List those that are {state}.", "bool") for state in _STATES),
        Flag("all-namespaces", "Look in every namespace.", "bool", "A"),
        Flag("date", "Sort by date, and not by name.", "bool", "d"),
        Flag("filter", "Only those whose name matches this regular expression.", short="f"),
        Flag("max", "List at most this many.", "int", "m", default=256),
        Flag("no-headers", "Leave out the first row.", "bool"),
        Flag("offset", "Pass over this many.", "int"),
        Flag("reverse", "Reverse the order.", "bool", "r"),
        Flag("selector", "Only those whose labels match.", short="l"),
        Flag("short", "Print only the names.", "bool", "q"),
        Flag("time-format", "The layout of times, as Go writes one: 2006-01-02 15:04."),
    ),
    counts=(0, 0),
    aliases=("ls",),
)
