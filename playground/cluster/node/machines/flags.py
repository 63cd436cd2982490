"""The command line of a kubelet or a control plane component, read as pflag reads it."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from ipaddress import ip_address
from typing import Any, NamedTuple

import yaml

from playground.machinery.go.durations import parse_duration
from playground.machinery.go.golang import quote
from playground.machinery.go.strconv import parse_bool, parse_int

_SHORT = {"v": "v", "h": "help"}


class FlagError(Exception):
    pass


class CommandLine(NamedTuple):
    flags: Mapping[str, Any]
    """Those that were given. A duration is in milliseconds."""
    arguments: tuple[str, ...]


@lru_cache(maxsize=64)
def parse(program: str, words: tuple[str, ...]) -> CommandLine:
    """Raises `FlagError`."""
    kinds, rest, arguments = types()[program], list(words), list[str]()
    flags: dict[str, Any] = {}
    while rest:
        word = rest.pop(0)
        if word == "--":
            return CommandLine(flags, (*arguments, *rest))
        if not word.startswith("-") or word == "-":
            arguments.append(word)
            continue
        name, given = _split(program, word)
        if name not in kinds:
            raise FlagError(f"unknown flag: --{name}")
        if given is None and kinds[name] != "bool" and not rest:
            raise FlagError(f"flag needs an argument: --{name}")
        text = given if given is not None else "true" if kinds[name] == "bool" else rest.pop(0)
        try:
            flags[name] = _value(kinds[name], text, flags.get(name, ()))
        except ValueError as error:
            shown = f"-v, --{name}" if name == "v" else f"--{name}"
            raise FlagError(f"invalid argument {quote(text)} for {quote(shown)} flag: {error}") from None
    return CommandLine(flags, tuple(arguments))


def _split(program: str, word: str) -> tuple[str, str | None]:
    # etcd uses Go's own flags, which take one dash as well as two.
    if word.startswith("--") or program == "etcd":
        name, equals, value = word.removeprefix("-").removeprefix("-").partition("=")
        if not name or name.startswith("-"):
            raise FlagError(f"bad flag syntax: {word}")
        return name.replace("_", "-"), value if equals else None
    if word[1] not in _SHORT:
        raise FlagError(f"unknown shorthand flag: '{word[1]}' in {word}")
    return _SHORT[word[1]], word[2:].removeprefix("=") or None


def _value(kind: str, text: str, earlier: Sequence[str]) -> Any:
    match kind:
        case "bool":
            return parse_bool(text)
        case "int" | "int32":
            return parse_int(text, 32 if kind == "int32" else 64)
        case "duration":
            return parse_duration(text)
        case "list":
            return (*earlier, *filter(None, text.split(",")))
        case "ip":
            try:
                return text and str(ip_address(text.strip()))
            except ValueError:
                raise ValueError(f"failed to parse IP: {quote(text)}") from None
    return text


@cache
def types() -> dict[str, dict[str, str]]:
    """By program and flag."""
    listed = yaml.load((files(__package__) / "flags.yaml").read_text("utf-8"), yaml.CSafeLoader)
    return {
        program: {name: kind for kind, names in by_kind.items() for name in names.split()}
        for program, by_kind in listed.items()
    }
