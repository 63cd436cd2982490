"""Where each learner stands with an assignment, read from the attempts' rows alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import Enum
from functools import cached_property

from django.utils import timezone

from playground.course.format.lesson import Lesson
from playground.messages import N_
from playground.web.learn.models import Attempt
from playground.web.teach.assignments import assigned_lesson
from playground.web.teach.models import Assignment, Membership

VERSION_NAME_LENGTH = 6


class State(Enum):
    NOT_STARTED = N_("Not started")
    IN_PROGRESS = N_("In progress")
    OVERDUE = N_("Overdue")
    DONE = N_("Done")
    DONE_LATE = N_("Done late")


@dataclass(frozen=True)
class AssignmentResult:
    member: Membership
    assignment: Assignment
    attempt: Attempt | None
    newest: Lesson | None
    """What a learner who begins now gets."""

    @property
    def completed_at(self) -> datetime | None:
        return self.attempt.completed_at if self.attempt else None

    @property
    def state(self) -> State:
        due_at = self.assignment.due_at
        is_late = due_at is not None and (self.completed_at or timezone.now()) > due_at
        if self.completed_at:
            return State.DONE_LATE if is_late else State.DONE
        if is_late:
            return State.OVERDUE
        return State.IN_PROGRESS if self.attempt else State.NOT_STARTED

    @property
    def lesson(self) -> Lesson | None:
        """The version that the learner is on, or would begin with."""
        return self.attempt.lesson if self.attempt else self.newest

    @property
    def older_version(self) -> str:
        """A short name for the learner's version, if there is a newer one."""
        own, newest = self.lesson, self.newest
        return own.digest[:VERSION_NAME_LENGTH] if own and newest and own.digest != newest.digest else ""

    @cached_property
    def steps(self) -> int:
        lesson = self.lesson
        return len(lesson.steps) if lesson else 0

    @property
    def finished_steps(self) -> int:
        """All steps count once the lesson has been completed, even after a Reset."""
        if self.completed_at:
            return self.steps
        return len(self.attempt.finished_steps) if self.attempt else 0

    @property
    def hints_used(self) -> int:
        return self.attempt.hints_used if self.attempt else 0


def results_of(members: Sequence[Membership], assignments: Sequence[Assignment]) -> list[AssignmentResult]:
    """Member by member, in one query and one more for each exercise."""
    attempts = Attempt.objects.filter(
        learner__memberships__in=[it.id for it in members], slug__in=[it.slug for it in assignments]
    )
    found = {(it.learner_id, it.slug): it for it in sorted(attempts, key=lambda it: it.number)}
    newest = {it.slug: assigned_lesson(it) for it in assignments}
    return [
        AssignmentResult(member, it, found.get((member.learner_id, it.slug)), newest[it.slug])
        for member in members
        for it in assignments
    ]
