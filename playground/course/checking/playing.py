"""Playing a lesson as a learner would, to see that it does what it says."""

from collections.abc import Iterator
from typing import NamedTuple

from playground.course.format.document import Location
from playground.course.format.lesson import Lesson
from playground.course.format.spec import ShownCommand, Step
from playground.course.grading.grader import PassedTrials, are_met, grade, recognise
from playground.course.grading.safeguards import breaches
from playground.course.running import rehearsal
from playground.course.running.rehearsal import GOAL_PATIENCE_MS, START_MS
from playground.course.running.start import LessonCommandError, SetupError, quote_output, run_command, start_sandbox
from playground.course.running.watches import begin_step
from playground.machinery.clock import SECOND_MS
from playground.sandbox.sandbox import Sandbox


class Pace(NamedTuple):
    seed: int
    pause_ms: int
    """The time between one command and the next."""

    def __str__(self) -> str:
        return f"seed {self.seed}, {self.pause_ms / SECOND_MS:g} s between commands"


class Flaw(NamedTuple):
    location: Location
    message: str


class _Stopped(Exception):
    def __init__(self, failure: Flaw) -> None:
        self.failure = failure


def play(lesson: Lesson, learner: Pace) -> list[Flaw]:
    """What is wrong with the lesson, up to the first command that fails, since the later ones depend on it."""
    try:
        return list(_Play(lesson, learner).failures())
    except SetupError as error:
        return [Flaw(("cluster", "setup", error.index), str(error))]


