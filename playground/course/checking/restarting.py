"""Checks that "Restart this step" and then the solution finish a task after each of its wrong attempts."""

from collections.abc import Iterator

from playground.course.checking.playing import Flaw, is_solved
from playground.course.format.lesson import Lesson
from playground.course.running.rehearsal import GOAL_PATIENCE_MS, after, rehearse
from playground.course.running.start import LessonCommandError
from playground.sandbox.sandbox import Sandbox


def dead_ends(lesson: Lesson, step_index: int) -> Iterator[Flaw]:
    step = lesson.steps[step_index]
    try:
        rehearsal = rehearse(lesson, step_index)
    except LessonCommandError:  # `playing.py` reports this, and also a solution that never works.
        return
    begun = rehearsal.begun.dump()
    commands = [*(command.run for command in step.commands.values()), *step.solution]
    for index, attempt in enumerate(step.wrong):
        # A restart takes back the cluster, the files and the clock, but not the shell's variables and folder.
        restarted = Sandbox.load(begun | {"shell": after(rehearsal.before, attempt.run).dump()["shell"]})
        if is_solved(lesson, step, after(restarted, commands, GOAL_PATIENCE_MS)):
            continue
        if is_solved(lesson, step, rehearsal.solved[0].copy()):
            message = 'After this attempt and "Restart this step", the solution does not meet the goals.'
            mend = "Let it rely on no folder, variable or alias that the attempt changes."
            yield Flaw(("steps", step_index, "wrong", index), f"{message} {mend}")
