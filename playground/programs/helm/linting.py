"""The rules of `helm lint`."""

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from playground.machinery import names
from playground.machinery.errors import aggregate
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json, clone, dig
from playground.programs.helm.charts.archive import Allowance
from playground.programs.helm.charts.chart import Chart
from playground.programs.helm.charts.loading import chart_of
from playground.programs.helm.charts.metadata import parse_version, read_metadata
from playground.programs.helm.charts.schema import schema_problems
from playground.programs.helm.charts.subcharts import with_enabled_subcharts
from playground.programs.helm.charts.values import Coalescer
from playground.programs.helm.command import HelmCall
from playground.programs.helm.data import documents_of, read_yaml, show, text_of, type_of, with_floats
from playground.programs.helm.errors import HelmError
from playground.programs.helm.releases.rendering import final_values, offline_capabilities, release_object
from playground.programs.helm.templates.engine import Engine, Surroundings

_STRICT_VERSION = re.compile(r"(?:(?:0|[1-9][0-9]*)\.){2}(?:0|[1-9][0-9]*)(?:[-+].+)?")
_URL = re.compile(r"[A-Za-z][-+.\w]*:\S+")
_NAME_RULES: dict[str, Callable[[str], list[str]]] = {
    "Service": names.dns_1035_label_errors,
    "Namespace": names.dns_label_errors,
    **dict.fromkeys(("Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding"), names.path_segment_errors),
    "CertificateSigningRequest": lambda _: [],
}
_RBAC_KINDS = "Role ClusterRole RoleBinding ClusterRoleBinding"
# The old version and its kinds, the minor releases that deprecated and removed them, and the version to use.
_REMOVED = (
    ("extensions/v1beta1", "Deployment DaemonSet ReplicaSet", 8, 16, "apps/v1"),
    ("apps/v1beta1", "Deployment StatefulSet", 8, 16, "apps/v1"),
    ("apps/v1beta2", "Deployment StatefulSet DaemonSet ReplicaSet", 9, 16, "apps/v1"),
    ("extensions/v1beta1", "NetworkPolicy", 9, 16, "networking.k8s.io/v1"),
    ("extensions/v1beta1", "Ingress", 14, 22, "networking.k8s.io/v1"),
    ("networking.k8s.io/v1beta1", "Ingress IngressClass", 19, 22, "networking.k8s.io/v1"),
    ("rbac.authorization.k8s.io/v1beta1", _RBAC_KINDS, 17, 22, "rbac.authorization.k8s.io/v1"),
    ("apiextensions.k8s.io/v1beta1", "CustomResourceDefinition", 16, 22, "apiextensions.k8s.io/v1"),
    ("batch/v1beta1", "CronJob", 21, 25, "batch/v1"),
    ("policy/v1beta1", "PodDisruptionBudget", 21, 25, "policy/v1"),
)


class Finding(NamedTuple):
    level: str
    place: str
    text: str


def findings(call: HelmCall, path: str, raw: dict[str, bytes], given: Json) -> Iterator[Finding]:
    yield from (Finding(level, "Chart.yaml", text) for level, text in _chart_file(call, raw.get("Chart.yaml", b"")))
    yield from (Finding(level, "values.yaml", text) for level, text in _values_file(call, raw, given))
    has_templates = call.files.is_dir(f"{path}/templates") or any(name.startswith("templates/") for name in raw)
    if not has_templates:
        yield Finding("WARNING", "templates/", "directory does not exist")
    try:
        chart = chart_of(raw, call.limits, Allowance(call.limits.file_bytes))
    except HelmError as error:
        yield from [Finding("ERROR", "templates/", str(error))] if has_templates else ()
        yield Finding("ERROR", "", f"unable to load chart\n\t{error}")
        return
    if has_templates:
        yield from _templates(call, chart, given)
    folder, declared = call.files.absolute(path), {each["name"] for each in chart.dependencies}
    if extra := [each.name for each in chart.subcharts if each.name not in declared]:
        yield Finding("ERROR", folder, f"chart metadata is missing these dependencies: {','.join(extra)}")
    if missing := chart.missing_dependencies:
        yield Finding("WARNING", folder, f"chart directory is missing these dependencies: {','.join(missing)}")
    yield from _crds(call, chart)


