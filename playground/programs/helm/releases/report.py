"""What `install`, `upgrade`, `status`, `test` and `get all` print of a release."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from playground.machinery.clock import parse_timestamp
from playground.machinery.errors import NotFound
from playground.machinery.objects import Json, dig
from playground.machinery.responses import Table
from playground.machinery.selectors import format_selector
from playground.programs.helm.charts.values import Coalescer
from playground.programs.helm.command import HelmCall
from playground.programs.helm.data import as_yaml, plain
from playground.programs.helm.releases.manifests import hook_documents, joined
from playground.programs.helm.releases.objects import Objects
from playground.programs.helm.releases.release import Release
from playground.programs.helm.templates.objects import Time
from playground.programs.kubectl.printers.tabwriter import format_table

DRY_RUN_COMPLETE = "Dry run complete"
_WITH_PODS = ("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job", "ReplicationController")


def clock_time(time_ms: int) -> str:
    return Time.at(time_ms).ctime()


def report(
    release: Release, *, tables: str = "", verbose: bool = False, with_chart: bool = False, notes: bool = True
) -> str:
    head = {"NAME": release.name, "LAST DEPLOYED": clock_time(release.last_deployed_ms), "NAMESPACE": release.namespace}
    head |= {"STATUS": release.status, "REVISION": str(release.revision)}
    if with_chart:
        head |= {"CHART": release.chart.name, "VERSION": release.chart.version, "APP_VERSION": release.app_version}
    parts = [f"{key}: {text}\n" for key, text in (head | {"DESCRIPTION": release.description}).items()]
    if tables:
        parts.append(f"RESOURCES:\n{tables}\n")
    parts += _tests([hook for hook in release.hooks if "test" in hook["events"]])
    if verbose:
        computed = Coalescer().chart(release.chart, release.given)
        parts.append(
            f"USER-SUPPLIED VALUES:\n{as_yaml(release.given or None)}\nCOMPUTED VALUES:\n{as_yaml(computed)}\n"
        )
    if verbose or release.description == DRY_RUN_COMPLETE:
        parts.append(f"HOOKS:\n{joined(hook_documents(release.hooks))}MANIFEST:\n{release.manifest}\n")
    if notes and release.notes:
        parts.append(f"NOTES:\n{release.notes.strip()}\n")
    return "".join(parts)


def _tests(hooks: list[Json]) -> Iterator[str]:
    if not hooks:
        yield "TEST SUITE: None\n"
    for hook in hooks:
        run = hook["last_run"]
        if "started_at" in run:
            started = clock_time(parse_timestamp(run["started_at"]))
            ended = clock_time(parse_timestamp(run.get("completed_at", run["started_at"])))
            yield f"TEST SUITE:     {hook['name']}\nLast Started:   {started}\nLast Completed: {ended}\n"
            yield f"Phase:          {run.get('phase')}\n"


def live_tables(call: HelmCall, release: Release) -> dict[str, list[Table]]:
    """The release's objects as they are now, and the pods of its workloads."""
    found: dict[str, list[Table]] = defaultdict(list)
    for member in Objects(call, release.name).read(release.manifest):
        with suppress(NotFound):
            table = call.client.get_table(*member.address)
            found[f"{member.resource.version}/{member.resource.kind}"].append(table)
            if member.resource.kind in _WITH_PODS:
                selector = dig(table.rows[0].obj, "spec", "selector", default={})
                labels = {"matchLabels": selector.get("matchLabels", selector)} if selector else {}
                pods = call.client.list_table("Pod", member.namespace, label_selector=format_selector(labels))
                found["v1/Pod(related)"] += [pods] if pods.rows else []
    return {heading: tables for heading, tables in found.items() if tables}


def tables_text(found: dict[str, list[Table]]) -> str:
    """Each object is aligned by itself, and only the first of a kind has a header."""
    parts = []
    for heading, tables in found.items():
        parts.append(f"==> {heading}\n")
        for index, table in enumerate(tables):
            shown = [at for at, column in enumerate(table.columns) if not column.wide]
            header = [] if index else [[table.columns[at].name.upper() for at in shown]]
            parts.append(format_table([*header, *([row.cells[at] for at in shown] for row in table.rows)]))
        parts.append("\n")
    return "".join(parts)


def objects_json(found: dict[str, list[Table]]) -> Json:
    return {heading: [plain(row.obj) for table in found[heading] for row in table.rows] for heading in sorted(found)}
