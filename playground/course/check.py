"""`kube-playground check-lessons`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from playground import paths
from playground.cluster.clock import SECOND_MS
from playground.course.document import Document, Location
from playground.course.lesson import Lesson
from playground.course.loading import COURSE_FILE, LESSON_FILE, load_lesson
from playground.course.playing import Learner, play
from playground.course.problems import LessonError, Problem, suggest
from playground.course.spec import LANGUAGES, CourseSpec
from playground.course.texts import stamp_line

LEARNERS = (Learner(1, 100), Learner(2, 3 * SECOND_MS), Learner(3, 600 * SECOND_MS))


def check_lessons(folders: list[Path], out: TextIO) -> int:
    """Each folder is a lesson's, or holds lessons. Returns the exit status."""
    lessons: list[Path] = []
    problems: list[Problem] = []
    for folder in folders or [paths.LESSONS]:
        try:
            found = _lesson_folders(folder)
            lessons += found
            if (folder / COURSE_FILE).exists():
                problems += _course_problems(folder, [path.name for path in found])
        except LessonError as error:
            problems += error.problems
    for folder in lessons:
        own, notes = _examine(folder)
        _say(f"{'FAIL' if own else 'ok':4} {folder.resolve().name}", out)
        for note in notes:
            _say(f"     note: {note}", out)
        problems += own
    for problem in problems:
        _say(str(problem), out)
    _say(f"{_count(len(lessons), 'lesson')}, {_count(len(problems), 'problem')}", out)
    return 1 if problems else 0


def _lesson_folders(folder: Path) -> list[Path]:
    try:
        if _is_lesson(folder):
            return [folder]
        found = [path for path in sorted(folder.iterdir()) if not path.name.startswith(".") and _is_lesson(path)]
    except OSError as error:
        raise LessonError(Problem(folder, 1, f"{error.strerror}. Name a lesson's folder, or one of lessons.")) from None
    if not found:
        raise LessonError(Problem(folder, 1, f"There is no lesson here. A lesson is a folder with a {LESSON_FILE}."))
    return found


def _is_lesson(folder: Path) -> bool:
    """Either file will do, so that a lesson with a misnamed one is reported and not passed over."""
    return (folder / LESSON_FILE).exists() or (folder / "en.md").exists()


def _course_problems(folder: Path, slugs: list[str]) -> Iterator[Problem]:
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


def _examine(folder: Path) -> tuple[list[Problem], list[str]]:
    """A lesson's problems, and notes on its translations. A lesson in English alone is no failure."""
    try:
        lesson = load_lesson(folder)
    except LessonError as error:
        return list(error.problems), []
    messages: dict[Location, str] = {}
    for learner in LEARNERS:
        for location, message in play(lesson, learner):
            messages.setdefault(location, f"({learner}) {message}")
    document = Document(folder / LESSON_FILE)
    problems = [document.problem(location, message) for location, message in messages.items()]
    return sorted([*problems, *_stale(folder, lesson)]), list(_notes(lesson))


def _stale(folder: Path, lesson: Lesson) -> Iterator[Problem]:
    english = lesson.texts["en"]
    for code, text in lesson.texts.items():
        if text.translates not in ("", english.stamp):
            mend = f"Bring it in line, then end it with the line {stamp_line(english)}"
            yield Problem(folder / f"{code}.md", 1, f"The translation is older than en.md. {mend}")


def _notes(lesson: Lesson) -> Iterator[str]:
    if missing := [code for code in LANGUAGES if code not in lesson.texts]:
        yield f"translations missing: {', '.join(missing)}"
    for code, text in lesson.texts.items():
        if code != "en" and not text.translates:
            yield f"to be told when {code}.md falls behind, end it with the line {stamp_line(lesson.texts['en'])}"


def _say(line: str, out: TextIO) -> None:
    """A line may quote Korean to a console that cannot show it."""
    encoding = out.encoding or "utf-8"
    print(line.encode(encoding, "backslashreplace").decode(encoding), file=out, flush=True)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
