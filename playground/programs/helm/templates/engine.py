"""Rendering all templates of a chart and its subcharts, which share one set of names."""

import posixpath
from collections import ChainMap
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from playground.limits import Limits
from playground.machinery.dice import Dice
from playground.machinery.go.golang import quote
from playground.machinery.go.json_syntax import SURROGATE
from playground.machinery.objects import Json
from playground.programs.helm.charts.chart import Chart
from playground.programs.helm.data import Values
from playground.programs.helm.errors import HelmError, log_line, past_limit
from playground.programs.helm.templates.budget import MAX_CALL_DEPTH, Budget
from playground.programs.helm.templates.evaluator import Evaluator, ExecError
from playground.programs.helm.templates.functions import template_functions
from playground.programs.helm.templates.objects import ChartFiles, chart_object
from playground.programs.helm.templates.syntax import ParseError, Source, Template, parse

_ROOT = "gotpl"
_NO_VALUE = "<no value>"
_BYTES_PER_STEP = 4


class _Failed(HelmError):
    """By `required` or `fail`."""


class _NoTemplate(HelmError):
    pass


@dataclass(frozen=True)
class Surroundings:
    limits: Limits
    now_ms: int
    dice: Dice
    err: Callable[[str], None]
    lookup: Callable[[str, str, str, str], Json] | None = None
    is_lint: bool = False
    """Then `required` and `fail` only warn."""


class Engine:
    def __init__(self, around: Surroundings) -> None:
        self._around = around
        self._budget = Budget(around.limits)
        self._templates: ChainMap[str, Template] = ChainMap()
        self._depth = 0
        self._functions = template_functions(around.limits, around.now_ms, around.dice)
        self._functions |= {
            "include": self._include,
            "tpl": self._tpl,
            "required": self._required,
            "fail": self._fail,
            "lookup": self._lookup,
        }

    def render_chart(self, chart: Chart, values: Json, shared: Json) -> dict[str, str]:
        """The text of each template that is no partial. `shared` holds `Release` and `Capabilities`."""
        found: dict[str, tuple[bytes, Json, str]] = {}
        _gather(chart, chart.name, values, shared, found)
        # The deepest come first, so that what a chart defines replaces its subcharts' own.
        paths = sorted(found, key=lambda path: (path.count("/"), path), reverse=True)
        rendered = {}
        try:
            for path in paths:
                self._define(Source(path, found[path][0].decode(errors="replace")))
            for path in paths:
                if not posixpath.basename(path).startswith("_"):
                    _, scope, base = found[path]
                    scope["Template"] = {"Name": path, "BasePath": base}
                    rendered[path] = SURROGATE.sub("\ufffd", self._include(path, scope).replace(_NO_VALUE, ""))
                    self._budget.charge_text(len(rendered[path]))
        except ParseError as error:
            raise HelmError(f"parse error at ({error.place}): {error.problem.rpartition(': ')[2]}") from None
        except ExecError as error:
            raise HelmError(_explained(error)) from None
        except RecursionError:
            raise _too_deep() from None
        return rendered

    def render_text(self, name: str, text: str, data: Any) -> str:
        try:
            self._define(Source(name, text))
            return SURROGATE.sub("\ufffd", self._include(name, data))
        except RecursionError:
            raise _too_deep() from None

    def _define(self, source: Source) -> Template:
        self._budget.step(len(source.text) / _BYTES_PER_STEP if "{{" in source.text else 1)
        whole, *defined = parse(source, self._functions)
        for template in (whole, *defined):
            if not (template.is_empty and template.name in self._templates):
                self._templates[template.name] = template
        return whole

    def _run(self, template: Template, data: Any) -> str:
        self._depth += 1
        try:
            if self._depth > MAX_CALL_DEPTH:
                raise _too_deep(template.name)
            return Evaluator(template, self._functions, self._invoke, self._budget).run(data)
        finally:
            self._depth -= 1

    def _invoke(self, name: str, data: Any) -> str | None:
        return self._run(self._templates[name], data) if name in self._templates else None

    def _include(self, name: str, data: Any) -> str:
        if (text := self._invoke(name, data)) is None:
            raise _NoTemplate(f"template: no template {quote(name)} associated with template {quote(_ROOT)}")
        return text

    def _tpl(self, text: str, data: Any) -> str:
        if "{{" not in text:
            return text.replace(_NO_VALUE, "")
        self._templates = self._templates.new_child()
        try:
            return self._run(self._define(Source(_ROOT, text)), data).replace(_NO_VALUE, "")
        except ParseError as error:
            raise HelmError(f"cannot parse template {quote(text)}: {error}") from None
        except ExecError as error:
            if failed := _failure_in(error):
                raise failed from None
            raise HelmError(f"error during tpl function execution for {quote(text)}: {error}") from None
        finally:
            self._templates = self._templates.parents

    def _required(self, message: str, value: Any) -> Any:
        if value is not None and value != "":
            return value
        if not self._around.is_lint:
            raise _Failed(message)
        self._around.err(log_line("WARN", f"missing required value{'' if value is None else 's'}", message=message))
        return ""

    def _fail(self, message: str) -> str:
        if not self._around.is_lint:
            raise _Failed(message)
        self._around.err(log_line("INFO", "funcMap fail", message=message))
        return ""

    def _lookup(self, api_version: str, kind: str, namespace: str, name: str) -> Json:
        found = self._around.lookup(api_version, kind, namespace, name) if self._around.lookup else {}
        self._budget.step(100 * (1 + len(found.get("items", ()))))
        return found


def _gather(chart: Chart, path: str, values: Json, shared: Json, found: dict[str, tuple[bytes, Json, str]]) -> Json:
    subcharts = {
        each.name: _gather(each, f"{path}/charts/{each.name}", values.get(each.name) or {}, shared, found)
        for each in chart.subcharts
    }
    metadata = chart_object(chart.metadata, is_root="/" not in path)
    scope = Values(shared, Chart=metadata, Files=ChartFiles(chart.files), Values=values, Subcharts=subcharts)
    for name, content in chart.templates.items():
        if not chart.is_library or posixpath.basename(name).startswith("_"):
            found[f"{path}/{name}"] = content, scope, f"{path}/templates"
    return scope


def _too_deep(name: str = "") -> Exception:
    return past_limit(f"{MAX_CALL_DEPTH} templates that call each other" + (name and f", at {quote(name)}"))


def _failure_in(error: Exception | None) -> _Failed | None:
    while isinstance(error, ExecError):
        error = error.cause
    return error if isinstance(error, _Failed) else None


def _explained(error: ExecError) -> str:
    """Helm lays out a chain of templates' errors, but leaves one with any other cause on a single line."""
    if failed := _failure_in(error):
        return f"execution error at ({error.place}): {failed}"
    parts: list[str] = []
    link: Exception | None = error
    while isinstance(link, ExecError):
        parts.append(f"{link.place}\n  {link.action}\n    {link.problem.partition(' template:')[0]}")
        link = link.cause
    if link and not isinstance(link, _NoTemplate):
        return str(error)
    return "\n".join([*parts, str(link or "")]).strip()
