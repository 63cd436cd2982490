"""Changes to an attempt that need no worker: its clock, its step, predictions and hints."""

from uuid import UUID

from playground.course.format.spec import Step
from playground.course.grading.progress import Progress
from playground.engine.protocol import messages
from playground.web.learn.models import Attempt
from playground.web.learn.stored.storage import changing, finish_steps, note_progress, read


def wake(attempt_id: UUID) -> Attempt:
    """The attempt as an open page reads it: with its clock running, unless the learner has paused it."""
    attempt = read(attempt_id)
    if attempt.is_asleep:
        with changing(attempt_id) as attempt:
            attempt.set_clock(attempt.now_ms)
    return attempt


def rest(attempt_id: UUID) -> None:
    """Stop the clock as a page closes. Any page that is still open wakes it again."""
    with changing(attempt_id) as attempt:
        attempt.set_clock(attempt.now_ms, running=False)


def note_clock(seen: Attempt, time_ms: int) -> Attempt:
    """Stores a time that a page has shown, so that the clock never falls behind it."""
    with changing(seen.id) as attempt:
        if attempt.timeline == seen.timeline and not attempt.is_asleep:
            attempt.set_clock(max(attempt.now_ms, time_ms))
    return attempt


def record_progress(attempt: Attempt, progress: Progress) -> None:
    with changing(attempt.id) as current:
        if current.timeline == attempt.timeline:
            note_progress(current, progress)


def apply(attempt_id: UUID, message: messages.Control) -> Attempt:
    with changing(attempt_id) as attempt:
        match message:
            case messages.Turn():
                _turn_to(attempt, message.step, message.read)
            case messages.Predict():
                _predict(attempt, message.choice)
            case messages.Reveal():
                _reveal(attempt, message.step)
            case messages.Hint():
                _show_hint(attempt)
            case messages.Pause():
                attempt.paused = message.paused
                attempt.set_clock(attempt.now_ms)
    return attempt.with_lesson()


def _turn_to(attempt: Attempt, step_id: str, read_step_id: str) -> None:
    """Show a step, or for an empty id the lesson's end. Reading finishes a step that has no goals."""
    steps = _steps(attempt)
    if step_id != attempt.step_id and (step_id in steps or not step_id):
        attempt.turn_to(step_id)
    if read_step_id in steps and not steps[read_step_id].goals:
        finish_steps(attempt, [read_step_id])


def _predict(attempt: Attempt, choice: str) -> None:
    step = _steps(attempt).get(attempt.step_id)
    if step and step.prediction and choice in step.prediction.choices and step.id not in attempt.revealed_steps:
        attempt.predictions[step.id] = choice


def _reveal(attempt: Attempt, step_id: str) -> None:
    """Once the answer has been seen, the prediction cannot be changed."""
    if step_id in _steps(attempt) and step_id not in attempt.revealed_steps:
        attempt.revealed_steps.append(step_id)


def _show_hint(attempt: Attempt) -> None:
    lesson, step_id = attempt.lesson, attempt.step_id
    shown = attempt.hints_shown.get(step_id, 0)
    if lesson and step_id and any(shown < len(text.steps[step_id].hints) for text in lesson.texts.values()):
        attempt.hints_shown[step_id] = shown + 1
        attempt.hints_used += 1


def _steps(attempt: Attempt) -> dict[str, Step]:
    lesson = attempt.lesson
    return {step.id: step for step in lesson.steps} if lesson else {}
