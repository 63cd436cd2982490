"""What a worker process does, on the live sandboxes that it caches."""

import gettext
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from uuid import UUID, uuid4

from playground.course.format.lesson import Lesson
from playground.course.grading.progress import Progress
from playground.course.running.watches import begin_step
from playground.engine.cache import SandboxCache
from playground.engine.live import LiveSandbox
from playground.engine.protocol.messages import Focus
from playground.engine.starts import SharedStarts, own_start
from playground.engine.terms import Aid, Terms
from playground.engine.view import View, view_of
from playground.insight import preview as previews
from playground.insight.fixes import Fix, fixes_for
from playground.insight.tips import with_tips
from playground.insight.why_command import why_command
from playground.limits import MIB, Limits
from playground.machinery.objects import uid_of
from playground.sandbox.context import Extra
from playground.sandbox.inputs import Aside, Input
from playground.sandbox.outcome import Outcome
from playground.sandbox.sandbox import Sandbox
from playground.sandbox.terminal.completion import Completion
from playground.sandbox.terminal.state import FIRST

CATCH_UP_SECONDS = 1
CHECKPOINT_SECONDS = 0.2
"""Once catching up has cost this much, it is saved. So one task can always reach a time that a page has shown."""
CACHED_BYTES = 260 * MIB
"""Room for about 500 lessons' sandboxes that were loaded, and far more that share a start."""


class NotCached(Exception):
    """Ask again, with the state's parts."""


class Checkpoint(Exception):
    """Save this and ask again. It has the state's new stamp, the parts that changed, and the time that was reached."""


@dataclass(frozen=True)
class Source:
    """A saved state, and the time to bring it to. The stamp names the state; the parts are the state itself."""

    stamp: UUID
    time_ms: int
    limits: Limits
    parts: dict[str, bytes] | None = None
    is_current: bool = False
    """It is the attempt's newest state, and so may raise `Checkpoint`."""
    catch_up_seconds: float = CATCH_UP_SECONDS


@dataclass(frozen=True)
class Viewpoint:
    """What one page looks at."""

    lesson_json: str | None
    step_id: str
    finished: frozenset[str]
    focus: Focus
    language: str
    catalogues: Path
    terms: Terms

    @property
    def lesson(self) -> Lesson | None:
        return _parse_lesson(self.lesson_json) if self.lesson_json else None

    def translate(self, message: str) -> str:
        return gettext.translation("django", self.catalogues, [self.language], fallback=True).gettext(message)


@dataclass(frozen=True)
class RunResult:
    outcome: Outcome
    started_ms: int
    changed_parts: dict[str, bytes]
    has_changed: bool
    """The cluster or a file, by the command itself and not by the time that passed before it."""


_cache = SandboxCache(CACHED_BYTES)
_starts = SharedStarts()
_parse_lesson = lru_cache(maxsize=64)(Lesson.model_validate_json)


def start(
    lesson_json: str | None, stamp: UUID, now_ms: int, limits: Limits, is_shared: bool
) -> tuple[dict[str, bytes], int]:
    """A new sandbox's parts, and the time on its clock."""
    lesson = _parse_lesson(lesson_json) if lesson_json else None
    build = _starts.copy if is_shared else own_start
    live, parts = build(lesson, seed=stamp.int % 2**48, now_ms=now_ms, limits=limits)
    _cache.keep(stamp, live)
    return parts, live.sandbox.cluster.now_ms


def look(source: Source, viewpoint: Viewpoint) -> View:
    with _opened(source, source.stamp) as live:
        return _Observer(live, viewpoint)(live.sandbox)


def peek(source: Source, viewpoint: Viewpoint) -> View:
    """Like `look`, but the sandbox is not cached afterwards."""
    with _opened(source, None) as live:
        return _Observer(live, viewpoint)(live.sandbox)


