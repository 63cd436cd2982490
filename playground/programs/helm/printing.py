"""Tables, JSON and YAML as helm prints them."""

from collections.abc import Callable, Sequence
from typing import Any

from playground.machinery.go.golang import marshal
from playground.programs.helm.command import HelmCall
from playground.programs.helm.data import as_yaml


def table(rows: Sequence[Sequence[Any]], widest: int = 0) -> str:
    """Cells are padded, and then joined by tabs. A cell with several lines is followed by rows of its own."""
    lines = []
    for row in rows:
        cells = [str(cell).split("\n") for cell in row]
        lines += [[each[at] if at < len(each) else "" for each in cells] for at in range(max(map(len, cells)))]
    if widest:
        lines = [[cell if len(cell) <= widest else f"{cell[: widest - 3]}..." for cell in line] for line in lines]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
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
