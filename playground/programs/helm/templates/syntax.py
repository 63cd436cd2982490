"""Parsing a template, and Go's way of pointing into one."""

import re
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import gotpl
from gotpl.parse import nodes as ast
from gotpl.parse.parser import parse_template

from playground.machinery.go.golang import quote
from playground.programs.helm.errors import HelmError

_KEYWORDS = (
    *("if", "else", "end", "range", "with", "define", "template", "block", "break", "continue"),
    *("and", "or", "nil", "true", "false"),
)


class Source(NamedTuple):
    name: str
    text: str

    def place_of(self, node: Any) -> str:
        """A chain of fields counts as beginning at its second part."""
        position = node.start
        if isinstance(node, ast.FieldNode) and len(node.fields) > 1:
            position += len(node.fields[0]) + 1
        elif isinstance(node, ast.VariableNode) and node.fields:
            position += len(node.name)
        elif isinstance(node, ast.ParenthesizedNode):
            position = node.end - sum(len(name) + 1 for name in node.fields)
        before = self.text.encode()[:position]
        if isinstance(node, ast.TemplateCallNode):
            before += self.text.encode()[position:].partition(b'"')[0]
        lines = before.split(b"\n")
        return f"{self.name}:{len(lines)}:{len(lines[-1])}"


class Template(NamedTuple):
    name: str
    body: ast.ListNode
    source: Source

    @property
    def is_empty(self) -> bool:
        return all(isinstance(node, ast.TextNode) and not node.text.strip() for node in self.body.nodes)


class ParseError(HelmError):
    def __init__(self, place: str, problem: str) -> None:
        super().__init__(f"template: {place}: {problem}")
        self.place, self.problem = place, problem


def parse(source: Source, functions: Collection[str]) -> Iterator[Template]:
    """The text itself, and then what it defines."""
    try:
        parsed = parse_template(source.text, name=source.name, functions=functions)
    except gotpl.TemplateSyntaxError as error:
        line, problem = _in_go_words(error, source, functions)
        raise ParseError(f"{source.name}:{line}", problem) from None
    yield Template(source.name, parsed.root, source)
    yield from (Template(each.name, each.body, source) for each in parsed.definitions)


def _in_go_words(error: gotpl.TemplateSyntaxError, source: Source, functions: Collection[str]) -> tuple[int, str]:
    message, text = str(error).split(": ", 1)[1], source.text.encode()
    before, last_line = text[: error.position], text.count(b"\n") + 1
    # Go meets an unknown name as it reads, and gotpl only once the structure is sound.
    for action in re.finditer(rb"\{\{-?\s*([A-Za-z]\w*)", text if "EOF" in message else before):
        if (name := action[1].decode()) not in functions and name not in _KEYWORDS:
            return text.count(b"\n", 0, action.end()) + 1, f"function {quote(name)} not defined"
    if re.match(rb"[-+] ", text[error.position :]):
        return error.line, f'illegal number syntax: "{chr(text[error.position])}"'
    if "EOF" in message or message.startswith(("unclosed define", "missing end")):
        return last_line, "unexpected EOF"
    if message == "unclosed action":
        if b"}" not in text[error.position :]:
            return last_line, message + (f" started at {source.name}:{error.line}" if last_line != error.line else "")
        before, message = text[: text.index(b"}", error.position)], "unexpected '}'"
    line = before.count(b"\n") + 1
    found: re.Match[Any] | None
    if found := re.fullmatch(r"(?:unexpected|unrecognized character) '\\?(.)'", message):
        if before.endswith((b"{{", b" ", b"\n")):
            is_first = before.rstrip().endswith((b"{{", b"{{-", b"|"))
            return line, f"unexpected {quote(found[1])} in {'command' if is_first else 'operand'}"
        return line, f"bad character U+{ord(found[1]):04X} '{found[1]}'"
    if re.match(rb"-[A-Za-z0-9]", text[error.position :]) and not before.endswith((b" ", b"{{")):
        return line, "bad character U+002D '-'"
    rest = text[error.position :].decode(errors="replace")
    if message == "missing value for command" and (found := re.search(rb"\b(if|with|range)\s*$", before)):
        return line, f"missing value for {found[1].decode()}"
    if message == "invalid character constant" and (found := re.match("'[^']*'", rest)):
        return line, f"malformed character constant: {found[0]}"
    if found := re.fullmatch(r"(bad number syntax: '-\.\w).*", message):
        message = f"{found[1]}'"
    if message.startswith("unexpected '."):
        if (found := re.search(rb"[ {(]([A-Za-z]\w*)$", before)) and found[1].decode() not in functions:
            return line, f"function {quote(found[1].decode())} not defined"
        message += " in operand"
    message = re.sub(r"^unexpected (end|else)$", r"unexpected {{\1}}", message)
    return line, re.sub(r"'([^']*)'", lambda name: quote(name[1]), message)


def written(node: Any) -> str:
    """A node as Go writes it back."""
    fields = "".join(f".{name}" for name in getattr(node, "fields", ()))
    match node:
        case ast.PipeNode():
            declared = ", ".join(map(written, node.declarations))
            head = declared and f"{declared} {'=' if node.is_assignment else ':='} "
            return head + " | ".join(map(written, node.commands))
        case ast.CommandNode():
            return " ".join(map(written, node.arguments))
        case ast.ParenthesizedNode():
            return f"({written(node.pipeline)}){fields}"
        case ast.TemplateCallNode():
            return f"{{{{template {quote(node.name)}{' ' + written(node.pipeline) if node.pipeline else ''}}}}}"
        case ast.VariableNode() | ast.IdentifierNode():
            return node.name + fields
        case ast.StringNode() | ast.CharacterNode():
            return node.quoted
        case ast.NumberNode() | ast.ComplexNode():
            return node.text
        case ast.BoolNode():
            return str(node.value).lower()
    return fields or ("." if isinstance(node, ast.DotNode) else "nil")
