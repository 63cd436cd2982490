"""Follows quotes and heredocs from line to line. The parsers cannot, since they need a whole command."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple, Self

_TOKEN = re.compile(r"""\\.?|\$?\(\(?|<<<?|\$'|[!'"`)#]""")
_HEREDOC = re.compile(r"""(-?)[ \t]*((?:'[^']*'|"[^"]*"|[^ \t;&|()<>])+)""")
_DEEPEST = 200


class _Heredoc(NamedTuple):
    delimiter: str
    ignores_tabs: bool


@dataclass(frozen=True)
class Quoting:
    opened: tuple[str, ...] = ()
    """Quotes and brackets, the innermost last."""
    heredocs: tuple[_Heredoc, ...] = ()
    """The next line belongs to the first of them."""

    @property
    def innermost(self) -> str:
        return self.opened[-1] if self.opened else ""

    def after(self, line: str) -> Self:
        if self.heredocs:
            delimiter, ignores_tabs = self.heredocs[0]
            is_last = (line.lstrip("\t") if ignores_tabs else line) == delimiter
            return type(self)(self.opened, self.heredocs[1:]) if is_last else self
        opened, heredocs = list(self.opened), []
        for token in _outside_single_quotes(line, opened):
            is_heredoc = token[0] == "<<" and not {'"', "((", "$(("} & set(opened[-1:])
            if is_heredoc and (found := _HEREDOC.match(line, token.end())):
                heredocs.append(_Heredoc(re.sub(r"""['"\\]""", "", found[2]), bool(found[1])))
        return type(self)(tuple(opened), tuple(heredocs))

    def bare_marks(self, line: str) -> Iterator[tuple[int, str]]:
        """Each `!` that is not escaped, in single quotes or in a comment, with the innermost quote or bracket."""
        # In double quotes from an earlier line, bash lets single quotes protect a `!` all the same.
        opened = ["\"'"] if self.innermost == '"' else list(self.opened)
        for token in _outside_single_quotes(line, opened):
            if token[0] == "!":
                yield token.start(), opened[-1][0] if opened else ""


def quoting_after(pending: str) -> Quoting:
    return reduce(Quoting.after, pending.split("\n")[:-1], Quoting())


def _outside_single_quotes(line: str, opened: list[str]) -> Iterator[re.Match[str]]:
    """Keeps `opened` up to date as it goes."""
    position = 0
    while token := _TOKEN.search(line, position):
        text, position, innermost = token[0], token.end(), opened[-1] if opened else ""
        if innermost in ("'", "$'"):
            if innermost == "'" and text.startswith("\\"):
                position = token.start() + 1
            elif text in ("'", "$'"):
                opened.pop()
            continue
        in_double_quotes = innermost.startswith('"')
        if text == "#" and not in_double_quotes and line[token.start() - 1 : token.start()] in " \t;&|()<>":
            return
        if (text == '"' and in_double_quotes) or text == innermost == "`":
            opened.pop()
        elif text == ")" and innermost.endswith("("):
            opened[-1:] = [innermost[:-1]] if innermost.endswith("((") else []
        elif len(opened) < _DEEPEST and _opens(text, innermost):
            opened.append(text)
        yield token


def _opens(text: str, innermost: str) -> bool:
    if text in ("'", "$'"):
        return innermost != '"'
    return text in ('"', "`", "$(", "$((") or (text in ("(", "((") and not innermost.startswith('"'))
