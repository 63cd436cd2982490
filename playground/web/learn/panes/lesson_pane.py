"""What the lesson's side of a workspace shows."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from django.utils.safestring import mark_safe

from playground.course.format.lesson import Lesson
from playground.course.format.rendering import LessonPage, StepPage
from playground.course.grading.progress import Progress
from playground.course.grading.safeguards import BROKEN, has_safeguards
from playground.engine.terms import Aid
from playground.messages import Message
from playground.web.filters import minutes_and_seconds, worded
from playground.web.learn.access import Offer
from playground.web.learn.course import current_course
from playground.web.learn.models import Attempt
from playground.web.learn.stored.lessons import lesson_after, number_of, page_of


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
    start_ms: int = 0
    """Where the page's clock reads 00:00."""
    is_revealed: bool = False

    @classmethod
    def of_attempt(cls, attempt: Attempt, language: str, offer: Offer) -> Self | None:
        if (lesson := attempt.lesson) is None:
            return None
        step_id, progress = attempt.step_id, Progress(frozenset(attempt.finished_steps), {})
        predicted, hints_shown = attempt.predictions.get(step_id, ""), attempt.hints_shown.get(step_id, 0)
        is_revealed = step_id in attempt.revealed_steps
        return cls(lesson, language, step_id, progress, offer, predicted, hints_shown, attempt.start_ms, is_revealed)

    @cached_property
    def key(self) -> Hashable:
        """Two panes with the same key render the same HTML."""
        place = self.number, self.section_title, self.next_lesson
        standing = self.step_id, self.finished, repr(self.progress.verdicts), self.progress.mistake
        clock = self.start_ms if any(verdict.broke_ms for verdict in self.progress.verdicts.values()) else 0
        opened = self.predicted, self.is_revealed, self.hints_shown
        return self.lesson.digest, self.is_outdated, self.offer.classes, place, standing, clock, opened

    @property
    def is_outdated(self) -> bool:
        return self.offer.lesson is not None and self.offer.lesson.digest != self.lesson.digest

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
        return self.lesson.steps[self.index].solution if self.offer.terms.allows(Aid.SOLUTIONS) else []

    @property
    def step_commands(self) -> list[str]:
        """The commands that the step shows. Its solution assumes that they have run."""
        return [command.run for command in self.lesson.steps[self.index].commands.values()]

    @property
    def has_skipped_steps(self) -> bool:
        return any(step.id not in self.finished for step in self.lesson.steps[: self.index])

    @property
    def has_hints(self) -> bool:
        return self.offer.terms.allows(Aid.HINTS) and bool(self.page.steps[self.index].hints)

    @property
    def has_debrief(self) -> bool:
        """It gives the solution away, which a learner could pass on to the class."""
        return self.lesson.challenge and self.offer.terms.allows(Aid.SOLUTIONS)

    @property
    def is_step_finished(self) -> bool:
        return self.step_id in self.finished

    @property
    def unfinished_steps(self) -> list[tuple[int, StepPage]]:
        return [(number, step) for number, step in enumerate(self.page.steps, 1) if step.id not in self.finished]

    @property
    def goals(self) -> list[dict[str, Any]]:
        """A finished step's goals stay ticked, as later steps may well undo them."""
        labels = self.step.goal_labels if self.step else {}
        return [self._goal(goal_id, label) for goal_id, label in labels.items()]

    def _goal(self, goal_id: str, label: str) -> dict[str, Any]:
        verdict = self.progress.verdicts.get(goal_id)
        if verdict is None:
            return {"label": label, "met": self.is_step_finished}
        found, occasion = worded(Message(verdict.found, verdict.values)) if verdict.found else "", verdict.occasion
        if verdict.is_vague and (own := self.page.steps[self.index].findings.get(goal_id)):
            found = mark_safe(own)
        if occasion and verdict.broke_ms is not None:
            time = minutes_and_seconds(verdict.broke_ms - self.start_ms)
            occasion = Message(occasion.text, occasion.values | {"time": time})
        is_broken = verdict.broke_ms is not None
        return {"label": label, "met": verdict.met, "found": found, "occasion": occasion, "is_broken": is_broken}

    @property
    def has_safeguards(self) -> bool:
        return has_safeguards(self.lesson.steps[self.index]) and not self.is_step_finished

    @property
    def breach(self) -> Message | None:
        verdict = self.progress.verdicts.get(BROKEN)
        return Message(verdict.found, verdict.values) if verdict else None

    @property
    def reply(self) -> str:
        """The lesson's reply to a known mistake that the cluster shows. It counts as a hint."""
        mistake = self.progress.mistake
        return self.page.steps[self.index].replies[mistake] if mistake and self.offer.terms.allows(Aid.HINTS) else ""

    @property
    def hints(self) -> list[str]:
        return self.page.steps[self.index].hints[: self.hints_shown] if self.has_hints else []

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
        lesson = None if self.offer.classes else lesson_after(self.lesson.slug)
        return (lesson.slug, page_of(lesson, self.language).title) if lesson else None
