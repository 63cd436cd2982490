"""Which step's `throughout` goals a sandbox watches."""

from playground.course.format.lesson import Lesson
from playground.course.format.ways import is_fair
from playground.course.goals.throughout import forget, watch
from playground.sandbox.sandbox import Sandbox


def begin_step(lesson: Lesson, sandbox: Sandbox, step_id: str, finished: frozenset[str] = frozenset()) -> None:
    """Call before each input, with the step on show: the cluster then watches what must hold throughout it."""
    forget(sandbox.cluster, finished)
    for step in lesson.steps:
        if step.id == step_id and step_id not in finished:
            invariants = (each for goal in step.goals for each in goal.throughout)
            watch(sandbox.cluster, invariants, step_id, allows_stand_ins=is_fair(step.fair, "stand-ins", ""))
