"""Changes to an attempt that need no worker: its clock, its step, predictions and hints."""

from uuid import UUID

from playground.course.spec import Step
from playground.web.learn.lessons import stored_lesson
from playground.web.learn.models import MAX_CATCH_UP_MS, Attempt
from playground.web.learn.storage import changing, finish_steps


def wake(attempt_id: UUID) -> Attempt:
    """The attempt as an open page reads it: with its clock running, unless the learner has paused it."""
    attempt = Attempt.objects.get(id=attempt_id)
    if not attempt.paused and (attempt.anchor_ms is None or attempt.running_ms >= MAX_CATCH_UP_MS):
        with changing(attempt_id) as attempt:
            attempt.set_clock(attempt.now_ms)
    return attempt


def rest(attempt_id: UUID) -> None:
    """Stop the clock as a page closes. Any page that is still open wakes it again."""
    with changing(attempt_id) as attempt:
        attempt.set_clock(attempt.now_ms, running=False)


def pause(attempt_id: UUID, paused: bool) -> None:
    with changing(attempt_id) as attempt:
        attempt.paused = paused
        attempt.set_clock(attempt.now_ms)


def skip(attempt_id: UUID, duration_ms: int) -> None:
    with changing(attempt_id) as attempt:
        attempt.set_clock(attempt.now_ms + duration_ms)


def record_progress(attempt: Attempt, finished: frozenset[str]) -> None:
    with changing(attempt.id) as current:
        if current.start_version == attempt.start_version:
            finish_steps(current, finished)


def turn_to(attempt_id: UUID, step_id: str, read_step_id: str) -> None:
    """Show a step, or for an empty id the lesson's end. Reading finishes a step that has no goals."""
    with changing(attempt_id) as attempt:
        if attempt.lesson_version_id is None:
            return
        steps = {step.id: step for step in stored_lesson(attempt.lesson_version_id).steps}
        if step_id in steps or not step_id:
            attempt.step_id = step_id
        if read_step_id in steps and not steps[read_step_id].goals:
            finish_steps(attempt, [read_step_id])


def predict(attempt_id: UUID, choice: str) -> None:
    with changing(attempt_id) as attempt:
        step = _shown_step(attempt)
        if step and step.prediction and choice in step.prediction.choices:
            attempt.predictions[step.id] = choice


def show_hint(attempt_id: UUID) -> None:
    with changing(attempt_id) as attempt:
        if step := _shown_step(attempt):
            attempt.hints_shown[step.id] = attempt.hints_shown.get(step.id, 0) + 1


def _shown_step(attempt: Attempt) -> Step | None:
    steps = stored_lesson(attempt.lesson_version_id).steps if attempt.lesson_version_id else ()
    return next((step for step in steps if step.id == attempt.step_id), None)
