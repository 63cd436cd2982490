"""Values as Go holds them. A number from a file is a float64, and one from `--set` or from arithmetic an int64."""

import base64
from collections.abc import Iterator
from dataclasses import asdict, is_dataclass
from datetime import datetime
from typing import Any

from gotpl.runtime.gofmt import sprintf

from playground.limits import Limits
from playground.machinery.go.golang import json_type, marshal
from playground.machinery.go.json_syntax import plain_number
from playground.machinery.manifests.composer import compose
from playground.machinery.manifests.dumping import to_yaml
from playground.machinery.manifests.errors import ManifestSyntaxError
from playground.machinery.manifests.tally import ValueCount
from playground.programs.helm.errors import HelmError

UNMARSHALING = "error unmarshaling JSON: while decoding JSON: json: cannot unmarshal"


class Int64(int):
    """A plain `int` is Go's int."""


class Strings(list[str]):
    """A `[]string`, where a plain list is a `[]interface {}`."""


class Values(dict[str, Any]):
    """The map at the top of a template."""

    go_type = "common.Values"


class Struct(dict[str, Any]):
    """Unlike a map it keeps its order, and a template fails on a field that it lacks."""

    go_type = "struct"

    def __str__(self) -> str:
        return "{" + " ".join(map(show, self.values())) + "}"


_TYPE_NAMES: dict[type, str] = {
    type(None): "<nil>",
    str: "string",
    bool: "bool",
    int: "int",
    Int64: "int64",
    float: "float64",
    bytes: "[]uint8",
    list: "[]interface {}",
    Strings: "[]string",
    dict: "map[string]interface {}",
}


def type_of(value: Any) -> str:
    return _TYPE_NAMES.get(type(value)) or str(getattr(value, "go_type", type(value).__name__))


def kind_of(value: Any) -> str:
    if isinstance(value, list | bytes):
        return "slice"
    if isinstance(value, dict) and not isinstance(value, Struct):
        return "map"
    return "invalid" if value is None else _TYPE_NAMES.get(type(value), "struct")


def show(value: Any) -> str:
    """The `%v` verb."""
    if isinstance(value, Struct):
        return str(value)
    if isinstance(value, dict):
        return "map[" + " ".join(f"{key}:{show(value[key])}" for key in sorted(value)) + "]"
    if isinstance(value, list | bytes):
        return "[" + " ".join(map(show, value)) + "]"
    if isinstance(value, bool | float):
        return sprintf("%v", value)
    return "<nil>" if value is None else str(value)


def plain(value: Any) -> Any:
    """As JSON data, with the keys of maps sorted."""
    if isinstance(value, dict):
        return {key: plain(value[key]) for key in (value if isinstance(value, Struct) else sorted(value))}
    if isinstance(value, list):
        return [plain(item) for item in value]
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, int | float):
        return plain_number(value) if isinstance(value, float) else int(value)
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, datetime):
        return value.isoformat().replace("+00:00", "Z")
    return asdict(value) if is_dataclass(value) and hasattr(value, "Cert") else str(value)  # type: ignore[arg-type]


def as_yaml(value: Any) -> str:
    return to_yaml(plain(value))


def as_json(value: Any, indent: int | None = None) -> str:
    return marshal(plain(value), sort_keys=False, indent=indent)


def with_floats(value: Any) -> Any:
    """JSON data as Go decodes it."""
    if isinstance(value, dict):
        return {key: with_floats(item) for key, item in value.items()}
    if isinstance(value, list):
        return [with_floats(item) for item in value]
    return float(value) if type(value) is int else value


def read_yaml(
    text: str, limits: Limits, wanted: type = dict, go_type: str = "", tally: ValueCount | None = None
) -> Any:
    """The first document, which has to be a map or else a list. An empty one gives an empty value."""
    try:
        value = compose(text, limits, tally or ValueCount())
    except ManifestSyntaxError as error:
        raise HelmError(f"error converting YAML to JSON: {error}") from None
    if not isinstance(value, wanted | None):
        raise HelmError(f"{UNMARSHALING} {json_type(value)} into Go value of type {go_type or type_of(wanted())}")
    return wanted() if value is None else value


def text_of(content: bytes) -> str:
    """Of a YAML file, whose parser knows UTF-16 by its byte-order mark."""
    return content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", errors="replace")


def documents_of(text: str) -> Iterator[str]:
    lines: list[str] = []
    for line in text.splitlines(keepends=True):
        if line.startswith("---") and line[3:].strip()[:1] in ("", "#") and lines:
            yield "".join(lines)
            lines = []
        else:
            lines.append(line)
    yield "".join(lines)
