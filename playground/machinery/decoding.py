"""JSON as it comes out of a round trip through Kubernetes' Go types."""

import re
from base64 import b64decode, b64encode
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from playground.machinery.errors import BadRequest
from playground.machinery.go.golang import json_type, quote
from playground.machinery.objects import Json, clone
from playground.machinery.openapi.go_types import always_written, go_fields, type_name, zero_value
from playground.machinery.openapi.schema import Type
from playground.machinery.quantity import QuantityError, canonical

_INTEGER_BOUNDS = {"int32": 2**31, "int64": 2**63}
_TIME_PARTS = (
    ("2006", r"\d{4}"), ("-", "-"), ("01", r"\d\d"), ("-", "-"), ("02", r"\d\d"), ("T", "T"), ("15", r"\d\d"),
    (":", ":"), ("04", r"\d\d"), (":", ":"), ("05", r"\d\d(\.\d+)?"), ("Z07:00", r"Z|[-+]\d\d:\d\d"),
)  # fmt: skip
_TIME = re.compile("".join(f"(?:{pattern})" for _, pattern in _TIME_PARTS))
_BASE64 = re.compile(r"((?:[A-Za-z0-9+/]{4})*+)(?:[A-Za-z0-9+/]{3}=?|[A-Za-z0-9+/]{2}={0,2}|[A-Za-z0-9+/]?)")


class DecodingError(BadRequest):
    """`wanted` and `value` are set when a value has the wrong type."""

    def __init__(self, message: str, wanted: Type | None = None, value: Any = None) -> None:
        super().__init__(message)
        self.wanted = wanted
        self.value = value


def normalize(type_: Type, obj: Json) -> Json:
    """A copy without unknown fields and empty values, and with what Go always writes. No defaults are set."""
    normalized: Json = decode(type_, obj)[0]
    return normalized


def decode(type_: Type, value: Any) -> tuple[Any, list[str]]:
    """The normalized value, and a complaint about each unknown field."""
    decoder = _Decoder()
    decoded = decoder.decode(type_, value)
    if decoder.mismatch:
        raise decoder.mismatch
    return decoded, decoder.unknown


class _Decoder:
    def __init__(self) -> None:
        self.unknown: list[str] = []
        # Go reads on after a wrong type, so that a later bad quantity or time is the error reported.
        self.mismatch: DecodingError | None = None
        self._path: list[tuple[str, str] | int] = []

    def decode(self, type_: Type, value: Any) -> Any:
        form, found = type_.form, type(value)
        if form == "struct" and found is dict:
            return self._struct(type_, value)
        if (form == "string" and found is str) or (form == "bool" and found is bool):
            return _base64(value) if type_.is_base64 else value
        if value is None:
            return zero_value(type_)
        if form == "list" and found is list:
            return self._list(type_.item, value)
        if form == "map" and found is dict:
            if type_.item.form == "struct":
                return self._structs(type_.item, value)
            return {key: self.decode(type_.item, value[key]) for key in sorted(value)}
        if form in _INTEGER_BOUNDS and _is_integer(value, form):
            return int(value)
        if form == "raw" or (form == "float64" and found in (int, float)):
            return clone(value)
        if form == "Quantity":
            return _quantity(value)
        if form == "IntOrString":
            if found is str or _is_integer(value, "int32"):
                return value if found is str else int(value)
            raise self._wrong_type(type_, value, "int32")
        if form in ("Time", "MicroTime"):
            if found is str:
                return _time(value, "microseconds" if form == "MicroTime" else "seconds")
            raise self._wrong_type(type_, value, "string")
        self.mismatch = self.mismatch or self._wrong_type(type_, value)
        return None

    def _struct(self, struct: Type, value: Json) -> Json:
        fields, path = go_fields(struct), self._path
        result: Json = {}
        for name in sorted(value):
            field, item = fields.get(name), value[name]
            if field and type(item) is field.as_is:  # Most values are.
                if item or not field.omitted_if_empty:
                    result[name] = item
                continue
            path.append((struct.name, name))
            if field is None:
                self.unknown.append(f"unknown field {quote(self._json_path())}")
            elif item is not None:
                item = self.decode(field.type, item)
                if item or not field.omitted_if_empty:
                    result[name] = item
            path.pop()
        for name, field in always_written(struct):
            if name not in result:
                result[name] = None if field.pointer else zero_value(field.type)
        return result

    def _list(self, item_type: Type, value: list[Any]) -> list[Any]:
        items = []
        for index, item in enumerate(value):
            self._path.append(index)
            items.append(self.decode(item_type, item))
            self._path.pop()
        return items

    def _structs(self, struct: Type, value: Json) -> Json:
        """A map's key is part of an unknown field's path, but not of a wrong type's."""
        result = {}
        for key in sorted(value):
            self._path.append(("", key))
            result[key] = self.decode(struct, value[key])
            self._path.pop()
        return result

    def _json_path(self) -> str:
        return "".join(f"[{step}]" if isinstance(step, int) else f".{step[1]}" for step in self._path)[1:]

    def _wrong_type(self, type_: Type, value: Any, wanted: str = "") -> DecodingError:
        steps = [step for step in self._path if not isinstance(step, int) and step[0]]
        struct, field = steps[-1] if steps else ("", "")
        wanted = wanted or type_name(type_, struct, field)
        found = json_type(value)
        if found == "number" and wanted in _INTEGER_BOUNDS:
            found += f" {value}"
        place = f"struct field {struct}.{'.'.join(name for _, name in steps)}" if steps else "value"
        return DecodingError(f"json: cannot unmarshal {found} into Go {place} of type {wanted}", type_, value)


def _is_integer(value: Any, form: str) -> bool:
    bound = _INTEGER_BOUNDS[form]
    return type(value) in (int, float) and -bound <= value < bound and value == int(value)


def _base64(text: str) -> str:
    compact = text.replace("\n", "").replace("\r", "")
    valid = _BASE64.match(compact)
    assert valid, "the pattern matches the empty text"
    end = valid.end()
    if end == len(compact) and end % 4 == 0:
        return b64encode(b64decode(compact)).decode()
    if end % 4 and compact[end - 1] == "=":
        end -= end < len(compact)
    elif end == len(compact):
        end = valid.end(1)
    offsets = [offset for offset, char in enumerate(text) if char not in "\r\n"]
    raise DecodingError(f"illegal base64 data at input byte {[*offsets, len(text)][end]}")


def _quantity(value: Any) -> str:
    try:
        return canonical(str(value).strip())
    except QuantityError as error:
        raise DecodingError(str(error)) from None


@lru_cache(maxsize=256)
def _time(text: str, precision: str) -> str:
    if not _TIME.fullmatch(text):
        raise DecodingError(f"parsing time {quote(text)}{_time_syntax_error(text)}")
    try:
        moment = datetime.fromisoformat(text).astimezone(UTC)
    except (ValueError, OverflowError) as error:
        raise DecodingError(f"parsing time {quote(text)}: {str(error).split()[0]} out of range") from None
    return moment.isoformat(timespec=precision).replace("+00:00", "Z")


def _time_syntax_error(text: str) -> str:
    for layout, pattern in _TIME_PARTS:
        if not (found := re.match(pattern, text)):
            return f' as "2006-01-02T15:04:05Z07:00": cannot parse {quote(text)} as "{layout}"'
        text = text[found.end() :]
    return f": extra text: {quote(text)}"
