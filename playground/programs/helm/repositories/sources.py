"""What an address serves: the playground's own charts, and those in a folder of the sandbox's machine."""

import hashlib
import re
from dataclasses import replace
from functools import cache
from pathlib import Path

from playground.limits import DEFAULT_LIMITS
from playground.machinery.clock import format_timestamp
from playground.machinery.objects import Json
from playground.programs.helm.charts.archive import Allowance, pack
from playground.programs.helm.charts.chart import Chart
from playground.programs.helm.charts.loading import chart_of, load_chart
from playground.programs.helm.charts.metadata import parse_version
from playground.programs.helm.command import HelmCall
from playground.programs.helm.errors import HelmError, Refused, doing
from playground.programs.helm.repositories.addresses import BUILT_IN_ADDRESS, folder_for

_CHARTS = Path(__file__).with_name("charts")
_EARLIER = {"web": {"1.0.0": "1.27", "1.1.0": "1.28"}, "cache": {"0.9.0": "7.2"}}
"""Older versions of the built-in charts, with their appVersion, which is all that they differ in."""


def refuse_address(path: str) -> None:
    if re.match(r"(?:https?|oci)://", path):
        raise Refused(f"fetching {path} is not simulated here: the playground has no internet")


def served_at(call: HelmCall, address: str) -> list[Chart]:
    scheme, is_address, _ = address.partition("://")
    if scheme not in ("http", "https", "oci"):
        raise HelmError(f"could not find protocol handler for: {scheme if is_address else ''}")
    folder, is_built_in = folder_for(address), address.rstrip("/") == BUILT_IN_ADDRESS
    if scheme == "oci" or not (is_built_in or call.files.is_dir(folder)):
        refuse_address(address)
    return [*(_built_in() if is_built_in else ()), *charts_in(call, folder)]


def charts_in(call: HelmCall, folder: str) -> list[Chart]:
    charts = []
    for name in call.files.list_dir(folder) if call.files.is_dir(folder) else ():
        if name.endswith(".tgz") or call.files.exists(f"{folder}/{name}/Chart.yaml"):
            with doing(f"error loading {folder}/{name}"):
                charts.append(load_chart(call.files, f"{folder}/{name}", call.limits))
    return charts


def index_of(charts: list[Chart], address: str, now_ms: int) -> Json:
    """A repository's index.yaml: the versions of each chart, from the newest."""
    entries: dict[str, list[Json]] = {}
    for chart in sorted(charts, key=lambda each: parse_version(each.version) or "", reverse=True):
        url = f"{address.rstrip('/')}/{chart.archive_name}".removeprefix("/")
        facts = {"created": format_timestamp(now_ms), "digest": hashlib.sha256(pack(chart)).hexdigest(), "urls": [url]}
        entries.setdefault(chart.name, []).append(chart.metadata | facts)
    return {"apiVersion": "v1", "entries": entries, "generated": format_timestamp(now_ms)}


def files_below(folder: Path) -> dict[str, bytes]:
    """Of a folder that ships with the playground."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()
    }


@cache
def _built_in() -> list[Chart]:
    charts = []
    for folder in sorted(_CHARTS.iterdir()):
        chart = chart_of(files_below(folder), DEFAULT_LIMITS, Allowance(DEFAULT_LIMITS.file_bytes))
        earlier = ({"version": version, "appVersion": app} for version, app in _EARLIER.get(chart.name, {}).items())
        charts += [chart, *(replace(chart, metadata=chart.metadata | each) for each in earlier)]
    return charts
