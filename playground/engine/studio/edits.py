"""The studio's changes to a draft. Each gives new files, or raises `LessonError`."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from playground.course.format.bundle import TEXT_FILES, LessonFiles, check_bounds
from playground.course.format.encoding import MAX_FILE_BYTES, decode
from playground.course.format.markdown import TooLong, parse_blocks, to_plain
from playground.course.format.spec import Goal
from playground.course.problems import LessonError, Problem
from playground.engine.studio.specs import NEW_SPEC, editing, put, spec_of
from playground.engine.studio.wording import Page, Unguided, Wording
from playground.host.bash import syntax

_TITLE_LINE = 1000
_STAMP = re.compile(rb"\n*<!-- translates en\.md \w+ -->")


def titled(language: str, edit: Callable[..., LessonFiles], *arguments: Any) -> tuple[LessonFiles, str]:
    """Applies an edit and checks the size limits. Also returns the title, preferably in that language."""
    files = edit(*arguments)
    check_bounds(files)
    for name in (name for name in (f"{language}.md", *TEXT_FILES) if name in files):
        blocks = parse_blocks(files[name].decode("utf-8-sig", "ignore").lstrip().partition("\n")[0][:_TITLE_LINE])
        if blocks and blocks[0][0].tag == "h1":
            return files, to_plain(blocks[0][1])
    return files, ""


def new(language: str, wording: Wording) -> LessonFiles:
    return reword({"lesson.yaml": NEW_SPEC}, language, wording, None)


def copied(files: LessonFiles) -> LessonFiles:
    """Removes the translations' stamps, with which any change to the English text would be an error."""
    return {name: _STAMP.sub(b"", content) if name in TEXT_FILES else content for name, content in files.items()}


def split_script(script: str) -> list[str]:
    """A comment stays with the command below it."""
    lines, rest = syntax.complete_commands(script.replace("\r\n", "\n"))
    commands, comments = [], ""
    for line in filter(None, map(str.strip, [*lines, rest])):
        if line.startswith("#") and "\n" not in line:
            comments += f"{line}\n"
        else:
            commands.append(comments + line)
            comments = ""
    return [*commands, comments.strip()] if comments else commands


def set_start(files: LessonFiles, setup: list[str], starting_files: dict[str, str]) -> LessonFiles:
    files, had_files = dict(files), list(spec_of(files).files)
    with editing(files) as data:
        if "cluster" in data:
            put(data["cluster"], "setup", setup)
        put(data, "cluster", data.get("cluster") if "cluster" in data else setup and {"setup": setup}, before="steps")
        put(data, "files", starting_files, before="steps")
    if list(starting_files) != had_files:
        _change_pages(files, lambda _, page: page.show_files(list(starting_files)))
    return files


def set_solution(files: LessonFiles, solution: list[str]) -> LessonFiles:
    files = dict(files)
    with editing(files) as data:
        put(data["steps"][0], "solution", solution)
    return files


def set_goals(files: LessonFiles, kept_ids: list[str], added: list[tuple[Goal, dict[str, str]]]) -> LessonFiles:
    """Each added goal comes with its label in every language."""
    files = dict(files)
    with editing(files) as data:
        step = data["steps"][0]
        kept = [goal for goal in step.get("goals", ()) if goal["id"] in kept_ids]
        goals = [*kept, *({"id": goal.id} | goal.model_dump(exclude_defaults=True) for goal, _ in added)]
        put(step, "goals", goals, before="solution")

    def relabel(language: str, page: Page) -> None:
        labels = page.labels | {goal.id: labels[language] for goal, labels in added}
        page.set_labels({goal["id"]: labels.get(goal["id"], goal["id"]) for goal in goals})

    _change_pages(files, relabel)
    return files


def allow(files: LessonFiles, step_index: int, way: str) -> LessonFiles:
    files, steps = dict(files), spec_of(files).steps
    with editing(files) as data:
        for step, written in list(zip(steps, data["steps"], strict=True))[step_index : step_index + 1]:
            put(written, "fair", list(dict.fromkeys([*step.fair, way])), before="solution")
    return files


def reword(files: LessonFiles, language: str, wording: Wording, minutes: int | None) -> LessonFiles:
    files, spec, name = dict(files), spec_of(files), f"{language}.md"
    step_id = spec.steps[0].id
    page = page_in(files, name) or Page.new(step_id, is_challenge=spec.challenge)
    try:
        page.reword(wording, step_id)
        page.show_files(list(spec.files))
    except (TooLong, Unguided):
        raise LessonError(Problem(Path(name), 0, "This Markdown is too involved. Shorten or simplify it.")) from None
    files[name] = page.text.encode()
    if minutes not in (None, spec.minutes):
        with editing(files) as data:
            put(data, "minutes", minutes)
    return files


def write_file(files: LessonFiles, name: str, text: str) -> LessonFiles:
    content = text.replace("\r\n", "\n").encode()  # A browser sends a form's lines with CRLF.
    if len(content) > MAX_FILE_BYTES:
        raise LessonError(Problem(Path(name), 0, f"The file would be over {MAX_FILE_BYTES // 1024} KiB. Shorten it."))
    return files | {name: content}


def remove_file(files: LessonFiles, name: str) -> LessonFiles:
    return {other: content for other, content in files.items() if other != name}


def replace_all(_: LessonFiles, others: LessonFiles) -> LessonFiles:
    return others


def page_in(files: LessonFiles, name: str) -> Page | None:
    """None if the file is missing, or has no shape that the studio's form could show."""
    with suppress(KeyError, UnicodeDecodeError, Unguided, TooLong):
        return Page(decode(files[name]))
    return None


def _change_pages(files: LessonFiles, change: Callable[[str, Page], None]) -> None:
    for name, language in TEXT_FILES.items():
        if page := page_in(files, name):
            change(language, page)
            files[name] = page.text.encode()
