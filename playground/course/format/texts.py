"""Reading one language's Markdown file, and checking it against the lesson's spec."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from markdown_it.token import Token

from playground.course.format.encoding import to_text
from playground.course.format.lesson import StepText, Text, TextPart, TextPartKind
from playground.course.format.markdown import MAX_HTML_LENGTH, TooLong, parse_blocks, parse_inline, to_html, to_plain
from playground.course.format.spec import LessonSpec, Step
from playground.course.problems import MAX_PROBLEMS, LessonError, Problem, suggest

TokenBlock = list[Token]
Mention = tuple[str, int]
"""A name, and the line that it stands on."""

MAX_TITLE = 200
MAX_SUMMARY = 1000
_STEP_HEADING = re.compile(r"(?P<title>.+)\{#(?P<id>[^\s{}]{1,63})\}")
_STAMP = re.compile(r"^<!-- translates en\.md (\w+) -->$", re.MULTILINE)
_FORMS = {
    "run": "::run NAME",
    "file": "::file NAME",
    "goal": "::goal NAME LABEL",
    "unmet": "::unmet NAME TEXT",
    "predict": "::predict TEXT",
    "choice": "::choice NAME LABEL",
    "reveal": "::reveal",
    "hint": "::hint TEXT",
    "wrong": "::wrong NAME TEXT",
    "debrief": "::debrief",
}
_PARTS: dict[str, TextPartKind] = {
    "run": "command",
    "file": "file",
    "goal": "goals",
    "predict": "prediction",
    "reveal": "reveal",
    "debrief": "debrief",
}


class _Line(NamedTuple):
    verb: str
    name: str
    html: str
    at: int


class Original(NamedTuple):
    file_name: str
    text: Text


def stamp_line(english: Text) -> str:
    return f"<!-- translates en.md {english.stamp} -->"


def read_language(path: Path, content: bytes, spec: LessonSpec, original: Original | None) -> Text:
    """A translation must also match its original: each step shows the same files, and has as many hints."""
    reader = _Reader(path, spec, original)
    try:
        text = reader.read(to_text(path, content))
    except TooLong as error:
        message = "By here the text has too many words, paragraphs, table cells or links. Split the lesson."
        raise LessonError(Problem(path, error.line, message)) from None
    if reader.problems:
        raise LessonError(*sorted(reader.problems))
    return text


class _Reader:
    def __init__(self, path: Path, spec: LessonSpec, original: Original | None) -> None:
        self.path = path
        self.spec = spec
        self.original = original
        self.problems: list[Problem] = []
        self.html_length = 0

    def read(self, source: str) -> Text:
        head: list[TokenBlock] = []
        chapters = [head]
        for block in parse_blocks(_STAMP.sub("", source)):
            if block[0].tag == "h2":
                chapters.append([])
            chapters[-1].append(block)
        if [block[0].tag for block in head] != ["h1", "p"]:
            line = _line(head[min(2, len(head) - 1)][0]) if head else 1
            message = 'Start with "# Title", then one paragraph of summary, then the first "## Step {#id}".'
            raise LessonError(Problem(self.path, line, message))
        steps = self._read_steps(chapters[1:])
        if self.original is None and not self.problems:
            shown = {name for step in steps.values() for name in _files_of(step)}
            for name in self.spec.files:
                if name not in shown:
                    self._report(1, f'No step shows the file "{name}". Add "::file {name}" to one.')
        stamp = "".join(_STAMP.findall(source)[-1:])
        title, summary = self._plain(head[0], "title", MAX_TITLE), self._plain(head[1], "summary", MAX_SUMMARY)
        return Text(title=title, summary=summary, steps=steps, translates=stamp)

    def _plain(self, block: TokenBlock, what: str, limit: int) -> str:
        """A title or summary as plain text. It is kept short, because lists of lessons show it too."""
        text = to_plain(block[1])
        if not 0 < len(text) <= limit:
            self._report(_line(block[0]), f"The {what} has {len(text)} characters. Give it 1 to {limit}.")
        return text

    def _read_steps(self, chapters: Sequence[list[TokenBlock]]) -> dict[str, StepText]:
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

    def _read_step(self, step: Step, title: str, blocks: Iterable[TokenBlock], heading_line: int) -> StepText:
        parts: list[TextPart] = []
        lines: dict[str, list[_Line]] = {verb: [] for verb in _FORMS}
        for block in blocks:
            if block[0].type != "directive":
                before = parts.pop().value if parts and parts[-1].kind == "prose" else ""
                parts.append(TextPart(kind="prose", value=before + self._html(block, _line(block[0]))))
            elif line := self._directive(block[0]):
                if line.verb in _PARTS and not (line.verb == "goal" and lines["goal"]):
                    value = {"goal": "", "predict": line.html}.get(line.verb, line.name)
                    parts.append(TextPart(kind=_PARTS[line.verb], value=value))
                lines[line.verb].append(line)
        self._check_step(step, lines, heading_line)
        labels = {verb: {line.name: line.html for line in lines[verb]} for verb in ("goal", "choice", "wrong", "unmet")}
        return StepText(
            title=title,
            parts=parts,
            goal_labels=labels["goal"],
            choices=labels["choice"],
            hints=[line.html for line in lines["hint"]],
            replies=labels["wrong"],
            findings=labels["unmet"],
        )

    def _directive(self, token: Token) -> _Line | None:
        at = _line(token)
        verb, rest = [*token.content[2:].split(maxsplit=1), "", ""][:2]
        if verb not in _FORMS:
            self._report(at, f'Unknown line "::{verb}". {suggest(verb, _FORMS)}')
            return None
        form = _FORMS[verb]
        name, label = [*rest.split(maxsplit=1), "", ""][:2] if "NAME" in form else ("", rest)
        if bool(name) != ("NAME" in form) or bool(label) != form.endswith(("LABEL", "TEXT")):
            self._report(at, f'Write this line as "{form}".')
            return None
        return _Line(verb, name, self._html(parse_inline(label), at), at)

    def _check_step(self, step: Step, lines: dict[str, list[_Line]], heading_line: int) -> None:
        def compare(what: str, verb: str, expected: Iterable[str], **options: Any) -> None:
            mentions = [(line.name, line.at) for line in lines[verb]]
            self._compare(what, mentions, expected, heading_line, _FORMS[verb].replace("NAME", "{}"), **options)

        def count(verb: str, wanted: int, why: str) -> None:
            if len(lines[verb]) != wanted:
                at = lines[verb][-1].at if lines[verb] else heading_line
                self._report(at, f'This step needs {wanted} of "{_FORMS[verb]}", not {len(lines[verb])}: {why}.')

        compare("command", "run", step.commands)
        compare("goal", "goal", (goal.id for goal in step.goals))
        compare("choice", "choice", step.prediction.choices if step.prediction else ())
        compare("wrong attempt", "wrong", (attempt.id for attempt in step.wrong))
        for verb in ("predict", "reveal"):
            count(verb, int(step.prediction is not None), 'one for a "prediction" in lesson.yaml')
        count("debrief", int(self.spec.challenge), "a challenge has one")
        if self.original:
            source, original = self.original.file_name, self.original.text.steps[step.id]
            compare("file", "file", _files_of(original), source=source)
            compare("finding", "unmet", original.findings, source=source)
            count("hint", len(original.hints), f"as many as in {source}")
        else:
            files = [line.name for line in lines["file"] if line.name in self.spec.files]
            compare("file", "file", files, choices=self.spec.files)
            goals = [goal.id for goal in step.goals]
            compare("goal", "unmet", [line.name for line in lines["unmet"] if line.name in goals], choices=goals)
        for cut in (*lines["reveal"], *lines["debrief"]):
            for line in (*lines["predict"], *(lines["goal"] if cut.verb == "debrief" else ())):
                if line.at > cut.at:
                    self._report(line.at, f'This would be hidden. Move it above "::{cut.verb}".')

    def _html(self, tokens: Sequence[Token], line: int) -> str:
        for token in tokens:
            if token.type == "directive":
                self._report(_line(token), 'A "::" line cannot stand in a list or a quotation. Move it to the margin.')
                return ""
            if any(child.type == "text" and "**" in child.content for child in token.children or ()):
                self._report(line, 'A "**" makes no emphasis here. Close it, with no space on its inner side.')
        html = to_html(tokens)
        self.html_length += len(html)
        if self.html_length > MAX_HTML_LENGTH:
            raise TooLong(line)
        return html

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
        if len(self.problems) == MAX_PROBLEMS:
            raise LessonError(*sorted(self.problems))


def _line(token: Token) -> int:
    return token.map[0] + 1 if token.map else 1


def _files_of(step: StepText) -> list[str]:
    return [part.value for part in step.parts if part.kind == "file"]
