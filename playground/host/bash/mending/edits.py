"""Changes to a script's text, at the places of its syntax tree."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from playground.host.raw import as_text

_HIGH_BYTES = re.compile(rb"(?<!\\)(?:\\x[89a-fA-F][0-9a-fA-F]|\\0?[23][0-7][0-7])+")


class Edit(NamedTuple):
    start: int
    end: int
    text: str
    opened_at: int | None = None
    """If it closes what another edit opens: that one's place."""


def applied(edits: Iterable[Edit], script: str) -> str:
    """Edits of outer nodes come first."""

    def order(numbered: tuple[int, Edit]) -> tuple[int, ...]:
        index, (start, end, _, opened_at) = numbered
        return (start, end, 0, index) if opened_at is None else (start, end, 1, -opened_at, -index)

    source, parts, at = script.encode(), [], 0
    for _, edit in sorted(enumerate(edits), key=order):
        if edit.start >= at:
            parts += [source[at : edit.start].decode(), edit.text]
            at = edit.end
    return "".join(parts) + source[at:].decode()


def around(first: Node, last: Node, before: str, after: str) -> Iterator[Edit]:
    yield Edit(first.start_byte, first.start_byte, before)
    yield Edit(last.end_byte, last.end_byte, after, first.start_byte)


def replacing(node: Node, text: str) -> Edit:
    return Edit(node.start_byte, node.end_byte, text)


def appending(node: Node, text: str) -> Edit:
    return Edit(node.end_byte, node.end_byte, text)


def high_bytes(literal: Node) -> Iterator[Edit]:
    """Escapes for bytes past ASCII become the text that stands for them."""
    for found in _HIGH_BYTES.finditer(literal.text or b""):
        codes = (int(it[1:], 16) if it[:1] == b"x" else int(it, 8) for it in found[0].split(b"\\")[1:])
        yield Edit(literal.start_byte + found.start(), literal.start_byte + found.end(), as_text(bytes(codes)))


def name_of(command: Node) -> str:
    word = command.child_by_field_name("name")
    return text_of(word) if word else ""


def text_of(node: Node) -> str:
    return (node.text or b"").decode()
