"""From a chart and values to a release's manifest, hooks and notes."""

from typing import NamedTuple

from playground.machinery.errors import NotFound
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json
from playground.machinery.version import SERVER_VERSION
from playground.programs.helm.charts.chart import Chart
from playground.programs.helm.charts.metadata import satisfies
from playground.programs.helm.charts.values import Coalescer
from playground.programs.helm.command import HelmCall
from playground.programs.helm.data import Struct
from playground.programs.helm.errors import HelmError
from playground.programs.helm.releases.manifests import Document, sort_rendered
from playground.programs.helm.templates.engine import Engine, Surroundings
from playground.programs.helm.templates.objects import OFFLINE_API_VERSIONS, OFFLINE_KUBE_VERSION, capabilities
from playground.programs.kubectl.selecting.resource_types import api_versions, resource_for_manifest

_HIDDEN = "# HIDDEN: The Secret output has been suppressed"


class Rendered(NamedTuple):
    documents: list[Document]
    hooks: list[Json]
    notes: str


class RenderError(HelmError):
    """`documents` are the files as they came out, if the templates ran."""

    def __init__(self, message: str, documents: list[Document]) -> None:
        super().__init__(message)
        self.documents = documents


def release_object(name: str, namespace: str, revision: int, *, is_upgrade: bool) -> Json:
    names = {"Name": name, "Namespace": namespace, "Service": "Helm"}
    return names | {"Revision": revision, "IsUpgrade": is_upgrade, "IsInstall": not is_upgrade}


def final_values(call: HelmCall, chart: Chart, given: Json) -> Json:
    values = Coalescer(lambda warning: call.log("INFO", warning)).chart(chart, given)
    if not call.flags["skip-schema-validation"] and _has_schema(chart):
        # Few charts have a schema, and its library takes a while to import.
        from playground.programs.helm.charts.schema import chart_problems

        if problems := chart_problems(chart, values):
            heading = "values don't meet the specifications of the schema(s) in the following chart(s)"
            raise HelmError(f"{heading}:\n{problems}")
    return values


def _has_schema(chart: Chart) -> bool:
    return "values.schema.json" in chart.raw or any(map(_has_schema, chart.subcharts))


def offline_capabilities(call: HelmCall) -> Struct:
    versions = [*OFFLINE_API_VERSIONS, *call.flags.get("api-versions", ())]
    return capabilities(call.flags.get("kube-version") or OFFLINE_KUBE_VERSION, versions)


def cluster_capabilities(call: HelmCall) -> Struct:
    discovery = call.client.discovery
    kinds = (f"{each.api_version}/{each.kind}" for each in discovery.resources)
    return capabilities(SERVER_VERSION["gitVersion"], [*api_versions(discovery), *kinds])


def render(call: HelmCall, chart: Chart, given: Json, release: Json, seen: Struct, *, can_look_up: bool) -> Rendered:
    """`release` and `seen` are what templates know as `.Release` and `.Capabilities`."""
    values = final_values(call, chart, given)
    wanted, actual = chart.metadata.get("kubeVersion"), str(seen["KubeVersion"])
    if wanted and not satisfies(actual, wanted):
        raise RenderError(f"chart requires kubeVersion: {wanted} which is incompatible with Kubernetes {actual}", [])

    def lookup(api_version: str, kind: str, namespace: str, name: str) -> Json:
        return _look_up(call, api_version, kind, namespace, name)

    engine = Engine(Surroundings(call.limits, call.now_ms, call.dice, call.err, lookup if can_look_up else None))
    texts: dict[str, str] = {}
    try:
        texts = engine.render_chart(chart, values, {"Release": release, "Capabilities": seen})
        notes = {path: texts.pop(path) for path in sorted(texts, reverse=True) if path.endswith("NOTES.txt")}
        documents, hooks = sort_rendered(texts, call.limits, call.err)
    except HelmError as error:
        raise RenderError(
            str(error), [Document(path, texts[path]) for path in sorted(texts) if texts[path].strip()]
        ) from None
    if call.flags["hide-secret"]:
        documents = [each._replace(text=_HIDDEN) if each.kind == "Secret" else each for each in documents]
    own = f"{chart.name}/templates/NOTES.txt"
    shown = (text for path, text in notes.items() if path == own or call.flags["render-subchart-notes"])
    return Rendered(documents, hooks, "\n".join(shown))


def _look_up(call: HelmCall, api_version: str, kind: str, namespace: str, name: str) -> Json:
    client = call.client
    resource = resource_for_manifest(client.discovery, api_version, kind)
    if resource is None:
        problem = "the server could not find the requested resource"
        raise HelmError(f"unable to get apiresource from unstructured: {quote(f'{api_version}/{kind}')}: {problem}")
    if not name:
        items = client.list(resource.kind_id, namespace or None)
        metadata = {"resourceVersion": client.resource_version}
        return {"apiVersion": api_version, "kind": f"{kind}List", "items": items, "metadata": metadata}
    try:
        return client.get(resource.kind_id, namespace, name)
    except NotFound:
        return {}
