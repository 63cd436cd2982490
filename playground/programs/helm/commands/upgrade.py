"""`helm upgrade`."""

from dataclasses import replace

from playground.machinery.go.golang import quote
from playground.machinery.objects import clone
from playground.programs.helm import flags
from playground.programs.helm.charts.subcharts import with_enabled_subcharts
from playground.programs.helm.charts.values import Coalescer
from playground.programs.helm.command import HelmCall, HelmCommand
from playground.programs.helm.commands.install import install
from playground.programs.helm.deploying import Order, draft, dry_run_of, print_release, read_order
from playground.programs.helm.errors import HelmError, doing
from playground.programs.helm.releases import changes, rendering
from playground.programs.helm.releases.objects import Objects
from playground.programs.helm.releases.release import Release
from playground.programs.helm.releases.report import DRY_RUN_COMPLETE
from playground.programs.helm.releases.storage import Storage, is_release_name
from playground.programs.kubectl.flags import Flag


def run(call: HelmCall) -> None:
    name, reference = call.args
    dry_run, is_table = dry_run_of(call), call.flags["output"] == "table"
    if call.flags["install"]:
        history = _history(call, name)
        if not history or history[-1].status == "uninstalled":
            if is_table:
                call.out(f"Release {quote(name)} does not exist. Installing it now.\n")
            print_release(call, install(call, read_order(call, name, reference), dry_run, replaces=True)[0])
            return
    order = read_order(call, name, reference)
    with doing("UPGRADE FAILED"):
        release = _upgrade(call, order, dry_run)
    if is_table:
        call.out(f"Release {quote(name)} has been upgraded. Happy Helming!\n")
    print_release(call, release)


def _history(call: HelmCall, name: str) -> list[Release]:
    storage = Storage(call)
    if not is_release_name(name):
        raise HelmError(f"release name is invalid: {name}")
    return storage.history(name)


def _upgrade(call: HelmCall, order: Order, dry_run: str) -> Release:
    history = _history(call, order.name)
    if call.flags["hide-secret"] and not dry_run:
        raise HelmError("hiding Kubernetes secrets requires a dry-run mode")
    current = _current(order.name, history)
    order, last = _with_earlier_values(call, order, current), history[-1]
    order = order._replace(chart=with_enabled_subcharts(order.chart, order.given, call.err))
    about = rendering.release_object(order.name, call.namespace, last.revision + 1, is_upgrade=True)
    seen = rendering.cluster_capabilities(call)
    rendered = rendering.render(call, order.chart, order.given, about, seen, can_look_up=dry_run != "client")
    release = draft(call, order, rendered, last.revision + 1, is_server_side=changes.applies_server_side(call, last))
    release.first_deployed_ms = current.first_deployed_ms
    release.labels = {key: value for key, value in (last.labels | release.labels).items() if value != "null"}
    objects = Objects(call, order.name, is_server_side=release.is_server_side)
    after = objects.read_as_own(release.manifest, validate=not call.flags["disable-openapi-validation"])
    with doing("unable to build kubernetes objects from current release manifest"):
        before = objects.read(current.manifest)
    known = {each.address for each in before}
    with doing("unable to continue with update"):
        before += objects.adoptable(each for each in after if each.address not in known)
    if dry_run:
        release.status, release.description = "pending-upgrade", call.flags["description"] or DRY_RUN_COMPLETE
    else:
        changes.upgrade(call, current, release, objects, before, after)
    return release


def _current(name: str, history: list[Release]) -> Release:
    """The revision that the upgrade starts from."""
    if history and history[-1].status.startswith("pending"):
        raise HelmError("another operation (install/upgrade/rollback) is in progress")
    deployed = [each for each in history if each.status == "deployed"]
    if not deployed and not (history and history[-1].status in ("failed", "superseded")):
        raise HelmError(f"{quote(name)} has no deployed releases")
    return (deployed or history)[-1]


def _with_earlier_values(call: HelmCall, order: Order, current: Release) -> Order:
    """Unasked, the earlier values are kept only if no new ones are given."""
    if call.flags["reset-values"]:
        return order
    if not call.flags["reuse-values"] and not call.flags["reset-then-reuse-values"]:
        return order._replace(given=order.given or current.given)
    chart = order.chart
    if call.flags["reuse-values"]:
        chart = replace(chart, values=Coalescer().chart(current.chart, current.given))
    return Order(order.name, chart, Coalescer().tables(order.given, clone(current.given)))


COMMAND = HelmCommand(
    "upgrade",
    "Change a release to another chart or other values",
    run,
    "[RELEASE] [CHART]",
    (
        *(*flags.INSTALLING, *flags.REDEPLOYING, flags.OUTPUT),
        Flag("install", "Install the release if it does not exist.", "bool", "i"),
        Flag("reuse-values", "Start from all values of the last revision, its chart's defaults included.", "bool"),
        Flag("reset-values", "Start from the chart's defaults.", "bool"),
        Flag("reset-then-reuse-values", "Start from the chart's defaults and the values given last time.", "bool"),
    ),
    counts=(2, 2),
    arguments=("release", "chart"),
)
