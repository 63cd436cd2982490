"""Flags: how a command declares them, and how a command line is read, by the rules of pflag."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from playground.machinery.go.durations import parse_duration
from playground.machinery.go.golang import quote
from playground.machinery.go.strconv import parse_bool, parse_int
from playground.programs.kubectl.errors import KubectlError

FlagType = Literal["string", "bool", "int", "int32", "duration", "slice", "array"]
"""A duration is in milliseconds. A slice and an array are lists that grow with each use; a slice splits at commas."""

_CSV_FIELD = re.compile(r',(?:"((?:[^"]|"")*+)("?)|([^",]*+))([^,]?)')
_ZERO: dict[FlagType, Any] = {"string": "", "bool": False, "int": 0, "int32": 0, "duration": 0}


@dataclass(frozen=True)
class Flag:
    """For example `Flag("replicas", "How many pods to run.", "int32", short="r", default=1)`."""

    name: str
    help: str
    type: FlagType = "string"
    short: str = ""
    default: Any = None
    """None stands for the type's zero value."""
    bare: str | None = None
    """What the flag means without `=value`. Such a flag, like a bool, never takes the next word."""
    choices: tuple[str, ...] = ()
    """Offered by tab completion; not enforced."""
    deprecated: str = ""
    """The end of the notice that its use prints. Help leaves such a flag out."""
    hidden: bool = False
    simulated: bool = True
    """If not, giving it a value other than its default ends the command with "not simulated here"."""

    @property
    def initial(self) -> Any:
        if self.type in ("slice", "array"):
            return list(self.default or ())
        return _ZERO[self.type] if self.default is None else self.default

    @cached_property
    def implied(self) -> str | None:
        return "true" if self.type == "bool" else self.bare

    def parse(self, text: str) -> Any:
        match self.type:
            case "bool":
                return parse_bool(text)
            case "int" | "int32":
                return parse_int(text, 32 if self.type == "int32" else 64)
            case "duration":
                return parse_duration(text)
            case "slice":
                return _split_at_commas(text)
            case "array":
                return [text]
        return text


def _split_at_commas(text: str) -> list[str]:
    if '"' not in text:
        return text.split(",") if text else []
    fields = []
    for found in _CSV_FIELD.finditer(f",{text}"):
        quoted, closing, bare, after = found.groups()
        if bare is not None and after:
            raise ValueError(f'parse error on line 1, column {found.end() - 1}: bare " in non-quoted-field')
        if bare is None and (after or not closing):
            column = found.end() - (2 if closing else 0)
            raise ValueError(f'parse error on line 1, column {column}: extraneous or missing " in quoted-field')
        fields.append(quoted.replace('""', '"') if bare is None else bare)
    return fields


class FlagError(KubectlError):
    """A command line that cannot be read."""


@dataclass
class Flags:
    """The values of a command's flags: `flags["overwrite"]`."""

    declared: dict[str, Flag]
    values: dict[str, Any] = field(default_factory=dict)
    uses: list[tuple[Flag, str]] = field(default_factory=list)
    """Each use in order, with the text of its value."""

    def __getitem__(self, name: str) -> Any:
        return self.values[name] if name in self.values else self.declared[name].initial

    def get(self, name: str, default: Any = None) -> Any:
        """The value of a flag that this command may not have."""
        return self[name] if name in self.declared else default

    def given(self, name: str) -> bool:
        return name in self.values

    def set(self, flag: Flag, text: str) -> None:
        try:
            value = flag.parse(text)
        except ValueError as error:
            spelling = f"-{flag.short}, --{flag.name}" if flag.short else f"--{flag.name}"
            raise FlagError(f"invalid argument {quote(text)} for {quote(spelling)} flag: {error}") from None
        if isinstance(value, list):
            self.values.setdefault(flag.name, []).extend(value)
        else:
            self.values[flag.name] = value
        self.uses.append((flag, text))


def parse(words: Sequence[str], declared: Iterable[Flag]) -> tuple[Flags, list[str], int | None]:
    """The flags, the other words, and how many of those stood before `--`. Of two flags of a name, the later counts."""
    flags = Flags({flag.name: flag for flag in declared})
    by_short = {flag.short: flag for flag in flags.declared.values() if flag.short}
    args: list[str] = []
    rest = iter(words)
    for word in rest:
        if word == "--":
            return flags, [*args, *rest], len(args)
        if word.startswith("--"):
            _read_long(word, rest, flags)
        elif word.startswith("-") and word != "-":
            _read_shorts(word[1:], rest, flags, by_short)
        else:
            args.append(word)
    return flags, args, None


def _read_long(word: str, rest: Iterator[str], flags: Flags) -> None:
    if word[2] in "-=":
        raise FlagError(f"bad flag syntax: {word}")
    name, equals, attached = word[2:].partition("=")
    flag = flags.declared.get(name.replace("_", "-"))
    if flag is None:
        raise FlagError(f"unknown flag: --{name}")
    text = attached if equals else flag.implied or next(rest, None)
    if text is None:
        raise FlagError(f"flag needs an argument: {word}")
    flags.set(flag, text)


def _read_shorts(letters: str, rest: Iterator[str], flags: Flags, by_short: dict[str, Flag]) -> None:
    for index, letter in enumerate(letters):
        flag = by_short.get(letter)
        if flag is None:
            raise FlagError(f"unknown shorthand flag: '{letter}' in -{letters[index:]}")
        if letters[index + 1 : index + 2] == "=" and len(letters) > index + 2:
            flags.set(flag, letters[index + 2 :])
            return
        if flag.implied:
            flags.set(flag, flag.implied)
            continue
        text = letters[index + 1 :] or next(rest, None)
        if text is None:
            raise FlagError(f"flag needs an argument: '{letter}' in -{letter}")
        flags.set(flag, text)
        return
