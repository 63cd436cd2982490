"""The lines that a resting HTTP probe would have left in a server's log, worked out when the log is read."""

from collections.abc import Iterator
from datetime import UTC, datetime

from playground.cluster.node.runtime.state import ContainerRun, Repeat
from playground.machinery.clock import SECOND_MS
from playground.machinery.responses import LogLine

_RESTS_KEPT = 8
_LINES_OF_A_REST = 250
_TIME_SHAPES = ("%d/%b/%Y:%H:%M:%S", "%d/%b/%Y %H:%M:%S", "%Y/%m/%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S")


def begin_rest(run: ContainerRun, kind: str, period_ms: int, now_ms: int) -> None:
    """The probe has just passed."""
    if run.log and run.log[-1].time_ms == now_ms:
        run.repeats = [*run.repeats, Repeat(kind, run.log[-1], period_ms)][-_RESTS_KEPT:]


def end_rest(run: ContainerRun, kind: str, now_ms: int) -> None:
    for repeat in run.repeats:
        if repeat.kind == kind and repeat.until_ms is None:
            repeat.until_ms = now_ms - 1


def lines(run: ContainerRun, end_ms: int) -> Iterator[LogLine]:
    for repeat in run.repeats:
        first_ms, text = repeat.line
        shapes = [shape for shape in _TIME_SHAPES if _written(first_ms, shape) in text]
        times = range(first_ms + repeat.period_ms, (repeat.until_ms or end_ms) + 1, repeat.period_ms)
        for time_ms in times[-_LINES_OF_A_REST:]:
            stamps = [_written(at_ms, shape) for shape in shapes[:1] for at_ms in (first_ms, time_ms)]
            yield LogLine(time_ms, text.replace(stamps[0], stamps[1]) if stamps else text)


def next_times_ms(run: ContainerRun, now_ms: int) -> Iterator[int]:
    for repeat in () if run.ended else run.repeats:
        if repeat.until_ms is None:
            yield now_ms + repeat.period_ms - (now_ms - repeat.line.time_ms) % repeat.period_ms


def _written(time_ms: int, shape: str) -> str:
    return datetime.fromtimestamp(time_ms / SECOND_MS, UTC).strftime(shape)
