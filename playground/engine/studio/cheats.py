"""Which of the suggested goals would stop a cheat that the adversary found."""

from collections.abc import Sequence
from typing import NamedTuple

from playground.course.checking.review import Hole
from playground.course.format.lesson import Lesson
from playground.course.grading.grader import grade
from playground.course.running.rehearsal import GOAL_PATIENCE_MS, after, rehearse
from playground.engine.studio.surveys import Choice

MOST_REMEDIES = 3


class CheatReport(NamedTuple):
    hole: Hole
    remedies: Sequence[Choice] = ()


def with_remedies(lesson: Lesson, holes: Sequence[Hole], choices: list[Choice]) -> list[CheatReport]:
    """For a lesson of one task. A remedy is a goal that the solution meets and the cheat does not."""
    unused = [it for it in choices if not it.is_kept]
    if not unused:
        return [CheatReport(hole) for hole in holes]
    # As a part of the lesson, a goal with `throughout` is watched from the start.
    task = lesson.steps[0].model_copy(update={"goals": [it.goal for it in unused]})
    rehearsal = rehearse(Lesson.model_validate(lesson.model_dump(exclude_defaults=True) | {"steps": [task]}), 0)
    unused = [it for it in unused if all(grade(it.goal, solved).met for solved in rehearsal.solved)]
    cheats = []
    for hole in holes:
        cheated = after(rehearsal.before, hole.commands, GOAL_PATIENCE_MS)
        cheats.append(CheatReport(hole, [it for it in unused if not grade(it.goal, cheated).met][:MOST_REMEDIES]))
    return cheats
