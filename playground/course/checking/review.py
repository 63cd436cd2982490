"""Everything that `check-lessons` asks of one lesson, as short jobs that can each run in a worker."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from playground.course.checking.adversary import passing_cheats
from playground.course.checking.adversary.advice import ADVICE
from playground.course.checking.omissions import pieces_of, unchecked
from playground.course.checking.playing import Flaw, Pace, play
from playground.course.checking.restarting import dead_ends
from playground.course.format.bundle import LESSON_FILE, LessonFiles, load_files
from playground.course.format.document import Document
from playground.course.format.lesson import Lesson
from playground.course.format.spec import LANGUAGES
from playground.course.format.texts import stamp_line
from playground.course.format.ways import Way
from playground.course.grading.safeguards import REHEARSAL_SECONDS, safeguards_of
from playground.course.problems import Problem
from playground.machinery.clock import SECOND_MS
from playground.messages import Message

PACES = (Pace(1, 100), Pace(2, 3 * SECOND_MS), Pace(3, 600 * SECOND_MS))
MAX_OMISSIONS = 40
MAX_TASKS = 10


class Hole(NamedTuple):
    """A cheat that finishes a task."""

    step_index: int
    way: Way
    commands: Sequence[str]
    advice: Message
    problem: Problem
    """The same as an English message, at the line of the task's goals."""


class Findings(NamedTuple):
    problems: Sequence[Problem] = ()
    """The lesson passes if there are none."""
    warnings: Sequence[Problem] = ()
    """Parts of a solution that no goal needs, and wrong attempts that "Restart this step" does not undo."""
    notes: Sequence[str] = ()
    holes: Sequence[Hole] = ()
    """They fail no lesson, since only its author can tell a cheat from a fair solution."""


CheckJob = Callable[[], Findings]


def plan(slug: str, files: LessonFiles) -> list[CheckJob]:
    """The jobs, which can be pickled and run in any order. Raises `LessonError` if the lesson does not load."""
    lesson, spec = load_files(slug, files), files[LESSON_FILE]
    pieces = [(index, n) for index, step in enumerate(lesson.steps) for n in range(len(pieces_of(step.solution)))]
    notes = list(_translation_notes(lesson))
    if len(pieces) > MAX_OMISSIONS:
        notes.append(f"only the first {MAX_OMISSIONS} statements of the solutions were left out in turn")
    tasks = [index for index, step in enumerate(lesson.steps) if step.solution]
    if len(tasks) > MAX_TASKS:
        notes.append(f"cheats were tried only on the first {MAX_TASKS} tasks")
    jobs: list[CheckJob] = [partial(Findings, list(_stale(lesson)), (), notes)]
    jobs += [partial(_play, lesson, spec, learner) for learner in PACES]
    for task in tasks:  # A task's jobs stand together, to share its rehearsal.
        jobs += [partial(_omit, lesson, spec, *piece) for piece in pieces[:MAX_OMISSIONS] if piece[0] == task]
        jobs += [partial(_restart, lesson, spec, task)] if lesson.steps[task].wrong else []
        jobs += [partial(_attack, lesson, spec, task)] if task in tasks[:MAX_TASKS] else []
    return jobs


def merge(results: Iterable[Findings]) -> Findings:
    """Combines the jobs' findings. A problem found at several paces is reported once, for the first."""
    problems: list[Problem] = []
    warnings: list[Problem] = []
    notes: list[str] = []
    holes: list[Hole] = []
    for result in results:
        told = {(problem.path, problem.line) for problem in problems}
        problems += [problem for problem in result.problems if (problem.path, problem.line) not in told]
        warnings += result.warnings
        notes += result.notes
        holes += result.holes
    return Findings(sorted(problems), warnings, notes, holes)


def review(slug: str, files: LessonFiles) -> Findings:
    """All the jobs, in this process."""
    return merge(job() for job in plan(slug, files))


def _play(lesson: Lesson, spec: bytes, learner: Pace) -> Findings:
    failures = [Flaw(location, f"({learner}) {message}") for location, message in play(lesson, learner)]
    return Findings(problems=_placed(failures, spec))


def _omit(lesson: Lesson, spec: bytes, step_index: int, piece_number: int) -> Findings:
    return Findings(warnings=_placed(list(unchecked(lesson, step_index, piece_number)), spec))


def _restart(lesson: Lesson, spec: bytes, step_index: int) -> Findings:
    return Findings(warnings=_placed(list(dead_ends(lesson, step_index)), spec))


def _attack(lesson: Lesson, spec: bytes, step_index: int) -> Findings:
    step = lesson.steps[step_index]
    cheats, is_complete = passing_cheats(lesson, step_index)
    holes = []
    for way, commands in cheats:
        advice = Message(ADVICE[way])
        lines = "".join(f"\n    {line}" for command in commands for line in command.splitlines())
        message = f'A cheat finishes this task. {advice.worded()} If it is a fair solution, add "fair: {way}".{lines}'
        [problem] = _placed([Flaw(("steps", step_index, "goals"), message)], spec)
        holes.append(Hole(step_index, way, commands, advice, problem))
    notes = [] if is_complete else [f'there was no time to try every cheat on the step "{step.id}"']
    if safeguards_of(lesson, step) is None:
        notes.append(f'the step "{step.id}" has no safeguards: it takes over {REHEARSAL_SECONDS} s to play that far')
    return Findings(notes=notes, holes=holes)


def _placed(failures: list[Flaw], spec: bytes) -> list[Problem]:
    if not failures:
        return []
    document = Document(Path(LESSON_FILE), spec)
    return [document.problem(*failure) for failure in failures]


def _stale(lesson: Lesson) -> Iterator[Problem]:
    if not (english := lesson.texts.get("en")):
        return
    for code, text in lesson.texts.items():
        if text.translates not in ("", english.stamp):
            mend = f"Bring it in line, then end it with the line {stamp_line(english)}"
            yield Problem(Path(f"{code}.md"), 1, f"The translation is older than en.md. {mend}")


def _translation_notes(lesson: Lesson) -> Iterator[str]:
    """Only notes, since a lesson need not be translated."""
    if missing := [code for code in LANGUAGES if code not in lesson.texts]:
        yield f"translations missing: {', '.join(missing)}"
    for code, text in lesson.texts.items():
        if code != "en" and "en" in lesson.texts and not text.translates:
            yield f"to be told when {code}.md falls behind, end it with the line {stamp_line(lesson.texts['en'])}"
