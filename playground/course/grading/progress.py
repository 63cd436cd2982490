"""Which of a lesson's steps a cluster finishes."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

from playground.course.format.lesson import Lesson
from playground.course.goals.verdict import Verdict
from playground.course.grading.grader import are_met, grade, recognise
from playground.course.grading.safeguards import BROKEN, breaches
from playground.sandbox.sandbox import Sandbox


@dataclass(frozen=True)
class Progress:
    finished: frozenset[str]
    verdicts: dict[str, Verdict]
    """For the step on show, by goal, while it is unfinished. What the learner has broken is under `BROKEN`."""
    mistake: str | None = None
    """The wrong attempt that the cluster looks like."""


_last: WeakKeyDictionary[Sandbox, tuple[object, Progress]] = WeakKeyDictionary()


def check_progress(lesson: Lesson, sandbox: Sandbox, shown_step_id: str, finished: frozenset[str]) -> Progress:
    """The answer is kept until something changes, since scripts and trials are slow and many commands only read."""
    question = lesson.digest, shown_step_id, finished, sandbox.mark()
    if sandbox not in _last or _last[sandbox][0] != question:
        _last[sandbox] = question, _check_steps(lesson, sandbox, shown_step_id, finished)
    return _last[sandbox][1]


def _check_steps(lesson: Lesson, sandbox: Sandbox, shown_step_id: str, finished: frozenset[str]) -> Progress:
    """Check the step on show and the next one due. Steps further on could be met by accident, so they wait."""
    shown: dict[str, Verdict] = {}
    mistake, is_due = None, True
    for step in lesson.steps:
        if not step.goals or step.id in finished or not (is_due or step.id == shown_step_id):
            continue
        if step.id == shown_step_id:
            verdicts = {goal.id: grade(goal, sandbox) for goal in step.goals}
            # After a broken `throughout`, only Undo or a restart helps, so other advice would mislead.
            is_lost = any(verdict.broke_ms is not None for verdict in verdicts.values())
            if not is_lost and (breach := next(breaches(lesson, step, sandbox.cluster), None)):
                verdicts[BROKEN] = Verdict(False, breach.text, breach.values)
            is_met = all(verdict.met for verdict in verdicts.values())
            if not is_met:
                shown, mistake = verdicts, recognise(step, sandbox)
        else:
            is_met = are_met(step.goals, sandbox) and not any(breaches(lesson, step, sandbox.cluster))
        if is_met:
            finished |= {step.id}
        else:
            is_due = False
    return Progress(finished, shown, mistake)
