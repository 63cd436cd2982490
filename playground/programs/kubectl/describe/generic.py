"""The description of a kind that has none of its own: every field, under a title made from its name."""

import re

from playground.machinery.go.golang import format_value
from playground.machinery.objects import Json
from playground.programs.kubectl.describe import text
from playground.programs.kubectl.describe.surroundings import Surroundings
from playground.programs.kubectl.describe.text import Lines, indent

_SHOWN_ABOVE = ("name", "namespace", "labels", "annotations")
_ACRONYMS = ("API", "URL", "UID", "OSB", "GUID")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^A-Za-z]+")


def describe(obj: Json, surroundings: Surroundings) -> Lines:
    yield from text.identity(obj)
    yield from text.labels_and_annotations(obj)
    metadata = {field: value for field, value in obj["metadata"].items() if field not in _SHOWN_ABOVE}
    yield from _fields(obj | {"metadata": metadata})


def _fields(content: Json) -> Lines:
    for field, value in sorted(content.items()):
        if isinstance(value, dict | list):
            yield f"{_title(field)}:"
            for item in value if isinstance(value, list) else [value]:
                yield from indent(_fields(item) if isinstance(item, dict) else [format_value(item)])
        else:
            yield f"{_title(field)}:\t{format_value(value)}"


def _title(field: str) -> str:
    if not field.replace("-", "").isalpha():
        return field
    words = _WORD.findall(field)
    return " ".join(word.upper() if word.upper() in _ACRONYMS else word[0].upper() + word[1:] for word in words)
