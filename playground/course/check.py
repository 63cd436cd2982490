"""`kube-playground check-lessons`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from playground import paths
from playground.course.document import Document
from playground.course.loading import COURSE_FILE, lesson_folders, read_lesson, slug_of
from playground.course.problems import LessonError, Problem, suggest
from playground.course.review import Findings, review
from playground.course.spec import CourseSpec


def check_lessons(folders: list[Path], out: TextIO) -> int:
    """Each folder is a lesson's, or holds lessons. Returns the exit status."""
    lessons: list[Path] = []
    problems: list[Problem] = []
    for folder in folders or [paths.LESSONS]:
        try:
            found = lesson_folders(folder)
            lessons += found
            if (folder / COURSE_FILE).exists():
                problems += course_problems(folder, [path.name for path in found])
        except LessonError as error:
            problems += error.problems
    for folder in lessons:
        own, warnings, notes = _examine(folder)
        say(f"{'FAIL' if own else 'ok':4} {slug_of(folder)}", out)
        for note in (*warnings, *notes):
            say(f"     note: {note}", out)
        problems += own
    for problem in problems:
        say(str(problem), out)
    say(f"{_count(len(lessons), 'lesson')}, {_count(len(problems), 'problem')}", out)
    return 1 if problems else 0


def course_problems(folder: Path, slugs: list[str]) -> Iterator[Problem]:
    document = Document(folder / COURSE_FILE)
    listed = set()
    for index, section in enumerate(document.validate(CourseSpec).sections):
        for position, slug in enumerate(section.lessons):
            listed.add(slug)
            if slug not in slugs:
                message = f'There is no lesson "{slug}". {suggest(slug, slugs)}'
                yield document.problem(("sections", index, "lessons", position), message)
    for slug in slugs:
        if slug not in listed:
            yield document.problem(("sections",), f'The lesson "{slug}" is in no section. Add it to one.')


def _examine(folder: Path) -> Findings:
    try:
        slug, files = read_lesson(folder)
    except LessonError as error:
        return Findings(error.problems)
    try:
        problems, warnings, notes = review(slug, files)
    except LessonError as error:
        problems, warnings, notes = Findings(error.problems)
    return Findings([it.inside(folder) for it in problems], [it.inside(folder) for it in warnings], notes)


def say(line: str, out: TextIO) -> None:
    """A line may quote Korean to a console that cannot show it."""
    encoding = out.encoding or "utf-8"
    print(line.encode(encoding, "backslashreplace").decode(encoding), file=out, flush=True)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
