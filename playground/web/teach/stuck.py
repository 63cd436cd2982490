"""Who is stuck, and who is stuck on the same thing."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from typing import Literal, NamedTuple

from django.utils.translation import gettext

from playground.course.format.rendering import StepPage
from playground.course.grading.safeguards import BROKEN
from playground.web.learn.models import Attempt
from playground.web.learn.stored.lessons import page_of

STUCK_AFTER_MS = 2 * 60 * 1000
_SUFFIX = "[bcdfghjklmnpqrstvwxz2456789]"
_PARTICULARS = re.compile(
    "|".join(
        [
            r'(?<=")[^" ]+(?=" (?:not found|already exists|is invalid|is forbidden|does not exist))',
            r'(?:(?<=error when creating ")|(?<=error validating "))[^"]+',
            r"(?<=error parsing )[^: ]+",
            r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b",
            rf"(?<=[a-z0-9]-)(?:(?:{_SUFFIX}{{6,10}}|\d{{8}})-)?{_SUFFIX}{{5}}(?![\w-])",
            r"(?<=[a-z0-9]-)[4-9bcdf]{8,10}\b",
            r"\b\d{4}-\d\d-\d\dT[\d:.]+Z",
            r"\b\d{1,3}(?:\.\d{1,3}){3}\b",
            r"(?:(?<=\bline )|(?<=\bcolumn )|(?<=\bafter )|(?<=kubectl-edit-))\d+",
        ]
    )
)


class Cause(NamedTuple):
    kind: Literal["goal", "mistake", "error", "skipped"]
    step: str
    """Its title. An error is the same error on any step."""
    text: str
    """Sanitised HTML, or plain text for an error."""


@dataclass(frozen=True)
class Group:
    causes: list[Cause]
    members: list[tuple[int, str]]
    """The id and name of each."""


@lru_cache(maxsize=4096)
def generalised(error: str) -> str:
    """An error without what differs from one learner's cluster to the next."""
    return _PARTICULARS.sub("…", error)


def current_step(attempt: Attempt, language: str) -> tuple[int, StepPage] | None:
    """The step on show with its number, or after Finish the first that is still to be done."""
    steps = list(enumerate(_steps(attempt, language), 1))
    shown = [(number, it) for number, it in steps if it.id == attempt.step_id]
    unfinished = [(number, it) for number, it in steps if it.id not in attempt.finished_steps]
    return next(iter(shown or [(number, it) for number, it in unfinished if it.goal_labels] or unfinished), None)


def causes_of(attempt: Attempt, step: StepPage, language: str, now_ms: int) -> Iterator[Cause]:
    """An unmet goal alone does not make a learner stuck, since everybody has one when a step begins."""
    if attempt.last_error:
        yield Cause("error", "", generalised(attempt.last_error))
    is_slow = now_ms - attempt.step_since_ms >= STUCK_AFTER_MS
    if not attempt.step_id:
        yield Cause("skipped", step.title, "")
        return
    if step.id in attempt.finished_steps or not step.goal_labels:
        earlier = takewhile(lambda it: it.id != step.id, _steps(attempt, language))
        skipped = next((it for it in earlier if it.goal_labels and it.id not in attempt.finished_steps), None)
        if skipped and is_slow:
            yield Cause("skipped", skipped.title, "")
        return
    if BROKEN in attempt.unmet_goals:
        yield Cause("goal", step.title, gettext("Has changed something that the task does not allow"))
    if attempt.mistake in step.replies:
        yield Cause("mistake", step.title, step.replies[attempt.mistake])
    if is_slow or attempt.last_error or attempt.mistake or attempt.hints_shown.get(step.id):
        unmet = (label for goal_id, label in step.goal_labels.items() if goal_id in attempt.unmet_goals)
        yield from (Cause("goal", step.title, label) for label in unmet)


def groups_of(learners: Iterable[tuple[int, str, tuple[Cause, ...]]]) -> list[Group]:
    """From each learner's id, name and causes, the largest first.

    A step's goals that hold up the very same learners make one group.
    """
    stuck_on = defaultdict(list)
    for member_id, name, causes in learners:
        for cause in dict.fromkeys(causes):
            stuck_on[cause].append((member_id, name))
    groups: dict[object, Group] = {}
    for cause, members in stuck_on.items():
        key = (cause.step, *members) if cause.kind == "goal" else cause
        groups.setdefault(key, Group([], members)).causes.append(cause)
    return sorted(groups.values(), key=lambda group: (-len(group.members), group.causes[0]))


def _steps(attempt: Attempt, language: str) -> Sequence[StepPage]:
    """Of the version that the learner is on."""
    return page_of(attempt.lesson, language).steps if attempt.lesson else []