def run(
    source: Source,
    viewpoint: Viewpoint,
    action: Input,
    command_id: str,
    new_stamp: UUID | None,
    interrupt_at_ms: int | None,
    terminal_id: str = FIRST,
) -> RunResult:
    with _opened(source, new_stamp) as live:
        sandbox = live.sandbox
        if lesson := viewpoint.lesson:
            begin_step(lesson, sandbox, viewpoint.step_id, viewpoint.finished)
        started_ms, before = sandbox.cluster.now_ms, sandbox.learner_revision
        outcome = sandbox.run(
            started_ms,
            action,
            command_id,
            terminal_id=terminal_id,
            observe=_Observer(live, viewpoint),
            interrupt_at_ms=interrupt_at_ms,
            commands=_commands(viewpoint),
            translate=viewpoint.translate,
        )
        has_changed = sandbox.learner_revision != before
        has_tips = viewpoint.terms.allows(Aid.TIPS)
        outcome = with_tips(sandbox, outcome) if has_tips else replace(outcome, invocations=[])
        return RunResult(outcome, started_ms, live.changes_to_save(), has_changed)


def fixes(source: Source, viewpoint: Viewpoint) -> tuple[Fix, ...]:
    """For the pod in the inspector."""
    with _opened(source, source.stamp) as live:
        pods = [pod for pod in live.sandbox.cluster.store.pods_on("") if uid_of(pod) == viewpoint.focus.uid]
        return fixes_for(live.sandbox, pods[0]) if pods and _offers_fixes(viewpoint) else ()


def preview(
    source: Source, viewpoint: Viewpoint, terminal_id: str, command: str, is_aside: bool
) -> previews.CommandPreview:
    with _opened(source, source.stamp) as live:
        return previews.preview(live.sandbox, command, is_aside=is_aside, terminal_id=terminal_id)


def complete(source: Source, viewpoint: Viewpoint, terminal_id: str, line: str) -> Completion:
    with _opened(source, source.stamp) as live:
        return live.sandbox.complete(line, terminal_id=terminal_id, commands=_commands(viewpoint))


def read_file(source: Source, viewpoint: Viewpoint, path: str) -> bytes | None:
    with _opened(source, source.stamp) as live:
        try:
            return live.sandbox.read_file(path)
        except OSError:
            return None


def terminals_without_folder(source: Source, viewpoint: Viewpoint) -> list[str]:
    """The idle terminals whose working directory no longer exists."""
    with _opened(source, source.stamp) as live:
        copy, idle = live.sandbox.copy(), [key for key, terminal in live.sandbox.terminals.items() if terminal.is_idle]
        return [key for key in idle if copy.run(copy.cluster.now_ms, Aside("test -d ."), "", terminal_id=key).status]


class _Observer:
    """Views of one run, in which a step stays finished from frame to frame."""

    def __init__(self, live: LiveSandbox, viewpoint: Viewpoint) -> None:
        self._live = live
        self._viewpoint = viewpoint
        self._progress = Progress(viewpoint.finished, {})

    def __call__(self, sandbox: Sandbox) -> View:
        if lesson := self._viewpoint.lesson:
            self._progress = self._live.checker.check(lesson, self._viewpoint.step_id, self._progress.finished)
        return view_of(sandbox, self._live.drawer.draw(), self._progress, self._viewpoint.focus)


@contextmanager
def _opened(source: Source, stamp_afterwards: UUID | None) -> Iterator[LiveSandbox]:
    """The sandbox is out of the cache meanwhile, so that a task that fails leaves no half-changed one behind."""
    live = _cache.take(source.stamp) if source.parts is None else LiveSandbox(Sandbox.load(source.parts, source.limits))
    if live is None:
        raise NotCached
    started = time.process_time()
    is_there = live.sandbox.catch_up(source.time_ms, source.catch_up_seconds)
    live.unsaved_seconds += time.process_time() - started
    if source.is_current and (live.unsaved_seconds > CHECKPOINT_SECONDS or not is_there):
        # Under a new stamp, so that it is forgotten if the save fails.
        stamp, parts = uuid4(), live.changes_to_save()
        _cache.keep(stamp, live)
        raise Checkpoint(stamp, parts, live.sandbox.cluster.now_ms)
    yield live
    if stamp_afterwards:
        _cache.keep(stamp_afterwards, live)


def _offers_fixes(viewpoint: Viewpoint) -> bool:
    return viewpoint.terms.allows(Aid.FIXES) and (viewpoint.lesson is None or viewpoint.lesson.fixes)


def _commands(viewpoint: Viewpoint) -> dict[str, Extra]:
    if not viewpoint.terms.allows(Aid.WHY):
        return {}
    return {"why": why_command(viewpoint.translate, with_fixes=_offers_fixes(viewpoint))}
