"""Zero-width joiners in file names, which Persian and emoji need and bashkit's file system refuses.

It holds such a name with noncharacters in their place. Only names are changed, never a file's content.
"""

import re
import shlex
from collections.abc import Callable
from contextlib import suppress

from tree_sitter import Node

from playground.host.bash import syntax

JOINERS, _STAND_INS = "\u200c\u200d", "\ufdd0\ufdd1"
_HAS_JOINER = re.compile(f"[{JOINERS}]")
_WORDS = ("word", "string", "raw_string", "concatenation")
_TAKES_ONLY_PATHS = re.compile(
    r"\[|cat|cd|chmod|cp|diff|du|file|find|head|ln|ls|mkdir|mv|rm|rmdir|stat|tail|tar|tee|test|touch|tree|wc"
)
_TAKE_NO_PATHS = frozenset({"echo", "printf"})
_SEARCH_FIRST = frozenset({"grep", "egrep", "fgrep"})


def hidden(name: str) -> str:
    return name.replace(JOINERS[0], _STAND_INS[0]).replace(JOINERS[1], _STAND_INS[1])


def restored(text: str) -> str:
    return text.replace(_STAND_INS[0], JOINERS[0]).replace(_STAND_INS[1], JOINERS[1])


def hidden_in_paths(statement: str, exists: Callable[[str], bool]) -> str:
    """The statement for bashkit. A word is a path by its place in a command, or because the file exists."""
    if not _HAS_JOINER.search(statement):
        return statement
    source, nodes = bytearray(statement.encode()), [syntax.parse(statement)]
    while nodes:
        node = nodes.pop()
        text = (node.text or b"").decode()
        if not _HAS_JOINER.search(text):
            continue
        if node.type in _WORDS and "$(" not in text:
            if _is_path(node, text, exists):
                source[node.start_byte : node.end_byte] = hidden(text).encode()  # It has as many bytes.
        else:
            nodes += node.children
    return source.decode()


def _is_path(word: Node, text: str, exists: Callable[[str], bool]) -> bool:
    parent = word.parent
    if parent is None or parent.type in ("string", "herestring_redirect"):
        return False
    name = parent.child_by_field_name("name") if parent.type == "command" else None
    command = (name.text or b"").decode() if name else ""
    if parent.type in ("file_redirect", "command_name") or _TAKES_ONLY_PATHS.fullmatch(command):
        return True
    operands = [it for it in parent.children_by_field_name("argument") if not (it.text or b"").startswith(b"-")]
    if command in _TAKE_NO_PATHS or (command in _SEARCH_FIRST and word in operands[:1]):
        return False
    with suppress(ValueError):
        return any(map(exists, shlex.split(text)))
    return False
