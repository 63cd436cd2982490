"""What the API answers with besides objects."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from playground.machinery.objects import Json


class Column(NamedTuple):
    name: str
    wide: bool = False


class Row(NamedTuple):
    cells: list[str]
    """One for each column, wide ones included."""
    obj: Json


class Table(NamedTuple):
    columns: Sequence[Column]
    rows: list[Row]


class WatchEvent(NamedTuple):
    type: Literal["ADDED", "MODIFIED", "DELETED"]
    obj: Json
    table: Table | None = None
    """If the watch asked for tables: the object's row as it read at the time of the write."""


class ResourceUsage(NamedTuple):
    cpu_millis: int
    memory_bytes: int


class LogLine(NamedTuple):
    time_ms: int
    text: str
