"""Parsing an expression."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from playground.machinery.cel.values import UInt

_TOKEN = re.compile(
    r"""(?P<space>\s+|//[^\n]*)
    |(?P<string>[bB]?(?:[rR](?:\"\"\".*?\"\"\"|'''.*?'''|"[^"\n]*"|'[^'\n]*')
        |\"\"\"(?:ESCAPE|[^\\])*?\"\"\"|'''(?:ESCAPE|[^\\])*?'''|"(?:ESCAPE|[^"\\\n])*"|'(?:ESCAPE|[^'\\\n])*'))
    |(?P<double>[0-9]*\.[0-9]+(?:[eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+)
    |(?P<int>(?:0x[0-9a-fA-F]+|[0-9]+)[uU]?)
    |(?P<name>[A-Za-z_][A-Za-z0-9_]*)
    |(?P<mark>==|!=|<=|>=|&&|\|\||[-+*/%<>!?:.,()\[\]{}])
    |(?P<stray>[=&|].?|"(?:ESCAPE|[^"\\\n])*(?:\\?.)?|'(?:ESCAPE|[^'\\\n])*(?:\\?.)?|.)""".replace(
        "ESCAPE", r"""\\(?:[abfnrtv"'\\?`]|[0-3][0-7]{2}|[xX][0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U000[0-9a-fA-F]{5})"""
    ),
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\([0-3][0-7]{2}|[xX]..|u....|U........|.)")
_CONSTANTS = {"true": True, "false": False, "null": None}
_LEVELS = (("||",), ("&&",), ("<", "<=", ">", ">=", "==", "!=", "in"), ("+", "-"), ("*", "/", "%"))
_LITERALS = "'true', 'false', 'null', NUM_FLOAT, NUM_INT, NUM_UINT, STRING, BYTES, IDENTIFIER"
_OPERAND = f"{{'[', '{{', '(', '.', '-', '!', {_LITERALS}}}"
_LOOPS = {
    ("all", 2): 1, ("exists", 2): 1, ("exists_one", 2): 1, ("existsOne", 2): 1, ("map", 2): 1, ("map", 3): 1,
    ("filter", 2): 1, ("optMap", 2): 1, ("optFlatMap", 2): 1, ("all", 3): 2, ("exists", 3): 2,
    ("exists_one", 3): 2, ("existsOne", 3): 2, ("transformList", 3): 2, ("transformList", 4): 2,
    ("transformMap", 3): 2, ("transformMap", 4): 2, ("transformMapEntry", 3): 2, ("transformMapEntry", 4): 2,
}  # fmt: skip
"""By name and number of arguments, how many variables a macro has."""
_NAMESPACES = ("optional", "sets", "strings", "ip", "format")
_LONGEST = 100_000
_DEEPEST = 100


class Node(NamedTuple):
    """`form` is literal, name, select, has, list, map, loop, call or method. An operator is a call, such as `_+_`."""

    form: str
    offset: int
    value: Any
    args: tuple["Node", ...] = ()
    variables: tuple[str, ...] = ()
    depth: int = 0


class CompileError(Exception):
    def __init__(self, source: str, problems: list[tuple[int, str]]) -> None:
        super().__init__("\n".join(_show(source, *problem) for problem in sorted(problems, key=lambda it: it[0])[:100]))


class _Token(NamedTuple):
    kind: str
    text: str
    offset: int


class _Stop(Exception):
    pass


def parse(source: str) -> Node:
    if len(source) > _LONGEST:
        raise CompileError(
            "", [(-1, f"expression code point size exceeds limit: size: {len(source)}, limit {_LONGEST}")]
        )
    parser = _Parser(source)
    try:
        tree = parser.whole()
    except (_Stop, RecursionError):
        raise CompileError(source, parser.problems or [(-1, "max recursion depth exceeded")]) from None
    if parser.problems:
        raise CompileError(source, parser.problems)
    return tree


class _Parser:
    """It reports and recovers from the usual mistakes as ANTLR does, and stops at any other."""

    def __init__(self, source: str) -> None:
        self.problems: list[tuple[int, str]] = []
        self._tokens = [*self._scan(source), *[_Token("end", "<EOF>", len(source))] * 2]
        self._at = 0

    def whole(self) -> Node:
        tree = self._expression()
        if self._next.kind != "end":
            what = "extraneous" if self._tokens[self._at + 1].kind == "end" else "mismatched"
            self._complain(f"{what} input '{self._next.text}' expecting <EOF>")
        return tree

    def _scan(self, source: str) -> Iterator[_Token]:
        for found in _TOKEN.finditer(source):
            kind, text = str(found.lastgroup), found[0]
            if kind == "stray":
                shown = text.replace("\n", "\\n")
                self.problems.append((found.start(), f"Syntax error: token recognition error at: '{shown}'"))
            elif kind != "space":
                yield _Token("mark" if text == "in" else kind, text, found.start())

    @property
    def _next(self) -> _Token:
        return self._tokens[self._at]

    def _take(self, *marks: str) -> _Token | None:
        if self._next.kind != "mark" or self._next.text not in marks:
            return None
        self._at += 1
        return self._tokens[self._at - 1]

    def _complain(self, message: str) -> None:
        self.problems.append((self._next.offset, f"Syntax error: {message}"))

    def _expect(self, mark: str, options: str = "") -> None:
        if self._take(mark):
            return
        if self._next.kind != "end" and self._tokens[self._at + 1].text == mark:
            self._complain(f"extraneous input '{self._next.text}' expecting {options or repr(mark)}")
            self._at += 2
            return
        if self._next.kind == "end" and mark != ":" and not options:
            self._complain(f"missing '{mark}' at '<EOF>'")
        else:
            self._complain(f"mismatched input '{self._next.text}' expecting {options or repr(mark)}")
        raise _Stop

    def _node(self, form: str, offset: int, value: Any, *args: Node, variables: tuple[str, ...] = ()) -> Node:
        if (depth := 1 + max((each.depth for each in args), default=0)) > _DEEPEST:
            raise _Stop
        return Node(form, offset, value, args, variables, depth)

    def _expression(self) -> Node:
        condition = self._binary(0)
        if not (mark := self._take("?")):
            return condition
        chosen = self._binary(0)
        self._expect(":")
        return self._node("call", mark.offset, "_?_:_", condition, chosen, self._expression())

    def _binary(self, level: int) -> Node:
        if level == len(_LEVELS):
            return self._unary()
        left = self._binary(level + 1)
        while mark := self._take(*_LEVELS[level]):
            name = "@in" if mark.text == "in" else f"_{mark.text}_"
            left = self._node("call", mark.offset, name, left, self._binary(level + 1))
        return left

    def _unary(self) -> Node:
        if not (mark := self._take("!", "-")):
            return self._member()
        return self._node("call", mark.offset, f"{mark.text}_", self._unary())

    def _member(self) -> Node:
        node = self._primary()
        while mark := self._take(".", "["):
            optional = self._take("?")
            if mark.text == "[":
                node = self._node("call", mark.offset, "_[?_]" if optional else "_[_]", node, self._expression())
                self._expect("]")
                continue
            if (name := self._next).kind != "name":
                self._complain(f"no viable alternative at input '.{'' if name.kind == 'end' else name.text}'")
                raise _Stop
            self._at += 1
            if not optional and (bracket := self._take("(")):
                node = self._method(bracket.offset, name.text, node, self._arguments())
            else:
                node = self._node("select", mark.offset, name.text, node, variables=("?",) if optional else ())
        return node

    def _method(self, offset: int, name: str, target: Node, args: list[Node]) -> Node:
        if target.form == "name" and target.value in _NAMESPACES and (target.value != "ip" or name == "isCanonical"):
            return self._node("call", offset, f"{target.value}.{name}", *args)
        if not (count := _LOOPS.get((name, len(args)))):
            return self._node("method", offset, name, target, *args)
        for each in args[:count]:
            if each.form != "name":
                what = "is not an identifier" if name in ("map", "filter") else "must be a simple name"
                self.problems.append((each.offset, f"argument {what}"))
        variables = tuple(str(each.value) for each in args[:count])
        return self._node("loop", offset, name, target, *args[count:], variables=variables)

    def _arguments(self) -> list[Node]:
        if self._take(")"):
            return []
        args = [self._expression()]
        while self._take(","):
            args.append(self._expression())
        self._expect(")")
        return args

    def _primary(self) -> Node:
        if not self._starts_operand(token := self._next):
            is_extra = token.kind != "end" and self._starts_operand(self._tokens[self._at + 1])
            self._complain(f"{'extraneous' if is_extra else 'mismatched'} input '{token.text}' expecting {_OPERAND}")
            if not is_extra:
                raise _Stop
            self._at += 1
            return self._unary()
        self._at += 1
        if token.kind == "name" and token.text not in _CONSTANTS:
            return self._named(token)
        if token.kind != "mark":
            return Node("literal", token.offset, self._literal(token))
        if token.text == "(":
            inner = self._expression()
            self._expect(")")
            return inner
        return self._collection(token)

    def _starts_operand(self, token: _Token) -> bool:
        return token.kind not in ("mark", "end") or token.text in ("(", "[", "{", "!", "-")

    def _named(self, token: _Token) -> Node:
        if not (bracket := self._take("(")):
            return Node("name", token.offset, token.text)
        args = self._arguments()
        if token.text != "has" or len(args) != 1:
            return self._node("call", bracket.offset, token.text, *args)
        if args[0].form != "select":
            self.problems.append((args[0].offset, "invalid argument to has() macro"))
        return args[0]._replace(form="has", offset=bracket.offset)

    def _collection(self, opening: _Token) -> Node:
        """A map's keys and values alternate. Its `value` says which items are optional."""
        closing, items, optional = "]" if opening.text == "[" else "}", [], []
        while self._next.text != closing:
            optional.append(bool(self._take("?")))
            items.append(self._expression())
            if closing == "}":
                self._expect(":")
                items.append(self._expression())
            if not self._take(","):
                break
        self._expect(closing, f"{{'{closing}', ','}}")
        return self._node("list" if closing == "]" else "map", opening.offset, tuple(optional), *items)

    def _literal(self, token: _Token) -> Any:
        text = token.text
        if token.kind == "string":
            return _text(text)
        if token.kind != "int":
            return float(text) if token.kind == "double" else _CONSTANTS[text]
        digits, unsigned = text.rstrip("uU"), text[-1] in "uU"
        number = int(digits[:40], 16 if "x" in digits else 10)
        if number > (2**64 - 1 if unsigned else 2**63):
            self.problems.append((token.offset, f"invalid {'uint' if unsigned else 'int'} literal"))
        return UInt(number) if unsigned else number


def _text(literal: str) -> str | bytes:
    quoted = literal.lstrip("bBrR")
    prefix = literal[: -len(quoted)].lower()
    inner = quoted[3:-3] if quoted[:3] in ('"""', "'''") else quoted[1:-1]
    if "b" in prefix:
        inner = inner.encode().decode("latin-1")
    if "r" not in prefix:
        inner = _ESCAPE.sub(_unescape, inner)
    return inner.encode("latin-1", errors="replace") if "b" in prefix else inner.encode(errors="replace").decode()


def _unescape(found: re.Match[str]) -> str:
    code = found[1]
    if len(code) == 1:
        return dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True)).get(code, code)
    return chr(int(code, 8) if code[0].isdigit() else int(code[1:], 16))


def _show(source: str, offset: int, message: str) -> str:
    if offset < 0:
        return f"ERROR: <input>:-1:0: {message}"
    row, column = source.count("\n", 0, offset), offset - source.rfind("\n", 0, offset) - 1
    head, line = f"ERROR: <input>:{row + 1}:{column + 1}: {message}", source.split("\n")[row].replace("\t", " ")
    return f"{head}\n | {line}\n | {'.' * column}^" if source and len(line) <= 16384 else head
