"""`helm install`."""

import posixpath
from contextlib import suppress

from playground.machinery.go.golang import quote
from playground.programs.helm import flags
from playground.programs.helm.charts.chart import Chart
from playground.programs.helm.charts.subcharts import with_enabled_subcharts
from playground.programs.helm.command import HelmCall, HelmCommand
from playground.programs.helm.data import as_yaml, text_of
from playground.programs.helm.deploying import Order, draft, dry_run_of, print_release, read_order
from playground.programs.helm.errors import HelmError, doing
from playground.programs.helm.releases import changes, rendering
from playground.programs.helm.releases.objects import Objects
from playground.programs.helm.releases.release import Release
from playground.programs.helm.releases.report import DRY_RUN_COMPLETE
from playground.programs.helm.releases.storage import LONGEST_NAME, NAME_PATTERN, Storage, is_release_name
from playground.programs.helm.templates.engine import Engine, Surroundings


def run(call: HelmCall) -> None:
    dry_run = dry_run_of(call)
    with doing("INSTALLATION FAILED"):
        release, _ = install(call, read_order(call, *name_and_chart(call)), dry_run, replaces=call.flags["replace"])
    print_release(call, release)


def name_and_chart(call: HelmCall, default_name: str = "") -> tuple[str, str]:
    args, template = call.args, call.flags["name-template"]
    if len(args) > 2:
        raise HelmError(f"expected at most two arguments, unexpected arguments: {', '.join(args[2:])}")
    if len(args) == 2:
        if clash := next((name for name in ("generate-name", "name-template") if call.flags[name]), None):
            raise HelmError(f"cannot set --{clash} and also specify a name")
        return args[0], args[1]
    if template:
        engine = Engine(Surroundings(call.limits, call.now_ms, call.dice, call.err))
        return engine.render_text("name-template", template, None), args[0]
    if not default_name and not call.flags["generate-name"]:
        raise HelmError("must either provide a name or specify --generate-name")
    base = posixpath.basename(args[0].rstrip("/")).partition(".")[0] or "chart"
    return default_name or f"{base}-{call.now_ms // 1000}", args[0]


def install(call: HelmCall, order: Order, dry_run: str, *, replaces: bool) -> tuple[Release, rendering.Rendered]:
    is_online, is_upgrade = dry_run != "client", bool(call.flags.get("is-upgrade"))
    try:
        with doing("cluster reachability check failed"):
            storage = Storage(call) if is_online else None
        if call.flags["hide-secret"] and not dry_run:
            raise HelmError("hiding Kubernetes secrets requires a dry-run mode")
    except HelmError as error:
        call.log("ERROR", str(error))
        raise
    history = []
    if storage and not dry_run and is_release_name(order.name):
        with suppress(HelmError):
            history = storage.history(order.name)
    if problem := _name_problem(order.name, history, replaces):
        call.log("ERROR", "release name check failed", error=problem)
        raise HelmError(f"release name check failed: {problem}")
    try:
        order = order._replace(chart=with_enabled_subcharts(order.chart, order.given, call.err))
    except HelmError as error:
        call.log("ERROR", "chart dependencies processing failed", error=str(error))
        raise HelmError(f"chart dependencies processing failed: {error}") from None
    if is_online and not call.flags["skip-crds"]:
        _install_crds(call, order.chart, dry_run)
    seen = rendering.cluster_capabilities(call) if is_online else rendering.offline_capabilities(call)
    about = rendering.release_object(order.name, call.namespace, 1, is_upgrade=is_upgrade)
    rendered = rendering.render(call, order.chart, order.given, about, seen, can_look_up=is_online)
    is_server_side = call.flags["server-side"] not in (False, "false")
    release = draft(call, order, rendered, history[-1].revision + 1 if history else 1, is_server_side=is_server_side)
    release.status, release.description = "pending-install", DRY_RUN_COMPLETE
    if not is_online:
        return release, rendered
    objects = Objects(call, order.name, is_server_side=is_server_side)
    with doing("unable to build kubernetes objects from release manifest"):
        members = objects.read_as_own(release.manifest, validate=not call.flags["disable-openapi-validation"])
    with doing("unable to continue with install"):
        adopted = [] if is_upgrade else objects.adoptable(members)
    if not dry_run:
        if call.flags["create-namespace"]:
            metadata = {"name": call.namespace, "labels": {"name": call.namespace}}
            _create(Objects(call, ""), as_yaml({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}))
        if history and history[-1].status != "failed":
            Storage(call).record(history[-1], "superseded", "superseded by new release")
        changes.install(call, release, objects, members, adopted)
    return release, rendered


def _name_problem(name: str, history: list[Release], replaces: bool) -> str:
    if not is_release_name(name):
        rule = f"must match regex {NAME_PATTERN} and the length must not be longer than {LONGEST_NAME}"
        return f"release name {quote(name)}: " + (f"invalid release name, {rule}" if name else "no name provided")
    is_free = not history or (replaces and history[-1].status in ("failed", "uninstalled"))
    return "" if is_free else "cannot reuse a name that is still in use"


def _install_crds(call: HelmCall, chart: Chart, dry_run: str) -> None:
    """They are no part of the release, so an upgrade or an uninstall leaves them as they are."""
    crds = list(chart.crds())
    if crds and dry_run:
        call.log(
            "WARN", "This chart or one of its subcharts contains CRDs. Rendering may fail or contain inaccuracies."
        )
    for path, content in () if dry_run else crds:
        with doing(f"failed to install CRD crds/{path.partition('/crds/')[2]}"):
            _create(Objects(call, ""), text_of(content))


def _create(objects: Objects, manifest: str) -> None:
    objects.create(objects.read(manifest))


COMMAND = HelmCommand(
    "install",
    "Install a chart as a new release",
    run,
    "[NAME] [CHART]",
    (*flags.INSTALLING, *flags.NAMING, flags.OUTPUT),
    counts=(1, None),
    arguments=("word", "chart"),
)
