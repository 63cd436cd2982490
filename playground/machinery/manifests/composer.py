"""One YAML document as JSON data, built from the parser's events so that its size is known before it is expanded."""

import base64
import binascii
import json
import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import yaml

from playground.limits import Limits
from playground.machinery.go.json_syntax import plain_number
from playground.machinery.manifests.errors import ManifestSyntaxError, RepeatedKey, too_deep
from playground.machinery.manifests.scalars import Scalar, resolve, resolve_v3
from playground.machinery.manifests.tally import DOCUMENT_VALUES, ValueCount

TAG_PREFIX = "tag:yaml.org,2002:"
TAGS = {type(None): "null", bool: "bool", int: "int", float: "float", str: "str"}
MAX_ALIASED_NODES = 100_000


class Anchored(NamedTuple):
    value: Any
    nodes: int
    characters: int
    height: int


@dataclass(frozen=True)
class Mapping:
    """Keys are kept as written until the document is complete, since syntax errors come before bad keys."""

    pairs: list[tuple[Any, Any]]


class MergeKey(str):
    """An unquoted `<<`."""


def compose(text: str, limits: Limits, tally: ValueCount, *, as_v3: bool = False) -> Any:
    """The first document of the text, with sorted keys; None if it is empty. kubectl reads as go-yaml 2 does."""
    try:
        return _expand(_Composer(text, limits, tally, as_v3).document())
    except yaml.MarkedYAMLError as error:
        # The scanner reads ahead, and so may meet its own limit before ours is reached.
        if error.problem == "exceeded maximum nesting depth":
            raise too_deep(limits) from None
        raise _error(f"{_line_of(error, as_v3)}{error.problem}") from None
    except yaml.reader.ReaderError as error:
        raise _error(error.reason) from None


def _error(problem: str) -> ManifestSyntaxError:
    return ManifestSyntaxError(f"yaml: {problem}")


def _line_of(error: yaml.MarkedYAMLError, as_v3: bool) -> str:
    """go-yaml counts lines from 1 for the scanner's errors, from 0 for the parser's, and never names line 0."""
    line = error.problem_mark.line if error.problem_mark else 0
    if as_v3 and error.context_mark:
        line = error.context_mark.line or line
    if line and isinstance(error, yaml.scanner.ScannerError):
        line += 1
    return _at_line(line)


def _at_line(line: int) -> str:
    return f"line {line}: " if line else ""


class _Composer:
    def __init__(self, text: str, limits: Limits, tally: ValueCount, as_v3: bool) -> None:
        self.as_v3 = as_v3
        tally.add(DOCUMENT_VALUES)
        self.tally = tally
        self.events = iter(yaml.parse(text, yaml.CSafeLoader))
        self.text = text
        self.limits = limits
        self.anchors: dict[str, Anchored | None] = {}
        self.nodes = self.aliased_nodes = self.characters = self.deepest = 0

    def document(self) -> Any:
        next(self.events)
        if isinstance(next(self.events), yaml.StreamEndEvent):
            return None
        value = self._node(next(self.events), 0)
        next(self.events)
        return value

    def _node(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event.anchor or "", depth)
        if not event.anchor:
            return self._content(event, depth)
        self.anchors[event.anchor] = None
        nodes, characters, deepest = self.nodes, self.characters, self.deepest
        self.deepest = depth
        value = self._content(event, depth)
        height = self.deepest - depth
        self.anchors[event.anchor] = Anchored(value, self.nodes - nodes, self.characters - characters, height)
        self.deepest = max(deepest, self.deepest)
        return value

    def _content(self, event: Any, depth: int) -> Any:
        self.nodes += 1
        self.tally.add(1)
        if isinstance(event, yaml.ScalarEvent):
            self.characters += len(event.value)
            if event.style == '"' and "/" in event.value:
                self._refuse_escaped_slash(event)
            return _scalar(event, self.as_v3)
        self._reach(depth + 1)
        items: list[Any] = []
        key_lines: dict[str, int] = {}
        while not isinstance(inner := next(self.events), yaml.CollectionEndEvent):
            if event.flow_style:
                _refuse_question_mark(inner, "]" if isinstance(event, yaml.SequenceStartEvent) else "}")
            if self.as_v3 and isinstance(event, yaml.MappingStartEvent) and len(items) % 2 == 0:
                _refuse_repeated_key(inner, key_lines)
            items.append(self._node(inner, depth + 1))
        if isinstance(event, yaml.SequenceStartEvent):
            return items
        return Mapping(list(zip(items[::2], items[1::2], strict=True)))

    def _alias(self, name: str, depth: int) -> Any:
        if name not in self.anchors:
            raise _error(f"unknown anchor '{name}' referenced")
        anchored = self.anchors[name]
        if anchored is None:
            raise _error(f"anchor '{name}' value contains itself")
        self._reach(depth + anchored.height)
        self.nodes += anchored.nodes + 1
        self.aliased_nodes += anchored.nodes
        self.characters += anchored.characters
        mostly_aliases = self.nodes > 1000 and self.aliased_nodes > 0.99 * self.nodes
        if mostly_aliases or self.aliased_nodes > MAX_ALIASED_NODES or self.characters > self.limits.file_bytes:
            raise _error("document contains excessive aliasing")
        self.tally.add(anchored.nodes)
        return anchored.value

    def _refuse_escaped_slash(self, event: Any) -> None:
        """go-yaml follows an older libyaml, which did not know `\\/`."""
        written = self.text[event.start_mark.index : event.end_mark.index].replace("\\\\", "")
        if (place := written.find("\\/")) >= 0:
            line = event.start_mark.line + written.count("\n", 0, place)
            raise _error(f"{_at_line(line and line + 1)}found unknown escape character")

    def _reach(self, depth: int) -> None:
        if depth > self.limits.yaml_depth:
            raise too_deep(self.limits)
        self.deepest = max(self.deepest, depth)


