"""What one `!…` stands for: an earlier command, some of its words, and changes to them."""

import re
from collections.abc import Sequence

from playground.host.bash import oversized
from playground.limits import Limits

_EVENT = re.compile(r"!(?:(?P<last>!|(?=[:$*%^]))|(?P<own>#)|(?P<number>-?[0-9]+)|\?(?P<part>[^?]*)\??)")
_PREFIX = r"!(?P<prefix>-?[^ \t:^$*%;&()|<>{}-]*)"
_WORDS = re.compile(r":?[*$%]|(?::?\^|:[0-9]+|:?(?=-))(?:[*^]|-(?:[0-9]+|[$^])?)?")
_WORD = re.compile(
    r"""(?:[<>]\((?:[^()]|\([^()]*\))*+\)?)
    | [0-9]*(?:<<[<-]?|>>|[<>]&[0-9]*-?|>\||[<>]) | &&|\|\||;;|&>|[;&|()]
    | (?:\\.?|'[^']*+'?|"(?:\\.?|[^"\\])*+"?|`[^`]*+`?|[$!@?+*]\((?:[^()]|\([^()]*\))*+\)?|[^ \t\n;&|()<>])++""",
    re.VERBOSE | re.DOTALL,
)


class ExpansionError(Exception):
    """In bash's words."""


class EventNotFound(ExpansionError):
    pass


class Designator:
    """Reads the `!…` that starts at a position of a line. `text` is what it stands for, and `end` where it ends."""

    def __init__(
        self, line: str, start: int, history: Sequence[str], before: str, closing_quote: str, limits: Limits
    ) -> None:
        self._limits = limits
        self._line, self.end = line, start
        self.is_only_printed = False
        self.text = self._event(history, before, closing_quote)
        if words := self._take(_WORDS):
            self.text = _chosen_words(self.text, words[0])
        while self._line.startswith(":", self.end):
            self._modify()
            oversized.check_size(self.text, limits)

    def _take(self, pattern: re.Pattern[str] | str) -> re.Match[str] | None:
        if found := re.compile(pattern).match(self._line, self.end):
            self.end = found.end()
        return found

    def _event(self, history: Sequence[str], before: str, closing_quote: str) -> str:
        event = self._take(_EVENT) or self._take(_PREFIX.format(closing_quote))
        assert event is not None
        found: Sequence[str]
        match event.lastgroup, event[event.lastgroup or 0]:
            case "own", _:
                return before
            case "last", _:
                found = history
            case "number", digits:
                number = int(digits[:12])
                found = history[: number if number > 0 else len(history) + number + 1]
                found = found if 0 < abs(number) <= len(history) else ()
            case "part", part:
                found = [command for command in history if part and part in command]
            case _, prefix:
                found = [command for command in history if prefix and command.startswith(prefix)]
        if not found:
            raise EventNotFound(f"{'!!' if event.lastgroup == 'last' else event[0]}: event not found")
        return found[-1]

    def _modify(self) -> None:
        modifier = self._take(":([ga]?)(.?)")
        assert modifier is not None
        text = self.text
        match modifier[2]:
            case "h":
                self.text = text.rpartition("/")[0] if "/" in text else text
            case "t":
                self.text = text.rpartition("/")[2]
            case "r":
                self.text = text.rpartition(".")[0] if "." in text else text
            case "e":
                self.text = text[text.rindex(".") :] if "." in text else text
            case "p":
                self.is_only_printed = True
            case "q":
                self.text = "'" + text.replace("'", r"'\''") + "'"
            case "s":
                self._substitute(modifier.start(), is_global=bool(modifier[1]))
            case "&" | "G" | "x":
                raise ExpansionError(f"{modifier[0]}: this history modifier is not simulated here")
            case letter:
                raise ExpansionError(f"{letter}: unrecognized history modifier")

    def _substitute(self, start: int, *, is_global: bool) -> None:
        if not (delimiter := self._take(".")):
            return
        old, new = self._up_to(delimiter[0]), self._up_to(delimiter[0])
        oversized.check_length(len(old) * new.count("&"), self._limits)
        new = re.sub(r"\\&|&", lambda found: old if found[0] == "&" else "&", new)
        typed = self._line[start : self.end]
        if not old:
            raise ExpansionError(f"{typed}: no previous substitution")
        if old not in self.text:
            raise ExpansionError(f"{typed}: substitution failed")
        count = self.text.count(old) if is_global else 1
        oversized.check_length(count * len(new), self._limits)
        self.text = self.text.replace(old, new, count)

    def _up_to(self, delimiter: str) -> str:
        mark = re.escape(delimiter)
        part = self._take(rf"((?:\\{mark}|[^{mark}])*+){mark}?")
        return part[1].replace(f"\\{delimiter}", delimiter) if part else ""


def _chosen_words(command: str, typed: str) -> str:
    words = _WORD.findall(command)
    choice, last = re.sub(r"^\^", "1", typed.removeprefix(":")), len(words) - 1
    if choice == "%":
        raise ExpansionError(f"{typed}: this word specifier is not simulated here")
    if choice in ("*", "$"):
        return " ".join(words[1:] if choice == "*" else words[-1:])
    start, rest = re.findall(r"([0-9]*)(.*)", choice)[0]
    first = int(start[:12] or 0)
    ends = {"": first, "*": last, "-$": last, "-": last - 1, "^": 1, "-^": 1}
    end = ends[rest] if rest in ends else int(rest[1:13])
    if first > last or end > last or end < first - (rest == "-"):
        raise ExpansionError(f"{typed}: bad word specifier")
    return " ".join(words[first : end + 1])
