"""A lesson in one language, as blocks for the page. Only `html` fields and goal labels are HTML."""

from dataclasses import dataclass
from typing import ClassVar

import nh3
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import BashLexer, TextLexer, YamlLexer

from playground.course.lesson import Lesson, Part
from playground.course.spec import Step

_CLEANER = nh3.Cleaner(
    tags={"a", "blockquote", "br", "code", "em", "h3", "h4", "hr", "li", "ol", "p", "pre", "strong", "ul"}
    | {"table", "tbody", "td", "th", "thead", "tr"},
    attributes={"a": {"href", "title"}, "ol": {"start"}},
    set_tag_attribute_values={"a": {"target": "_blank"}},
    url_schemes={"http", "https", "mailto"},
)


@dataclass(frozen=True)
class Prose:
    kind: ClassVar[str] = "prose"
    html: str


@dataclass(frozen=True)
class CommandBlock:
    kind: ClassVar[str] = "command"
    text: str


@dataclass(frozen=True)
class FileBlock:
    kind: ClassVar[str] = "file"
    name: str
    html: str


@dataclass(frozen=True)
class GoalsBlock:
    kind: ClassVar[str] = "goals"


Block = Prose | CommandBlock | FileBlock | GoalsBlock


@dataclass(frozen=True)
class StepPage:
    id: str
    title: str
    blocks: list[Block]
    goal_labels: dict[str, str]


@dataclass(frozen=True)
class LessonPage:
    language: str
    title: str
    summary: str
    steps: list[StepPage]


def render(lesson: Lesson, language: str) -> LessonPage:
    language = language if language in lesson.texts else "en"
    text = lesson.texts[language]
    pages = []
    for step in lesson.steps:
        step_text = text.steps[step.id]
        blocks = [_block(part, step, lesson) for part in step_text.parts]
        labels = {goal_id: _CLEANER.clean(label) for goal_id, label in step_text.goal_labels.items()}
        pages.append(StepPage(step.id, step_text.title, blocks, labels))
    return LessonPage(language, text.title, text.summary, pages)


def _block(part: Part, step: Step, lesson: Lesson) -> Block:
    match part.kind:
        case "prose":
            return Prose(_CLEANER.clean(part.value))
        case "command":
            return CommandBlock(step.commands[part.value].run)
        case "file":
            return FileBlock(part.value, _highlight(part.value, lesson.files[part.value]))
        case "goals":
            return GoalsBlock()


def _highlight(name: str, content: str) -> str:
    if name.endswith((".yaml", ".yml", ".json")):
        return highlight(content, YamlLexer(), HtmlFormatter(nowrap=True))
    return highlight(content, BashLexer() if content.startswith("#!") else TextLexer(), HtmlFormatter(nowrap=True))
