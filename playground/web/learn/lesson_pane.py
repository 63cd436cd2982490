"""What the lesson's side of a workspace shows."""

from dataclasses import dataclass, field
from typing import Any, Self

from django.utils.translation import gettext

from playground.course.goals import Verdict
from playground.course.lesson import Lesson
from playground.course.rendering import LessonPage, StepPage
from playground.web.learn.lessons import current_course, lesson_after, page_of, stored_lesson
from playground.web.learn.models import Attempt


@dataclass(frozen=True)
class LessonPane:
    lesson: Lesson
    language: str
    step_id: str
    """Empty at the lesson's end."""
    finished: frozenset[str]
    verdicts: dict[str, Verdict] = field(default_factory=dict)

    @classmethod
    def of_attempt(cls, attempt: Attempt, language: str) -> Self | None:
        if attempt.lesson_version_id is None:
            return None
        lesson = stored_lesson(attempt.lesson_version_id)
        return cls(lesson, language, attempt.step_id, frozenset(attempt.finished_steps))

    @property
    def page(self) -> LessonPage:
        return page_of(self.lesson, self.language)

    @property
    def index(self) -> int:
        steps = self.lesson.steps
        return next((index for index, step in enumerate(steps) if step.id == self.step_id), len(steps))

    @property
    def step(self) -> StepPage | None:
        return self.page.steps[self.index] if self.step_id else None

    @property
    def previous_step_id(self) -> str:
        return self.lesson.steps[self.index - 1].id if self.index else ""

    @property
    def next_step_id(self) -> str:
        return next((step.id for step in self.lesson.steps[self.index + 1 :]), "")

    @property
    def solution(self) -> list[str]:
        return self.lesson.steps[self.index].solution

    @property
    def is_step_finished(self) -> bool:
        return self.step_id in self.finished

    @property
    def unfinished_steps(self) -> list[tuple[int, StepPage]]:
        return [(number, step) for number, step in enumerate(self.page.steps, 1) if step.id not in self.finished]

    @property
    def goals(self) -> list[dict[str, Any]]:
        """A finished step's goals stay ticked, as later steps may well undo them."""
        rows = []
        for goal_id, label in self.page.steps[self.index].goal_labels.items():
            verdict = None if self.is_step_finished else self.verdicts.get(goal_id)
            found = gettext(verdict.found) % verdict.values if verdict and verdict.found else ""
            rows.append({"label": label, "met": verdict.met if verdict else self.is_step_finished, "found": found})
        return rows

    @property
    def number(self) -> int:
        return list(current_course().lessons).index(self.lesson.slug) + 1

    @property
    def section_title(self) -> str:
        section = next(s for s in current_course().sections if any(it.slug == self.lesson.slug for it in s.lessons))
        return section.titles.get(self.language, section.titles["en"])

    @property
    def next_lesson(self) -> tuple[str, str] | None:
        lesson = lesson_after(self.lesson.slug)
        return (lesson.slug, page_of(lesson, self.language).title) if lesson else None
