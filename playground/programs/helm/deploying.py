"""What `install`, `upgrade` and `template` share: reading the command line, and drafting a release."""

from typing import NamedTuple

from playground.machinery.go.golang import quote
from playground.machinery.go.strconv import parse_bool
from playground.machinery.objects import Json
from playground.programs.helm.charts.chart import Chart
from playground.programs.helm.command import HelmCall
from playground.programs.helm.errors import HelmError
from playground.programs.helm.given_values import given_values
from playground.programs.helm.printing import print_output
from playground.programs.helm.releases.manifests import joined
from playground.programs.helm.releases.release import Release
from playground.programs.helm.releases.rendering import Rendered
from playground.programs.helm.releases.report import report
from playground.programs.helm.releases.storage import SYSTEM_LABELS
from playground.programs.helm.repositories.dependencies import update_dependencies
from playground.programs.helm.repositories.local import locate_chart


class Order(NamedTuple):
    """What the command line asks to have deployed."""

    name: str
    chart: Chart
    given: Json


def dry_run_of(call: HelmCall) -> str:
    """`client`, `server`, or empty for a real run."""
    text: str = call.flags["dry-run"]
    if text in ("client", "server", "none"):
        return "" if text == "none" else text
    try:
        is_dry = text == "unset" or parse_bool(text)
    except ValueError:
        raise HelmError(f'invalid dry-run value ({quote(text)}). Must be "none", "server", or "client"') from None
    spelling = "--dry-run" if text == "unset" else f"boolean '--dry-run={str(is_dry).lower()}' flag"
    ending = "should be replaced with" if text == "unset" else "must be replaced with"
    call.log("WARN", f"{spelling} is deprecated and {ending} '--dry-run={'client' if is_dry else 'none'}'")
    return "client" if is_dry else ""


def read_order(call: HelmCall, name: str, reference: str) -> Order:
    chart = locate_chart(call, reference)
    given = given_values(call)
    if chart.is_library:
        raise HelmError("library charts are not installable")
    if chart.metadata.get("deprecated"):
        call.log("WARN", "this chart is deprecated")
    if chart.missing_dependencies and call.flags["dependency-update"]:
        update_dependencies(call, reference)
        chart = locate_chart(call, reference)
    if missing := chart.missing_dependencies:
        raise HelmError(
            "an error occurred while checking for chart dependencies. You may need to run 'helm dependency build' to "
            f"fetch missing dependencies: found in Chart.yaml, but missing in charts/ directory: {', '.join(missing)}"
        )
    return Order(name, chart, given)


def draft(call: HelmCall, order: Order, rendered: Rendered, revision: int, *, is_server_side: bool) -> Release:
    labels = dict(pair.partition("=")[::2] for pair in call.flags["labels"])
    if labels.keys() & set(SYSTEM_LABELS):
        problem = "user supplied labels contains system reserved label name"
        raise HelmError(f"{problem}. System labels: [{' '.join(SYSTEM_LABELS)}]")
    return Release(
        *(order.name, call.namespace, revision, order.chart, order.given),
        manifest=joined(rendered.documents),
        hooks=rendered.hooks,
        notes=rendered.notes,
        first_deployed_ms=call.now_ms,
        last_deployed_ms=call.now_ms,
        is_server_side=is_server_side,
        labels=labels,
    )


def print_release(call: HelmCall, release: Release) -> None:
    flags = call.flags
    print_output(
        call, release.to_json(), lambda: report(release, verbose=flags["debug"], notes=not flags["hide-notes"])
    )
