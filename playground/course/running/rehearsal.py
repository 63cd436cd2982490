"""A lesson played up to one of its tasks, and that task solved. Safeguards and checks start from these states."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from playground.cluster.cluster import Cluster
from playground.course.format.lesson import Lesson
from playground.course.running.start import run_command, start_sandbox
from playground.course.running.watches import begin_step
from playground.machinery.clock import SECOND_MS
from playground.sandbox.inputs import Interrupt, Line
from playground.sandbox.sandbox import Sandbox

START_MS = 1_767_225_600_000
GOAL_PATIENCE_MS = 10 * SECOND_MS
PAUSE_MS = 3 * SECOND_MS
_SEED = 2
_MAY_LOG_IN = re.compile(r"\b(ssh|sudo|su)\b")


class Rehearsal(NamedTuple):
    """Nothing in it may be changed: work on copies."""

    earlier: list[Cluster]
    """The start, and the cluster after each command up to the task."""
    begun: Sandbox
    """As the task begins."""
    before: Sandbox
    """After the task's own shown commands."""
    solved: list[Sandbox]
    """After the solution, and after the other one if there is one."""


_last: dict[tuple[str, int], Rehearsal] = {}


def rehearse(lesson: Lesson, step_index: int, after_command: Callable[[], None] = lambda: None) -> Rehearsal:
    """Raises `LessonCommandError` if a command fails.

    The last rehearsal is cached, since a task's checks run in a row.
    """
    key = lesson.digest, step_index
    if key not in _last:
        _last.clear()
        _last[key] = _play(lesson, step_index, after_command)
    return _last[key]


def _play(lesson: Lesson, step_index: int, after_command: Callable[[], None]) -> Rehearsal:
    def run(sandbox: Sandbox, text: str, status: int = 0) -> None:
        run_command(sandbox, text, "rehearsal", status, fixes=lesson.fixes)
        sandbox.advance_to(sandbox.cluster.now_ms + PAUSE_MS)
        after_command()

    def solve(commands: Sequence[str]) -> Sandbox:
        copy = sandbox.copy()
        for text in commands:
            run(copy, text)
        copy.advance_to(copy.cluster.now_ms + GOAL_PATIENCE_MS)
        return copy

    sandbox = start_sandbox(lesson, seed=_SEED, now_ms=START_MS)
    after_command()
    earlier = [sandbox.cluster.copy()]
    for index, step in enumerate(lesson.steps[: step_index + 1]):
        begin_step(lesson, sandbox, step.id, frozenset(it.id for it in lesson.steps[:index]))
        begun = sandbox.copy()
        for command in step.commands.values():
            run(sandbox, command.run, command.exit)
            earlier.append(sandbox.cluster.copy())
        if index < step_index and step.solution:
            if step.other_solution:
                earlier.append(solve(step.other_solution).cluster)
            sandbox = solve(step.solution)
            earlier.append(sandbox.cluster.copy())
    task = lesson.steps[step_index]
    return Rehearsal(earlier, begun, sandbox, [solve(it) for it in (task.solution, task.other_solution) if it])


def attempt(sandbox: Sandbox, command: str, command_id: str = "") -> None:
    """Runs a command that may fail or wait. Only with a terminal does a login stay open for the next command."""
    if not _MAY_LOG_IN.search(command):
        sandbox.run_script(command, command_id)
        return
    sandbox.run(sandbox.cluster.now_ms, Line(command), command_id)
    if not sandbox.terminal().is_idle:
        sandbox.run(sandbox.cluster.now_ms, Interrupt(), command_id)


def after(sandbox: Sandbox, commands: Sequence[str], then_ms: int = 0) -> Sandbox:
    """A copy, on which the commands have run whether or not they fail, and `then_ms` more has passed."""
    copy = sandbox.copy()
    for command in commands:
        attempt(copy, command)
        copy.advance_to(copy.cluster.now_ms + PAUSE_MS)
    copy.advance_to(copy.cluster.now_ms + then_ms)
    return copy
