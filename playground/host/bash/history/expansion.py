"""Which `!` in typed text is a designator, and the text with each one replaced."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from playground.host.bash import oversized
from playground.host.bash.history.designators import Designator
from playground.host.bash.history.quoting import Quoting, quoting_after
from playground.limits import Limits

_MAY_EXPAND = re.compile(r"^\^|![^\s=]", re.MULTILINE)
_OTHER_MEANINGS = {"$": "", "${": "}", "[": "]"}
"""What stands before and after the `!` of `$!`, `${!name}` and `[!a]`."""


class Piece(NamedTuple):
    text: str
    quoting: Quoting | None = None
    """Of a single line that may hold a designator: the quotes that are open at its start."""


class Expanded(NamedTuple):
    line: str
    is_shown: bool = False
    """bash shows a line in which it has replaced something."""
    is_run: bool = True


def pieces_of(text: str, pending: str) -> Iterator[Piece]:
    """Each line that may hold a designator stands alone, since it may refer to the lines before it."""
    if not _MAY_EXPAND.search(text):
        yield Piece(text)
        return
    quoting, plain = quoting_after(pending), []
    for line in text.split("\n"):
        if quoting.heredocs or not _MAY_EXPAND.search(line):
            plain.append(line)
        else:
            if plain:
                yield Piece("\n".join(plain))
            plain = []
            yield Piece(line, quoting)
        quoting = quoting.after(line)
    if plain:
        yield Piece("\n".join(plain))


def expand(piece: Piece, history: Sequence[str], limits: Limits) -> Expanded:
    """Raises `ExpansionError` where bash drops the line."""
    line, quoting = piece
    if quoting is None:
        return Expanded(line)
    if line.startswith("^") and quoting.innermost != "'":
        line = f"!!:s{line}"
    result, taken, is_run = "", 0, True
    for position, innermost in quoting.bare_marks(line):
        closing_quote = innermost if innermost == '"' else ""
        if position < taken or not _starts_designator(line, position, closing_quote, taken):
            continue
        result += line[taken:position]
        designator = Designator(line, position, history, result, closing_quote, limits)
        result += designator.text
        taken, is_run = designator.end, is_run and not designator.is_only_printed
        oversized.check_length(len(result), limits)
    return Expanded(result + line[taken:], taken > 0, is_run)


def _starts_designator(line: str, position: int, closing_quote: str, taken: int) -> bool:
    if line[position + 1 : position + 2] in ("", " ", "\t", "=", closing_quote):
        return False
    if line[position + 1] == "(":  # An extended pattern, or a negated subshell.
        return False
    return not any(
        line.endswith(before, taken, position)
        and line.find(after, position) >= 0
        and not (after and line[position + 1] == "!")
        for before, after in _OTHER_MEANINGS.items()
    )
