"""Turns what an author did on a bench into commands, and checks them by a replay with other seeds."""

import math
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from playground.cluster.apiserver.request import SETUP
from playground.course.format.lesson import Lesson
from playground.course.running.rehearsal import START_MS
from playground.course.running.start import LessonCommandError, run_command, start_sandbox
from playground.engine.studio.commands import tolerating_failure
from playground.engine.studio.likeness import differences, files_of
from playground.engine.studio.recording import SETTLING_MS, Action, JournalInput, changing_ms, record
from playground.host.users import HOME
from playground.limits import Limits
from playground.machinery.clock import SECOND_MS
from playground.messages import N_, Message
from playground.programs.jobs import Editor, Watch
from playground.sandbox.sandbox import Sandbox

SEEDS = (1, 2)
TIDYING_SECONDS = 3
MOST_NAMED = 5
FAILS = N_("Played again in a new cluster, `%(command)s` fails. Mend it or remove it. %(reason)s")
DIFFERS = N_("Played again in a new cluster, the commands give another result for `%(names)s`. Look them over.")
IS_BUSY = N_("The terminal is still waiting for you. Close the editor, or finish or cancel the command.")
_SHOWABLE = re.compile(r"(\w[\w.-]{0,99}/){0,8}\w[\w.-]{0,99}")


@dataclass(frozen=True)
class Bench:
    """An author's sandbox: its start, its journal and its present state."""

    lesson: Lesson
    start_ms: int
    journal: list[JournalInput]
    parts: dict[str, bytes]
    now_ms: int
    limits: Limits


class Capture(NamedTuple):
    commands: list[str]
    files: dict[str, str]
    """All the starting files."""
    remarks: list[Message]


class Replay(NamedTuple):
    sandbox: Sandbox | None
    failure: Message | None


@dataclass(frozen=True)
class _Script:
    actions: list[Action]
    files: dict[str, str]

    @property
    def commands(self) -> list[str]:
        commands = []
        for action in self.actions:
            if action.wait_ms:
                commands.append(f"sleep {math.ceil(action.wait_ms / SECOND_MS)}")
            if action.command:
                commands.append(tolerating_failure(action.command) if action.has_failed else action.command)
        return commands


def capture(bench: Bench, is_start: bool, may_add_files: bool) -> Capture:
    actual = Sandbox.load(bench.parts, bench.limits)
    actual.advance_to(max(bench.now_ms, actual.cluster.now_ms) + SETTLING_MS)
    if not all(terminal.is_idle or isinstance(terminal.job, Watch) for terminal in actual.terminals.values()):
        return Capture([], bench.lesson.files, [Message(IS_BUSY)])
    recording = record(bench.lesson, actual.cluster.dice.seed, bench.start_ms, bench.journal, bench.limits)
    script = _Script(recording.actions, bench.lesson.files)
    if not script.actions:
        return Capture([], script.files, recording.remarks)
    if (wait_ms := changing_ms(actual, recording.ended_ms)) > SETTLING_MS:
        script.actions.append(Action("", frozenset(), wait_ms=wait_ms))
    if is_start and actual.terminal().first_shell.cwd != HOME:
        script.actions.append(Action("cd", frozenset({"shell"})))

    def flaw(candidate: _Script) -> Message | None:
        return _flaw(bench, candidate, actual, is_start)

    tidyings: list[Callable[[_Script], _Script]] = [_without_waits]
    tidyings += [partial(_without, unwanted=action.command) for action in script.actions if action.has_failed]
    if may_add_files:
        tidyings.append(lambda it: _with_files(it, bench, actual))
    tidyings += [partial(_without_waits, only=index) for index in range(len(script.actions))]
    found, until = flaw(script), time.process_time() + TIDYING_SECONDS
    for tidy in tidyings:
        if (tidier := tidy(script)) != script and time.process_time() < until:
            left = flaw(tidier)
            if left is None or (left == found and left.text == DIFFERS):
                script, found = tidier, left
    # A failing command needs no remark here: the page checks for one each time it is shown.
    difference = [found] if found and found.text == DIFFERS else []
    return Capture(script.commands, script.files, [*recording.remarks, *difference])


def has_changes(bench: Bench) -> bool:
    actual = Sandbox.load(bench.parts, bench.limits)
    recording = record(bench.lesson, actual.cluster.dice.seed, bench.start_ms, bench.journal, bench.limits)
    is_editing = any(isinstance(terminal.job, Editor) for terminal in actual.terminals.values())
    return bool(recording.actions or recording.remarks) or is_editing


def replay(start: Lesson, solution: list[str], limits: Limits, seed: int = SEEDS[0]) -> Replay:
    """The start's set-up, then the solution with no pause, then some time to settle."""
    bare = with_start(start, [], start.files)
    sandbox = start_sandbox(bare, seed=seed, now_ms=START_MS, limits=limits)
    for commands, command_id in ((start.cluster.setup, SETUP), (solution, "replay")):
        for command in commands:
            try:
                run_command(sandbox, command, command_id)
            except LessonCommandError as error:
                return Replay(None, Message(FAILS, {"command": command.partition("\n")[0], "reason": str(error)}))
        if commands:
            sandbox.advance_to(sandbox.cluster.now_ms + SETTLING_MS)
    return Replay(sandbox, None)


def with_start(lesson: Lesson, setup: list[str], files: dict[str, str]) -> Lesson:
    cluster = lesson.cluster.model_copy(update={"setup": setup})
    return Lesson.model_validate(
        {name: getattr(lesson, name) for name in Lesson.model_fields} | {"cluster": cluster, "files": files}
    )


def _flaw(bench: Bench, script: _Script, actual: Sandbox, is_start: bool) -> Message | None:
    start, solution = bench.lesson, script.commands
    if is_start:
        start, solution = with_start(start, [*start.cluster.setup, *solution], script.files), []
    for seed in SEEDS:
        sandbox, failure = replay(start, solution, bench.limits, seed)
        if sandbox is None:
            return failure
        if names := differences(actual, sandbox):
            return Message(DIFFERS, {"names": ", ".join(names[:MOST_NAMED])})
    return None


def _without_waits(script: _Script, only: int | None = None) -> _Script:
    actions = [replace(it, wait_ms=0) if only in (None, index) else it for index, it in enumerate(script.actions)]
    return replace(script, actions=actions)


def _without(script: _Script, unwanted: str) -> _Script:
    """Without the failed runs of this command."""
    return replace(script, actions=[it for it in script.actions if not (it.has_failed and it.command == unwanted)])


def _with_files(script: _Script, bench: Bench, actual: Sandbox) -> _Script:
    """Replaces the commands that wrote files by the files themselves, so that the lesson can show them."""
    start = replay(bench.lesson, [], bench.limits).sandbox
    before = files_of(start.cluster.machines.first) if start else {}
    files = {
        name: file.text
        for name, file in files_of(actual.cluster.machines.first).items()
        if file.kind == "file" and _SHOWABLE.fullmatch(name) and (name in script.files or before.get(name) != file)
    }
    return _Script([action for action in script.actions if action.changes != {"files"}], files)
