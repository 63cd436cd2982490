"""The server's tables, with the columns that `kubectl get` adds to them."""

import re

from playground.machinery.discovery import Resource
from playground.machinery.go.durations import age
from playground.machinery.objects import Json, labels_of, name_of, namespace_of
from playground.machinery.responses import Column, Row, Table
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.printers.tabwriter import escape_terminal, format_table

_LINE_BREAK = re.compile(r"[\f\n\r].*", re.DOTALL)
# Every kind of watch event is padded to the longest, so that later rows stay in line.
_WATCH_EVENT_WIDTH = len("MODIFIED")


class TablePrinter:
    """Prints the rows of one resource. Only the first of them get a header, and columns never grow narrower."""

    def __init__(self, call: KubectlCall, resource: Resource, *, with_namespace: bool, with_kind: bool) -> None:
        self._call = call
        self._resource = resource
        self._with_namespace = with_namespace
        self._name_prefix = f"{resource.qualified_kind}/" if with_kind else ""
        self.printed = 0
        self.widths: list[int] = []

    def print(self, table: Table, watch_event: str = "") -> None:
        if not table.rows:
            return
        flags = self._call.flags
        shown = [at for at, column in enumerate(table.columns) if flags["output"] == "wide" or not column.wide]
        headers = [table.columns[at].name.upper() for at in shown]
        lines = []
        if not self.printed and not flags["no-headers"]:
            lines.append(
                ["EVENT"] * bool(watch_event)
                + ["NAMESPACE"] * self._with_namespace
                + headers
                + [key.rpartition("/")[2].upper() for key in flags["label-columns"]]
                + ["LABELS"] * flags["show-labels"]
            )
        label_columns, shows_labels = flags["label-columns"], flags["show-labels"]
        for all_cells, obj in table.rows:
            cells = [all_cells[at] for at in shown]
            if self._name_prefix and "NAME" in headers:
                cells[headers.index("NAME")] = self._name_prefix + cells[headers.index("NAME")]
            labels = labels_of(obj)
            lines.append(
                [watch_event.ljust(_WATCH_EVENT_WIDTH)] * bool(watch_event)
                + [namespace_of(obj)] * self._with_namespace
                + [escape_terminal(_LINE_BREAK.sub("...", cell)) for cell in cells]
                + [labels.get(key, "") for key in label_columns]
                + ([_format_labels(labels)] if shows_labels else [])
            )
        self.printed += 1
        self._call.out(format_table(lines, self.widths))


def plain_table(objects: list[Json], now_ms: int) -> Table:
    """What kubectl prints when the server is not asked for a table."""
    rows = [Row([name_of(obj), age(obj["metadata"].get("creationTimestamp"), now_ms)], obj) for obj in objects]
    return Table((Column("NAME"), Column("AGE")), rows)


def _format_labels(labels: dict[str, str]) -> str:
    return ",".join(sorted(f"{key}={value}" for key, value in labels.items())) or "<none>"
