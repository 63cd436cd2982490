"""Reading one language's Markdown file, and holding it to the lesson's spec."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from markdown_it.token import Token

from playground.course.lesson import Part, StepText, Text
from playground.course.markdown import parse_blocks, parse_inline, to_html, to_plain
from playground.course.problems import LessonError, Problem, read_text, suggest
from playground.course.spec import LessonSpec, Step

Block = list[Token]
Mention = tuple[str, int]
"""A name, and the line that it stands on."""

_STEP_HEADING = re.compile(r"(?P<title>.+)\{#(?P<id>[^\s{}]{1,63})\}")
_FORMS = {"run": "::run NAME", "file": "::file NAME", "goal": "::goal NAME LABEL"}


def read_language(path: Path, spec: LessonSpec, english: Text | None) -> Text:
    """A translation is also held to `english`: each step shows the same files."""
    reader = _Reader(path, spec, english)
    text = reader.read()
    if reader.problems:
        raise LessonError(*sorted(reader.problems))
    return text


class _Reader:
    def __init__(self, path: Path, spec: LessonSpec, english: Text | None) -> None:
        self.path = path
        self.spec = spec
        self.english = english
        self.problems: list[Problem] = []

    def read(self) -> Text:
        head: list[Block] = []
        chapters = [head]
        for block in parse_blocks(read_text(self.path)):
            if block[0].tag == "h2":
                chapters.append([])
            chapters[-1].append(block)
        if [block[0].tag for block in head] != ["h1", "p"]:
            line = _line(head[min(2, len(head) - 1)][0]) if head else 1
            message = 'Start with "# Title", then one paragraph of summary, then the first "## Step {#id}".'
            raise LessonError(Problem(self.path, line, message))
        steps = self._read_steps(chapters[1:])
        if self.english is None and not self.problems:
            shown = {name for step in steps.values() for name in _files_of(step)}
            for name in self.spec.files:
                if name not in shown:
                    self._report(1, f'No step shows the file "{name}". Add "::file {name}" to one.')
        return Text(title=to_plain(head[0][1]), summary=to_plain(head[1][1]), steps=steps)

    def _read_steps(self, chapters: Sequence[list[Block]]) -> dict[str, StepText]:
        steps = {step.id: step for step in self.spec.steps}
        texts: dict[str, StepText] = {}
        mentions: list[Mention] = []
        for heading, *blocks in chapters:
            line = _line(heading[0])
            if not (match := _STEP_HEADING.fullmatch(to_plain(heading[1]))):
                self._report(line, 'A step\'s heading needs a title and the id from lesson.yaml: "## Title {#id}".')
                continue
            mentions.append((match["id"], line))
            if step := steps.get(match["id"]):
                texts[step.id] = self._read_step(step, match["title"].strip(), blocks, line)
        self._compare("step", mentions, steps, 1, "## Title {{#{}}}")
        return texts

    def _read_step(self, step: Step, title: str, blocks: Iterable[Block], heading_line: int) -> StepText:
        parts: list[Part] = []
        labels: dict[str, str] = {}
        mentions: dict[str, list[Mention]] = {verb: [] for verb in _FORMS}
        for block in blocks:
            line = _line(block[0])
            if block[0].type != "directive":
                before = parts.pop().value if parts and parts[-1].kind == "prose" else ""
                parts.append(Part(kind="prose", value=before + self._html(block, line)))
                continue
            verb, name, label = [*block[0].content[2:].split(maxsplit=2), "", "", ""][:3]
            if verb not in _FORMS:
                self._report(line, f'Unknown line "::{verb}". {suggest(verb, _FORMS)}')
            elif not name or bool(label) != (verb == "goal"):
                self._report(line, f'Write this line as "{_FORMS[verb]}".')
            else:
                mentions[verb].append((name, line))
                if verb != "goal":
                    parts.append(Part(kind="command" if verb == "run" else "file", value=name))
                    continue
                if not labels:
                    parts.append(Part(kind="goals"))
                labels[name] = self._html(parse_inline(label), line)
        self._compare("command", mentions["run"], step.commands, heading_line, "::run {}")
        self._compare("goal", mentions["goal"], (goal.id for goal in step.goals), heading_line, "::goal {} LABEL")
        if self.english:
            files = _files_of(self.english.steps[step.id])
            self._compare("file", mentions["file"], files, heading_line, "::file {}", source="en.md")
        else:
            files = [name for name, _ in mentions["file"] if name in self.spec.files]
            self._compare("file", mentions["file"], files, heading_line, "::file {}", choices=self.spec.files)
        return StepText(title=title, parts=parts, goal_labels=labels)

    def _html(self, tokens: Sequence[Token], line: int) -> str:
        for token in tokens:
            if token.type == "directive":
                self._report(_line(token), 'A "::" line cannot stand in a list or a quotation. Move it to the margin.')
                return ""
            if any(child.type == "text" and "**" in child.content for child in token.children or ()):
                self._report(line, 'A "**" makes no emphasis here. Close it, with no space on its inner side.')
        return to_html(tokens)

    def _compare(
        self,
        what: str,
        mentions: Sequence[Mention],
        expected: Iterable[str],
        line: int,
        form: str,
        *,
        source: str = "lesson.yaml",
        choices: Iterable[str] = (),
    ) -> None:
        """The text must mention exactly the expected names, once each and in their order."""
        wanted = dict.fromkeys(expected)
        found: dict[str, int] = {}
        for name, at in mentions:
            if name not in wanted:
                self._report(at, f'{source} has no {what} "{name}" here. {suggest(name, choices or wanted)}')
            elif name in found:
                self._report(at, f'The {what} "{name}" already stands on line {found[name]}. Keep one.')
            else:
                found[name] = at
        if missing := [name for name in wanted if name not in found]:
            for name in missing:
                self._report(line, f'The {what} "{name}" is missing. Add "{form.format(name)}".')
        elif swap := next(((a, b) for a, b in zip(found, wanted, strict=True) if a != b), None):
            self._report(found[swap[0]], f'In {source} the {what} "{swap[1]}" comes first. Use the same order.')

    def _report(self, line: int, message: str) -> None:
        self.problems.append(Problem(self.path, line, message))


def _line(token: Token) -> int:
    return token.map[0] + 1 if token.map else 1


def _files_of(step: StepText) -> list[str]:
    return [part.value for part in step.parts if part.kind == "file"]
