"""A hand-written YAML file, read so that every mistake in it has a line."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from playground.course.format.encoding import MAX_FILE_BYTES, read_bytes, to_text
from playground.course.problems import MAX_PROBLEMS, LessonError, Problem, suggest

M = TypeVar("M", bound=BaseModel)
Location = tuple[str | int, ...]

_MAX_DEPTH = 16
_MAX_EXPANDED_SIZE = 4 * MAX_FILE_BYTES
_NODE_SIZE = 32
_TOO_DEEP = f"This is nested over {_MAX_DEPTH} levels deep. Flatten it, or put a manifest after a | as text."
_SYNTAX_MEND = 'Indent with spaces, evenly, and quote text that holds ": " or starts with punctuation.'
_MAPPING_MEND = 'Write "name: value" lines here, indented.'
_MENDS = {
    "string_type": 'Write text here. Quote it if it holds ": " or starts with a bracket.',
    "list_type": 'Write a list here, each item after "- ".',
    "dict_type": _MAPPING_MEND,
    "model_type": _MAPPING_MEND,
    "int_parsing": "Write a whole number here.",
    "int_type": "Write a whole number here.",
    "too_short": "This is empty. Fill it in, or remove it.",
}


class Document:
    """Scalars stay text until the schema says otherwise, so that `no`, `1.10` and `true` mean what they say."""

    def __init__(self, path: Path, content: bytes | None = None) -> None:
        """Reads the file at `path`, unless `content` is given."""
        self.path = path
        self._lines: dict[Location, int] = {}
        self._size = 0
        text = to_text(path, read_bytes(path) if content is None else content)
        self._data = self._read(self._compose(text), (), 1)

    def validate(self, model: type[M]) -> M:
        try:
            return model.model_validate(self._data)
        except ValidationError as error:
            errors = error.errors()[:MAX_PROBLEMS]
            problems = (self.problem(details["loc"], _explain(details, model)) for details in errors)
            raise LessonError(*sorted(problems)) from None

    def problem(self, location: Location, message: str) -> Problem:
        while location not in self._lines:
            location = location[:-1]
        return Problem(self.path, self._lines[location], message)

    def _error(self, line: int, message: str) -> LessonError:
        return LessonError(Problem(self.path, line, message))

    def _compose(self, text: str) -> yaml.Node:
        try:
            root: yaml.Node | None = yaml.compose(text, yaml.BaseLoader)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            start = f" ({error.context}, line {error.context_mark.line + 1})" if error.context_mark else ""
            raise self._error(line, f"Not valid YAML: {error.problem}{start}. {_SYNTAX_MEND}") from None
        except RecursionError:
            raise self._error(1, _TOO_DEEP) from None
        except (ValueError, OverflowError):
            raise self._error(1, "A \\U escape names no character. Use single quotes around it.") from None
        if root is None:
            raise self._error(1, 'The file is empty. Start it with "format: 1".')
        return root

    def _read(self, node: yaml.Node, location: Location, line: int) -> Any:
        self._lines[location] = line
        self._size += _NODE_SIZE + len(node.value)
        if self._size > _MAX_EXPANDED_SIZE:
            raise self._error(line, "With its aliases written out, the file is too large. Repeat less.")
        if len(location) > _MAX_DEPTH:
            raise self._error(line, _TOO_DEEP)
        if node.tag.startswith("!"):
            raise self._error(line, f'YAML takes "{node.tag}" for a tag. Put the text in quotes.')
        if isinstance(node, yaml.SequenceNode):
            return [self._read(item, (*location, i), item.start_mark.line + 1) for i, item in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            return self._read_mapping(node, location)
        if any("\ud800" <= character <= "\udfff" for character in node.value):
            raise self._error(line, "A \\u escape names half a character. Write the character itself.")
        return node.value

    def _read_mapping(self, node: yaml.MappingNode, location: Location) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key_node, value in node.value:
            line = key_node.start_mark.line + 1
            key = self._read(key_node, (*location, ""), line)
            if not isinstance(key, str):
                raise self._error(line, "A name must be plain text. Put it in quotes.")
            if key in mapping:
                raise self._error(line, f'"{key}" already stands on line {self._lines[*location, key]}. Keep one.')
            mapping[key] = self._read(value, (*location, key), line)
        return mapping


def _explain(error: ErrorDetails, model: type[BaseModel]) -> str:
    location = [part for part in error["loc"] if part != "[key]"]
    name = next((part for part in reversed(location) if isinstance(part, str)), "")
    if error["type"] == "missing":
        return f'"{name}" is missing. Add it.'
    if error["type"] == "extra_forbidden":
        for part in location[:-1]:
            if isinstance(part, str) and (field := model.model_fields.get(part)):
                model = next(_models_in(field.annotation), model)
        return f'Unknown field "{name}". {suggest(name, model.model_fields)}'
    if error["type"] == "value_error":
        message = str(error["ctx"]["error"])
    elif error["type"] == "too_long":
        message = f"There may be {error['ctx']['max_length']} of these at most. Remove some."
    else:
        message = _MENDS.get(error["type"], error["msg"].replace("Input should", "It must") + ".")
    return f"{name}: {message}" if name else message


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if arguments := get_args(annotation):
        for argument in arguments:
            yield from _models_in(argument)
    elif isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
