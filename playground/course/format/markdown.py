"""The lessons' Markdown: CommonMark with tables and `::` lines, without raw HTML and images."""

from collections.abc import Sequence
from unicodedata import east_asian_width

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token

# Short Markdown can make a lot of HTML: a wide table has many cells, and each reference repeats its whole link.
MAX_TOKENS = 30_000
MAX_HTML_LENGTH = 300_000


class TooLong(Exception):
    def __init__(self, line: int) -> None:
        super().__init__(line)
        self.line = line


def _budget(state: StateBlock, start_line: int, _end_line: int, _silent: bool) -> bool:
    if len(state.tokens) > MAX_TOKENS:
        raise TooLong(start_line + 1)
    return False


def _directive(state: StateBlock, start_line: int, _end_line: int, silent: bool) -> bool:
    text = state.src[state.bMarks[start_line] + state.tShift[start_line] : state.eMarks[start_line]]
    if not text.startswith("::"):
        return False
    if not silent:
        token = state.push("directive", "", 0)
        token.content, token.map = text, [start_line, start_line + 1]
        state.line = start_line + 1
    return True


def _emphasis(state: StateInline, silent: bool) -> bool:
    """Allows `**「this」**` with no space around it, as Japanese and Korean are written. CommonMark would not."""
    start, first = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    neighbours = (state.src[start - 1 : start] + state.src[state.pos : state.pos + 1]).strip()
    if state.src[start] == "*" and len(neighbours) == 2 and any(east_asian_width(c) in "WFH" for c in neighbours):
        for delimiter in state.delimiters[first:]:
            delimiter.open = delimiter.close = True
    return True


_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
_PARSER.block.ruler.before("table", "directive", _directive, {"alt": ["paragraph", "reference", "blockquote", "list"]})
_PARSER.block.ruler.before("directive", "budget", _budget)
_PARSER.inline.ruler.at("emphasis", _emphasis)


def parse_blocks(text: str) -> list[list[Token]]:
    """The tokens of each outermost block. Raises `TooLong` before the HTML could grow out of all proportion."""
    blocks: list[list[Token]] = []
    length = 0
    for token in _PARSER.parse(text):
        for child in token.children or ():
            length += len(child.content) + sum(len(str(value)) for value in child.attrs.values())
        if length > MAX_HTML_LENGTH:
            raise TooLong(token.map[0] + 1 if token.map else 1)
        if token.level == 0 and token.nesting >= 0:
            blocks.append([])
        blocks[-1].append(token)
    if sum(map(len, blocks)) > MAX_TOKENS:
        raise TooLong(text.count("\n"))
    return blocks


def parse_inline(text: str) -> list[Token]:
    return _PARSER.parseInline(text)


def to_html(tokens: Sequence[Token]) -> str:
    html: str = _PARSER.renderer.render(tokens, _PARSER.options, {})
    return html


def to_plain(inline: Token) -> str:
    return "".join(" " if child.type == "softbreak" else child.content for child in inline.children or ())
