"""A lesson in one language, as blocks for the page. Only `html` fields and goal labels are HTML."""

from dataclasses import dataclass
from html import escape
from typing import ClassVar

import nh3
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import BashLexer, TextLexer, YamlLexer

from playground.course.format.lesson import Lesson, StepText, TextPart
from playground.course.format.spec import Step

_CLEANER = nh3.Cleaner(
    tags={"a", "blockquote", "br", "code", "em", "h3", "h4", "hr", "li", "ol", "p", "pre", "strong", "ul"}
    | {"table", "tbody", "td", "th", "thead", "tr"},
    attributes={"a": {"href", "title"}, "ol": {"start"}},
    set_tag_attribute_values={"a": {"target": "_blank"}},
    url_schemes={"http", "https", "mailto"},
)
# Colouring is slow, and pages are rendered in the web process. Past these lengths a file is shown plain.
_MAX_COLOURED_FILE = 8_000
_MAX_COLOURED_IN_ALL = 32_000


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


@dataclass(frozen=True)
class PredictionBlock:
    kind: ClassVar[str] = "prediction"
    html: str


Block = Prose | CommandBlock | FileBlock | GoalsBlock | PredictionBlock


@dataclass(frozen=True)
class StepPage:
    id: str
    title: str
    blocks: list[Block]
    goal_labels: dict[str, str]
    afterwards: list[Block]
    """What would give the answer away: a prediction's explanation, or a challenge's debrief."""
    choices: dict[str, str]
    hints: list[str]
    replies: dict[str, str]
    findings: dict[str, str]


@dataclass(frozen=True)
class LessonPage:
    language: str
    title: str
    summary: str
    steps: list[StepPage]


def render(lesson: Lesson, language: str) -> LessonPage:
    language = language if language in lesson.texts else lesson.main_language
    text = lesson.texts[language]
    files = _files_as_html(lesson.files)
    pages = [_step_page(text.steps[step.id], step, files) for step in lesson.steps]
    return LessonPage(language, text.title, text.summary, pages)


def _step_page(text: StepText, step: Step, files: dict[str, str]) -> StepPage:
    cut = next((index for index, part in enumerate(text.parts) if part.kind in ("reveal", "debrief")), len(text.parts))
    blocks = [_block(part, step, files) for part in text.parts[:cut]]
    afterwards = [_block(part, step, files) for part in text.parts[cut + 1 :]]
    labels, choices, replies, findings = (
        {name: _CLEANER.clean(html) for name, html in named.items()}
        for named in (text.goal_labels, text.choices, text.replies, text.findings)
    )
    hints = [_CLEANER.clean(hint) for hint in text.hints]
    return StepPage(step.id, text.title, blocks, labels, afterwards, choices, hints, replies, findings)


def _block(part: TextPart, step: Step, files: dict[str, str]) -> Block:
    match part.kind:
        case "prose":
            return Prose(_CLEANER.clean(part.value))
        case "command":
            return CommandBlock(step.commands[part.value].run)
        case "file":
            return FileBlock(part.value, files[part.value])
        case "prediction":
            return PredictionBlock(_CLEANER.clean(part.value))
        case _:
            return GoalsBlock()


def _files_as_html(files: dict[str, str]) -> dict[str, str]:
    html, left = {}, _MAX_COLOURED_IN_ALL
    for name, content in files.items():
        is_coloured = len(content) <= min(left, _MAX_COLOURED_FILE)
        html[name] = _highlight(name, content) if is_coloured else escape(content)
        left -= len(content) if is_coloured else 0
    return html


def _highlight(name: str, content: str) -> str:
    if name.endswith((".yaml", ".yml", ".json")):
        return highlight(content, YamlLexer(), HtmlFormatter(nowrap=True))
    return highlight(content, BashLexer() if content.startswith("#!") else TextLexer(), HtmlFormatter(nowrap=True))
