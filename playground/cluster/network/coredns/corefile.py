"""The syntax of a Corefile: server blocks, each with its zones and directives."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_TOKEN = re.compile(r'#[^\n]*|"((?:\\.|[^"\\])*)"?|(\S+)')
_DEEPEST = 8


class CorefileError(Exception):
    """What CoreDNS prints before it exits."""


class Directive(NamedTuple):
    name: str
    args: Sequence[str]
    block: Sequence["Directive"]
    place: str
    """The file and line, as in `/etc/coredns/Corefile:4`."""

    def syntax_error(self, problem: str) -> CorefileError:
        return CorefileError(f"{self.place} - Error during parsing: {problem}")

    def count_error(self) -> CorefileError:
        return self.syntax_error(
            f"Wrong argument count or unexpected line ending after '{[self.name, *self.args][-1]}'"
        )


class _Token(NamedTuple):
    text: str
    line: int


def parse(text: str, path: str) -> list[Directive]:
    """A server block is a directive too, whose name and arguments are its zones."""
    tokens = list(_tokens(text.removeprefix("\ufeff")))[::-1]
    blocks, snippets = [], {}
    while tokens:
        first, *keys = _line(tokens)
        if not (tokens and tokens[-1].text == "{"):
            # The braces of a lone server block may be left out.
            tokens.append(first._replace(text="{"))
        block = _block(tokens, path, 0)
        if re.fullmatch(r"\(.+\)", first.text):
            snippets[first.text[1:-1]] = block
            continue
        names = [token.text.removesuffix(",") for token in (first, *keys)]
        blocks.append(Directive(names[0], names[1:], list(_imported(block, snippets)), f"{path}:{first.line}"))
    return blocks


def _tokens(text: str) -> Iterator[_Token]:
    line, position = 1, 0
    for found in _TOKEN.finditer(text):
        line, position = line + text.count("\n", position, found.start()), found.start()
        if found.lastindex:
            yield _Token(found[2] or found[1].replace('\\"', '"'), line)


def _line(tokens: list[_Token]) -> list[_Token]:
    """The next words up to the end of their line, or to a brace."""
    words = [tokens.pop()]
    while tokens and tokens[-1].line == words[0].line and tokens[-1].text not in ("{", "}"):
        words.append(tokens.pop())
    return words


def _block(tokens: list[_Token], path: str, depth: int) -> list[Directive]:
    """The end of the file closes a server block, but none inside it."""
    last, directives = tokens.pop(), []
    while tokens and tokens[-1].text != "}" and depth < _DEEPEST:
        first, *args = words = _line(tokens)
        last = words[-1]
        block = _block(tokens, path, depth + 1) if tokens and tokens[-1] == _Token("{", first.line) else []
        directives.append(Directive(first.text, [token.text for token in args], block, f"{path}:{first.line}"))
    if (depth and not tokens) or depth == _DEEPEST:
        raise CorefileError(f"{path}:{last.line} - Syntax error: Unexpected token '{last.text}', expecting '}}'")
    del tokens[-1:]
    return directives


def _imported(block: list[Directive], snippets: dict[str, list[Directive]]) -> Iterator[Directive]:
    for directive in block:
        if directive.name == "import" and directive.args and directive.args[0] in snippets:
            yield from snippets[directive.args[0]]
        else:
            yield directive
