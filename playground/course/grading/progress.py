"""Which of a lesson's steps a cluster finishes."""

from dataclasses import dataclass

from playground.course.format.lesson import Lesson
from playground.course.goals.verdict import Verdict
from playground.course.grading.grader import PassedTrials, are_met, grade, recognise
from playground.course.grading.safeguards import BROKEN, breaches
from playground.sandbox.sandbox import Sandbox

_MINUTE_MS = 60_000


@dataclass(frozen=True)
class Progress:
    finished: frozenset[str]
    verdicts: dict[str, Verdict]
    """For the step on show, by goal, while it is unfinished. What the learner has broken is under `BROKEN`."""
    mistake: str | None = None
    """The wrong attempt that the cluster looks like."""


class ProgressChecker:
    """For one sandbox. Scripts and trials are slow and many commands only read, so an answer stands until a change."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._passed = PassedTrials()
        self._last: tuple[object, Progress] | None = None

    def check(self, lesson: Lesson, shown_step_id: str, finished: frozenset[str]) -> Progress:
        cluster, revisions = self._sandbox.cluster, self._sandbox.revisions
        # Time alone makes ages grow, and the logs and files of containers that loop.
        moment = cluster.now_ms if cluster.containers.has_lazy_loops() else cluster.now_ms // _MINUTE_MS
        question = lesson.digest, shown_step_id, finished, revisions.cluster, revisions.files, moment
        if self._last is None or self._last[0] != question:
            self._last = question, check_progress(lesson, self._sandbox, shown_step_id, finished, self._passed)
        return self._last[1]


def check_progress(
    lesson: Lesson, sandbox: Sandbox, shown_step_id: str, finished: frozenset[str], passed: PassedTrials | None = None
) -> Progress:
    """Check the step on show and the next one due. Steps further on could be met by accident, so they wait."""
    shown: dict[str, Verdict] = {}
    mistake, is_due = None, True
    for step in lesson.steps:
        if not step.goals or step.id in finished or not (is_due or step.id == shown_step_id):
            continue
        if step.id == shown_step_id:
            verdicts = {goal.id: grade(goal, sandbox, passed) for goal in step.goals}
            # After a broken `throughout`, only Undo or a restart helps, so other advice would mislead.
            is_lost = any(verdict.broke_ms is not None for verdict in verdicts.values())
            if not is_lost and (breach := next(breaches(lesson, step, sandbox.cluster), None)):
                verdicts[BROKEN] = Verdict(False, breach.text, breach.values)
            is_met = all(verdict.met for verdict in verdicts.values())
            if not is_met:
                shown, mistake = verdicts, recognise(step, sandbox)
        else:
            is_met = are_met(step.goals, sandbox, passed) and not any(breaches(lesson, step, sandbox.cluster))
        if is_met:
            finished |= {step.id}
        else:
            is_due = False
    return Progress(finished, shown, mistake)
