"""Loading lessons and the course from their folders. Whatever is wrong raises a `LessonError`."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from playground import paths
from playground.course.format.bundle import LESSON_FILE, TEXT_FILES, LessonFiles, is_source, load_files
from playground.course.format.document import Document
from playground.course.format.encoding import read_bytes
from playground.course.format.lesson import Course, Lesson, Section
from playground.course.format.spec import LANGUAGES, CourseSpec, SectionSpec
from playground.course.problems import LessonError, Problem, suggest
from playground.course.values import NAME, NAME_RULE

COURSE_FILE = "course.yaml"


class Outline(NamedTuple):
    """A `course.yaml`."""

    spec: CourseSpec
    document: Document

    def disagreements(self, folders: list[Path]) -> Iterator[Problem]:
        """Problems where `course.yaml` does not list exactly the lessons beside it."""
        slugs, listed = [slug_of(folder) for folder in folders], set()
        for index, section in enumerate(self.spec.sections):
            for position, slug in enumerate(section.lessons):
                listed.add(slug)
                if slug not in slugs:
                    message = f'There is no lesson "{slug}". {suggest(slug, slugs)}'
                    yield self.document.problem(("sections", index, "lessons", position), message)
        for slug in slugs:
            if slug not in listed:
                yield self.document.problem(("sections",), f'The lesson "{slug}" is in no section. Add it to one.')


def load_course(folder: Path = paths.LESSONS) -> Course:
    sections = []
    for section in load_outline(folder).spec.sections:
        sections.append(Section(section.id, titles_of(section), [load_lesson(folder / it) for it in section.lessons]))
    return Course(sections)


def load_outline(folder: Path) -> Outline:
    document = Document(folder / COURSE_FILE)
    return Outline(document.validate(CourseSpec), document)


def titles_of(section: SectionSpec) -> dict[str, str]:
    """In every language: a missing one falls back to English, or else to the first."""
    fallback = section.titles.get("en") or next(iter(section.titles.values()))
    return {code: section.titles.get(code, fallback) for code in LANGUAGES}


def load_lesson(folder: Path) -> Lesson:
    slug, files = read_lesson(folder)
    try:
        return load_files(slug, files)
    except LessonError as error:
        raise LessonError(*(problem.inside(folder) for problem in error.problems)) from None


def read_lesson(folder: Path) -> tuple[str, LessonFiles]:
    """Its slug, and only the files that it is loaded from."""
    files = {path.name: read_bytes(path) for path in _children(folder) if is_source(path.name)}
    slug = slug_of(folder)
    if not re.fullmatch(NAME, slug):
        raise LessonError(Problem(folder / LESSON_FILE, 1, f"The folder's name is the lesson's address. {NAME_RULE}"))
    return slug, files


def slug_of(folder: Path) -> str:
    """The folder's name. A symbolic link is not followed, and `.` gives the current folder's name."""
    return Path(os.path.abspath(folder)).name


def lesson_folders(folder: Path) -> list[Path]:
    """The folder itself if it is a lesson's, or else the lessons in it."""
    if _is_lesson(folder):
        return [folder]
    found = [path for path in _children(folder) if not path.name.startswith(".") and _is_lesson(path)]
    if not found:
        raise LessonError(Problem(folder, 1, f"There is no lesson here. A lesson is a folder with a {LESSON_FILE}."))
    return found


def _children(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError as error:
        raise LessonError(Problem(folder, 1, f"{error.strerror}. Name a lesson's folder, or one of lessons.")) from None


def _is_lesson(folder: Path) -> bool:
    """Any of its files will do, so that a lesson with a misnamed one is reported and not passed over."""
    return any(os.path.exists(folder / name) for name in (LESSON_FILE, *TEXT_FILES))