def _refuse_repeated_key(event: Any, key_lines: dict[str, int]) -> None:
    key, line = getattr(event, "value", None), event.start_mark.line + 1
    if key in key_lines:
        problem = f'line {line}: mapping key "{key}" already defined at line {key_lines[key]}'
        raise RepeatedKey(f"yaml: unmarshal errors:\n  {problem}")
    if key is not None:
        key_lines[key] = line


def _refuse_question_mark(event: Any, closer: str) -> None:
    """Inside brackets or braces, go-yaml ends an unquoted scalar at a question mark."""
    if isinstance(event, yaml.ScalarEvent) and not event.style and "?" in event.value:
        line = event.start_mark.line if event.start_mark else 0
        raise _error(f"{_at_line(line)}did not find expected ',' or '{closer}'")


def _scalar(event: yaml.ScalarEvent, as_v3: bool) -> Scalar:
    text: str = event.value
    if event.tag is None:
        return text if event.style else MergeKey(text) if text == "<<" else (resolve_v3 if as_v3 else resolve)(text)
    tag = event.tag.removeprefix(TAG_PREFIX)
    if tag == "binary":
        try:
            return base64.b64decode(text.replace("\n", "").encode(), validate=True).decode(errors="replace")
        except binascii.Error:
            raise _error("!!binary value contains invalid base64 data") from None
    if tag == "str" or tag not in TAGS.values():
        return text
    value = resolve(text)
    found = TAGS[type(value)]
    if found != tag and (found, tag) != ("int", "float"):
        raise _error(f"cannot decode !!{found} `{text}` as a !!{tag}")
    return value


def _expand(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _expand(item) for key, item in sorted(_fields(value).items())}
    if isinstance(value, list):
        return [_expand(item) for item in value]
    if isinstance(value, float):
        if not math.isfinite(value):
            raise ManifestSyntaxError(
                f"json: unsupported value: {'NaN' if math.isnan(value) else f'{value:+}'.title()}"
            )
        return plain_number(value)
    return str(value) if isinstance(value, MergeKey) else value


def _fields(mapping: Mapping) -> dict[str, Any]:
    """The last of two equal keys wins, even if it comes from a merge."""
    fields: dict[str, Any] = {}
    for key, value in mapping.pairs:
        if not isinstance(key, MergeKey):
            fields[_key_text(key, value)] = value
            continue
        for source in reversed(value) if isinstance(value, list) else [value]:
            if not isinstance(source, Mapping):
                raise _error("map merge requires map or sequence of maps as the value")
            fields |= _fields(source)
    return fields


def _key_text(key: Any, value: Any) -> str:
    if isinstance(key, Mapping | list):
        raise _error(f"invalid map key: {_go_syntax(key)}")
    if key is None:
        shown = "<nil>" if value is None else _go_syntax(value)
        raise ManifestSyntaxError(f"unsupported map key of type: %!s(<nil>), key: <nil>, value: {shown}")
    if isinstance(key, str):
        return key
    return json.dumps(plain_number(key) if isinstance(key, float) else key)


def _go_syntax(value: Any) -> str:
    """As Go's `%#v` shows it: this is what an unfilled `{{ template }}` is told."""
    if isinstance(value, Mapping):
        pairs = sorted(f"{_go_syntax(key)}:{_go_syntax(item)}" for key, item in value.pairs)
        return f"map[interface {{}}]interface {{}}{{{', '.join(pairs)}}}"
    if isinstance(value, list):
        return f"[]interface {{}}{{{', '.join(map(_go_syntax, value))}}}"
    return "interface {}(nil)" if value is None else json.dumps(value, ensure_ascii=False)
