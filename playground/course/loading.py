"""Loading lessons and the course from their folders. Whatever is wrong raises a `LessonError`."""

import re
from pathlib import Path

from playground import paths
from playground.course.document import Document
from playground.course.lesson import Course, Lesson, Section, Text
from playground.course.problems import LessonError, Problem
from playground.course.spec import LANGUAGES, NAME, NAME_RULE, CourseSpec, LessonSpec
from playground.course.texts import read_language

COURSE_FILE = "course.yaml"
LESSON_FILE = "lesson.yaml"

_LANGUAGE_LIKE = re.compile(r"[a-z]{2}([-_][a-z]+)?\.(md|markdown)(\.txt)?", re.IGNORECASE)


def load_course(folder: Path = paths.LESSONS) -> Course:
    sections = []
    for section in Document(folder / COURSE_FILE).validate(CourseSpec).sections:
        titles: dict[str, str] = {code: section.titles.get(code, section.titles["en"]) for code in LANGUAGES}
        sections.append(Section(section.id, titles, [load_lesson(folder / slug) for slug in section.lessons]))
    return Course(sections)


def load_lesson(folder: Path) -> Lesson:
    spec = Document(folder / LESSON_FILE).validate(LessonSpec)
    slug = folder.resolve().name
    problems = []
    if not re.fullmatch(NAME, slug):
        problems.append(Problem(folder / LESSON_FILE, 1, f"The folder's name is the lesson's address. {NAME_RULE}"))
    names = {path.name for path in folder.iterdir()}
    for name in sorted(names - {f"{code}.md" for code in LANGUAGES}):
        if _LANGUAGE_LIKE.fullmatch(name):
            message = f"The file would not be shown. Name it one of: {', '.join(f'{code}.md' for code in LANGUAGES)}."
            problems.append(Problem(folder / name, 1, message))
    texts: dict[str, Text] = {}
    for code in LANGUAGES:
        if code == "en" or f"{code}.md" in names:
            try:
                texts[code] = read_language(folder / f"{code}.md", spec, texts.get("en"))
            except LessonError as error:
                problems.extend(error.problems)
    if problems:
        raise LessonError(*problems)
    return Lesson(slug=slug, texts=texts, **dict(spec))
