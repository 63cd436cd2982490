"""A loaded lesson: its spec and its text in every language, as one value that can be stored as JSON."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from playground.course.format.spec import LessonSpec
from playground.course.values import Model

TextPartKind = Literal["prose", "command", "file", "goals", "prediction", "reveal", "debrief"]


class TextPart(Model):
    kind: TextPartKind
    value: str = ""
    """The HTML of prose or of a question, not yet sanitised, or the name of a command or a file."""


class StepText(Model):
    title: str
    parts: list[TextPart]
    goal_labels: dict[str, str]
    choices: dict[str, str] = {}
    hints: list[str] = []
    replies: dict[str, str] = {}
    """The reply to each wrong attempt, by its id."""
    findings: dict[str, str] = {}
    """The `::unmet` texts by goal, for failures that the grader cannot put into words."""


class Text(Model):
    title: str
    summary: str
    steps: dict[str, StepText]
    translates: str = ""
    """The stamp of the English text that this was translated from."""

    @property
    def stamp(self) -> str:
        return hashlib.sha256(self.model_dump_json(exclude_defaults=True).encode()).hexdigest()[:8]


class Lesson(LessonSpec):
    slug: str
    texts: dict[str, Text]

    @property
    def languages(self) -> list[str]:
        return list(self.texts)

    @property
    def main_language(self) -> str:
        """What is shown where a translation is missing."""
        return "en" if "en" in self.texts else self.languages[0]

    def text_in(self, language: str) -> Text:
        return self.texts.get(language) or self.texts[self.main_language]

    @cached_property
    def digest(self) -> str:
        """Identifies this version. Defaults are left out, so that a new optional field does not change it."""
        return hashlib.sha256(self.model_dump_json(exclude_defaults=True).encode()).hexdigest()


@dataclass(frozen=True)
class Section:
    id: str
    titles: dict[str, str]
    lessons: list[Lesson]


@dataclass(frozen=True)
class Course:
    sections: list[Section]

    @cached_property
    def lessons(self) -> dict[str, Lesson]:
        return {lesson.slug: lesson for section in self.sections for lesson in section.lessons}
