"""One revision of a release, and the JSON in which Helm stores it."""

import base64
from dataclasses import dataclass, field
from typing import Any

from playground.machinery.clock import format_timestamp, parse_timestamp
from playground.machinery.objects import Json
from playground.programs.helm.charts.chart import Chart
from playground.programs.helm.data import plain, with_floats


@dataclass
class Release:
    name: str
    namespace: str
    revision: int
    chart: Chart
    given: Json
    """The values that the user supplied."""
    manifest: str
    hooks: list[Json]
    notes: str
    first_deployed_ms: int
    last_deployed_ms: int
    is_server_side: bool
    status: str = "unknown"
    description: str = ""
    deleted_ms: int = 0
    labels: dict[str, str] = field(default_factory=dict)
    """The user's own, which are kept on the Secret."""

    @property
    def chart_label(self) -> str:
        return f"{self.chart.name}-{self.chart.version}"

    @property
    def app_version(self) -> str:
        return str(self.chart.metadata.get("appVersion", ""))

    def to_json(self) -> Json:
        info = {
            "first_deployed": format_timestamp(self.first_deployed_ms),
            "last_deployed": format_timestamp(self.last_deployed_ms),
            "deleted": self.deleted_ms and format_timestamp(self.deleted_ms),
            "description": self.description,
            "status": self.status,
            "notes": self.notes,
        }
        fields = {
            "name": self.name,
            "info": _without_empty(info),
            "chart": self._chart_json(),
            "config": plain(self.given),
            "manifest": self.manifest,
            "hooks": self.hooks,
            "version": self.revision,
            "namespace": self.namespace,
            "apply_method": "ssa" if self.is_server_side else "csa",
        }
        return _without_empty(fields)

    def _chart_json(self) -> Json:
        """As in Helm, subcharts are not stored."""

        def files(contents: dict[str, bytes]) -> list[Json]:
            return [{"name": name, "data": plain(content)} for name, content in contents.items()]

        chart = self.chart
        return {
            "metadata": chart.metadata,
            "lock": None,
            "templates": files(chart.templates),
            "values": plain(chart.values),
            "schema": plain(chart.raw.get("values.schema.json")),
            "files": files(chart.files),
        }

    @classmethod
    def from_json(cls, data: Any, labels: dict[str, str]) -> "Release":
        """Fails with ValueError on what Helm could not read either."""
        info, chart = _get(data, "info", dict), _get(data, "chart", dict)
        entries = [*_get(chart, "templates", list), *_get(chart, "files", list)]
        raw = {_get(each, "name", str): base64.b64decode(_get(each, "data", str)) for each in entries}
        if schema := _get(chart, "schema", str):
            raw["values.schema.json"] = base64.b64decode(schema)
        first, last, deleted = (
            parse_timestamp(_get(info, key, str) or "1970-01-01T00:00:00Z")
            for key in ("first_deployed", "last_deployed", "deleted")
        )
        return cls(
            *(_get(data, "name", str), _get(data, "namespace", str), _get(data, "version", int)),
            Chart(_get(chart, "metadata", dict), with_floats(_get(chart, "values", dict)), raw),
            given=with_floats(_get(data, "config", dict)),
            manifest=_get(data, "manifest", str),
            hooks=[_hook(each) for each in _get(data, "hooks", list)],
            notes=_get(info, "notes", str),
            first_deployed_ms=first,
            last_deployed_ms=last,
            is_server_side=data.get("apply_method") == "ssa",
            status=_get(info, "status", str),
            description=_get(info, "description", str),
            deleted_ms=max(deleted, 0),
            labels=labels,
        )


def _get(data: Any, key: str, type_: type) -> Any:
    if not isinstance(data, dict) or not isinstance(data.get(key), type_ | None):
        raise ValueError(key)
    return data.get(key) or type_()


def _hook(data: Any) -> Json:
    always = {"name": str, "kind": str, "path": str, "manifest": str, "events": list, "last_run": dict}
    optional = {"weight": int, "delete_policies": list, "output_log_policies": list}
    hook = {key: _get(data, key, type_) for key, type_ in always.items()}
    for key in hook["last_run"].keys() - {"phase"}:
        parse_timestamp(_get(hook["last_run"], key, str))
    return hook | _without_empty({key: _get(data, key, type_) for key, type_ in optional.items()})


def _without_empty(fields: Json) -> Json:
    return {key: value for key, value in fields.items() if value}
