"""Which of the suggested goals would stop a cheat that the adversary found."""

from collections.abc import Sequence
from typing import NamedTuple

from playground.course.grading import grade
from playground.course.lesson import Lesson
from playground.course.rehearsal import GOAL_PATIENCE_MS, after, rehearse
from playground.course.review import Hole
from playground.engine.studio.surveys import Choice

MOST_REMEDIES = 3


class Cheat(NamedTuple):
    hole: Hole
    remedies: Sequence[Choice] = ()


def with_remedies(lesson: Lesson, holes: Sequence[Hole], choices: list[Choice]) -> list[Cheat]:
    """For a lesson of one task. A remedy is a goal that the solution meets and the cheat does not."""
    unused = [it for it in choices if not it.is_kept]
    if not unused:
        return [Cheat(hole) for hole in holes]
    # As a part of the lesson, a goal with `throughout` is watched from the start.
    task = lesson.steps[0].model_copy(update={"goals": [it.goal for it in unused]})
    rehearsal = rehearse(Lesson.model_validate(lesson.model_dump(exclude_defaults=True) | {"steps": [task]}), 0)
    unused = [it for it in unused if all(grade(it.goal, solved).met for solved in rehearsal.solved)]
    cheats = []
    for hole in holes:
        cheated = after(rehearsal.before, hole.commands, GOAL_PATIENCE_MS)
        cheats.append(Cheat(hole, [it for it in unused if not grade(it.goal, cheated).met][:MOST_REMEDIES]))
    return cheats
