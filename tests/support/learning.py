"""Playing a task as the page does, with no server."""

import copy
import json
import shlex
from functools import cache

from playground.course.format.lesson import Lesson
from playground.course.grading.progress import ProgressChecker
from playground.course.running.start import run_command, start_sandbox
from playground.course.running.watches import begin_step
from playground.sandbox.inputs import Line
from tests.support.course import LESSONS

NOW_MS = 1_800_000_000_000


def patch(name, kind="deployment", **pod_spec):
    return f"kubectl patch {kind} {name} -p {shlex.quote(json.dumps({'spec': {'template': {'spec': pod_spec}}}))}"


def lesson_of(setup, *steps, **more):
    """The last step is the task."""
    steps = [{"id": f"step-{number}"} | step for number, step in enumerate(steps, 1)]
    return Lesson(format=1, minutes=1, cluster={"setup": setup}, steps=steps, slug="task", texts={}, **more)


class Learner:
    """Has followed the lesson up to its last step, under another seed and at another time than any check uses."""

    def __init__(self, lesson, seed=17):
        self.lesson, self.step = lesson, lesson.steps[-1]
        self.sandbox = start_sandbox(lesson, seed=seed, now_ms=NOW_MS)
        self._checker = ProgressChecker(self.sandbox)
        self.finished = frozenset(step.id for step in lesson.steps[:-1])
        for step in lesson.steps:
            for command in step.commands.values():
                run_command(self.sandbox, command.run, step.id, command.exit)
            for command in step.solution if step is not self.step else ():
                run_command(self.sandbox, command, step.id)
        self.wait()

    def copy(self):
        other = copy.copy(self)
        other.sandbox = self.sandbox.copy()
        other._checker = ProgressChecker(other.sandbox)
        return other

    @property
    def is_done(self):
        return self.step.id in self.finished

    def types(self, *commands):
        """The goals are checked at every frame. The last command must succeed, so that a typo fails no cheat."""
        for command in commands:
            begin_step(self.lesson, self.sandbox, self.step.id, self.finished)
            outcome = self.sandbox.run(self.sandbox.cluster.now_ms, Line(command), "typed", observe=self._look)
            self.wait([2])
        assert outcome.status == 0, outcome.stderr
        return self.wait()

    def wait(self, seconds=(3, 10, 40)):
        for each in seconds:
            self.sandbox.advance_to(self.sandbox.cluster.now_ms + 1000 * each)
            self._look(self.sandbox)
        return self

    def _look(self, sandbox):
        self.progress = self._checker.check(self.lesson, self.step.id, self.finished)
        self.finished = self.progress.finished


def learner_in(slug):
    """At the last task of a built-in lesson. The way there is played once."""
    return _first_learner_in(slug).copy()


@cache
def _first_learner_in(slug):
    return Learner(LESSONS[slug])
