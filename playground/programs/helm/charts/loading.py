"""Reading a chart from a folder or an archive."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase

from playground.host.files import Files
from playground.limits import Limits
from playground.programs.helm.charts.archive import BOM, MAX_FILES, Allowance, unpack
from playground.programs.helm.charts.chart import Chart
from playground.programs.helm.charts.metadata import read_metadata, validate
from playground.programs.helm.charts.values import read_values
from playground.programs.helm.errors import HelmError, doing, on_file, past_limit

MAX_SUBCHART_DEPTH = 10


def load_chart(files: Files, path: str, limits: Limits) -> Chart:
    if files.is_dir(path) and not files.exists(f"{path}/Chart.yaml"):
        full = posixpath.join(files.absolute(path), "Chart.yaml")
        raise HelmError(f"unable to detect chart at {full}: open {full}: no such file or directory")
    allowance = Allowance(limits.file_bytes)
    return chart_of(chart_files(files, path, allowance), limits, allowance)


def chart_files(files: Files, path: str, allowance: Allowance) -> dict[str, bytes]:
    if files.is_dir(path):
        is_ignored = _ignore_rules(files.content_of(f"{path}/.helmignore") or b"")
        return dict(_walk(files, path, "", is_ignored, allowance))
    with on_file("stat", path):
        content = files.read(path)
    if content.startswith(b"\x1f\x8b\x08"):
        return unpack(content, allowance)
    if path.endswith((".yaml", ".yml")):
        raise HelmError(f"file '{path}' seems to be a YAML file, but expected a gzipped archive")
    raise HelmError(f"file '{path}' does not appear to be a gzipped archive; got 'application/octet-stream'")


def chart_of(raw: dict[str, bytes], limits: Limits, allowance: Allowance, depth: int = 0) -> Chart:
    if depth > MAX_SUBCHART_DEPTH:
        raise past_limit(f"{MAX_SUBCHART_DEPTH} levels of subcharts")
    if "Chart.yaml" not in raw:
        raise HelmError("Chart.yaml file is missing")
    with doing("cannot load Chart.yaml"):
        metadata = read_metadata(raw["Chart.yaml"], limits)
    with doing("cannot load requirements.yaml"):
        metadata |= read_metadata(raw.get("requirements.yaml", b""), limits)
    metadata.setdefault("apiVersion", "v1")
    with doing("cannot load values.yaml"):
        chart = Chart(metadata, read_values(raw.get("values.yaml", b""), limits), raw)
    validate(metadata)
    inside: dict[str, dict[str, bytes]] = defaultdict(dict)
    for path, content in raw.items():
        folder, name, rest = [*path.split("/", 2), "", ""][:3]
        if folder == "charts" and name[:1] not in "_." and not name.endswith(".prov"):
            inside[name][rest] = content
    for name, found in inside.items():
        with doing(f"error unpacking subchart {name} in {chart.name}"):
            own = unpack(found[""], allowance) if name.endswith(".tgz") and "" in found else found
            chart.subcharts.append(chart_of(own, limits, allowance, depth + 1))
    return chart


def _walk(
    files: Files, top: str, folder: str, is_ignored: Callable[[str, bool], bool], allowance: Allowance
) -> Iterator[tuple[str, bytes]]:
    with on_file("open", f"{top}/{folder}"):
        for name in files.list_dir(f"{top}/{folder}"):
            path = folder + name
            is_dir = files.is_dir(f"{top}/{path}")
            allowance.files += 1
            if allowance.files > MAX_FILES or allowance.used > allowance.limit:
                raise past_limit(f"{MAX_FILES} files and {allowance.limit} bytes in a chart")
            if is_ignored(path, is_dir):
                continue
            if is_dir:
                yield from _walk(files, top, f"{path}/", is_ignored, allowance)
            else:
                content = files.read(f"{top}/{path}")
                allowance.used += len(content)
                yield path, content.removeprefix(BOM)


def matches_path(pattern: str, path: str) -> bool:
    """As Go's `filepath.Match`: a star stops at a slash."""
    patterns, names = pattern.split("/"), path.split("/")
    return len(patterns) == len(names) and all(map(fnmatchcase, names, patterns))


def _ignore_rules(content: bytes) -> Callable[[str, bool], bool]:
    lines = (line.strip() for line in content.decode("utf-8-sig", errors="replace").split("\n"))
    rules = [*(line for line in lines if line and not line.startswith("#")), "templates/.?*"]
    if any("**" in rule for rule in rules):
        raise HelmError("double-star (**) syntax is not supported")

    def applies(rule: str, path: str, is_dir: bool) -> bool:
        pattern = rule.removeprefix("!").removesuffix("/")
        is_match = matches_path(pattern.removeprefix("/"), path if "/" in pattern else posixpath.basename(path))
        return (is_match and (is_dir or not rule.endswith("/"))) != rule.startswith("!")

    return lambda path, is_dir: any(applies(rule, path, is_dir) for rule in rules)