class _Play:
    def __init__(self, lesson: Lesson, learner: Pace) -> None:
        self.lesson = lesson
        self.steps = lesson.steps
        self.fixes = lesson.fixes
        self.pause_ms = learner.pause_ms
        self.sandbox = start_sandbox(lesson, seed=learner.seed, now_ms=START_MS)
        self.passed = PassedTrials()
        self.unticked: dict[Location, Step] = {}

    def failures(self) -> Iterator[Flaw]:
        met_at_start = {step.id for step in self.steps if is_met(step, self.sandbox, self.passed)}
        for index, step in enumerate(self.steps):
            at: Location = ("steps", index)
            if step.id in met_at_start or is_met(step, self.sandbox, self.passed):
                when = "in a fresh sandbox" if step.id in met_at_start else "before the step begins"
                yield Flaw((*at, "goals"), f"The goals are already met {when}. Add one that this step brings about.")
            begin_step(self.lesson, self.sandbox, step.id)
            if step.goals:
                self.unticked[at] = step
            try:
                output = self._run_all({(*at, "commands", name): each for name, each in step.commands.items()}, at)
                yield from self._prediction(step, at, output)
                if step.solution:
                    yield from self._task(step, at)
            except _Stopped as stopped:
                yield stopped.failure
                return
            if not is_met(step, self.sandbox, self.passed) and (unmet := list(_unmet(step, at, self._later()))):
                self.unticked.pop(at, None)
                yield from unmet
        last = self._later()
        for at, step in self.unticked.items():
            if not is_met(step, last):
                message = "A later step undoes the goals before they are met. End this one with `kubectl wait`."
                yield Flaw((*at, "goals"), message)

    def _run_all(self, commands: dict[Location, ShownCommand], on_show: Location) -> str:
        output = ""
        for location, command in commands.items():
            output += " " + self._run(self.sandbox, command, location)
            self._tick(on_show)
        return output

    def _prediction(self, step: Step, at: Location, output: str) -> Iterator[Flaw]:
        if not (prediction := step.prediction):
            return
        if prediction.probe:
            outcome = self._later().run_script(prediction.probe)
            output = _squeeze(f"{outcome.stdout}\n{outcome.stderr}")
        true = [choice for choice, text in prediction.choices.items() if _squeeze(text) in output]
        if true != [prediction.answer]:
            found = " and ".join(f'"{choice}"' for choice in true) or "no choice"
            message = f'The answer is "{prediction.answer}", but the output fits {found}. It was: {output[:600]}'
            yield Flaw((*at, "prediction", "answer"), message)

    def _task(self, step: Step, at: Location) -> Iterator[Flaw]:
        untouched = self._later()
        if step.commands and is_met(step, untouched):
            yield Flaw((*at, "solution", 0), "The shown commands already meet the goals. Add one for the task.")
        if early := recognise(step, untouched):
            yield Flaw((*at, "wrong"), f'"{early}" is recognised before the learner has tried. Narrow its "when".')
        for index, attempt in enumerate(step.wrong):
            tried = self._tried(attempt.run, (*at, "wrong", index, "run"), is_wrong=True)
            if is_solved(self.lesson, step, tried):
                yield Flaw((*at, "wrong", index), "This attempt meets the goals. Tighten them, or remove it.")
            elif (recognised := recognise(step, tried)) != attempt.id:
                instead = f'gets the reply to "{recognised}"' if recognised else "is not recognised"
                yield Flaw((*at, "wrong", index, "when"), f'This attempt {instead}. Mend "when".')
        if step.other_solution:
            other = self._tried(step.other_solution, (*at, "other_solution"))
            if not is_met(step, other):
                yield Flaw((*at, "other_solution"), "The other solution does not meet the goals. Mend it, or them.")
            yield from self._breach(step, other, (*at, "other_solution"))
        self._run_all({(*at, "solution", n): ShownCommand(run=text) for n, text in enumerate(step.solution)}, at)
        yield from self._breach(step, self._later(), (*at, "solution"))

    def _breach(self, step: Step, solved: Sandbox, at: Location) -> Iterator[Flaw]:
        """Only a solution whose effect depends on chance can break a safeguard."""
        if breach := next(breaches(self.lesson, step, solved.cluster), None):
            mend = 'Make it do the same under every seed, or name the object under "fair".'
            yield Flaw(at, f"This solution breaks what it elsewhere leaves alone: {breach.worded()} {mend}")

    def _tried(self, commands: list[str], at: Location, *, is_wrong: bool = False) -> Sandbox:
        """A copy, some time after these commands have run. Those of a wrong attempt may fail."""
        copy = self.sandbox.copy()
        for number, text in enumerate(commands):
            if is_wrong:
                rehearsal.attempt(copy, text)
            else:
                self._run(copy, ShownCommand(run=text), (*at, number))
        copy.advance_to(copy.cluster.now_ms + GOAL_PATIENCE_MS)
        return copy

    def _tick(self, on_show: Location) -> None:
        """As on the page: the step on show and the first unfinished one are finished once their goals are met."""
        for at in list(self.unticked):
            if at in (on_show, next(iter(self.unticked))) and is_met(self.unticked[at], self.sandbox, self.passed):
                del self.unticked[at]

    def _run(self, sandbox: Sandbox, command: ShownCommand, at: Location) -> str:
        try:
            outcome = run_command(sandbox, command.run, ".".join(map(str, at)), command.exit, fixes=self.fixes)
        except LessonCommandError as error:
            raise _Stopped(Flaw(at, str(error))) from None
        output = _squeeze(f"{outcome.stdout}\n{outcome.stderr}")
        for text in command.prints:
            if _squeeze(text) not in output:
                raise _Stopped(Flaw(at, f'The command does not print "{text}". {quote_output(outcome)}'))
        for text in command.omits:
            if _squeeze(text) in output:
                raise _Stopped(Flaw(at, f'The command prints "{text}", and must not. {quote_output(outcome)}'))
        sandbox.advance_to(sandbox.cluster.now_ms + self.pause_ms)
        return output

    def _later(self) -> Sandbox:
        """A copy, after the time that goals get to come true. The sandbox itself does not wait."""
        return self._tried([], ())


def is_met(step: Step, sandbox: Sandbox, passed: PassedTrials | None = None) -> bool:
    return bool(step.goals) and are_met(step.goals, sandbox, passed)


def is_solved(lesson: Lesson, step: Step, sandbox: Sandbox) -> bool:
    """As a learner is graded: the goals are met, and nothing is broken."""
    return not any(breaches(lesson, step, sandbox.cluster)) and is_met(step, sandbox)


def _unmet(step: Step, at: Location, sandbox: Sandbox) -> Iterator[Flaw]:
    for index, goal in enumerate(step.goals):
        verdict = grade(goal, sandbox)
        if not verdict.met:
            occasion = verdict.occasion.worded() if verdict.occasion else "now"
            message = f'The goal "{goal.id}" is not met after the step ({occasion}: {verdict.found % verdict.values}).'
            yield Flaw((*at, "goals", index), f"{message} Mend the goal, the commands or the solution.")


def _squeeze(text: str) -> str:
    """Collapses white space, since the width of a column depends on generated names and ages."""
    return " ".join(text.split())
