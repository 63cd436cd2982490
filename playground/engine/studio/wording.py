"""The text of a one-step lesson as fields, and back into its Markdown with the other lines left alone."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from playground.course.format.encoding import CONTROL_CHARACTER
from playground.course.format.markdown import parse_blocks

_ORDER = ("file", "goal", "wrong", "hint", "debrief")
_HEADING = re.compile(r"(?P<title>.*?)\s*\{#[^\s{}]+\}")


@dataclass(frozen=True)
class Wording:
    title: str
    heading: str
    summary: str = ""
    body: str = ""
    labels: dict[str, str] = field(default_factory=dict)
    hints: list[str] = field(default_factory=list)
    debrief: str | None = None
    """Only a challenge has one."""


class _Directive(NamedTuple):
    at: int
    verb: str
    rest: str


class Unguided(Exception):
    """The file is not a title, a summary and one step."""


class Page:
    """One language's file. Raises `Unguided`."""

    def __init__(self, text: str) -> None:
        self._take(text.split("\n"))

    @classmethod
    def new(cls, step_id: str, *, is_challenge: bool = False) -> "Page":
        return cls(f"# -\n\n-.\n\n## - {{#{step_id}}}\n" + "\n::debrief\n" * is_challenge)

    @property
    def text(self) -> str:
        return "\n".join(self._lines)

    @property
    def wording(self) -> Wording:
        title, summary = self._title, _one_line(self._between("summary"))
        return Wording(
            title=title,
            summary="" if summary == _as_paragraph(title) else summary,
            heading=self._heading,
            body=self._between("body"),
            labels=self.labels,
            hints=self._rests("hint"),
            debrief=self._between("debrief") if "debrief" in self._spans else None,
        )

    @property
    def labels(self) -> dict[str, str]:
        return {name: label.strip() for name, _, label in (rest.partition(" ") for rest in self._rests("goal"))}

    def reword(self, new: Wording, step_id: str) -> None:
        """The format needs a summary, and the title stands in for a missing one."""
        old = self.wording
        if new.debrief is not None and old.debrief not in (None, new.debrief):
            self._replace("debrief", ["", *_prose(new.debrief), ""])
        if new.body != old.body:
            self._replace("body", ["", *_prose(new.body), ""] if new.body else [""])
        if new.heading != old.heading:
            self._replace("heading", [f"## {_one_line(new.heading)} {{#{step_id}}}"])
        if (new.summary or new.title) != (old.summary or old.title):
            self._replace("summary", [_as_paragraph(_one_line(new.summary or new.title))])
        if new.title != old.title:
            self._replace("title", [f"# {_one_line(new.title)}"])
        self.set_labels(new.labels)
        self._set("hint", [_one_line(hint) for hint in new.hints])

    def set_labels(self, labels: dict[str, str]) -> None:
        self._set("goal", [f"{name} {_one_line(label)}" for name, label in labels.items()])

    def show_files(self, names: list[str]) -> None:
        shown = [name for name in dict.fromkeys(self._rests("file")) if name in names]
        self._set("file", [*shown, *(name for name in names if name not in shown)])

    def _take(self, lines: list[str]) -> None:
        blocks = parse_blocks("\n".join(lines))
        tags = [block[0].tag for block in blocks]
        if tags[:3] != ["h1", "p", "h2"] or "h2" in tags[3:] or not (match := _HEADING.fullmatch(blocks[2][1].content)):
            raise Unguided
        self._lines, self._title, self._heading = lines, blocks[0][1].content, match["title"]
        spans = [slice(*(block[0].map or ())) for block in blocks]
        self._spans = dict(zip(("title", "summary", "heading"), spans, strict=False))
        self._directives: list[_Directive] = []
        body_end = None
        for block, span in zip(blocks[3:], spans[3:], strict=True):
            verb, _, rest = block[0].content[2:].partition(" ") if block[0].type == "directive" else ("", "", "")
            is_past_body = any(it.verb != "file" for it in self._directives)
            if verb in _ORDER:
                self._directives.append(_Directive(span.start, verb, rest.strip()))
                body_end = body_end or span.start
            elif not is_past_body:
                body_end = None  # A file with prose after it is part of the body.
            if verb == "debrief":
                self._spans["debrief"] = slice(span.stop, len(lines))
        self._spans["body"] = slice(spans[2].stop, body_end or len(lines))

    def _between(self, name: str) -> str:
        return "\n".join(self._lines[self._spans[name]]).strip()

    def _rests(self, verb: str) -> list[str]:
        return [it.rest for it in self._directives if it.verb == verb]

    def _replace(self, name: str, lines: list[str]) -> None:
        span = self._spans[name]
        self._take([*self._lines[: span.start], *lines, *self._lines[span.stop :]])

    def _set(self, verb: str, rests: list[str]) -> None:
        old, lines = [it for it in self._directives if it.verb == verb], list(self._lines)
        for directive, rest in zip(old, rests, strict=False):
            if directive.rest != rest:
                lines[directive.at] = f"::{verb} {rest}"
        for directive in reversed(old[len(rests) :]):
            del lines[directive.at]
        if added := [f"::{verb} {rest}" for rest in rests[len(old) :]]:
            later = [it.at for it in self._directives if it.verb in _ORDER[_ORDER.index(verb) + 1 :]]
            at = old[-1].at + 1 if old else next(iter(later), len(lines))
            lines[at:at] = added if old else [*added, ""]
        self._take(lines)


def _one_line(text: str) -> str:
    return re.sub(r"\s*\n\s*", " ", CONTROL_CHARACTER.sub(" ", text)).strip() or "-"


def _as_paragraph(line: str) -> str:
    """Escapes a first character that would make the line a list or a heading."""
    if [block[0].tag for block in parse_blocks(line)] == ["p"]:
        return line
    return re.sub(r"^\d*", lambda digits: f"{digits[0]}\\", line)


def _prose(text: str) -> list[str]:
    """Escapes the text, so that it cannot start a step, leave a code block open, or be read as another field."""
    lines = CONTROL_CHARACTER.sub("", text).split("\n")
    blocks = parse_blocks("\n".join([*lines, "", "::end"]))
    if blocks[-1][0].type == "fence":
        lines.append(blocks[-1][0].markup)
    for block in reversed(blocks):
        if block[0].tag in ("h1", "h2"):
            lines[slice(*(block[0].map or ()))] = [f"### {_one_line(block[1].content)}"]
        elif block[0].map and block[0].type == "directive" and block[0].content[2:].startswith(_ORDER[1:]):
            lines[block[0].map[0]] = f"\\{block[0].content}"
    return lines