def _chart_file(call: HelmCall, content: bytes) -> Iterator[tuple[str, str]]:
    try:
        metadata = read_metadata(content, call.limits)
    except HelmError as error:
        yield "ERROR", f"unable to parse YAML\n\t{error}"
        return
    try:
        read_metadata(content, call.limits, strict=True)
    except HelmError as error:
        yield "WARNING", f"failed to strictly parse chart metadata file\n\t{error}"
    written = with_floats(read_yaml(text_of(content), call.limits))
    name, api, version, icon = (metadata.get(key, "") for key in ("name", "apiVersion", "version", "icon"))
    maintainers, sources = metadata.get("maintainers", ()), metadata.get("sources", ())
    either, instead = 'The value must be either "v1" or "v2"', "valid in apiVersion 'v2'"

    def not_text(key: str) -> tuple[bool, str]:
        found = type_of(written.get(key, ""))
        return found != "string", f"{key} should be of type string but it's of type {found}"

    bad_source = next((each for each in sources if not _URL.fullmatch(each or "")), None)
    before_icon = [
        (not name or "/" in name, f"chart name {quote(name)} is invalid" if name else "name is required"),
        (
            api not in ("v1", "v2"),
            f"apiVersion '{api}' is not valid. {either}" if api else f"apiVersion is required. {either}",
        ),
        not_text("version"),
        (
            not parse_version(version),
            f"version '{version}' is not a valid SemVer" if version else "version is required",
        ),
        not_text("appVersion"),
        (any(not dig(each, "name") for each in maintainers), "each maintainer requires a name"),
        *(
            (
                not re.fullmatch(r"[^@\s]+@[^@\s]+", it["email"]),
                f"invalid email '{it['email']}' for maintainer '{it['name']}'",
            )
            for it in maintainers
            if dig(it, "email") and dig(it, "name")
        ),
        (bad_source is not None, f"invalid source URL '{bad_source}'"),
    ]
    after_icon = [
        (bool(icon) and not _URL.fullmatch(icon), f"invalid icon URL '{icon}'"),
        ("type" in metadata and api != "v2", f"chart type is not valid in apiVersion '{api}'. It is {instead}"),
        (
            "dependencies" in metadata and api != "v2",
            f"dependencies are not valid in the Chart file with apiVersion '{api}'. They are {instead}",
        ),
    ]
    yield from (("ERROR", text) for is_broken, text in before_icon if is_broken)
    if not icon:
        yield "INFO", "icon is recommended"
    yield from (("ERROR", text) for is_broken, text in after_icon if is_broken)
    if not (_STRICT_VERSION.fullmatch(version) and parse_version(version)):
        yield "WARNING", f"version '{version}' is not a valid SemVerV2"


def _values_file(call: HelmCall, raw: dict[str, bytes], given: Json) -> Iterator[tuple[str, str]]:
    if "values.yaml" not in raw:
        yield "INFO", "file does not exist"
        return
    try:
        defaults = read_yaml(text_of(raw["values.yaml"]), call.limits, dict, "common.Values")
    except HelmError as error:
        yield "ERROR", f"unable to parse YAML: {error}"
        return
    schema = not call.flags["skip-schema-validation"] and raw.get("values.schema.json")
    if schema and (problems := schema_problems(schema, Coalescer().tables(clone(given), defaults))):
        yield "ERROR", problems


def _templates(call: HelmCall, chart: Chart, given: Json) -> Iterator[Finding]:
    about = release_object("test-release", call.namespace, 0, is_upgrade=False) | {"IsInstall": False}
    shared = {"Release": about, "Capabilities": offline_capabilities(call)}
    try:
        chart = with_enabled_subcharts(chart, given, call.err)
        engine = Engine(Surroundings(call.limits, call.now_ms, call.dice, call.err, is_lint=True))
        texts = engine.render_chart(chart, final_values(call, chart, given), shared)
    except HelmError as error:
        yield Finding("ERROR", "templates/", str(error))
        return
    for path in chart.templates:
        extension, text = posixpath.splitext(path)[1], texts.get(f"{chart.name}/{path}", "")
        if extension not in (".yaml", ".yml", ".tpl", ".txt"):
            allowed = "Valid extensions are .yaml, .yml, .tpl, or .txt"
            yield Finding("ERROR", path, f"file extension '{extension}' not valid. {allowed}")
        if extension not in (".yaml", ".yml") or not text.strip():
            continue
        if (first := next(line for line in text.split("\n") if line.strip()))[0] in " \t":
            problem = f"document starts with an illegal indent: {quote(first)}, which may cause parsing problems"
            yield Finding("WARNING", path, problem)
        for document in documents_of(text):
            try:
                obj = read_yaml(document, call.limits, dict, "rules.k8sYamlStruct")
            except HelmError as error:
                yield Finding("ERROR", path, f"unable to parse YAML: {error}")
                return
            minor = int(shared["Capabilities"]["KubeVersion"]["Minor"])
            yield from (Finding(level, path, problem) for level, problem in (_object(obj, text, minor) if obj else ()))


def _object(obj: Json, text: str, minor: int) -> Iterator[tuple[str, str]]:
    kind, name = show(obj.get("kind")), show(dig(obj, "metadata", "name", default=""))
    if errors := _NAME_RULES.get(kind, names.dns_subdomain_errors)(name):
        why = aggregate(f"metadata.name: Invalid value: {quote(name)}: {error}" for error in errors)
        yield "WARNING", f"object name does not conform to Kubernetes naming requirements: {quote(name)}: {why}"
    for old, kinds, deprecated, removed, new in _REMOVED:
        if obj.get("apiVersion") == old and kind in kinds.split() and minor >= deprecated:
            history = f"is deprecated in v1.{deprecated}+, unavailable in v1.{removed}+"
            yield "WARNING", f"{old} {kind} {history}; use {new} {kind}"
    if kind in ("Deployment", "ReplicaSet", "DaemonSet", "StatefulSet") and not re.search(
        "match(Labels|Expressions)", text
    ):
        yield "ERROR", f"a {kind} must contain matchLabels or matchExpressions, and {quote(name)} does not"


def _crds(call: HelmCall, chart: Chart) -> Iterator[Finding]:
    for path, content in chart.crds():
        place = f"crds/{path.partition('/crds/')[2]}"
        for document in documents_of(text_of(content)):
            try:
                obj = read_yaml(document, call.limits)
            except HelmError as error:
                yield Finding("ERROR", place, f"unable to parse YAML: {error}")
                return
            if obj and not str(obj.get("apiVersion")).startswith("apiextensions.k8s.io"):
                yield Finding("ERROR", place, "apiVersion is not in 'apiextensions.k8s.io'")
            if obj and obj.get("kind") != "CustomResourceDefinition":
                yield Finding("ERROR", place, "object kind is not 'CustomResourceDefinition'")
