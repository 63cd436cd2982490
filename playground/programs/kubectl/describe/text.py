"""The pieces that descriptions are made of. A description is a series of lines, with tabs still to be aligned."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from email.utils import format_datetime
from typing import Any

from playground.machinery.core.well_known import LAST_APPLIED
from playground.machinery.objects import Json, annotations_of, controller_of, labels_of, name_of, namespace_of
from playground.machinery.selectors import format_selector

Lines = Iterator[str]

NONE = "<none>"
UNSET = "<unset>"
_ANNOTATION_WIDTH = 140


def indent(lines: Iterable[str], levels: int = 1) -> Lines:
    return ("  " * levels + line for line in lines)


def row(*cells: Any) -> str:
    return "\t".join(map(str, cells))


def table(*headers: str, rows: Iterable[Sequence[Any]]) -> Lines:
    """An indented table with underlined headers."""
    yield "  " + row(*headers)
    yield "  " + row(*("-" * len(header) for header in headers))
    yield from indent(row(*cells) for cells in rows)


def optional(title: str, value: Any) -> Lines:
    if value not in (None, ""):
        yield f"{title}:\t{value}"


def heading(title: str, items: Any) -> str:
    return f"{title}:" if items else f"{title}:\t{NONE}"


def listing(title: str, items: Iterable[str]) -> Lines:
    """One item a line, the first beside the title."""
    first, *others = list(items) or [NONE]
    yield f"{title}:\t{first}"
    yield from (f"\t{item}" for item in others)


def pairs(title: str, values: Mapping[str, str] | None) -> Lines:
    return listing(title, (f"{key}={value}" for key, value in sorted((values or {}).items())))


def annotations(obj: Json) -> Lines:
    items = []
    for key, text in sorted(annotations_of(obj).items()):
        if key == LAST_APPLIED:
            continue
        value = text.removesuffix("\n")
        if len(f"{key}: {value}".encode()) > _ANNOTATION_WIDTH or "\n" in value:
            items += [f"{key}:", *indent(map(_shorten, value.split("\n")))]
        else:
            items.append(f"{key}: {value}")
    return listing("Annotations", items)


def _shorten(line: str) -> str:
    content, room = line.encode(), _ANNOTATION_WIDTH - 2
    return content[:room].decode(errors="replace") + "..." if len(content) > room else line


def identity(obj: Json) -> Lines:
    yield f"Name:\t{name_of(obj)}"
    yield f"Namespace:\t{namespace_of(obj)}"


def labels_and_annotations(obj: Json) -> Lines:
    yield from pairs("Labels", labels_of(obj))
    yield from annotations(obj)


def controlled_by(obj: Json) -> Lines:
    if owner := controller_of(obj):
        yield f"Controlled By:\t{owner['kind']}/{owner['name']}"


def selector(label_selector: Json | None) -> str:
    return format_selector(label_selector) or NONE


def long_time(timestamp: str | None) -> str:
    return format_datetime(datetime.fromisoformat(timestamp or "0001-01-01T00:00:00Z"))


def boolean(value: bool | None) -> str:
    return "true" if value else "false"
