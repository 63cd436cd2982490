"""Learners who begin a lesson within the same few minutes get copies of one start, each with a seed of its own."""

from typing import NamedTuple

from playground.cluster.cluster import DEFAULT_NODES, Cluster
from playground.course.format.lesson import Lesson
from playground.course.running.start import new_cluster, set_up, start_sandbox
from playground.engine.live import LiveSandbox
from playground.limits import DEFAULT_LIMITS, Limits
from playground.machinery.clock import SECOND_MS
from playground.sandbox.sandbox import Sandbox
from playground.sandbox.storage.packing import Parts, joined

PERIOD_MS = 600 * SECOND_MS
_MOST_OBJECTS = 4000


class Start(NamedTuple):
    live: LiveSandbox
    parts: Parts


def own_start(lesson: Lesson | None, *, seed: int, now_ms: int, limits: Limits = DEFAULT_LIMITS) -> Start:
    return _saved(start_sandbox(lesson, seed=seed, now_ms=now_ms, limits=limits))


class SharedStarts:
    """That spares the set-up and the snapshots, and the copies share their objects."""

    def __init__(self) -> None:
        self._period = 0
        self._starts: dict[tuple[str, Limits], Start] = {}
        self._clusters: dict[Limits, Cluster] = {}
        """With the default nodes and images, which most lessons have."""

    def copy(self, lesson: Lesson | None, *, seed: int, now_ms: int, limits: Limits = DEFAULT_LIMITS) -> Start:
        """Its clock may be behind `now_ms` by up to a period."""
        if self._period != now_ms // PERIOD_MS:
            self._period, self._starts, self._clusters = now_ms // PERIOD_MS, {}, {}
        key = lesson.digest if lesson else "", limits
        if (start := self._starts.get(key)) is None:
            start = _saved(set_up(lesson, self._new_cluster(lesson, seed, now_ms, limits)))
            if (
                sum(each.live.sandbox.cluster.store.count() for each in (start, *self._starts.values()))
                <= _MOST_OBJECTS
            ):
                self._starts[key] = start
        live = start.live.branch()
        live.sandbox.cluster.dice.seed = seed
        return Start(live, joined(start.parts, live.changes_to_save()))

    def _new_cluster(self, lesson: Lesson | None, seed: int, now_ms: int, limits: Limits) -> Cluster:
        if lesson and (lesson.images or lesson.urls or tuple(lesson.cluster.nodes) != DEFAULT_NODES):
            return new_cluster(lesson, seed=seed, now_ms=now_ms, limits=limits)
        if limits not in self._clusters:
            self._clusters[limits] = new_cluster(None, seed=seed, now_ms=now_ms, limits=limits)
        cluster = self._clusters[limits].copy()
        cluster.dice.seed = seed
        return cluster


def _saved(sandbox: Sandbox) -> Start:
    live = LiveSandbox(sandbox)
    return Start(live, live.changes_to_save())
