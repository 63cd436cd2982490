"""Cuts input into top-level statements, because bashkit cannot pause in the middle of it.

bashkit's parser says what is complete or wrong; tree-sitter, which is looser, only finds positions.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import tree_sitter_bash
from bashkit import Bash, BashError
from tree_sitter import Language, Node, Parser

from playground.host.bash.wording import in_bash_words

MERGED = "_STDERR_IS_STDOUT"
_LINES_TRIED_SINGLY = 100
_MOST_PIECES = 500
"""More than this run as one statement, which bashkit's count of commands then bounds."""
_UNFINISHED = re.compile(r"unexpected (end of|EOF)|unterminated")
_CHAINS = ("list", "redirected_statement", "pipeline")
_MERGING = re.compile(rb"\s*(?:(?:>>?\s*[^\s&]+\s+)?2>&1(?!\s*1?>)|&>|\|&)")
_LANGUAGE = Language(tree_sitter_bash.language())


class Statement(NamedTuple):
    connector: str
    """What stands before it: `;`, `&&` or `||`."""
    text: str


class Head(NamedTuple):
    """The first command of a plain pipeline."""

    name: str
    tail: str
    """Its redirections, and the rest of the pipeline."""


def complete_commands(text: str) -> tuple[list[str], str]:
    """The text's logical lines, and the incomplete rest."""
    lines, start, end = text.split("\n"), 0, 0
    commands: list[str] = []
    while end < len(lines):
        # Each try parses from the start of the command, so a long one is given all that remains.
        end = end + 1 if end - start < _LINES_TRIED_SINGLY and len(commands) < _MOST_PIECES else len(lines)
        command = "\n".join(lines[start:end])
        if not is_incomplete(command):
            commands.append(command)
            start = end
    return commands, "".join(f"{line}\n" for line in lines[start:])


def is_incomplete(text: str) -> bool:
    if error := _parse_error(text):
        return bool(_UNFINISHED.search(error))
    # bashkit takes an open heredoc or a trailing backslash for complete, until they swallow a closing brace.
    if _UNFINISHED.search(_parse_error(f"{{ :\n{text}\n}}")):
        return True
    return ("&&" in text or "||" in text) and _last_token(parse(text)) in ("&&", "||")


def syntax_error(text: str) -> str:
    """What bash would say against the text, or nothing."""
    error = _parse_error(text)
    if position := re.fullmatch(r"parse error at line (\d+), column (\d+): expected word", error):
        lines = f"{text}\n".split("\n")
        after = lines[min(int(position[1]), len(lines)) - 1][int(position[2]) - 1 :]
        token = re.match(r"\s*+[<>]?\s*+(&&|\|\||[;&|()<>])", after)
        return f"syntax error near unexpected token `{token[1] if token else 'newline'}'"
    return in_bash_words(re.sub(r"^parse error[^:]*: ", "", error))


def split(command: str) -> list[Statement]:
    """A logical line as statements; as a single one where the two parsers disagree."""
    # tree-sitter can take seconds to recover from an error.
    if _parse_error(command):
        return [Statement(";", command)]
    source, root = command.encode(), parse(command)
    cuts = [(0, 0, ";")]
    for child in root.children:
        if child.type == ";":
            cuts.append((child.start_byte, child.end_byte, ";"))
        elif child.is_named and child.type != "comment":
            cuts.append((child.start_byte, child.start_byte, ";"))
            if not (child.next_sibling and child.next_sibling.type == "&"):
                cuts += [(node.start_byte, node.end_byte, node.type) for node in _and_or_operators(child)]
    if root.has_error or len(cuts) > _MOST_PIECES:
        return [Statement(";", command)]
    ends = [start for start, _, _ in cuts[1:]] + [len(source)]
    pieces = [Statement(cut[2], source[cut[1] : end].decode().lstrip()) for cut, end in zip(cuts, ends, strict=True)]
    pieces = [it for it in pieces if it.text and _last_token(root if it.text == command else parse(it.text))]
    if len(pieces) > 1 and any(_parse_error(text) or is_incomplete(text) for _, text in pieces):
        return [Statement(";", command)]
    return pieces


def mentions_exit(statement: str) -> bool:
    return not is_incomplete(statement) and "exit" in analyzer().analyze(statement).command_names


def head_of(statement: str, aliases: Mapping[str, str]) -> Head | None:
    """None unless the statement is a plain pipeline in the foreground."""
    seen = set()
    while True:
        root = parse(statement)
        nodes = [child for child in root.children if child.type != "comment"]
        if len(nodes) != 1:
            return None
        node = nodes[0]
        while node.type in ("pipeline", "redirected_statement"):
            node = node.children[0]
        name = node.child_by_field_name("name") if node.type == "command" else None
        if name is None:
            return None
        source, word = statement.encode(), _text(name)
        if word not in aliases or word in seen:
            return Head(word.lstrip("\\"), source[node.end_byte : nodes[0].end_byte].decode())
        seen.add(word)
        statement = source[: name.start_byte].decode() + aliases[word] + source[name.end_byte :].decode()


def mark_merged_streams(statement: str, names: tuple[str, ...]) -> str:
    """Tell the named commands when `2>&1` follows them: bashkit would put all of their stdout before their stderr."""
    if not re.search(r"2>&1|&>|\|&", statement):
        return statement
    source, starts, stack = statement.encode(), [], [parse(statement)]
    while stack:
        node = stack.pop()
        name = node.child_by_field_name("name") if node.type == "command" else None
        if name and _text(name) in names and _MERGING.match(source, node.end_byte):
            starts.append(node.start_byte)
        if node.type != "function_definition":
            stack += node.children
    edges = [0, *sorted(starts), len(source)]
    return f"{MERGED}=1 ".join(source[start:end].decode() for start, end in pairwise(edges))


def _and_or_operators(statement: Node) -> Iterator[Node]:
    operators, stack = [], [statement]
    while stack:
        node = stack.pop()
        if node.type in _CHAINS:
            stack += node.children
        elif node.type in ("&&", "||"):
            operators.append(node)
    return reversed(operators)


def _last_token(root: Node) -> str:
    stack = [root]
    while stack:
        node = stack.pop()
        if node.children:
            stack += node.children
        elif node.type not in ("comment", "program") and node.end_byte > node.start_byte:
            return node.type
    return ""


def _text(node: Node) -> str:
    return (node.text or b"").decode()


def parse(text: str) -> Node:
    return Parser(_LANGUAGE).parse(text.encode()).root_node


def _parse_error(text: str) -> str:
    try:
        analyzer().analyze(f"{text}\n")
    except BashError as error:
        return str(error)
    return ""


@cache
def analyzer() -> Bash:
    return Bash()
