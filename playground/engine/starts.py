"""Learners who begin a lesson within the same few minutes get copies of one start, each with a seed of its own."""

from playground.course.format.lesson import Lesson
from playground.course.running.start import start_sandbox
from playground.limits import DEFAULT_LIMITS, Limits
from playground.machinery.clock import SECOND_MS
from playground.sandbox.sandbox import Sandbox

PERIOD_MS = 600 * SECOND_MS
_MOST_OBJECTS = 4000


class SharedStarts:
    """That spares the set-up, and the copies share their objects."""

    def __init__(self) -> None:
        self._period = 0
        self._starts: dict[tuple[str, Limits], Sandbox] = {}

    def copy(self, lesson: Lesson | None, *, seed: int, now_ms: int, limits: Limits = DEFAULT_LIMITS) -> Sandbox:
        """Its clock may be behind `now_ms` by up to a period."""
        if self._period != now_ms // PERIOD_MS:
            self._period, self._starts = now_ms // PERIOD_MS, {}
        key = lesson.digest if lesson else "", limits
        if (start := self._starts.get(key)) is None:
            start = start_sandbox(lesson, seed=seed, now_ms=now_ms, limits=limits)
            if sum(each.cluster.store.count() for each in (start, *self._starts.values())) <= _MOST_OBJECTS:
                self._starts[key] = start
        sandbox = start.copy()
        sandbox.cluster.dice.seed = seed
        return sandbox
