"""Which of a lesson's steps a cluster finishes."""

from dataclasses import dataclass

from playground.cluster.cluster import Cluster
from playground.course.goals import Verdict, check_goal
from playground.course.lesson import Lesson


@dataclass(frozen=True)
class Progress:
    finished: frozenset[str]
    verdicts: dict[str, Verdict]
    """For the step on show, by goal."""


def check_progress(lesson: Lesson, cluster: Cluster, shown_step_id: str, finished: frozenset[str]) -> Progress:
    """Check the step on show and the next one due. Steps further on could be met by accident, so they wait."""
    shown: dict[str, Verdict] = {}
    is_due = True
    for step in lesson.steps:
        is_open = bool(step.goals) and step.id not in finished
        if step.id != shown_step_id and not (is_open and is_due):
            continue
        verdicts = {goal.id: check_goal(goal, cluster) for goal in step.goals}
        if step.id == shown_step_id:
            shown = verdicts
        if is_open and all(verdict.met for verdict in verdicts.values()):
            finished |= {step.id}
        elif is_open:
            is_due = False
    return Progress(finished, shown)
