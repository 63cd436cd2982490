"""`helm get`."""

from collections.abc import Callable

from playground.machinery.clock import format_timestamp
from playground.programs.helm import flags
from playground.programs.helm.charts.values import Coalescer
from playground.programs.helm.command import HelmCall, HelmCommand
from playground.programs.helm.data import Struct, as_yaml, plain
from playground.programs.helm.printing import print_output
from playground.programs.helm.releases.manifests import hook_documents, joined
from playground.programs.helm.releases.release import Release
from playground.programs.helm.releases.report import report
from playground.programs.helm.releases.storage import Storage
from playground.programs.helm.templates.engine import Engine, Surroundings
from playground.programs.helm.templates.objects import Time, chart_object
from playground.programs.kubectl.flags import Flag


def _values(call: HelmCall, release: Release) -> None:
    values = Coalescer().chart(release.chart, release.given) if call.flags["all"] else release.given or None
    heading = "COMPUTED" if call.flags["all"] else "USER-SUPPLIED"
    print_output(call, plain(values), lambda: f"{heading} VALUES:\n{as_yaml(values)}")


def _metadata(call: HelmCall, release: Release) -> None:
    chart, deployed_at = release.chart, format_timestamp(release.last_deployed_ms)
    labels = release.labels | {"name": release.name, "owner": "helm", "status": release.status}
    labels |= {"version": str(release.revision), "modifiedAt": str(release.last_deployed_ms // 1000)}
    optional = {"annotations": chart.metadata.get("annotations", {}), "labels": labels}
    names = {"name": release.name, "chart": chart.name, "version": chart.version}
    state = {"namespace": release.namespace, "revision": release.revision, "status": release.status}
    data = {
        **names,
        "appVersion": release.app_version,
        **{key: plain(marks) for key, marks in optional.items() if marks},
        **({"dependencies": chart.dependencies} if chart.dependencies else {}),
        **state,
        "deployedAt": deployed_at,
        "applyMethod": "ssa" if release.is_server_side else "csa",
    }
    shown = {
        **names,
        "app_version": release.app_version,
        **{key: ",".join(f"{name}={marks[name]}" for name in sorted(marks)) for key, marks in optional.items()},
        "dependencies": ",".join(sorted(each["name"] for each in chart.dependencies)),
        **state,
        "deployed_at": deployed_at,
        "apply_method": f"{'server' if release.is_server_side else 'client'}-side apply",
    }
    print_output(call, data, lambda: "".join(f"{key.upper()}: {value}\n" for key, value in shown.items()))


def _all(call: HelmCall, release: Release) -> None:
    if not call.flags["template"]:
        call.out(report(release, verbose=True, with_chart=True))
        return
    info = Struct(Status=release.status, Description=release.description, Notes=release.notes)
    info |= {"FirstDeployed": Time.at(release.first_deployed_ms), "LastDeployed": Time.at(release.last_deployed_ms)}
    chart = Struct(Metadata=chart_object(release.chart.metadata, is_root=True), Values=release.chart.values)
    data = Struct(Name=release.name, Namespace=release.namespace, Version=release.revision, Manifest=release.manifest)
    data |= {"Info": info, "Chart": chart, "Config": release.given, "Labels": release.labels}
    engine = Engine(Surroundings(call.limits, call.now_ms, call.dice, call.err))
    call.out(engine.render_text("_", call.flags["template"], {"Release": data}))


def _command(name: str, summary: str, show: Callable[[HelmCall, Release], None], *own: Flag) -> HelmCommand:
    def run(call: HelmCall) -> None:
        show(call, Storage(call).revision(call.args[0], call.flags["revision"]))

    return HelmCommand(name, summary, run, "RELEASE_NAME", (flags.REVISION, *own), (1, 1), ("release",))


COMMAND = HelmCommand(
    "get",
    "Print what is stored of a release",
    subcommands=(
        _command("all", "Print everything", _all, Flag("template", "A Go template, as in {{.Release.Name}}.")),
        _command("hooks", "Print the hooks", lambda call, it: call.out(joined(hook_documents(it.hooks)))),
        _command("manifest", "Print the rendered objects", lambda call, it: call.out(f"{it.manifest}\n")),
        _command("metadata", "Print the chart, revision and state", _metadata, flags.OUTPUT),
        _command("notes", "Print the notes", lambda call, it: call.out(it.notes and f"NOTES:\n{it.notes}\n")),
        _command(
            "values",
            "Print the values that were given",
            _values,
            *(flags.OUTPUT, Flag("all", "Include the chart's defaults.", "bool", "a")),
        ),
    ),
)
