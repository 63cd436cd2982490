"""Tables, JSON and YAML as helm prints them."""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Any

from playground.machinery.go.golang import marshal
from playground.programs.helm.command import HelmCall
from playground.programs.helm.data import as_yaml


def table(rows: Sequence[Sequence[Any]], widest: int = 0) -> str:
    """Cells are padded or cut, and then joined by tabs. A column is as wide as its longest line."""
    texts = [list(map(str, row)) for row in rows]
    longest = (max(len(line) for cell in column for line in cell.split("\n")) for column in zip(*texts, strict=True))
    widths = [min(width, widest or width) for width in longest]
    lines: list[tuple[str, ...]] = []
    for row in texts:
        fitted = (it if len(it) <= width else f"{it[: width - 3]}..." for it, width in zip(row, widths, strict=True))
        lines += zip_longest(*(cell.split("\n") for cell in fitted), fillvalue="")
    return "\n".join("\t".join(map(str.ljust, line, widths)) for line in lines) + "\n"


def print_output(call: HelmCall, data: Any, as_table: Callable[[], str]) -> None:
    """`data` is JSON whose keys are in order."""
    match call.flags.get("output"):
        case "json":
            call.out(marshal(data, sort_keys=False) + "\n")
        case "yaml":
            call.out(as_yaml(data))
        case _:
            call.out(as_table())
