"""Input that is refused unread, since the parsers would take seconds over it or bashkit would silently cut it short."""

import math
import re

from playground.host.bash import syntax
from playground.host.stops import LimitReached, format_size
from playground.limits import Limits

MAX_WORDS_IN_A_LINE = 20_000
MAX_COMBINATIONS = 8000
_BRACES = re.compile(r"(?<![$\\])\{([^{}]*+)\}")
_RANGE = re.compile(r"(-?[0-9]{1,18})\.\.(-?[0-9]{1,18})|([A-Za-z])\.\.([A-Za-z])")


def check_size(text: str, limits: Limits) -> None:
    check_length(len(text.encode()), limits)


def check_length(size_bytes: int, limits: Limits) -> None:
    if size_bytes > limits.input_bytes:
        raise LimitReached(f"{format_size(limits.input_bytes)} of input for one command")


def check_words(text: str) -> None:
    if any(len(line.split()) > MAX_WORDS_IN_A_LINE for line in text.split("\n")):
        raise LimitReached(f"{MAX_WORDS_IN_A_LINE} words in one line")


def check_braces(statement: str) -> None:
    """For several braces in one word, as in `{1..999}{1..999}`. bashkit itself refuses one that is too large."""
    nodes = [syntax.parse(statement)] if statement.count("{") > 1 else []
    while nodes:
        node = nodes.pop()
        nodes += node.children
        if node.type == "concatenation":
            bare = b"".join(part.text or b"" for part in node.children if part.type in ("word", "brace_expression"))
            counts = [_choices(inside) for inside in _BRACES.findall(bare.decode())]
            if len(counts) > 1 and math.prod(counts) > MAX_COMBINATIONS:
                raise LimitReached(f"{MAX_COMBINATIONS} words from the braces in one word")


def _choices(inside: str) -> int:
    if found := _RANGE.fullmatch(inside):
        return abs(int(found[2]) - int(found[1]) if found[1] else ord(found[4]) - ord(found[3])) + 1
    return inside.count(",") + 1
