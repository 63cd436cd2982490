"""What the lesson's side of a workspace shows."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from django.utils.translation import gettext

from playground.course.lesson import Lesson
from playground.course.progress import Progress
from playground.course.rendering import LessonPage, StepPage
from playground.web.learn.access import Offer
from playground.web.learn.course import current_course
from playground.web.learn.lessons import lesson_after, number_of, page_of
from playground.web.learn.models import Attempt


@dataclass(frozen=True)
class LessonPane:
    lesson: Lesson
    language: str
    step_id: str
    """Empty at the lesson's end."""
    progress: Progress
    offer: Offer
    predicted: str = ""
    hints_shown: int = 0

    @classmethod
    def of_attempt(cls, attempt: Attempt, language: str, offer: Offer) -> Self | None:
        if (lesson := attempt.lesson) is None:
            return None
        step_id, progress = attempt.step_id, Progress(frozenset(attempt.finished_steps), {})
        predicted, hints_shown = attempt.predictions.get(step_id, ""), attempt.hints_shown.get(step_id, 0)
        return cls(lesson, language, step_id, progress, offer, predicted, hints_shown)

    @cached_property
    def key(self) -> Hashable:
        """Two panes with one key read alike."""
        place = self.number, self.section_title, self.next_lesson
        standing = self.step_id, self.finished, repr(self.progress.verdicts), self.progress.mistake
        return self.lesson.digest, self.offer.terms, place, standing, self.predicted, self.hints_shown

    @property
    def finished(self) -> frozenset[str]:
        return self.progress.finished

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
        return self.lesson.steps[self.index].solution if self.offer.aids.solutions else []

    @property
    def has_hints(self) -> bool:
        return self.offer.aids.hints and bool(self.page.steps[self.index].hints)

    @property
    def has_debrief(self) -> bool:
        """It gives the solution away, to be passed on to the class."""
        return self.lesson.challenge and self.offer.aids.solutions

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
        for goal_id, label in self.step.goal_labels.items() if self.step else ():
            verdict = self.progress.verdicts.get(goal_id)
            found = gettext(verdict.found) % verdict.values if verdict and verdict.found else ""
            met = verdict.met if verdict else self.is_step_finished
            rows.append({"label": label, "met": met, "found": found, "occasion": verdict and verdict.occasion})
        return rows

    @property
    def reply(self) -> str:
        """To the wrong attempt that the cluster looks like. It is a hint."""
        mistake = self.progress.mistake
        return self.page.steps[self.index].replies[mistake] if mistake and self.offer.aids.hints else ""

    @property
    def hints(self) -> list[str]:
        return self.page.steps[self.index].hints[: self.hints_shown]

    @property
    def answer(self) -> dict[str, Any]:
        prediction, choices = self.lesson.steps[self.index].prediction, self.page.steps[self.index].choices
        return (
            {"label": choices[prediction.answer], "is_right": self.predicted == prediction.answer} if prediction else {}
        )

    @property
    def number(self) -> int | None:
        return number_of(self.lesson.slug)

    @property
    def section_title(self) -> str:
        own = (s for s in current_course().sections if any(it.slug == self.lesson.slug for it in s.lessons))
        return next((section.titles[self.language] for section in own), "")

    @property
    def next_lesson(self) -> tuple[str, str] | None:
        """In a class, the assignments say what is next."""
        lesson = None if self.offer.terms else lesson_after(self.lesson.slug)
        return (lesson.slug, page_of(lesson, self.language).title) if lesson else None
