"""Moves a terminal's background jobs forward, a step of their scripts at a time."""

import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import cast

from playground.cluster.cluster import Cluster
from playground.host.bash import syntax
from playground.host.bash.computing import Meter
from playground.host.bash.mending.expansions import STARTED
from playground.host.bash.shell_state import ShellState
from playground.host.bash.stack import on_own_stack
from playground.host.output import OUTPUT, Chunk, Printed, Stream
from playground.host.processes.compiler import WORDS, ScriptStep, compile_script
from playground.host.shell import GIVEN
from playground.host.shell_call import ShellCall
from playground.host.stops import LimitReached, Stop
from playground.machinery.clock import SECOND_MS
from playground.machinery.dice import Dice
from playground.programs.background_jobs import Background, BackgroundJob, Script, Unfinished
from playground.programs.terminal.context import Ports
from playground.programs.utilities.for_the_shell import shell_command
from playground.sandbox.recorder import FrameRecorder
from playground.sandbox.terminal.background.context import JobClock, JobContext
from playground.sandbox.terminal.background.statement import Given, execute
from playground.sandbox.waiting import NEVER_MS

STEPS_AT_ONCE = 60
"""A job that takes this many with no wait rests for a second, so that an endless loop leaves time for the rest."""
SHORTEST_WAIT_MS = 100
MAX_WAITS = 10_000
MAX_SCRIPTS = 20
UNSHOWN_PIECES = 200
_GROUPED = re.compile(r"\{ (.*)\n\} ([^\n]*)", re.DOTALL)
"""As the compiler gives a command the redirections around it."""


