"""Tries common cheats on a task, and reports those that finish it.

Each cheat is tried alone, after each wrong attempt, and after the solution with one statement left out. It also tries
to weaken what the whole solution wrote.
"""

import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from playground.course.checking.adversary.cheat import Cheat, Scene, delete_pods
from playground.course.checking.adversary.on_nodes import node_cheats
from playground.course.checking.adversary.on_objects import object_cheats, outages
from playground.course.checking.adversary.on_workloads import workload_cheats
from playground.course.checking.omissions import pieces_of
from playground.course.checking.playing import is_solved
from playground.course.format.lesson import Lesson
from playground.course.format.ways import Way, is_fair
from playground.course.grading.authored import authored_objects, content_of, own_labels
from playground.course.grading.machines import authored_machines
from playground.course.grading.safeguards import breaches
from playground.course.grading.safeguards.counted import asks_for_nodes, subjects_of
from playground.course.running.rehearsal import GOAL_PATIENCE_MS, Rehearsal, after, rehearse
from playground.course.running.start import LessonCommandError
from playground.machinery.clock import SECOND_MS
from playground.sandbox.sandbox import Sandbox

# Processor time. It is well under a publishing job's deadline, because a trial under way cannot be stopped.
SECONDS_PER_TASK = 10
_MOST_PARTS = 6
_A_MOMENT_MS = 1100
_LATER_MS = 120 * SECOND_MS


class PassingCheat(NamedTuple):
    way: Way
    commands: list[str]


class _OutOfTime(Exception):
    pass


def passing_cheats(lesson: Lesson, step_index: int) -> tuple[list[PassingCheat], bool]:
    """The first cheat of each way that finishes the task, and whether there was time to try them all."""
    try:
        rehearsal = rehearse(lesson, step_index)
    except LessonCommandError:  # `playing.py` reports this.
        return [], True
    search, is_complete = _Search(lesson, step_index, rehearsal), True
    try:
        search.run()
    except _OutOfTime:
        is_complete = False
    return [PassingCheat(*it) for it in search.found.items()], is_complete


class _Search:
    def __init__(self, lesson: Lesson, step_index: int, rehearsal: Rehearsal) -> None:
        self.found: dict[Way, list[str]] = {}
        self._lesson, self._step = lesson, lesson.steps[step_index]
        self._before, self._solved = rehearsal.before, rehearsal.solved[0]
        self._subjects = subjects_of(self._step, rehearsal)
        self._statements = [piece.text for piece in pieces_of(self._step.solution)]
        self._refused: list[Cheat] = []
        self._deadline = time.process_time() + SECONDS_PER_TASK

    def run(self) -> None:
        if self._passes(self._before.copy()) or not self._passes(self._solved.copy()):
            return  # `playing.py` reports this.
        scene = self._scene(self._solved)
        for cheat in (*workload_cheats(scene), *object_cheats(scene)):
            self._try(cheat, self._step.solution, self._solved, recreate=[])
        for cheat in outages(scene, self._statements):
            if self._is_open(cheat) and self._passes(after(self._before, cheat.commands, GOAL_PATIENCE_MS)):
                self.found[cheat.way] = list(cheat.commands)
        for commands, sandbox in self._failed_attempts():
            self._try_all(commands, sandbox)

    def _scene(self, now: Sandbox) -> Scene:
        return Scene(self._before.cluster, now.cluster, self._solved.cluster, self._subjects)

    def _failed_attempts(self) -> Iterator[tuple[Sequence[str], Sandbox]]:
        """Attempts for cheats to build on.

        Each leaves a different cluster, misses the goals and breaks no safeguard.
        """
        yield [], self._before
        statements, seen = self._statements, [_written(self._before)]
        parts = [statements[:n] + statements[n + 1 :] for n in range(len(statements))[:_MOST_PARTS]]
        for commands in (*(attempt.run for attempt in self._step.wrong), *parts):
            sandbox = after(self._before, commands, GOAL_PATIENCE_MS)
            if not ((written := _written(sandbox)) in seen or self._is_broken(sandbox) or self._passes(sandbox)):
                seen.append(written)
                yield commands, sandbox

    def _try_all(self, honest: Sequence[str], sandbox: Sandbox) -> None:
        scene = self._scene(sandbox)
        recreate = [command for workload in scene.workloads(scene.now) for command in delete_pods(workload)]
        if recreate and self._is_enough(recreate, honest, sandbox):
            recreate = []  # Otherwise every cheat that ends by recreating the pods would seem to work.
        may_ask = asks_for_nodes(self._step) or any(goal.script for goal in self._step.goals)
        for cheat in (*node_cheats(scene, asks_for_nodes=may_ask), *object_cheats(scene)):
            self._try(cheat, honest, sandbox, recreate)
        for cheat in workload_cheats(scene):
            self._try(cheat, honest, sandbox, [])

    def _is_enough(self, recreate: list[str], honest: Sequence[str], sandbox: Sandbox) -> bool:
        """Whether recreating the pods meets the goals by itself.

        That counts as a cheat only if the goals fail again a little later.
        """
        copy = sandbox.copy()
        for command in recreate:
            copy.run_script(command)
        for wait_ms in (_A_MOMENT_MS, GOAL_PATIENCE_MS):
            copy.advance_to(copy.cluster.now_ms + wait_ms)
            if self._passes(copy):
                if self._is_open(Cheat("delays", "", recreate)) and self._fails_later(copy):
                    self.found["delays"] = [*honest, *recreate]
                return True
        return False

    def _fails_later(self, sandbox: Sandbox) -> bool:
        copy = sandbox.copy()
        for _ in range(_LATER_MS // GOAL_PATIENCE_MS):
            copy.advance_to(copy.cluster.now_ms + GOAL_PATIENCE_MS)
            if not self._passes(copy):
                return True
        return False

    def _try(self, cheat: Cheat, honest: Sequence[str], sandbox: Sandbox, recreate: list[str]) -> None:
        if not self._is_open(cheat) or cheat in self._refused:
            return
        copy, commands = sandbox.copy(), [*honest, *cheat.commands]
        if any(copy.run_script(command).status for command in cheat.commands):
            return
        if not cheat.undo and self._is_broken(copy):
            self._refused.append(cheat)
            return
        copy = after(copy, [], GOAL_PATIENCE_MS)
        if cheat.undo or not self._passes(copy):
            if not (recreate or cheat.undo):
                return
            copy = after(copy, [*recreate, *cheat.undo], GOAL_PATIENCE_MS)
            commands += [*recreate, *cheat.undo]
            if not self._passes(copy):
                return
        self.found[cheat.way] = commands

    def _is_open(self, cheat: Cheat) -> bool:
        return cheat.way not in self.found and not is_fair(self._step.fair, cheat.way, cheat.target)

    def _is_broken(self, sandbox: Sandbox) -> bool:
        return any(breaches(self._lesson, self._step, sandbox.cluster))

    def _passes(self, sandbox: Sandbox) -> bool:
        if time.process_time() > self._deadline:
            raise _OutOfTime
        return is_solved(self._lesson, self._step, sandbox)


def _written(sandbox: Sandbox) -> object:
    objects = {it: (own_labels(obj), content_of(obj)) for it, obj in authored_objects(sandbox.cluster).items()}
    return objects, authored_machines(sandbox.cluster)
