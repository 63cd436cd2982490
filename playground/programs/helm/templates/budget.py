"""What one rendering may spend. A function is charged before it runs, since one call can ask for gigabytes."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from playground.limits import Limits
from playground.programs.helm.errors import past_limit

MAX_STEPS = 600_000
MAX_CALL_DEPTH = 50
_LONGEST_TEXTS = 8
_SHALLOW = {
    *("include", "tpl", "required", "fail", "lookup", "default", "empty", "coalesce", "ternary", "all", "any", "not"),
    *("eq", "ne", "lt", "le", "gt", "ge", "len", "index", "dict", "list", "tuple", "get", "set", "unset", "hasKey"),
    *("keys", "values", "pick", "omit", "pluck", "dig", "first", "last", "rest", "initial", "append", "prepend"),
    *("push", "kindIs", "kindOf", "typeIs", "typeIsLike", "typeOf"),
}
"""These do not look inside the items of their arguments."""


class Budget:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._steps = MAX_STEPS
        self._longest = 2 * limits.output_bytes
        self._room = _LONGEST_TEXTS * self._longest

    def step(self, count: float = 1) -> None:
        self._steps -= int(count)
        if self._steps < 0:
            raise past_limit(f"{MAX_STEPS} steps in a chart's templates")

    def fit(self, length: float) -> None:
        if length > self._longest:
            raise past_limit(f"{self._longest} bytes of text from a template")

    def charge_text(self, length: int) -> None:
        self.fit(length)
        self._room -= length
        if self._room < 0:
            raise past_limit(f"{_LONGEST_TEXTS * self._longest} bytes of text in all from a chart's templates")

    def charge_call(self, name: str, args: Sequence[Any]) -> None:
        if name in _SHALLOW:
            return
        self.measure(args)
        name = name[4].lower() + name[5:] if name.startswith("must") else name
        if name in _LENGTHS:
            self.fit(_LENGTHS[name](*args))
        if name in _STEPS:
            self.step(_STEPS[name](*args))
        if name.startswith("regex") and len(args) > 1:
            self.step(len(args[0]) * len(args[1]) / 100)

    def charge_result(self, result: Any) -> None:
        if isinstance(result, str):
            self.charge_text(len(result))
        elif isinstance(result, list):
            self.step(len(result) / 20)

    def measure(self, value: Any) -> None:
        """A value may hold itself, or the same item a billion times over."""
        level, length = [value], 0
        for _ in range(2 * self._limits.yaml_depth):
            inside: list[Any] = []
            for each in level:
                if isinstance(each, str | bytes):
                    length += len(each)
                elif isinstance(each, dict | list):
                    self.step(len(each) / 8)
                    self.fit(len(inside) * 8)
                    inside += [*each, *each.values()] if isinstance(each, dict) else each
            self.fit(length)
            if not (level := inside):
                self.step(length / 500)
                return
        raise past_limit(f"{2 * self._limits.yaml_depth} levels of nesting in a template's value")


def _printed(layout: str, *values: Any) -> int:
    options = "".join(re.findall(r"%[^a-zA-Z%]*", layout))
    padding = sum(int(digits[:18]) for digits in re.findall("[0-9]+", options))
    padding += options.count("*") * sum(abs(value) for value in values if isinstance(value, int))
    return padding + (options.count("[") * len(str(values)) if "[" in options else 0)


def _indented(width: int, text: str) -> int:
    return width * (text.count("\n") + 1)


_LENGTHS: dict[str, Callable[..., float]] = {
    "repeat": lambda count, text: count * len(text),
    "indent": _indented,
    "nindent": _indented,
    "printf": _printed,
    "replace": lambda old, new, text: text.count(old) * len(new),
    "regexReplaceAll": lambda pattern, text, new: len(text) * len(new) / 4,
    "regexReplaceAllLiteral": lambda pattern, text, new: len(text) * len(new) / 4,
    "join": lambda glue, items: len(glue) * (len(items) if isinstance(items, list) else 1),
    "wrapWith": lambda width, glue, text: len(glue) * len(text) / max(width, 1),
    "round": lambda number, places, *_: abs(places) * 1000,
}
_STEPS: dict[str, Callable[..., float]] = {
    "until": abs,
    "untilStep": lambda start, stop, step: abs((stop - start) / (step or 1)),
    "seq": lambda *numbers: max((1, *numbers)) - min((1, *numbers)),
    "uniq": lambda items: len(items) ** 2 / 4 if isinstance(items, list) else 0,
    "without": lambda items, *others: len(items) * len(others) / 4 if isinstance(items, list) else 0,
    "shuffle": len,
    "derivePassword": lambda *_: MAX_STEPS / 10,
}
for _name in ("randAlpha", "randAlphaNum", "randAscii", "randNumeric", "randBytes"):
    _STEPS[_name] = lambda count: abs(count) * 5
for _name in ("fromYaml", "fromYamlArray", "fromToml", "wrap"):
    _STEPS[_name] = lambda *args: len(args[-1]) / 10
