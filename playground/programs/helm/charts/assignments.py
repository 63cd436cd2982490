"""The syntax of `--set` and its siblings: `a.b[0].c=value,d={x,y}`."""

import json
import re
from collections.abc import Callable
from typing import Any

from playground.machinery.go.golang import quote
from playground.machinery.objects import Json
from playground.programs.helm.data import Int64, type_of, with_floats
from playground.programs.helm.errors import HelmError, past_limit

_MAX_INDEX = 65536
_MAX_LEVELS = 30
_MAX_GAPS = 2 * _MAX_INDEX
_WORDS = {"true": True, "false": False, "null": None}


def typed_value(text: str) -> Any:
    if re.fullmatch(r"0|[-+][0-9]{1,19}|[1-9][0-9]{0,18}", text) and -(2**63) <= int(text) < 2**63:
        return Int64(text)
    return _WORDS.get(text.lower(), text)


class Assignments:
    def __init__(self, text: str, values: Json) -> None:
        self._text, self._values = text, values
        self._at = self._gaps = 0

    def set_all(self, convert: Callable[[str], Any]) -> None:
        self._each(lambda: self._value(convert))

    def set_json(self) -> None:
        self._each(self._json)

    def set_literal(self) -> None:
        def rest() -> str:
            text, self._at = self._text[self._at :], len(self._text)
            return text

        self._each(rest)

    def _each(self, read: Callable[[], Any]) -> None:
        while self._at < len(self._text):
            self._assign(self._path(), read())

    def _until(self, stops: str) -> tuple[str, str]:
        """The text up to one of these characters, and the character, which is empty at the end."""
        found = re.compile(rf"((?:\\.|[^\\{re.escape(stops)}])*+)\\?(.?)", re.DOTALL).match(self._text, self._at)
        assert found
        self._at = found.end()
        return re.sub(r"\\(.)", r"\1", found[1], flags=re.DOTALL), found[2]

    def _path(self) -> list[str | int]:
        path: list[str | int] = []
        stop = "."
        while stop != "=":
            if len(path) > _MAX_LEVELS:
                raise HelmError(
                    f"value name nested level is greater than maximum supported nested level of {_MAX_LEVELS}"
                )
            if stop == "[":
                path.append(self._index())
                extra, stop = self._until("[.=")
                if extra or not stop:
                    raise HelmError(f"unexpected data at end of array index: {quote(extra)}")
                continue
            key, stop = self._until("=[,.")
            if stop in ("", ","):
                raise HelmError(f"key {quote(key)} has no value{stop and ' (cannot end with ,)'}")
            path.append(key)
        return path

    def _index(self) -> int:
        text, stop = self._until("]")
        if not stop or not re.fullmatch(r"[-+]?[0-9]{1,18}", text):
            problem = f"strconv.Atoi: parsing {quote(text)}: invalid syntax" if stop else "EOF"
            raise HelmError(f"error parsing index: {problem}")
        if int(text) < 0:
            raise HelmError(f"negative {text} index not allowed")
        if int(text) > _MAX_INDEX:
            raise HelmError(f"index of {text} is greater than maximum supported index of {_MAX_INDEX}")
        return int(text)

    def _value(self, convert: Callable[[str], Any]) -> Any:
        if not self._text.startswith("{", self._at):
            return convert(self._until(",")[0])
        self._at += 1
        items, stop = [], ","
        while stop == ",":
            text, stop = self._until(",}")
            items.append(convert(text))
        if not stop:
            raise HelmError("list must terminate with '}'")
        self._at += self._text.startswith(",", self._at)
        return items

    def _json(self) -> Any:
        rest, value = self._text[self._at :].lstrip(), None
        if rest[:1] not in ("", ","):
            try:
                value, end = json.JSONDecoder().raw_decode(rest)
            except (ValueError, RecursionError):
                raise HelmError("invalid JSON") from None
            rest = rest[end:].lstrip()
        self._at = len(self._text) - len(rest.removeprefix(","))
        return with_floats(value)

    def _assign(self, path: list[str | int], value: Any) -> None:
        holder: Any = self._values
        for key, following in zip(path, [*path[1:], None], strict=True):
            if isinstance(key, int):
                self._gaps += max(key - len(holder), 0)
                if self._gaps > _MAX_GAPS:
                    raise past_limit(f"{_MAX_GAPS} list items left empty by --set")
                holder += [None] * (key + 1 - len(holder))
            if following is None:
                holder[key] = value
                return
            empty: Any = [] if isinstance(following, int) else {}
            if isinstance(key, str) and not isinstance(holder.setdefault(key, empty), type(empty)):
                found = "nil" if holder[key] is None else type_of(holder[key])
                raise HelmError(
                    f"unable to parse key: interface conversion: interface {{}} is {found}, not {type_of(empty)}"
                )
            if not isinstance(holder[key], type(empty)):
                holder[key] = empty
            holder = holder[key]
