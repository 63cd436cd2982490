"""What the studio's pages show of a draft."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import yaml

from playground.course.format.bundle import LESSON_FILE, TEXT_FILES, LessonFiles, load_files
from playground.course.format.document import Location
from playground.course.format.lesson import Lesson
from playground.course.format.rendering import LessonPage, render
from playground.course.format.spec import Goal
from playground.course.grading.grader import grade
from playground.course.problems import LessonError, Problem
from playground.course.suggestions.suggest import suggest_goals
from playground.engine.studio.capture import replay
from playground.engine.studio.edits import page_in
from playground.engine.studio.specs import DraftSpec, document_of, spec_of
from playground.engine.studio.wording import Wording
from playground.limits import Limits
from playground.messages import Message


@dataclass(frozen=True)
class Survey:
    spec: DraftSpec | None = None
    """None while lesson.yaml does not load."""
    wordings: dict[str, Wording | None] = field(default_factory=dict)
    """By language. None for a file that the form cannot show."""


class Choice(NamedTuple):
    """A goal that the draft has, or that is suggested, or both."""

    goal: Goal
    label: Message | None
    is_ticked: bool
    is_kept: bool = False
    is_met: bool = True
    is_met_at_start: bool = False
    is_spare: bool = False

    @property
    def source(self) -> str:
        """The goal as YAML, for the author. Its label hides the values from learners."""
        asked = self.goal.model_dump(exclude_defaults=True, exclude={"id"})
        return yaml.safe_dump(asked, allow_unicode=True, sort_keys=False)


class Placed(NamedTuple):
    """A problem, with the stage of the studio that mends it and the command that it is about, where known."""

    problem: Problem
    stage: str = ""
    command: str = ""


class DraftPreview(NamedTuple):
    shown: tuple[Lesson, LessonPage] | None
    problems: list[Placed]


def survey(files: LessonFiles) -> Survey:
    try:
        spec = spec_of(files)
    except LessonError:
        return Survey()
    pages = {language: page_in(files, name) for name, language in TEXT_FILES.items() if name in files}
    return Survey(spec, {language: page.wording if page else None for language, page in pages.items()})


def failure_of(spec: DraftSpec, solution: list[str], limits: Limits) -> Message | None:
    return replay(spec.bench(""), solution, limits).failure


def goal_choices(spec: DraftSpec, limits: Limits) -> list[Choice]:
    """The draft's own goals first. Suggestions are ticked only while the solution meets none of those."""
    task, bench = spec.steps[0], spec.bench("")
    start, solved = replay(bench, [], limits).sandbox, replay(bench, task.solution, limits).sandbox
    if not (start and solved):
        return [Choice(goal, None, True, is_kept=True) for goal in task.goals]
    suggestions, choices = suggest_goals(start, solved, task.solution), []
    for goal in task.goals:
        twin = next((it for it in suggestions if it.goal.model_copy(update={"id": goal.id}) == goal), None)
        suggestions = [it for it in suggestions if it is not twin]
        is_met, label = grade(goal, solved).met, twin.label if twin else None
        is_met_at_start = is_met and grade(goal, start).met
        choices.append(Choice(goal, label, is_met, is_kept=True, is_met=is_met, is_met_at_start=is_met_at_start))
    is_fresh = not choices or not all(choice.is_met for choice in choices)
    for goal, label, is_ticked, is_met_at_start, is_spare in suggestions:
        name, number = goal.id, 1
        while any(choice.goal.id == name for choice in choices):
            number += 1
            name = f"{goal.id[:58].rstrip('-')}-{number}"
        renamed = goal.model_copy(update={"id": name})
        choices.append(
            Choice(renamed, label, is_ticked and is_fresh, is_met_at_start=is_met_at_start, is_spare=is_spare)
        )
    return choices


def preview(slug: str, files: LessonFiles, language: str) -> DraftPreview:
    """An error in another language's file does not prevent this preview."""
    problems: list[Placed] = []
    alone = {name: content for name, content in files.items() if name in (LESSON_FILE, f"{language}.md")}
    for attempt in (files, alone):
        try:
            lesson = load_files(slug, attempt)
            return DraftPreview((lesson, render(lesson, language)), problems)
        except LessonError as error:
            problems = problems or placed(files, error.problems)
    return DraftPreview(None, problems)


def placed(files: LessonFiles, problems: Iterable[Problem]) -> list[Placed]:
    places: dict[tuple[str, int], tuple[str, str]] = {}
    guided: set[str] = set()
    with suppress(LessonError):
        document, spec = document_of(files), spec_of(files)
        stages: dict[Location, tuple[str, str]] = {}
        if task := spec.task:
            guided = {name for name in TEXT_FILES if page_in(files, name)}
            stages = {("steps", 0, "goals", n): ("goals", "") for n in range(len(task.goals) or 1)}
            stages |= {("steps", 0, "solution", n): ("solution", text) for n, text in enumerate(task.solution)}
        stages |= {("cluster", "setup", n): ("start", text) for n, text in enumerate(spec.cluster.setup)}
        places = {(LESSON_FILE, document.problem(at, "").line): place for at, place in stages.items()}
        if task and task.goals:
            places.setdefault((LESSON_FILE, document.problem(("steps", 0, "goals"), "").line), ("goals", ""))

    def place(problem: Problem) -> tuple[str, str]:
        if str(problem.path) in guided:
            return "hints" if "::hint" in problem.message else "text", ""
        return places.get((str(problem.path), problem.line), ("", ""))

    return [Placed(problem, *place(problem)) for problem in problems]
