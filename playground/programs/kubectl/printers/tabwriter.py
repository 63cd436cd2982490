"""Elastic tab stops: a tab ends a cell, and a column is a run of neighbouring lines that have that cell."""

from collections.abc import Iterable
from itertools import groupby


def format_table(rows: Iterable[Iterable[str]], widths: list[int] | None = None) -> str:
    return align_table("".join("\t".join(cells) + "\n" for cells in rows), widths)


def align_table(text: str, widths: list[int] | None = None) -> str:
    """Align as `kubectl get` does. `widths` holds the widest columns so far, and is updated for the next call."""
    return align(text, min_width=6, padding=3, widths=[] if widths is None else widths)


def align(text: str, *, min_width: int = 0, padding: int = 2, widths: list[int] | None = None) -> str:
    """Replace tabs by spaces; by default as `kubectl describe` does."""
    lines = [line.split("\t") for line in text.split("\n")]
    pending = [(0, lines)]
    while pending:
        column, block = pending.pop()
        runs = _runs(block, column)
        for run in runs:
            width = max(min_width, padding + max(len(cells[column]) for cells in run))
            if widths is not None:
                width = max([width, *widths[column : column + 1]])
                widths[column : column + 1] = [width]
            for cells in run:
                cells[column] = cells[column].ljust(width)
        pending += [(column + 1, run) for run in reversed(runs)]
    return "\n".join("".join(cells) for cells in lines)


def _runs(lines: list[list[str]], column: int) -> list[list[list[str]]]:
    return [list(run) for has_cell, run in groupby(lines, lambda cells: column < len(cells) - 1) if has_cell]


def escape_terminal(text: str) -> str:
    return text.replace("\x1b", "^[").replace("\r", "\\r")
