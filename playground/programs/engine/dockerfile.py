"""Reading a Dockerfile: its instructions, and the words in one."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from playground.cluster.client.engines import MAX_ENV_BYTES
from playground.host.stops import LimitReached, format_size

MOST_INSTRUCTIONS = 200
KEYWORDS = (
    "ADD", "ARG", "CMD", "COPY", "ENTRYPOINT", "ENV", "EXPOSE", "FROM", "HEALTHCHECK", "LABEL", "MAINTAINER", "ONBUILD",
    "RUN", "SHELL", "STOPSIGNAL", "USER", "VOLUME", "WORKDIR",
)  # fmt: skip
_VARIABLE = r"\$(?:(?P<plain>\w+)|\{(?P<name>\w+)(?:(?P<colon>:?)(?P<operator>[-+])(?P<word>[^{}]*))?\}|(?P<bad>\{))"
_PIECE = re.compile(rf"\\(?P<escaped>.)|{_VARIABLE}|.", re.DOTALL)


class DockerfileError(Exception):
    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.line = line


class Instruction(NamedTuple):
    line: int
    keyword: str
    options: dict[str, str]
    rest: str
    text: str

    @property
    def as_list(self) -> list[str] | None:
        """Its words, if it has the JSON form. With single quotes it does not."""
        try:
            words = json.loads(self.rest) if self.rest.startswith("[") else None
        except (ValueError, RecursionError):
            return None
        if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
            return None
        return [word.encode(errors="replace").decode() for word in words]


def parse(content: bytes) -> list[Instruction]:
    instructions: list[Instruction] = []
    for number, text in _joined(content.decode("utf-8-sig", errors="replace")):
        word, rest = [*text.split(None, 1), ""][:2]
        keyword, options = word.upper(), {}
        if keyword not in KEYWORDS:
            raise DockerfileError(f"unknown instruction: {word[:80]}", number)
        if len(text) > MAX_ENV_BYTES or len(instructions) == MOST_INSTRUCTIONS:
            raise LimitReached(f"{MOST_INSTRUCTIONS} instructions of {format_size(MAX_ENV_BYTES)} in a Dockerfile")
        whole = f"{keyword} {rest}"
        while found := re.match(r"--([\w-]+)(?:=(\S*))?\s*", rest):
            options[found[1]], rest = found[2] or "", rest[found.end() :]
        if not rest:
            raise DockerfileError(f"{keyword} requires at least one argument", number)
        if keyword in ("RUN", "COPY", "ADD") and re.search(r"""(?:^|\s)<<-?["']?[A-Za-z_]""", rest):
            raise DockerfileError("a here-document is not simulated here", number)
        instructions.append(Instruction(number, keyword, options, rest, whole))
    return instructions


def _joined(text: str) -> Iterator[tuple[int, str]]:
    """Without comments, and with the lines that a backslash joins as one."""
    parts: list[str] = []
    first = 0
    for number, line in enumerate(text.split("\n"), 1):
        if re.fullmatch(r"#\s*escape\s*=\s*`", line := line.rstrip()):
            raise DockerfileError("another escape character is not simulated here", number)
        if not line or line.lstrip().startswith("#"):
            continue
        first = first if parts else number
        parts.append(line.removesuffix("\\"))
        if not line.endswith("\\"):
            yield first, "".join(parts).strip()
            parts = []
    if rest := "".join(parts).strip():
        yield first, rest


def words_of(text: str, variables: Mapping[str, str], *, splits: bool = True) -> list[str]:
    """Without quotes, and with the variables filled in. Unless it `splits`, there is one word."""
    words: list[list[str]] = [] if splits else [[]]
    quote, is_between, size = "", splits, 0
    at = 0
    while at < len(text):
        piece = _PIECE.match(text, at)
        assert piece
        value, at = (text[at], at + 1) if quote == "'" else (piece[0], piece.end())
        if splits and not quote and value.isspace():
            is_between = True
            continue
        if value in ("'", '"') and quote in ("", value):
            quote, value = "" if quote else value, ""
        elif quote != "'":
            value = _value_of(piece, variables, is_quoted=bool(quote))
        if is_between:
            words.append([])
        words[-1].append(value)
        is_between, size = False, size + len(value)
        if size > MAX_ENV_BYTES:
            raise LimitReached(f"{format_size(MAX_ENV_BYTES)} for one instruction with its variables")
    if quote:
        kind = "single" if quote == "'" else "double"
        raise DockerfileError(f"unexpected end of statement while looking for matching {kind}-quote")
    return ["".join(word) for word in words]


def _value_of(piece: re.Match[str], variables: Mapping[str, str], *, is_quoted: bool) -> str:
    if escaped := piece["escaped"]:
        return piece[0] if is_quoted and escaped not in '"$\\' else escaped
    if piece["bad"]:
        raise DockerfileError(
            "a substitution other than ${NAME}, ${NAME:-WORD} and ${NAME:+WORD} is not simulated here"
        )
    if not (name := piece["plain"] or piece["name"]):
        return piece[0]
    value = variables.get(name, "")
    is_set = bool(value) if piece["colon"] else name in variables
    if not piece["operator"] or (piece["operator"] == "-" and is_set):
        return value
    return words_of(piece["word"], variables, splits=False)[0] if piece["operator"] == "-" or is_set else ""
