"""Parsing a JSONPath template into actions, each a list of steps."""

import codecs
import re
from dataclasses import dataclass
from typing import Any


class JsonPathError(ValueError):
    """A template that cannot be parsed or applied, in kubectl's words."""


@dataclass(frozen=True)
class Literal:
    value: Any


@dataclass(frozen=True)
class Identifier:
    name: str


@dataclass(frozen=True)
class FieldStep:
    name: str


@dataclass(frozen=True)
class Wildcard:
    pass


@dataclass(frozen=True)
class Recursive:
    pass


@dataclass(frozen=True)
class Slice:
    start: int
    stop: int | None
    step: int


@dataclass(frozen=True)
class Union:
    branches: list["Action"]


@dataclass(frozen=True)
class Filter:
    left: "Action"
    operator: str
    """Empty where the filter only asks that `left` exist."""
    right: "Action"


Step = Literal | Identifier | FieldStep | Wildcard | Recursive | Slice | Union | Filter
Action = list[Step]

_RELAXED = re.compile(r"\{\.?([^{}]+)\}|\.?([^{}]+)")
_NAME = re.compile(r"(?:\\.|[^ \t\r\n.,\[\]$@{}])*", re.DOTALL)
_NUMBER = re.compile(r"[-+0-9][0-9.]*")
_QUOTED = re.compile(r"""(["'])(.*?)(?<!\\)\1""")
_ESCAPE = re.compile(
    r"""\\(?:[abfnrtv\\"']|[0-3][0-7]{2}|x[0-9a-fA-F]{2}|u(?![dD][89a-fA-F])[0-9a-fA-F]{4}"""
    r"|U00(?:0[1-9a-fA-F]|10)[0-9a-fA-F]{4})|(\\)"
)
_SUBSCRIPT = re.compile(r"\[([^\]\n]*)\]")
_KEY = re.compile(r"'([^']*)'")
_SLICE = re.compile(r"(-?[0-9]*)(?::(-?[0-9]*))?(?::(-?[0-9]*))?")
# Only the first quoted string hides a parenthesis.
_FILTER = re.compile(r"""\[\?\(([^"')\n]*+(?:(["'])(?>.*?(?<!\\)\2)[^)\n]*+)?)\)""")
_COMPARISON = re.compile(r"([^!<>=]+)([!<>=]+)(.+)")


def relax(expression: str) -> str:
    """The template for a path that may lack its braces and first dot, as columns and `--sort-by` allow."""
    if not expression:
        return ""
    found = _RELAXED.fullmatch(expression)
    if not found:
        raise JsonPathError(
            "unexpected path string, expected a 'name1.name2' or '.name1.name2' or '{name1.name2}' or '{.name1.name2}'"
        )
    return f"{{.{found[1] or found[2]}}}"


def parse(template: str) -> list[Action]:
    actions: list[Action] = []
    at = 0
    while (opening := template.find("{", at)) >= 0:
        if opening > at:
            actions.append([Literal(template[at:opening])])
        action, at = _parse_action(template, opening + 1)
        actions.append(action)
    if at < len(template):
        actions.append([Literal(template[at:])])
    return actions


def _parse_inner(expression: str) -> Action:
    return _parse_action(expression + "}", 0)[0]


def _parse_action(text: str, at: int) -> tuple[Action, int]:
    action: Action = []
    while not text.startswith("}", at):
        if text.startswith("..", at):
            if action and isinstance(action[-1], Recursive):
                raise JsonPathError("invalid multiple recursive descent")
            action.append(Recursive())
            # The second dot also starts a field that follows directly.
            at += 1 if _is_word(text[at + 2 : at + 3]) else 2
        else:
            steps, at = _parse_step(text, at)
            action += steps
    return action, at + 1


def _parse_step(text: str, at: int) -> tuple[Action, int]:
    character = text[at : at + 1]
    if character in ("", "\r", "\n"):
        raise JsonPathError("unclosed action")
    if character in " @$":
        return [], at + 1
    if text.startswith("[?(", at):
        found = _expect(_FILTER, text, at, "unterminated filter")
        if not text.startswith("]", found.end()):
            raise JsonPathError("unclosed array expect ]")
        return [_filter(found[1])], found.end() + 1
    if character == "[":
        found = _expect(_SUBSCRIPT, text, at, "unterminated array")
        return _subscript(found[1]), found.end()
    if character in "\"'":
        found = _expect(_QUOTED, text, at, "unterminated quoted string")
        return [Literal(_unquote(found[0]))], found.end()
    if number := _NUMBER.match(text, at):
        return [Literal(_number(number[0]))], number.end()
    if character == "." and (name := _NAME.match(text, at + 1)):
        return [Wildcard() if name[0] == "*" else FieldStep(name[0].replace("\\", ""))], name.end()
    if _is_word(character) and (name := _NAME.match(text, at)):
        return [Literal(name[0] == "true") if name[0] in ("true", "false") else Identifier(name[0])], name.end()
    shown = f" '{character}'" if character.isprintable() else ""
    raise JsonPathError(f"unrecognized character in action: U+{ord(character):04X}{shown}")


def _is_word(character: str) -> bool:
    return character == "_" or character.isalnum()


def _expect(pattern: re.Pattern[str], text: str, at: int, complaint: str) -> re.Match[str]:
    found = pattern.match(text, at)
    if not found:
        raise JsonPathError(complaint)
    return found


def _filter(condition: str) -> Filter:
    if found := _COMPARISON.fullmatch(condition):
        return Filter(_parse_inner(found[1]), found[2], _parse_inner(found[3]))
    return Filter(_parse_inner(condition), "", [])


def _subscript(text: str) -> Action:
    if "," in text:
        return [Union([_parse_inner(f"[{part.strip(' ')}]") for part in text.split(",")])]
    if key := _KEY.fullmatch(text):
        return _parse_inner(f".{key[1]}")
    found = _SLICE.fullmatch(":" if text == "*" else text)
    if not found:
        raise JsonPathError(f"invalid array index {text}")
    start, stop, step = (_index(bound) if bound else None for bound in found.groups())
    start = start or 0
    if found[2] is None:
        stop = start + 1 or None
    return [Slice(start, stop, 1 if step is None else step)]


def _index(text: str) -> int:
    if text == "-" or len(text) > 18:
        raise JsonPathError(f"array index {text} is not a number")
    return int(text)


def _number(text: str) -> float:
    try:
        return float(text) if "." in text else int(text)
    except ValueError:
        raise JsonPathError(f"cannot parse number {text}") from None


def _unquote(quoted: str) -> str:
    other_quote = "\\'" if quoted[0] == '"' else '\\"'

    def unescape(found: re.Match[str]) -> str:
        if found[1] or found[0] == other_quote:
            raise JsonPathError(f"unquote string {quoted} error invalid syntax")
        return codecs.decode(found[0], "unicode_escape")

    return _ESCAPE.sub(unescape, quoted[1:-1])
