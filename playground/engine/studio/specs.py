"""Reading a draft's lesson.yaml, and changing single fields of it with its comments kept."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from pydantic import Field, model_validator
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, LiteralScalarString

from playground.course.format.bundle import LESSON_FILE, LessonFiles
from playground.course.format.document import Document
from playground.course.format.encoding import to_text
from playground.course.format.lesson import Lesson, StepText, Text
from playground.course.format.spec import FORMAT_VERSION, LessonSpec, Step
from playground.course.problems import LessonError, Problem

NEW_SPEC = f"format: {FORMAT_VERSION}\nminutes: 10\nsteps:\n  - id: task\n".encode()
_LOST_IN_A_BLOCK = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]|[^\S\n]$", re.MULTILINE)
_NEVER_FOLDED = 2**20


class _DraftStep(Step):
    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        """Skips that check, since a draft gets its solution before its goals."""
        return self


class DraftSpec(LessonSpec):
    steps: list[_DraftStep] = Field(min_length=1)  # type: ignore[assignment]

    @property
    def task(self) -> Step | None:
        """The only step, if the learner works it with no commands shown. The studio guides through no other kind."""
        step = self.steps[0]
        return None if self.steps[1:] or step.commands or step.prediction else step

    def bench(self, slug: str) -> Lesson:
        """A lesson that has this one's start and nothing else."""
        text = Text(title="", summary="", steps={"bench": StepText(title="", parts=[], goal_labels={})})
        start: dict[str, Any] = {name: getattr(self, name) for name in ("cluster", "images", "files", "charts", "urls")}
        return Lesson(format=self.format, minutes=1, steps=[Step(id="bench")], slug=slug, texts={"en": text}, **start)


class _AllText(VersionedResolver):
    """As in the format itself, `no` and `1.10` are text."""

    @property
    def versioned_resolver(self) -> Any:
        return {}


def document_of(files: LessonFiles) -> Document:
    return Document(Path(LESSON_FILE), files.get(LESSON_FILE, b""))


def spec_of(files: LessonFiles) -> DraftSpec:
    """Raises `LessonError`."""
    return document_of(files).validate(DraftSpec)


@contextmanager
def editing(files: LessonFiles) -> Iterator[Any]:
    """Gives the file's data, and puts it back into `files`. Raises `LessonError` unless it loads before and after."""
    spec_of(files)
    yaml = YAML()
    yaml.Resolver, yaml.preserve_quotes, yaml.width = _AllText, True, _NEVER_FOLDED
    yaml.indent(mapping=2, sequence=4, offset=2)
    try:
        data = yaml.load(to_text(Path(LESSON_FILE), files[LESSON_FILE]))
    except YAMLError as error:
        raise LessonError(Problem(Path(LESSON_FILE), 0, str(error))) from None
    yield data
    text = io.StringIO()
    yaml.dump(data, text)
    files[LESSON_FILE] = text.getvalue().encode()
    spec_of(files)


def put(parent: Any, key: str, value: Any, *, before: str = "") -> None:
    """Set a field, or for an empty value remove it. What stays the same keeps its style and comments."""
    old = parent.get(key)
    if not value:
        parent.pop(key, None)
    elif isinstance(old, list) and isinstance(value, list):
        _put_items(old, value)
    elif isinstance(old, dict) and isinstance(value, dict):
        for name in [name for name in old if name not in value]:
            del old[name]
        old.update({name: _styled(item) for name, item in value.items() if old.get(name) != item})
    elif key not in parent and before in parent:
        parent.insert(list(parent).index(before), key, _styled(value))
    elif old != value:
        parent[key] = _styled(value)


def _put_items(old: Any, new: list[Any]) -> None:
    def plain(item: Any) -> Any:
        return item.strip() if isinstance(item, str) else item

    for index in reversed(range(len(old))):
        if plain(old[index]) not in new and old[index] not in new:
            del old[index]
    for index, item in enumerate(new):
        if index == len(old) or plain(old[index]) != plain(item):
            old.insert(index, _styled(item))
    while len(old) > len(new):
        del old[len(old) - 1]


def _styled(value: Any) -> Any:
    if type(value) is dict:
        return {key: _styled(item) for key, item in value.items()}
    if type(value) is list:
        return [_styled(item) for item in value]
    if isinstance(value, bool | int):
        return str(value).lower()
    if isinstance(value, str) and _LOST_IN_A_BLOCK.search(value):
        return DoubleQuotedScalarString(value)
    return LiteralScalarString(value) if isinstance(value, str) and "\n" in value else value