class JobRunner:
    def __init__(self, cluster: Cluster, background: Background, ports: Ports) -> None:
        self._cluster, self.background, self._ports = cluster, background, ports
        self.show: Callable[[Printed], None] = self.keep_for_later
        self._is_running = False

    def next_due_ms(self) -> int | None:
        return min((job.wake_ms for job in self.background.jobs if job.wake_ms is not None), default=None)

    def run_due(self, *, all_look: bool = False) -> None:
        """With `all_look`, those that watch look even if no object has changed: a pod's log may have grown."""
        for job in self.background.jobs if all_look else ():
            job.revision = job.revision and -1
        if not self._is_running and any(map(self._is_due, self.background.jobs)):
            self._is_running = True
            try:
                on_own_stack(self._run_due)
            finally:
                self._is_running = False

    def show_on(self, recorder: FrameRecorder, *, with_earlier: bool = True) -> None:
        """For the rest of an input."""
        self.show = recorder.show
        for stream, text in self.background.unshown if with_earlier else ():
            recorder.say(cast(Stream, stream), text)
        self.background.unshown.clear()

    @contextmanager
    def passing_output(self, take: Callable[[Stream, str], None]) -> Iterator[None]:
        usual, self.show = self.show, lambda printed: take(printed.chunk.stream, printed.chunk.text)
        try:
            yield
        finally:
            self.show = usual

    def keep_for_later(self, printed: Printed) -> None:
        if printed.chunk.stream in OUTPUT:
            self.background.unshown.append([printed.chunk.stream, printed.chunk.text[-4096:]])
            del self.background.unshown[:-UNSHOWN_PIECES]

    def _is_due(self, job: BackgroundJob) -> bool:
        has_news = job.revision not in (None, self._cluster.store.revision)
        return has_news or (job.wake_ms is not None and job.wake_ms <= self._cluster.now_ms)

    def _run_due(self) -> None:
        meter = Meter(self._cluster.api.limits)
        while job := next(filter(self._is_due, self.background.jobs), None):
            try:
                meter.check()
                self._walk(job)
            except Stop as stop:
                job.end(stop.status)
                self.keep_for_later(Printed(self._cluster.now_ms, Chunk("stderr", stop.message)))
            for other in self.background.jobs if job.status is not None else ():
                # It may be waiting for this one.
                other.revision = other.revision and -1

    def _walk(self, job: BackgroundJob) -> None:
        if job.wake_ms is not None and job.wake_ms <= self._cluster.now_ms:
            job.waits += 1
        if job.waits > MAX_WAITS:
            raise LimitReached(f"{MAX_WAITS} waits of one job in the background")
        job.wake_ms = job.revision = None
        for _ in range(STEPS_AT_ONCE):
            script = job.scripts[-1]
            steps = _steps_of(script.text)
            if script.at >= len(steps):
                self._leave(job)
            elif not self._take(job, script, steps[script.at]):
                return
            if job.status is not None:
                return
        job.wake_ms = self._cluster.now_ms + SECOND_MS

    def _leave(self, job: BackgroundJob) -> None:
        status = job.scripts.pop().shell.status
        if not job.scripts:
            job.end(status)
            return
        outer = job.scripts[-1]
        outer.shell = replace(outer.shell, status=status)
        _end_on_error(outer, _steps_of(outer.text)[outer.at - 1])

    def _take(self, job: BackgroundJob, script: Script, step: ScriptStep) -> bool:
        """Whether the next step follows at once."""
        status, following = script.shell.status, script.at + 1
        match step.op:
            case "run" if step.text in ("true", ":"):
                status = 0
            case "run" | "call" | "fork":
                return self._command(job, script, step)
            case "subshell":
                self._enter(job, Script(step.text, script.shell))
            case "for":
                if (words := self._words(job, script, step.text.removeprefix(WORDS))) is None:
                    return False
                script.items[str(following)], status = words[::-1], 0
            case "next" if items := script.items[str(script.at)]:
                name = f"declare -- {step.text}="
                others = [line for line in script.shell.declarations if not line.startswith(name)]
                script.shell = replace(script.shell, declarations=[*others, name + shlex.quote(items.pop())])
            case "not" | "ok":
                status = int(step.op == "not" and not status)
            case "if_ok" | "if_failed" if (step.op == "if_ok") == bool(status):
                pass
            case _:
                following = step.target
        script.at, script.shell = following, replace(script.shell, status=status)
        return True

    def _command(self, job: BackgroundJob, script: Script, step: ScriptStep) -> bool:
        text = step.text.replace(f"{WORDS} ", "", 1) if step.op == "call" else step.text
        if step.op == "fork":
            text = f"{text} &"
        elif not job.unfinished and (inner := self._script_run_by(job, script, text)):
            self._enter(job, inner)
            script.at += 1
            return True
        if not self._execute(job, script, text):
            return False
        script.at += 1
        _end_on_error(script, step)
        return True

    def _script_run_by(self, job: BackgroundJob, script: Script, text: str) -> Script | None:
        """A script is entered, so that its loops are not run again from their start at each wait."""
        grouped = _GROUPED.fullmatch(text)
        command, around = grouped.groups() if grouped else (text, "")
        command = command.removeprefix("nohup ")
        head = syntax.head_of(command, {})
        if not head or not command.startswith(head.name) or re.search(r"[|<`]|\$\(", head.tail):
            return None
        words, redirections = command.removesuffix(head.tail), f"{head.tail} {around}".strip()
        found: list[Script] = []

        def notice(call: ShellCall[JobContext]) -> int:
            if started := shell_command(call, call.args):
                shell, body, arguments = started
                options = [f"-{letter}" for letter in "eu" if any(re.match(rf"-\w*{letter}", it) for it in shell)]
                declarations = [
                    f"{STARTED}={call.now_ms // SECOND_MS}",
                    shlex.join(["set", "--", *arguments[1:]]),
                ]
                place = script.shell.machine, script.shell.uid
                found.append(Script(body, ShellState(call.files.cwd, 0, options, {}, call.env, declarations, *place)))
            return 0

        if re.search(r"^(ba)?sh$|/", head.name) and not re.search(r"`|\$\(", re.sub(r"'[^']*'", "", words)):
            self._execute(job, script, f"{GIVEN} {words}", notice)
        return replace(found[0], text=f"{{ {found[0].text}\n}} {redirections}") if found else None

    def _words(self, job: BackgroundJob, script: Script, text: str) -> list[str] | None:
        words: list[str] = []

        def notice(call: ShellCall[JobContext]) -> int:
            words.extend(call.args)
            return 0

        return words if self._execute(job, script, f"{GIVEN} {text}", notice) else None

    @staticmethod
    def _enter(job: BackgroundJob, script: Script) -> None:
        if len(job.scripts) == MAX_SCRIPTS:
            raise LimitReached(f"{MAX_SCRIPTS} scripts inside one another")
        job.scripts.append(script)

    def _execute(self, job: BackgroundJob, script: Script, text: str, given: Given | None = None) -> bool:
        """Whether the statement has ended."""
        cluster, is_new = self._cluster, job.unfinished is None
        job.unfinished = unfinished = job.unfinished or Unfinished(cluster.now_ms)
        clock, dice = JobClock(cluster, unfinished.started_ms), Dice(~cluster.dice.seed + job.pid, job.rolls)
        context = JobContext(cluster, job.command_id, clock, dice, [], ports=self._ports, unfinished=unfinished)
        context.background, context.job_pid = self.background, job.pid
        ended = execute(text, script.shell, context, self.show, given)
        if job.status is not None:  # It has killed itself.
            return False
        if ended is None:
            earliest_ms = cluster.now_ms + (SHORTEST_WAIT_MS if is_new else 1)
            job.wake_ms = None if clock.wake_ms == NEVER_MS else max(clock.wake_ms, earliest_ms)
            job.revision = cluster.store.revision if clock.watches_cluster else None
            return False
        job.unfinished, job.rolls, script.shell = None, dice.rolls, ended.shell
        if ended.has_exited:
            script.at = len(_steps_of(script.text))
        return True


def _end_on_error(script: Script, step: ScriptStep) -> None:
    if script.shell.status and not step.is_test and "-e" in script.shell.options:
        script.at = len(_steps_of(script.text))


def _steps_of(text: str) -> Sequence[ScriptStep]:
    """A trap lasts only as long as its statement, so a script that has one is a single step."""
    return [ScriptStep("run", f"({text}\n)")] if re.search(r"\btrap ", text) else compile_script(text)
