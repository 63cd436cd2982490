"""Playing a lesson as a learner would, to see that it does what it says."""

from collections.abc import Iterator
from typing import NamedTuple

from playground.cluster.clock import SECOND_MS
from playground.cluster.cluster import Cluster
from playground.course.document import Location
from playground.course.goals import check_goal
from playground.course.lesson import Lesson
from playground.course.spec import Command, Step
from playground.course.start import CommandError, SetupError, quote_output, run_command, start_sandbox

_START_MS = 1_767_225_600_000
_GOAL_PATIENCE_MS = 10 * SECOND_MS


class Learner(NamedTuple):
    seed: int
    pause_ms: int
    """The time between one command and the next."""

    def __str__(self) -> str:
        return f"seed {self.seed}, {self.pause_ms / SECOND_MS:g} s between commands"


class Failure(NamedTuple):
    location: Location
    message: str


def play(lesson: Lesson, learner: Learner) -> list[Failure]:
    """The failures, up to the first command that fails: what follows depends on it."""
    try:
        return list(_Play(lesson, learner).failures())
    except SetupError as error:
        return [Failure(("cluster", "setup", error.index), str(error))]


class _Play:
    def __init__(self, lesson: Lesson, learner: Learner) -> None:
        self.steps = lesson.steps
        self.fixes = lesson.fixes
        self.pause_ms = learner.pause_ms
        self.sandbox = start_sandbox(lesson, seed=learner.seed, now_ms=_START_MS)
        self.cluster = self.sandbox.cluster
        self.unticked: dict[Location, Step] = {}

    def failures(self) -> Iterator[Failure]:
        met_at_start = {step.id for step in self.steps if _is_met(step, self.cluster)}
        for index, step in enumerate(self.steps):
            at: Location = ("steps", index)
            if step.id in met_at_start or _is_met(step, self.cluster):
                when = "in a fresh sandbox" if step.id in met_at_start else "before the step begins"
                yield Failure((*at, "goals"), f"The goals are already met {when}. Add one that this step brings about.")
            if step.goals:
                self.unticked[at] = step
            commands: dict[Location, Command] = {(*at, "commands", name): each for name, each in step.commands.items()}
            commands |= {(*at, "solution", number): Command(run=text) for number, text in enumerate(step.solution)}
            for location, command in commands.items():
                if location == (*at, "solution", 0) and step.commands and _is_met(step, self._later()):
                    yield Failure(location, "The shown commands already meet the goals. Add one for the task.")
                try:
                    self._run(command, ".".join(map(str, location)))
                except CommandError as error:
                    yield Failure(location, str(error))
                    return
                self._tick(at)
            if not _is_met(step, self.cluster) and (unmet := list(_unmet(step, at, self._later()))):
                self.unticked.pop(at, None)
                yield from unmet
        last = self._later()
        for at, step in self.unticked.items():
            if not _is_met(step, last):
                message = "A later step undoes the goals before they are met. End this one with `kubectl wait`."
                yield Failure((*at, "goals"), message)

    def _tick(self, on_show: Location) -> None:
        """As on the page: the step on show and the first unfinished one are finished once their goals are met."""
        for at in list(self.unticked):
            if at in (on_show, next(iter(self.unticked))) and _is_met(self.unticked[at], self.cluster):
                del self.unticked[at]

    def _run(self, command: Command, command_id: str) -> None:
        outcome = run_command(self.sandbox, command.run, command_id, command.exit, fixes=self.fixes)
        output = _squeeze(f"{outcome.stdout}\n{outcome.stderr}")
        for text in command.prints:
            if _squeeze(text) not in output:
                raise CommandError(f'The command does not print "{text}". {quote_output(outcome)}')
        for text in command.omits:
            if _squeeze(text) in output:
                raise CommandError(f'The command prints "{text}", and must not. {quote_output(outcome)}')
        self.sandbox.advance_to(self.cluster.now_ms + self.pause_ms)

    def _later(self) -> Cluster:
        """The cluster as a learner would see it who waited for the tick. This learner does not wait."""
        cluster = self.cluster.copy()
        cluster.advance_to(cluster.now_ms + _GOAL_PATIENCE_MS)
        return cluster


def _is_met(step: Step, cluster: Cluster) -> bool:
    return bool(step.goals) and all(check_goal(goal, cluster).met for goal in step.goals)


def _unmet(step: Step, at: Location, cluster: Cluster) -> Iterator[Failure]:
    for index, goal in enumerate(step.goals):
        verdict = check_goal(goal, cluster)
        if not verdict.met:
            message = f'The goal "{goal.id}" is not met after the step (now: {verdict.found % verdict.values}).'
            yield Failure((*at, "goals", index), f"{message} Mend the goal, the commands or the solution.")


def _squeeze(text: str) -> str:
    """The width of a column depends on generated names and ages."""
    return " ".join(text.split())
