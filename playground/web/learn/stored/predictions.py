"""Opens a prediction's explanation once the learner has run the command that shows the answer."""

from playground.course.format.rendering import CommandBlock
from playground.web.learn.models import Attempt
from playground.web.learn.stored.lessons import page_of


def is_revealed_by(attempt: Attempt, typed: str) -> bool:
    """Whether the learner has predicted, and has now run the command that the prediction is about."""
    lesson, step_id = attempt.lesson, attempt.step_id
    if not lesson or step_id not in attempt.predictions or step_id in attempt.revealed_steps:
        return False
    step = next(step for step in page_of(lesson, "en").steps if step.id == step_id)
    commands = [block.text for block in step.blocks if isinstance(block, CommandBlock)]
    return bool(commands) and _words(commands[-1].strip().splitlines()[-1]) <= _words(typed)


def _words(command: str) -> set[str]:
    """People type a command with their own spaces, quotes and order of flags, and with kubectl's short names."""
    for mark in "'\"=;":
        command = command.replace(mark, " ")
    return {_LONG.get(word, word.removesuffix("s")) for word in command.replace(" -o", " -o ").split()}


_LONG = {"k": "kubectl", "po": "pod", "no": "node", "deploy": "deployment", "svc": "service", "rs": "replicaset"}
