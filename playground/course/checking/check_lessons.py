"""`kube-playground check-lessons`."""

from pathlib import Path
from typing import TextIO

from playground import paths
from playground.course.checking.review import Findings, review
from playground.course.format.loading import COURSE_FILE, lesson_folders, load_outline, read_lesson, slug_of
from playground.course.problems import LessonError, Problem


def check_lessons(folders: list[Path], out: TextIO) -> int:
    """Each folder is a lesson's, or holds lessons. Returns the exit status."""
    lessons: list[Path] = []
    problems: list[Problem] = []
    for folder in folders or [paths.LESSONS]:
        try:
            found = lesson_folders(folder)
            lessons += found
            if (folder / COURSE_FILE).exists():
                problems += load_outline(folder).disagreements(found)
        except LessonError as error:
            problems += error.problems
    for folder in lessons:
        own, warnings, notes, _ = _examine(folder)
        print(f"{'FAIL' if own else 'ok':4} {slug_of(folder)}", file=out, flush=True)
        for note in (*warnings, *notes):
            print(f"     note: {note}", file=out)
        problems += own
    for problem in problems:
        print(problem, file=out)
    print(f"{_count(len(lessons), 'lesson')}, {_count(len(problems), 'problem')}", file=out)
    return 1 if problems else 0


def _examine(folder: Path) -> Findings:
    try:
        slug, files = read_lesson(folder)
    except LessonError as error:
        return Findings(error.problems)
    try:
        problems, warnings, notes, holes = review(slug, files)
    except LessonError as error:
        problems, warnings, notes, holes = Findings(error.problems)
    warnings = [*warnings, *(hole.problem for hole in holes)]
    return Findings([it.inside(folder) for it in problems], [it.inside(folder) for it in warnings], notes)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
