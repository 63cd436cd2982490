"""The sandbox in which a lesson begins."""

from playground.cluster.api.store import SETUP
from playground.cluster.clock import SECOND_MS
from playground.cluster.cluster import DEFAULT_NODES, Cluster
from playground.course.lesson import Lesson
from playground.insight.why_command import why_command
from playground.limits import DEFAULT_LIMITS, Limits
from playground.sandbox.containers.shell import simulated
from playground.sandbox.inputs import Line
from playground.sandbox.outcome import Outcome
from playground.sandbox.sandbox import Sandbox

_SETTLING_MS = 10 * SECOND_MS
_CONTINUATION_PROMPT = "> "


class CommandError(Exception):
    """One of a lesson's own commands did not do what the lesson relies on."""


class SetupError(CommandError):
    def __init__(self, message: str, index: int) -> None:
        super().__init__(message, index)
        self.index = index

    def __str__(self) -> str:
        return str(self.args[0])


def start_sandbox(lesson: Lesson | None, *, seed: int, now_ms: int, limits: Limits = DEFAULT_LIMITS) -> Sandbox:
    """Without a lesson, the free sandbox. Set-up takes time, so the clock may end later than `now_ms`."""
    nodes = lesson.cluster.nodes if lesson else DEFAULT_NODES
    runtime = simulated([image.model_dump(exclude_defaults=True) for image in lesson.images] if lesson else ())
    cluster = Cluster.new(nodes, seed=seed, now_ms=now_ms, system_pods=True, limits=limits, runtime=runtime)
    sandbox = Sandbox.new(cluster, lesson.files if lesson else {})
    if lesson and lesson.cluster.setup:
        for index, command in enumerate(lesson.cluster.setup):
            try:
                run_command(sandbox, command, SETUP)
            except CommandError as error:
                raise SetupError(str(error), index) from None
        sandbox.advance_to(sandbox.cluster.now_ms + _SETTLING_MS)
        sandbox.history.clear()
    return sandbox


def run_command(sandbox: Sandbox, command: str, command_id: str, status: int = 0, *, fixes: bool = True) -> Outcome:
    """Run a command that must end by itself, with the given exit status."""
    commands = {"why": why_command(with_fixes=fixes)}
    outcome = sandbox.run(sandbox.cluster.now_ms, Line(command), command_id, commands=commands)
    if sandbox.job:
        raise CommandError("The command waits for the learner. Use one that ends by itself.")
    if sandbox.prompt == _CONTINUATION_PROMPT:
        raise CommandError("The command is incomplete. Close its quotes, brackets and here-documents.")
    if outcome.status != status:
        raise CommandError(f"The command exits with {outcome.status}, not {status}. {quote_output(outcome)}")
    return outcome


def quote_output(outcome: Outcome) -> str:
    lines = (outcome.stdout + outcome.stderr).splitlines()
    if not lines:
        return "It printed nothing."
    return "It printed:" + "".join(f"\n    {line[:300]}" for line in lines[:20])
