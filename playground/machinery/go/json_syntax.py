"""Reading JSON, with the errors of Go's decoder."""

import json
import math
import re
from typing import Any

from playground.machinery.go.golang import json_type

SPACE = re.compile(r"[ \t\r\n]*")
STRING_BODY = re.compile(r'(?:[^"\\\x00-\x1f]++|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+')
HEX_DIGITS = re.compile(r"[0-9a-fA-F]*")
NUMBER = re.compile(r"-?(?:(0|[1-9][0-9]*)(\.[0-9]*)?([eE][-+]?[0-9]*)?)?")
SURROGATE = re.compile("[\ud800-\udfff]")
LITERALS = {"t": "true", "f": "false", "n": "null"}
CHARACTER_NAMES = {"'": r"\'", "\\": "\\\\", "\n": r"\n", "\t": r"\t", "\r": r"\r"}


class JsonError(ValueError):
    """A text that Go would not decode."""


class JsonSyntaxError(JsonError):
    def __init__(self, message: str, offset: int | None) -> None:
        super().__init__(message)
        self.offset = offset
        """How many bytes were read, or None if the text ended early."""


class JsonReader:
    """Reads one value after another. Keys come out sorted, as they do from a Go map."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0

    def peek(self) -> str:
        """The next character that is not white space, or "" at the end."""
        if self.text.startswith((" ", "\n", "\t", "\r"), self.position):
            self._match(SPACE)
        return self.text[self.position : self.position + 1]

    def read(self, depth: int = 0) -> Any:
        first = self.peek()
        self.check(first, depth)
        if first in ("{", "["):
            self.position += 1
            return self._object(depth + 1) if first == "{" else self._array(depth + 1)
        if first == '"':
            return self._string()
        if first in LITERALS:
            return self._literal(LITERALS[first])
        if first and first in "-0123456789":
            return self._number()
        raise self._unexpected("looking for beginning of value")

    def read_whole(self) -> Any:
        """The one value that the text holds."""
        value = self.read()
        if self.peek():
            raise self._unexpected("after top-level value")
        return value

    def check(self, first: str, depth: int) -> None:
        """Called with each value's first character, for a reader that has limits."""

    def _unexpected(self, where: str) -> JsonSyntaxError:
        if self.position >= len(self.text):
            return JsonSyntaxError("unexpected end of JSON input", None)
        character = chr(self.text[self.position].encode()[0])
        shown = CHARACTER_NAMES.get(character, character if character.isprintable() else f"\\x{ord(character):02x}")
        return JsonSyntaxError(f"invalid character '{shown}' {where}", len(self.text[: self.position].encode()) + 1)

    def _match(self, pattern: re.Pattern[str]) -> re.Match[str]:
        found = pattern.match(self.text, self.position)
        assert found, "every pattern here matches the empty text"
        self.position = found.end()
        return found

    def _take(self, character: str) -> bool:
        found = self.peek() == character
        self.position += found
        return found

    def _object(self, depth: int) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        while not self._take("}"):
            if fields and not self._take(","):
                raise self._unexpected("after object key:value pair")
            if self.peek() != '"':
                raise self._unexpected("looking for beginning of object key string")
            key = self._string()
            if not self._take(":"):
                raise self._unexpected("after object key")
            fields[key] = self.read(depth)
        return dict(sorted(fields.items()))

    def _array(self, depth: int) -> list[Any]:
        items: list[Any] = []
        while not self._take("]"):
            if items and not self._take(","):
                raise self._unexpected("after array element")
            items.append(self.read(depth))
        return items

    def _string(self) -> str:
        self.position += 1
        body = self._match(STRING_BODY)[0]
        if self.text.startswith("\\u", self.position):
            self.position += 2
            self._match(HEX_DIGITS)
            raise self._unexpected("in \\u hexadecimal character escape")
        if self.text.startswith("\\", self.position):
            self.position += 1
            raise self._unexpected("in string escape code")
        if not self.text.startswith('"', self.position):
            raise self._unexpected("in string literal")
        self.position += 1
        return SURROGATE.sub("\ufffd", json.loads(f'"{body}"')) if "\\" in body else body

    def _literal(self, word: str) -> Any:
        for letter in word:
            if not self.text.startswith(letter, self.position):
                raise self._unexpected(f"in literal {word} (expecting '{letter}')")
            self.position += 1
        return json.loads(word)

    def _number(self) -> int | float:
        found = self._match(NUMBER)
        whole, fraction, exponent = found.groups()
        if whole is None:
            raise self._unexpected("in numeric literal")
        if fraction == ".":
            self.position = found.end(2)
            raise self._unexpected("after decimal point in numeric literal")
        if exponent and not exponent[-1].isdigit():
            raise self._unexpected("in exponent of numeric literal")
        if not math.isfinite(float(found[0])):
            raise JsonError(f"json: cannot unmarshal number {found[0]} into Go value of type float64")
        return plain_number(float(found[0])) if fraction or exponent else int(found[0])


def plain_number(number: float) -> int | float:
    """Go writes a whole float without a point, so the next reader takes it for an integer."""
    return int(number) if number.is_integer() and abs(number) < 1e21 else number


def object_error(text: str) -> str:
    """What Go says of a text that is to hold an object; empty if it does."""
    try:
        try:
            # Much the faster, so the reader only finds the words for a mistake. `int` refuses NaN and Infinity.
            value = json.loads(text, parse_int=float, parse_constant=int)
        except ValueError:
            # Go ends a text with a space, which is what it blames for an unfinished literal.
            value = JsonReader(f"{text} ").read_whole()
    except RecursionError:
        return "exceeded max depth"
    except JsonError as error:
        return str(error)
    if value is None or isinstance(value, dict):
        return ""
    return f"json: cannot unmarshal {json_type(value)} into Go value of type map[string]interface {{}}"
