"""Learners who begin a lesson within the same few minutes get copies of one start, each with a seed of its own."""

from typing import NamedTuple

from playground.course.format.lesson import Lesson
from playground.course.running.start import start_sandbox
from playground.engine.live import LiveSandbox
from playground.limits import DEFAULT_LIMITS, Limits
from playground.machinery.clock import SECOND_MS
from playground.sandbox.storage.packing import Parts, joined

PERIOD_MS = 600 * SECOND_MS
_MOST_OBJECTS = 4000


class Start(NamedTuple):
    live: LiveSandbox
    parts: Parts


def own_start(lesson: Lesson | None, *, seed: int, now_ms: int, limits: Limits = DEFAULT_LIMITS) -> Start:
    live = LiveSandbox(start_sandbox(lesson, seed=seed, now_ms=now_ms, limits=limits))
    return Start(live, live.changes_to_save())


class SharedStarts:
    """That spares the set-up and the snapshots, and the copies share their objects."""

    def __init__(self) -> None:
        self._period = 0
        self._starts: dict[tuple[str, Limits], Start] = {}

    def copy(self, lesson: Lesson | None, *, seed: int, now_ms: int, limits: Limits = DEFAULT_LIMITS) -> Start:
        """Its clock may be behind `now_ms` by up to a period."""
        if self._period != now_ms // PERIOD_MS:
            self._period, self._starts = now_ms // PERIOD_MS, {}
        key = lesson.digest if lesson else "", limits
        if (start := self._starts.get(key)) is None:
            start = own_start(lesson, seed=seed, now_ms=now_ms, limits=limits)
            if (
                sum(each.live.sandbox.cluster.store.count() for each in (start, *self._starts.values()))
                <= _MOST_OBJECTS
            ):
                self._starts[key] = start
        live = start.live.branch()
        live.sandbox.cluster.dice.seed = seed
        return Start(live, joined(start.parts, live.changes_to_save()))
