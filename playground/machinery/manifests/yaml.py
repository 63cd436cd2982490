"""A file of manifests: its encoding, its documents, and whether they are YAML or JSON."""

import codecs
from collections.abc import Iterator
from typing import Any

from playground.limits import Limits
from playground.machinery.go.json_syntax import JsonError, JsonSyntaxError
from playground.machinery.manifests.composer import compose
from playground.machinery.manifests.errors import ManifestSyntaxError
from playground.machinery.manifests.json import BoundedJsonReader, load_json
from playground.machinery.manifests.tally import ValueCount

__all__ = ["ManifestSyntaxError", "load_documents", "load_value", "looks_like_json"]

SEPARATOR = "---"


def load_documents(content: bytes, limits: Limits) -> Iterator[Any]:
    """Each document that is not empty, with sorted keys. Those before a syntax error are yielded first."""
    # kubectl honours a byte-order mark, which is how it reads what PowerShell's `>` wrote.
    utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = content.decode("utf-16" if utf16 else "utf-8-sig", errors="replace")
    documents = _json_documents(text, limits) if looks_like_json(text) else _yaml_documents(text, limits)
    return (document for document in documents if document is not None)


def load_value(text: str, limits: Limits) -> Any:
    """One value, such as a patch. Text that starts with a brace must be strict JSON."""
    return load_json(text, limits) if looks_like_json(text) else compose(text, limits, ValueCount())


def looks_like_json(text: str) -> bool:
    return text.lstrip().startswith("{")


def _json_documents(text: str, limits: Limits) -> Iterator[Any]:
    """A stream that fails within its first two values may still be YAML in flow style."""
    reader = BoundedJsonReader(text, limits)
    count = start = 0
    try:
        while reader.peek():
            yield reader.read()
            count, start = count + 1, reader.position
    except JsonSyntaxError as error:
        problem = "unexpected EOF" if error.offset is None else f"json: offset {error.offset}: {error}"
        if count > 1:
            raise ManifestSyntaxError(problem) from None
        rest = _yaml_documents(text[start:].lstrip(" \t\r").removeprefix("\n"), limits)
        try:
            yield next(rest, None)
        except ManifestSyntaxError:
            raise ManifestSyntaxError(problem) from None
        yield from rest
    except JsonError as error:
        raise ManifestSyntaxError(str(error)) from None


def _yaml_documents(text: str, limits: Limits) -> Iterator[Any]:
    tally = ValueCount()
    for document in _split(text):
        try:
            value = compose(document, limits, tally)
        except ManifestSyntaxError as error:
            raise ManifestSyntaxError(f"error converting YAML to JSON: {error}") from None
        yield value


def _split(text: str) -> Iterator[str]:
    """kubectl cuts at separators before it parses, so line numbers start again in each document."""
    lines: list[str] = []
    for line in text.replace("\r\n", "\n").removesuffix("\n").split("\n"):
        if line.startswith(SEPARATOR):
            rest = line.removeprefix(SEPARATOR).strip()
            if rest and not rest.startswith("#"):
                raise ManifestSyntaxError(f"invalid Yaml document separator: {rest}")
            if lines:
                yield "".join(lines)
                lines = []
                continue
        lines.append(line + "\n")
    yield "".join(lines)
