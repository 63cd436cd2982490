"""`helm template`."""

import re
from collections import defaultdict
from dataclasses import replace

from playground.programs.helm import flags
from playground.programs.helm.charts.loading import matches_path
from playground.programs.helm.command import HelmCall, HelmCommand
from playground.programs.helm.commands.install import install, name_and_chart
from playground.programs.helm.data import text_of
from playground.programs.helm.deploying import dry_run_of, read_order
from playground.programs.helm.errors import HelmError
from playground.programs.helm.releases.manifests import Document, hook_documents, joined, split
from playground.programs.helm.releases.rendering import RenderError
from playground.programs.kubectl.flags import Flag


def run(call: HelmCall) -> None:
    dry_run = "server" if call.flags["validate"] else dry_run_of(call)
    if not dry_run:
        raise HelmError('invalid dry-run value ("none"). Must be "server" or "client"')
    order = read_order(call, *name_and_chart(call, "release-name"))
    try:
        release, (documents, hooks, _) = install(call, order, dry_run, replaces=True)
    except RenderError as error:
        if not call.flags["debug"]:
            raise HelmError(f"{error}\n\nUse --debug flag to render out invalid YAML") from None
        _print(call, error.documents, [])
        raise
    if call.flags["include-crds"]:
        documents = [*(Document(path, text_of(content)) for path, content in release.chart.crds()), *documents]
    shown = (hook for hook in hooks if not (call.flags["skip-tests"] and "test" in hook["events"]))
    _print(call, documents, [] if call.flags["no-hooks"] else hook_documents(shown), order.name)


def _print(call: HelmCall, documents: list[Document], hooks: list[Document], name: str = "") -> None:
    if folder := call.flags["output-dir"]:
        _write(call, f"{folder}/{name}" if call.flags["release-name"] else folder, [*documents, *hooks])
        documents = hooks = []
    text = f"{joined(documents).strip()}\n{joined(hooks)}"
    if not call.flags["show-only"]:
        call.out(text)
        return
    sources = [(found[1], each) for each in split(text) if (found := re.search(r"# Source: [^/]+/(.+)", each))]
    chosen = []
    for pattern in call.flags["show-only"]:
        if not (matching := [each for path, each in sources if matches_path(pattern, path)]):
            raise HelmError(f"could not find template {pattern} in chart")
        chosen += matching
    call.out("".join(f"---\n{each}\n" for each in chosen))


def _write(call: HelmCall, folder: str, documents: list[Document]) -> None:
    by_path = defaultdict(list)
    for each in documents:
        by_path[each.path].append(each)
        call.out(f"wrote {folder}/{each.path}\n")
    for path, own in by_path.items():
        call.write(f"{folder}/{path}", joined(own).encode())


COMMAND = HelmCommand(
    "template",
    "Print a chart's manifests, without a cluster",
    run,
    "[NAME] [CHART]",
    (
        *(*flags.INSTALLING, *flags.NAMING, flags.KUBE_VERSION, replace(flags.DRY_RUN, default="client")),
        Flag("show-only", "Print only this template, as in templates/service.yaml.", "array", "s"),
        Flag("api-versions", "Further API versions that templates see.", "slice", "a"),
        Flag("include-crds", "Also print what is in crds/.", "bool"),
        Flag("is-upgrade", "Let templates see an upgrade, and not an install.", "bool"),
        Flag("output-dir", "Write a file for each template to this folder."),
        Flag("release-name", "With --output-dir, write to a folder named as the release.", "bool"),
        Flag("skip-tests", "Leave out the tests.", "bool"),
        Flag("validate", "", "bool", deprecated="use '--dry-run=server' instead"),
    ),
    counts=(1, None),
    arguments=("chart", "chart"),
)
